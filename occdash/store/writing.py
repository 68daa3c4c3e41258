"""The one way to write a file: never over one of another kind, whole or not at all, with its permissions kept."""

import io
import os
import secrets
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, BinaryIO, TextIO

from occdash.errors import InputError
from occdash.store.kinds import STORED, Kind

Location = str | os.PathLike[str]

_PARTIAL_NAMES = f".{'[0-9a-f]' * 12}.part"
_ABANDONED_SECONDS = 3600  # since a partial file last grew; the process that wrote it is then taken for dead
_unfinished: set[Path] = set()


def check_target(path: Location, kind: Kind, inputs: Iterable[object] = ()) -> None:
    """Refuse a path where writing would fail, or would replace one of the `inputs` or a file of another kind.

    Those of the `inputs` that are no paths, such as a DataFrame, are passed over.
    """
    with _naming(Path(path)):
        if obstacle := _obstacle(Path(path), kind, inputs):
            raise InputError(f"{path} {obstacle}. Nothing was written; choose another name.")


def check_stream(stream: IO[Any], inputs: Iterable[object]) -> None:
    """Refuse a stream that leads into one of the `inputs`, as after `>> table.csv`."""
    if (status := _stream_status(stream)) and (same := _among(status, inputs)):
        raise InputError(f"The output goes to {same}, which is also being read. Send it to another file.")


@contextmanager
def replacing(path: Location, kind: Kind, inputs: Iterable[object] = ()) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete, so a crash or a full disk keeps what was there."""
    check_target(path, kind, inputs)
    path = Path(path)
    with _naming(path):
        old = _status(path)
        with _passing_on(path, old) if old and _is_stream(old) else _swapping(_real(path), old) as file:
            yield file


@contextmanager
def replacing_text(path: Location, kind: Kind, inputs: Iterable[object] = ()) -> Iterator[TextIO]:
    """As `replacing`, for UTF-8 whose line ends stay as they are written."""
    with replacing(path, kind, inputs) as file:
        text = io.TextIOWrapper(file, encoding="utf-8", newline="")
        try:
            yield text
        finally:
            text.detach()


@contextmanager
def text_output(out: TextIO | Location, kind: Kind, inputs: Iterable[object]) -> Iterator[TextIO]:
    """The stream for a result, where the caller may give either an open one or a path."""
    if isinstance(out, str | os.PathLike):
        with replacing_text(out, kind, inputs) as stream:
            yield stream
    else:
        check_stream(out, inputs)
        yield out


def write_text(path: Location, text: str, kind: Kind) -> None:
    with replacing(path, kind) as file:
        file.write(text.encode())


def write_files(folder: Location, contents: Mapping[str, str | bytes], kind: Kind) -> None:
    """Files that together make a folder of this `kind`. All are written before any is swapped in."""
    check_target(folder, kind)
    folder = _real(Path(folder))
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        for name, content in contents.items():
            file = stack.enter_context(replacing(folder / name, STORED))
            file.write(content.encode() if isinstance(content, str) else content)
            _sync(file)


def discard_unfinished() -> None:
    """For a process that is about to end without unwinding."""
    for partial in list(_unfinished):
        with suppress(OSError):
            partial.unlink()


def _obstacle(path: Path, kind: Kind, inputs: Iterable[object]) -> str | None:
    status = _status(path)
    if status is None:
        return None if kind.is_folder or _real(path).parent.is_dir() else "is in a folder that does not exist"
    if stat.S_ISDIR(status.st_mode) != kind.is_folder:
        return "is not a folder" if kind.is_folder else "is a folder"
    if _among(status, inputs):
        return "would replace a file that is being read"
    is_free = not kind.is_folder and (_is_stream(status) or not status.st_size)
    return None if is_free or kind.holds(_real(path)) else f"would replace something that is not {kind.name}"


def _real(path: Path) -> Path:
    """Without links and `..`. Unlike `Path.resolve`, it leaves a loop of links for the system to report."""
    return Path(os.path.realpath(path))


def _status(path: Path) -> os.stat_result | None:
    """Of what writing to `path` would reach. `/dev/stdout` exists only as given, and `missing/../a` only resolved."""
    for spelling in (path, _real(path)):
        with suppress(FileNotFoundError):
            return spelling.stat()
    return None


def _stream_status(stream: IO[Any]) -> os.stat_result | None:
    try:
        return os.fstat(stream.fileno())
    except (AttributeError, OSError, ValueError):  # a stream in memory, or a closed one
        return None


def _among(status: os.stat_result, inputs: Iterable[object]) -> Path | None:
    """The input that is this very file."""
    for path in (Path(item) for item in inputs if isinstance(item, str | os.PathLike)):
        if stat.S_ISREG(status.st_mode) and path.exists() and os.path.samestat(status, path.stat()):
            return path
    return None


def _own_stream(status: os.stat_result) -> TextIO | None:
    """Standard output or error, if it leads to this file."""
    for stream in (sys.stdout, sys.stderr):
        if (own := _stream_status(stream)) and os.path.samestat(own, status):
            return stream
    return None


def _is_stream(status: os.stat_result) -> bool:
    return not stat.S_ISREG(status.st_mode) or _own_stream(status) is not None


@contextmanager
def _passing_on(path: Path, status: os.stat_result) -> Iterator[BinaryIO]:
    """A pipe, a device or our own output is not replaced: the file follows what was sent there before."""
    with tempfile.TemporaryFile() as file:
        yield file
        file.seek(0)
        if own := _own_stream(status):
            own.flush()
        with os.fdopen(os.dup(own.fileno()), "wb") if own else path.open("wb") as stream:
            shutil.copyfileobj(file, stream)


@contextmanager
def _swapping(path: Path, old: os.stat_result | None) -> Iterator[BinaryIO]:
    if old:
        path.open("r+b").close()  # Renaming would pass over a file's protection from writing.
    _sweep(path.parent)
    partial = path.with_name(f".{secrets.token_hex(6)}.part")
    _unfinished.add(partial)
    try:
        with partial.open("x+b") as file:
            if old:
                _inherit(partial, old)
            yield file
            _sync(file)
        _swap(partial, path)
    finally:
        partial.unlink(missing_ok=True)
        _unfinished.discard(partial)


def _sweep(folder: Path) -> None:
    """Remove the partial files of processes that were killed."""
    for partial in folder.glob(_PARTIAL_NAMES):
        with suppress(OSError):
            if time.time() - partial.stat().st_mtime > _ABANDONED_SECONDS:
                partial.unlink()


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
