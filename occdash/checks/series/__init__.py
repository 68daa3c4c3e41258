"""The checks that judge a row of a log by the rows before it."""
