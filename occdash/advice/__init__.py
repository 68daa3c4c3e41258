"""Which detector to use, and which new rows are suspect."""
