"""Writing CSV that a spreadsheet can open without running any of it."""

import io
import re
from typing import TextIO

import numpy as np
import pandas as pd

# A sign is harmless before a plain number, and alone.
_FORMULA = re.compile(r"[\t\r]|\s*(?:[=@]|[+-](?![\d.,]*(?:[eE][+-]?\d+)?%?\Z|inf\Z))")


def write_csv(frame: pd.DataFrame, stream: TextIO, header: bool = True) -> None:
    """Write without the index. Text that a spreadsheet would take for a formula gets an apostrophe before it."""
    safe = frame.copy(deep=False)
    for position in np.flatnonzero([dtype.kind == "O" for dtype in frame.dtypes]):
        cells = [_as_text(cell) for cell in frame.iloc[:, position].tolist()]
        safe.isetitem(position, pd.Series(cells, index=frame.index, dtype=object))
    names = [_as_text(str(name)) for name in frame.columns]
    safe.to_csv(stream, header=names if header else False, index=False, lineterminator="\n", float_format=_number)


def to_csv(frame: pd.DataFrame) -> str:
    stream = io.StringIO()
    write_csv(frame, stream)
    return stream.getvalue()


def _number(value: float) -> str:
    """Sheets, and columns with a gap, hold whole numbers as floats. An id must not come back as 10023.0."""
    return str(value).removesuffix(".0")


def _as_text(cell: object) -> object:
    if isinstance(cell, float) and not np.isnan(cell):
        return _number(cell)
    if not isinstance(cell, str):
        return cell
    # The csv module leaves a lone carriage return unquoted, and a spreadsheet would start a new row there.
    return ("'" + cell if _FORMULA.match(cell) else cell).replace("\r\n", "\n").replace("\r", "\n")
