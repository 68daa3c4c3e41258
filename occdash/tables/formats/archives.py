"""An archive of several tables, as zip or as tar with any compression."""

import shutil
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO

from occdash.errors import InputError
from occdash.limits import Limits
from occdash.store.kinds import STORED
from occdash.store.writing import replacing
from occdash.tables.formats.packing import may_be_table, outer_format


@dataclass(frozen=True)
class Member:
    """A file in an archive. Python's readers never give more bytes than its stated `size`."""

    path: str
    size: int
    open: Callable[[], IO[bytes]]

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    def unpack(self, target: Path, limits: Limits) -> None:
        limits.check_upload(self.size)
        try:
            with self.open() as content, replacing(target, STORED) as file:
                shutil.copyfileobj(content, file)
        except Exception as error:  # Each compression has its own errors, and a password gives a RuntimeError.
            if isinstance(error, OSError) and error.errno:  # It is the disk that has failed.
                raise
            raise InputError("It is damaged or protected by a password, and cannot be unpacked.") from error


@contextmanager
def tables_in(path: Path, limits: Limits) -> Iterator[list[Member]]:
    """The members that may be tables. Any other file than an archive has none."""
    if outer_format(path) == "zip":
        with zipfile.ZipFile(path) as zipped:
            members = (Member(info.filename, info.file_size, partial(zipped.open, info)) for info in zipped.infolist())
            yield _within(limits, members)
    elif tarfile.is_tarfile(path):
        with tarfile.open(path) as tarred:

            def content(info: tarfile.TarInfo) -> IO[bytes]:
                return tarred.extractfile(info) or BytesIO()

            files = (info for info in tarred if info.isfile())
            yield _within(limits, (Member(info.name, info.size, partial(content, info)) for info in files))
    else:
        yield []


def _within(limits: Limits, members: Iterator[Member]) -> list[Member]:
    """The size is checked as the members come, since a tar is unpacked in order to list them."""
    tables, size = [], 0
    for member in members:
        size += member.size
        limits.check_unpacked(size)
        if may_be_table(member.path):
            tables.append(member)
    limits.check_tables(len(tables))
    return tables
