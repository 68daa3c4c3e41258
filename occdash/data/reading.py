"""The one reader of users' files. It tells the format from the content, since names are often wrong."""

import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from occdash.data.formats import delimited
from occdash.data.formats.arff import looks_like_arff, parse_arff
from occdash.data.formats.layout import footer_rows, holds_data
from occdash.data.formats.matrices import frame_of, mat_variables, npy_variables, npz_variables
from occdash.data.formats.parquet import parquet_chunks, read_parquet
from occdash.data.formats.text import open_text
from occdash.data.table import ReadOptions, Table, as_table, counted, numbered
from occdash.errors import InputError
from occdash.limits import Limits

CHUNK_CELLS = 1_000_000

_DETECT = ReadOptions()
_SIGNATURES = {
    b"PK\x03\x04": "zip",
    b"\xd0\xcf\x11\xe0": "workbook",
    b"PAR1": "Parquet",
    b"MATLAB ": "MATLAB",
    b"\x93NUMPY": "npy",
}


@dataclass(frozen=True, eq=False)
class Chunk:
    """Some rows of a table, and the same rows with their cells as the file writes them."""

    table: Table
    as_written: pd.DataFrame


def read_table(
    path: str | os.PathLike[str], options: ReadOptions = _DETECT, limits: Limits | None = None, name: str | None = None
) -> Table:
    """Read a whole file. `name` is what the user calls it, where that is not the name of `path`."""
    path, limits = Path(path), limits or Limits.from_environment()
    with _opened(path) as format:
        limits.check_upload(path.stat().st_size)
        table = _read(path, format, options, limits)
    if table.frame.empty:
        raise InputError("The table has no rows.")
    return replace(table, name=path.name if name is None else name)


def read_chunks(
    path: str | os.PathLike[str], options: ReadOptions = _DETECT, limits: Limits | None = None
) -> Iterator[Chunk]:
    """Read a file piece by piece. Delimited text and Parquet are never held whole, so they may be of any length."""
    path, limits = Path(path), limits or Limits.from_environment()
    rows = 0
    with _opened(path) as format:
        for chunk in _chunks(path, format, options, limits):
            if len(chunk.table):
                table = replace(chunk.table, frame=numbered(chunk.table.frame, rows + 1))
                yield Chunk(table, numbered(chunk.as_written, rows + 1))
                rows += len(table)
    if not rows:
        raise InputError("The table has no rows.")


def chunks_of(table: Table) -> Iterator[Chunk]:
    rows = max(CHUNK_CELLS // max(len(table.columns), 1), 1)
    for start in range(0, len(table), rows):
        part = table.take(slice(start, start + rows))
        yield Chunk(part, part.frame)


@contextmanager
def _opened(path: Path) -> Iterator[str]:
    """Give the file's format, and turn whatever its parser raises into a message."""
    try:
        with path.open("rb") as file:
            start = file.read(8)
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {(error.strerror or 'no reason given').lower()}.") from error
    if not path.is_file():
        raise InputError(f"{path} is a pipe or a device. Save the table to a file first.")
    format = next((format for signature, format in _SIGNATURES.items() if start.startswith(signature)), "text")
    try:
        yield _zip_format(path) if format == "zip" else format
    except (InputError, MemoryError):
        raise
    # Each library has its own errors for a damaged file, and few of them are documented.
    except Exception as error:
        raise InputError(f"The file is damaged or was cut short, and cannot be read ({error}).") from error


def _zip_format(path: Path) -> str:
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
    if all(name.endswith(".npy") for name in names):
        return "npz"
    if "content.xml" in names or any(name.startswith("xl/") for name in names):
        return "workbook"
    raise InputError("The file is a zip archive. Unpack it, and give the table inside.")


def _read(path: Path, format: str, options: ReadOptions, limits: Limits) -> Table:
    if format == "workbook":
        from occdash.data.formats.workbook import read_workbook

        return _trimmed(read_workbook(path, options, limits))
    if format == "Parquet":
        return as_table(read_parquet(path, limits))
    if format != "text":
        variables = {"npz": npz_variables, "npy": npy_variables, "MATLAB": mat_variables}[format](path, limits)
        return as_table(frame_of(variables, limits))
    text = open_text(path, options.encoding, limits)
    if looks_like_arff(text.first_lines()):
        with text.open() as stream:
            return as_table(parse_arff(stream.read(), limits))
    file = delimited.inspect(text, options)
    return _trimmed(Table(file.read(limits), detected=file.detected, notes=file.layout.notes))


def _trimmed(table: Table) -> Table:
    """Without empty rows, repeated headers and what stands below the table."""
    keep = holds_data(table.frame)
    frame = table.frame if keep.all() else table.frame[keep]
    footer = footer_rows(frame)
    notes = [f"Skipped {counted(footer, 'line')} of totals or remarks below the table."] if footer else []
    return replace(table, frame=numbered(frame.iloc[: len(frame) - footer]), notes=(*table.notes, *notes))


def _chunks(path: Path, format: str, options: ReadOptions, limits: Limits) -> Iterator[Chunk]:
    text = open_text(path, options.encoding, limits) if format == "text" else None
    if text is not None and not looks_like_arff(text.first_lines()):
        file = delimited.inspect(text, options)
        rows = max(CHUNK_CELLS // file.layout.width, 1)
        for frame, written in zip(file.chunks(rows), file.chunks(rows, as_written=True), strict=True):
            # A row of missing markers is a row. One with nothing in it is not.
            keep = holds_data(written.mask(written == "") if frame.iloc[:, 0].isna().any() else frame)
            yield Chunk(Table(frame[keep], detected=file.detected, notes=file.layout.notes), written[keep])
    elif format == "Parquet":
        for frame in parquet_chunks(path, CHUNK_CELLS, limits):
            yield from chunks_of(as_table(frame))
    else:
        yield from chunks_of(read_table(path, options, limits))
