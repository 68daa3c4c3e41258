"""Writing CSV that a spreadsheet can open without running any of it."""

import io
import re
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, TextIO

import numpy as np
import pandas as pd

from occdash.tables.cells import FORMULA, Cells

if TYPE_CHECKING:
    from occdash.tables.reading import Chunk


def write_csv(
    frame: pd.DataFrame, stream: TextIO, header: bool = True, separator: str = ",", decimal: str = "."
) -> bool:
    """Write without the index, and say whether text that looks like a formula got an apostrophe before it."""
    writer = _Writer(separator, decimal)
    writer.write(stream, frame.columns if header else None, writer.columns(frame))
    return writer.guarded


def write_chunk(
    chunk: "Chunk", added: pd.DataFrame, stream: TextIO, header: bool = True, separator: str = ",", decimal: str = "."
) -> bool:
    """As `write_csv`, for a chunk's rows as they were written, with the columns `added` after them."""
    writer, frame = _Writer(separator, decimal), chunk.table.frame
    lines = None if chunk.block is None or _may_hold_formula(chunk) else chunk.block.lines(separator)
    own = writer.columns(chunk.as_written) if lines is None else [lines]
    names = [*(f"{name} (original)" if name in added.columns else name for name in frame.columns), *added.columns]
    writer.write(stream, names if header else None, [*own, *writer.columns(added)])
    return writer.guarded


def to_csv(frame: pd.DataFrame) -> str:
    stream = io.StringIO()
    write_csv(frame, stream)
    return stream.getvalue()


def spelt_cells(frame: pd.DataFrame, decimal: str = ".") -> Cells:
    """Each cell (rows, columns) as the text that a CSV would hold, but for its quotes and apostrophe."""
    return np.array([_spelt(column, decimal, str) for _, column in frame.items()], dtype=object).T


def _spelt(column: pd.Series, decimal: str, escaped: Callable[[str], str]) -> list[str]:
    def spelt(cell: object) -> str:
        if not isinstance(cell, float | np.floating):
            return escaped(str(cell))
        # Sheets, and columns with a gap, hold whole numbers as floats. An id must not come back as 10023.0.
        text = str(cell).removesuffix(".0")
        return text if decimal == "." else escaped(text.replace(".", decimal))

    # Each distinct value is written out once. Among objects, True and 1 would count as one.
    if column.dtype == object and pd.api.types.infer_dtype(column) != "string":
        return ["" if gap else spelt(cell) for cell, gap in zip(column, column.isna(), strict=True)]
    codes, distinct = column.array.factorize()
    if column.dtype.kind in "Mm":
        distinct = pd.Series(distinct).astype(str)
    values = np.asarray(distinct)
    # A float32 would gain digits as a float of Python's.
    cells = values if values.dtype == np.float32 else values.tolist()
    is_plain = values.dtype == np.float64 and decimal == "."
    texts = [text.removesuffix(".0") for text in map(repr, cells)] if is_plain else map(spelt, cells)
    return list(np.array([*texts, ""], dtype=object)[codes].tolist())


def _may_hold_formula(chunk: "Chunk") -> bool:
    """Only the columns of text need a look, and a heading that came again, since its cells are not in the table."""
    frame = chunk.table.frame
    cells = frame.loc[:, [dtype.kind not in "iuf" for dtype in frame.dtypes]].to_numpy(dtype=object)
    heading = [cell for row in chunk.block.file.layout.heading for cell in row] if chunk.block else []
    return any(isinstance(cell, str) and FORMULA.match(cell) for cell in [*heading, *pd.unique(cells.ravel())])


class _Writer:
    """Turns columns into the texts of their cells. `guarded` says whether any got an apostrophe."""

    def __init__(self, separator: str, decimal: str) -> None:
        self.separator, self.decimal, self.guarded = separator, decimal, False
        self._needs_quotes = re.compile(rf'["\n{re.escape(separator)}]').search

    def write(self, stream: TextIO, names: Iterable[object] | None, columns: Sequence[Sequence[str]]) -> None:
        lines = [] if names is None else [self.separator.join(self._text(str(name)) for name in names)]
        lines += map(self.separator.join, zip(*columns, strict=True))
        # Other programs skip an empty line, and would lose a row.
        stream.write("\n".join([*(line or '""' for line in lines), ""]))

    def columns(self, frame: pd.DataFrame) -> list[list[str]]:
        return [_spelt(column, self.decimal, self._text) for _, column in frame.items()]

    def _text(self, text: str) -> str:
        if FORMULA.match(text):
            text, self.guarded = f"'{text}", True
        if "\r" in text:
            # A spreadsheet would start a new row at a lone carriage return.
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        return '"' + text.replace('"', '""') + '"' if self._needs_quotes(text) else text
