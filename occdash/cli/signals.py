"""Ending a command cleanly: at once, with one line at most, and with no process left behind."""

import os
import signal
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress

from occdash.errors import InputError
from occdash.store.writing import discard_unfinished


@contextmanager
def ending_cleanly() -> Iterator[None]:
    """For a process that runs one command. Ctrl-C and SIGTERM end it with the status 128 plus their number."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # There is nothing to clean up yet, and the import takes a moment.
    import psutil

    def end(number: int, _frame: object) -> None:
        # An exception would not do: libraries catch it, or wait for their workers while it passes.
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                child.terminate()
        discard_unfinished()
        os._exit(128 + number)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, end)
    try:
        with _workers_heard_last():
            yield
    except BrokenExecutor as error:
        raise InputError("A worker process was killed, perhaps for lack of memory. Try fewer (--jobs).") from error


@contextmanager
def _workers_heard_last() -> Iterator[None]:
    """Hold back what child processes print until the work is done, since Ctrl-C gives each of them a traceback."""
    terminal = os.dup(2)
    sys.stderr = os.fdopen(terminal, "w", buffering=1, encoding=sys.stderr.encoding, errors="backslashreplace")
    with tempfile.TemporaryFile() as held:
        os.dup2(held.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(terminal, 2)
        held.seek(0)
        sys.stderr.write(held.read().decode(errors="replace"))
