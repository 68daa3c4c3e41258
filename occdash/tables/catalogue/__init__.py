"""The public tables from which the shipped atlases are built: where they are and how to read them."""
