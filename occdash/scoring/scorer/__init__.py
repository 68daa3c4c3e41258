"""The one path from reference rows to a score and a reason: screen, cross-fit, combine, explain."""
