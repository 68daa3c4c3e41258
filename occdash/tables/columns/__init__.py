"""What each column is for, and how its cells become features."""
