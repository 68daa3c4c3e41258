"""The disposable cache: plain arrays by key. Nothing in it is ever unpickled, and losing it loses only time."""

import hashlib
import io
import json
import logging
import shutil
import sqlite3
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import diskcache
import numpy as np
from numpy.typing import NDArray

from occdash import paths
from occdash.arrays import Json
from occdash.notices import packed, unpacked

Arrays = Mapping[str, NDArray[Any]]
_SIZE_LIMIT = 2 * 2**30  # holds the scores of the whole wide atlas
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class _BytesDisk(diskcache.Disk):  # type: ignore[misc]
    """diskcache unpickles whatever is marked as a pickle; here such an entry is a miss."""

    def fetch(self, mode: int, filename: str, value: object, read: bool) -> object:
        return None if mode == diskcache.core.MODE_PICKLE else super().fetch(mode, filename, value, read)


def cache_key(*parts: object) -> str:
    """A key from anything that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def read_cached(keys: Iterable[str]) -> dict[str, Arrays]:
    """The entries that are there, and whole."""
    found: dict[str, Arrays] = {}
    with _if_usable(), _open() as store:
        for key in keys:
            if isinstance(content := store.get(key), bytes):
                with suppress(ValueError, EOFError, zipfile.BadZipFile):
                    found[key] = dict(np.load(io.BytesIO(content), allow_pickle=False))
    return found


def write_cached(entries: Mapping[str, Arrays]) -> None:
    with _if_usable(), _open() as store, store.transact():
        for key, arrays in entries.items():
            content = io.BytesIO()
            np.savez(content, allow_pickle=False, **arrays)
            store.set(key, content.getvalue())


def remembered(compute: Callable[[], Json], *key_parts: object) -> Json:
    """The result of `compute`, from the cache if this very code has worked it out before under the same key."""
    key = cache_key(_code_edition(), *key_parts)
    if entry := read_cached([key]).get(key):
        return dict(json.loads(entry["json"].tobytes(), object_hook=unpacked))
    result = compute()
    write_cached({key: {"json": np.frombuffer(json.dumps(packed(result)).encode(), np.uint8)}})
    return result


@cache
def _code_edition() -> str:
    """Changes with any source file, so that no upgrade or edit leaves words or figures in the cache that are stale."""
    files = sorted(Path(paths.__file__).parent.rglob("*.py"))
    return cache_key([(status.st_size, status.st_mtime_ns) for status in map(Path.stat, files)])


@contextmanager
def _if_usable() -> Iterator[None]:
    """A cache that is full, busy or deleted while open is passed over. A damaged one makes way for a new one."""
    try:
        yield
    except (OSError, sqlite3.Error, diskcache.Timeout) as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:
            logging.getLogger(__name__).warning("The cache was damaged, so it starts afresh. No result is lost.")
            shutil.rmtree(paths.home() / "cache", ignore_errors=True)


@contextmanager
def _open() -> Iterator[diskcache.Cache]:
    folder = paths.home() / "cache"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Made in two steps, since a damaged file fails within `__init__` and would leave its connection open.
    store = diskcache.Cache.__new__(diskcache.Cache)
    try:
        store.__init__(folder, disk=_BytesDisk, size_limit=_SIZE_LIMIT)
        yield store
    finally:
        with suppress(AttributeError):  # It failed before it had a connection.
            store.close()
