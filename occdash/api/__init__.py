"""A function for each command, with a typed result. The package's top level offers them all."""
