"""Durable files: written whole or not at all, and JSON with a format version."""

import json
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from occdash.arrays import Json
from occdash.errors import InputError

FORMAT = 1


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete, so a crash or a full disk keeps what was there."""
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        try:
            partial.replace(path)
        except PermissionError:  # Windows refuses for the moment in which someone reads the old file.
            time.sleep(0.2)
            partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_document(path: Path, content: Json) -> None:
    with replacing(path) as file:
        file.write(json.dumps({"format": FORMAT, "content": content}).encode())


def read_document(path: Path) -> Json | None:
    """The content, or None where there is no such file. A newer or damaged one is refused."""
    try:
        document = json.loads(path.read_bytes())
        if document["format"] <= FORMAT:
            return dict(document["content"])
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"The stored file {path.name} is damaged.") from error
    raise InputError(
        f"This was stored by a newer occdash (format {document['format']}; this one reads up to {FORMAT}). "
        "Upgrade occdash to open it."
    )
