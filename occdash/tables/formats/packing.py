"""A file's content, which may be packed with gzip, bzip2, xz, zip or tar."""

import bz2
import gzip
import lzma
import re
import tarfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from occdash.errors import InputError
from occdash.limits import Limits
from occdash.tables.table import listed

_OPENERS: dict[bytes, Callable[[Path], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_SIGNATURES = {
    b"PK\x03\x04": "zip",
    b"\xd0\xcf\x11\xe0": "workbook",
    rb"PAR1[\x00-\x08\x0e-\x1f]": "Parquet",
    rb"MATLAB \d\.\d MAT": "MATLAB",
    b"\x93NUMPY": "npy",
    b"(?s).{256}\x00ustar": "tar",
}
_NO_TABLE = re.compile(
    r"(.*/)?(\.[^/]*|(readme|licen[cs]e)(-[a-z]+)?(\.txt|\.rst)?|.*\.(md|pdf|names|png|jpg|html))?"
    r"|(.*/)?(__MACOSX|\.\w+)/.*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Content:
    """`open` gives the unpacked bytes from their start. `format` is told from them, since names are often wrong."""

    open: Callable[[], IO[bytes]]
    format: str


def content_of(path: Path, limits: Limits) -> Content:
    content = _identified(lambda: path.open("rb"))
    with content.open() as file:
        start = file.read(8)
    opener = next((opener for signature, opener in _OPENERS.items() if re.match(signature, start)), None)
    if opener is None and content.format not in ("zip", "tar"):
        return content
    unpack = partial(opener or _zip_member, path) if content.format != "tar" else content.open
    # What an archive says of its size may be untrue, so the bytes are counted.
    with unpack() as file:
        while file.read(2**20):
            limits.check_unpacked(file.tell())
    if (content := _identified(unpack)).format == "text":
        return content
    # The other formats jump about in the file, and each jump back would unpack it again.
    with unpack() as file:
        content = _identified(partial(BytesIO, _tar_member(file, limits) if content.format == "tar" else file.read()))
    if content.format in ("zip", "tar"):
        raise InputError("The file is an archive within an archive. Unpack it, and give the table inside.")
    return content


def outer_format(path: Path) -> str:
    """Of the file as it is, without unpacking. A workbook or an .npz is no "zip"."""
    return _identified(lambda: path.open("rb")).format


def may_be_table(member: str) -> bool:
    """By the path of an archive's member: not a folder, a README or a picture, nor a hidden file."""
    return not _NO_TABLE.fullmatch(member)


def _identified(open: Callable[[], IO[bytes]]) -> Content:
    with open() as file:
        start = file.read(300)
        format = next((format for signature, format in _SIGNATURES.items() if re.match(signature, start)), "text")
        if format == "zip":
            names = zipfile.ZipFile(file).namelist()
            if all(name.endswith(".npy") for name in names):
                format = "npz"
            elif "content.xml" in names or any(name.startswith("xl/") for name in names):
                format = "workbook"
    return Content(open, format)


def _zip_member(path: Path) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        member = archive.getinfo(_only_table(archive.namelist()))
        if member.flag_bits & 1:
            raise InputError("The zip archive is protected by a password. Unpack it, and give the table inside.")
        return archive.open(member)


def _tar_member(file: IO[bytes], limits: Limits) -> bytes:
    with tarfile.open(fileobj=file, mode="r:") as archive:
        member = archive.getmember(_only_table([member.name for member in archive if member.isfile()]))
        limits.check_unpacked(member.size)
        return (archive.extractfile(member) or BytesIO()).read()


def _only_table(names: list[str]) -> str:
    if len(tables := list(filter(may_be_table, names))) != 1:
        raise InputError(f"The archive holds {listed(tables) or 'no table'}. Unpack it, and give one table.")
    return tables[0]
