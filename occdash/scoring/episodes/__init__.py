"""Episodes: stretches of a series in which rows are flagged far more often than chance explains."""
