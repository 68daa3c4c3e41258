"""Cross-validation, the disagreements D, the distances G and the embedding: arrays in, arrays out."""
