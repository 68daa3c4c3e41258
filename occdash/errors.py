"""The error that users are meant to read."""


class InputError(ValueError):
    """Bad input. The message names the cause. Where an option is the remedy, the message is a `Notice`."""
