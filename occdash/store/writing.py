"""The one way to write a file: whole or not at all, with its permissions and any link to it kept."""

import io
import os
import secrets
import stat
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

Location = str | os.PathLike[str]


@contextmanager
def replacing(path: Location) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete, so a crash or a full disk keeps what was there."""
    path = Path(path)
    with _naming(path):
        old = path.stat() if path.exists() else None
        if old and not stat.S_ISREG(old.st_mode):  # a pipe or a device, such as /dev/stdout, holds nothing to lose
            with path.open("wb") as file:
                yield file
            return
        if old:
            path.open("r+b").close()  # Renaming would pass over a file's protection from writing.
        real = path.resolve()
        partial = real.with_name(f".{secrets.token_hex(6)}.part")
        try:
            with partial.open("x+b") as file:
                if old:
                    _inherit(partial, old)
                yield file
                _sync(file)
            _swap(partial, real)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def replacing_text(path: Location) -> Iterator[TextIO]:
    """As `replacing`, for UTF-8 whose line ends stay as they are written."""
    with replacing(path) as file:
        text = io.TextIOWrapper(file, encoding="utf-8", newline="")
        try:
            yield text
        finally:
            text.detach()


def write_text(path: Location, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def write_files(folder: Location, contents: Mapping[str, str | bytes]) -> None:
    """Files that belong together. All are written before any is swapped in."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        for name, content in contents.items():
            file = stack.enter_context(replacing(Path(folder, name)))
            file.write(content.encode() if isinstance(content, str) else content)
            _sync(file)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """A failure names the file that was asked for, where it would name the partial one or none."""
    try:
        yield
    except OSError as error:
        if error.errno and str(error.filename or ".part").endswith(".part"):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise


def _inherit(partial: Path, old: os.stat_result) -> None:
    for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
        with suppress(OSError, AttributeError):  # Only root may give a file away, and Windows has no owners.
            os.chown(partial, owner, group)
    with suppress(OSError):  # Some file systems have no modes.
        partial.chmod(stat.S_IMODE(old.st_mode))


def _sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


def _swap(partial: Path, path: Path) -> None:
    try:
        partial.replace(path)
    except PermissionError:  # Windows refuses for the moment in which someone reads the old file.
        time.sleep(0.2)
        partial.replace(path)
