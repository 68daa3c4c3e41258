"""A file's content, which may be packed with gzip, bzip2, xz or zip."""

import bz2
import gzip
import lzma
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from occdash.data.table import listed
from occdash.errors import InputError
from occdash.limits import Limits

_OPENERS: dict[bytes, Callable[[Path], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_SIGNATURES = {
    b"PK\x03\x04": "zip",
    b"\xd0\xcf\x11\xe0": "workbook",
    b"PAR1": "Parquet",
    b"MATLAB ": "MATLAB",
    b"\x93NUMPY": "npy",
}
_NO_TABLE = re.compile(
    r"(.*/)?(\..*|(readme|licen[cs]e).*|.*\.(md|pdf|names|png|jpg|html))?|__MACOSX/.*", re.IGNORECASE
)


@dataclass(frozen=True)
class Content:
    """`open` gives the unpacked bytes from their start. `format` is told from them, since names are often wrong."""

    open: Callable[[], IO[bytes]]
    format: str


def content_of(path: Path, limits: Limits) -> Content:
    plain = _identified(lambda: path.open("rb"))
    with plain.open() as file:
        start = file.read(8)
    opener = next((opener for signature, opener in _OPENERS.items() if re.match(signature, start)), None)
    if opener is None and plain.format != "zip":
        return plain
    unpack = partial(opener or _only_member, path)
    # What an archive says of its size may be untrue, so the bytes are counted.
    with unpack() as file:
        while file.read(2**20):
            limits.check_unpacked(file.tell())
    if (content := _identified(unpack)).format == "zip":
        raise InputError("The file is an archive within an archive. Unpack it, and give the table inside.")
    if content.format == "text":
        return content
    # The other formats jump about in the file, and each jump back would unpack it again.
    with unpack() as file:
        return Content(partial(BytesIO, file.read()), content.format)


def _identified(open: Callable[[], IO[bytes]]) -> Content:
    with open() as file:
        start = file.read(8)
        format = next((format for signature, format in _SIGNATURES.items() if start.startswith(signature)), "text")
        if format == "zip":
            names = zipfile.ZipFile(file).namelist()
            if all(name.endswith(".npy") for name in names):
                format = "npz"
            elif "content.xml" in names or any(name.startswith("xl/") for name in names):
                format = "workbook"
    return Content(open, format)


def _only_member(path: Path) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if not _NO_TABLE.fullmatch(member.filename)]
        if len(members) != 1:
            held = listed([member.filename for member in members]) or "no table"
            raise InputError(f"The zip archive holds {held}. Unpack it, and give one table.")
        if members[0].flag_bits & 1:
            raise InputError("The zip archive is protected by a password. Unpack it, and give the table inside.")
        return archive.open(members[0])
