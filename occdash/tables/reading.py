"""The one reader of users' files."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TextIO

import pandas as pd

from occdash.errors import InputError
from occdash.limits import Limits
from occdash.tables.formats import delimited
from occdash.tables.formats.arff import looks_like_arff, parse_arff
from occdash.tables.formats.matrices import frame_of, mat_variables, npy_variables, npz_variables
from occdash.tables.formats.packing import Content, content_of
from occdash.tables.formats.parquet import parquet_chunks, read_parquet
from occdash.tables.formats.records import looks_like_json_lines, looks_like_libsvm, parse_json_lines, parse_libsvm
from occdash.tables.formats.text import open_text
from occdash.tables.subtotals import without_subtotals
from occdash.tables.table import EmptySheet, ReadOptions, Table, described, numbered, settled, unsettled_table

CHUNK_CELLS = 1_000_000

_DETECT = ReadOptions()
_VARIABLES = {"npz": npz_variables, "npy": npy_variables, "MATLAB": mat_variables}


@dataclass(frozen=True, eq=False)
class Chunk:
    """Some rows of a table, and their text where they come from a delimited file."""

    table: Table
    block: delimited.Block | None = None

    @cached_property
    def as_written(self) -> pd.DataFrame:
        """The rows with their cells as the file writes them."""
        return self.table.frame if self.block is None else self.block.as_written()


def read_table(
    path: str | os.PathLike[str],
    options: ReadOptions = _DETECT,
    limits: Limits | None = None,
    name: str | None = None,
    like: ReadOptions | None = None,
) -> Table:
    """Read a whole file, in any of the formats in the manual.

    Parameters
    ----------
    path : the file.
    options : how to read it, where that should not be detected.
    limits : the largest sizes to accept; by default those of the environment.
    name : what the user calls the file, where that is not the name of `path`.
    like : the `detected` options of an earlier table. They settle what this file leaves ambiguous.

    Example
    -------
    >>> normal = read_table("normal.csv")
    >>> new = read_table("new.csv", like=normal.detected)
    """
    return read_whole(Path(path), options, limits, name, like, keep_text=False).table


def read_whole(
    path: Path,
    options: ReadOptions,
    limits: Limits | None = None,
    name: str | None = None,
    like: ReadOptions | None = None,
    keep_text: bool = True,
) -> Chunk:
    """As `read_table`, with the text of all its rows."""
    limits, whole = limits or Limits.from_environment(), None
    with explained(path):
        limits.check_upload(path.stat().st_size)
        table = _open(content_of(path, limits), options, limits, like)
        if isinstance(file := table, delimited.Delimited):
            limits.check_cells(file.text.lines - file.layout.start, file.layout.width)
            table, frames, records = file.head, [], list[str]()
            for block in file.blocks(_chunk_rows(file.layout.width // 4)):
                frames.append((table := block.table()).frame)
                records += block.records if keep_text else []
            table = replace(table, frame=pd.concat(frames)) if frames else table
            whole = delimited.Block(file, records, 1)
            frames.clear()
    assert isinstance(table, Table)
    if table.frame.empty or table.frame.isna().all(axis=None):
        raise EmptySheet(table.detected.sheet, table.sheets) if table.detected.sheet else _no_rows()
    return Chunk(without_subtotals(described(replace(table, name=path.name if name is None else name))), whole)


def read_chunks(
    path: str | os.PathLike[str],
    options: ReadOptions = _DETECT,
    limits: Limits | None = None,
    like: ReadOptions | None = None,
    width: int = 0,
) -> Iterator[Chunk]:
    """As `read_table`, piece by piece, for rows that will become `width` features each.

    Delimited text and Parquet are never held whole, so they may be of any length.
    """
    path, limits, rows = Path(path), limits or Limits.from_environment(), 0
    with explained(path):
        for chunk in _chunks(path, options, limits, like, width):
            rows += len(chunk.table)
            yield replace(chunk, table=without_subtotals(described(chunk.table)))
    if not rows:
        raise _no_rows()


def chunks_of(table: Table, width: int = 0) -> Iterator[Chunk]:
    rows = _chunk_rows(max(len(table.columns), width))
    for start in range(0, len(table), rows):
        yield Chunk(table.take(slice(start, start + rows)))


def _chunk_rows(width: int) -> int:
    return max(CHUNK_CELLS // max(width, 1), 1)


def _no_rows() -> InputError:
    return InputError("The table has no rows.")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn whatever a parser raises into a message."""
    try:
        path.open("rb").close()
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {(error.strerror or 'no reason given').lower()}.") from error
    if not path.is_file():
        raise InputError(f"{path} is a pipe or a device. Save the table to a file first.")
    try:
        yield
    except (InputError, MemoryError):
        raise
    # Each library has its own errors for a damaged file, and few of them are documented.
    except Exception as error:
        raise InputError(f"The file is damaged or was cut short, and cannot be read ({error}).") from error


def _open(
    content: Content, options: ReadOptions, limits: Limits, like: ReadOptions | None
) -> Table | delimited.Delimited:
    """Delimited text ready to be parsed, or the whole table of any other format."""
    if content.format != "text":
        return settled(_read_binary(content, options, limits, like), options, like)
    text = open_text(content, options.encoding, like.encoding if like else None)
    lines = text.first_lines(options.skip_rows or 0)
    parsers: list[tuple[Callable[[list[str]], bool], Callable[[TextIO, Limits], Table]]] = [
        (looks_like_arff, parse_arff),
        (looks_like_json_lines, parse_json_lines),
        (looks_like_libsvm, partial(parse_libsvm, features=options.features or (like.features if like else None))),
    ]
    if (parse := next((parse for looks_like, parse in parsers if looks_like(lines)), None)) is None:
        return delimited.inspect(text, lines, options, like, limits)
    with text.open() as stream:
        table = parse(stream, limits)
    table = replace(table, detected=replace(table.detected, encoding=text.encoding), notes=(*text.notes, *table.notes))
    return settled(table, options, like)


def _read_binary(content: Content, options: ReadOptions, limits: Limits, like: ReadOptions | None) -> Table:
    with content.open() as file:
        if content.format == "workbook":
            from occdash.tables.formats.workbook import read_workbook

            return read_workbook(file, options, limits, like.decimal if like else None)
        if content.format == "Parquet":
            return unsettled_table(read_parquet(file, limits))
        frame = frame_of(_VARIABLES[content.format](file, limits), limits)
        return replace(unsettled_table(frame), named="column 1" not in frame)


def _chunks(path: Path, options: ReadOptions, limits: Limits, like: ReadOptions | None, width: int) -> Iterator[Chunk]:
    content = content_of(path, limits)
    if content.format == "Parquet":
        with content.open() as stream:
            head, rows = None, 0
            for frame in parquet_chunks(stream, CHUNK_CELLS, limits):
                table = unsettled_table(frame)
                head = settled(table, options, like) if head is None else head
                yield from chunks_of(replace(head, frame=numbered(table.frame, rows + 1)), width)
                rows += len(table)
    elif isinstance(file := _open(content, options, limits, like), Table):
        yield from chunks_of(file, width)
    else:
        for block in file.blocks(_chunk_rows(max(file.layout.width, width))):
            yield Chunk(block.table(), block)
