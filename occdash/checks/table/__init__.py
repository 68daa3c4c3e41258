"""The checks that judge a row by the other rows of its table, in whatever order those stand."""
