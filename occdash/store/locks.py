"""A lock between processes. SQLite's works on every system, needs no room on the disk, and ends with its process."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from occdash.errors import InputError


@contextmanager
def locked(path: Path, seconds: float, refusal: str) -> Iterator[None]:
    """Wait so many `seconds` at most for whoever holds the lock at `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path, timeout=seconds, isolation_level=None)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = MEMORY")
            lock.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise InputError(refusal) from error
        yield
