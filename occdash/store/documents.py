"""Stored JSON, with a format version."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from occdash.arrays import Json
from occdash.errors import InputError
from occdash.notices import packed, unpacked
from occdash.store.kinds import STORED
from occdash.store.migrations import with_notices
from occdash.store.writing import replacing

FORMAT = 1


class DamagedError(InputError):
    """A stored file does not hold what it should."""


@contextmanager
def understanding(what: str) -> Iterator[None]:
    """Whatever the block cannot make sense of, in something that was stored, is damage."""
    try:
        yield
    except InputError:
        raise
    except (AttributeError, EOFError, LookupError, TypeError, ValueError, sqlite3.DatabaseError) as error:
        raise DamagedError(f"The stored {what} is damaged.") from error


def write_document(path: Path, content: Json) -> None:
    with replacing(path, STORED) as file:
        file.write(json.dumps({"format": FORMAT, "content": packed(content)}).encode())


def read_document(path: Path, **kinds: type) -> Json | None:
    """The content, or None where there is no such file. A newer one is refused, as is one without these `kinds`."""
    with understanding(f"file {path.name}"):
        try:
            document = json.loads(path.read_bytes(), object_hook=lambda item: unpacked(with_notices(item)))
        except FileNotFoundError:
            return None
        if document["format"] <= FORMAT:
            content = dict(document["content"])
            if not all(isinstance(content[key], kind) for key, kind in kinds.items()):
                raise TypeError(path)
            return content
    raise InputError(
        f"This was stored by a newer occdash (format {document['format']}; this one reads up to {FORMAT}). "
        "Upgrade occdash to open it."
    )
