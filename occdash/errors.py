"""The error that users are meant to read."""


class InputError(ValueError):
    """Bad input. The message names the cause and, where there is one, the remedy."""
