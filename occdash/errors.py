"""The error that users are meant to read."""


class InputError(ValueError):
    """Bad input. The message names the cause. Where an option is the remedy, the message is a `Notice`."""


class StaleError(InputError):
    """A change was asked for from a view that no longer shows what is stored."""
