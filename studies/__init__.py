"""Measurements of the atlases themselves. Each module prints the tables of one page in docs/."""
