"""A map of one-class datasets."""
