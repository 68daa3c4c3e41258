"""CSV, TSV and their kin."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import pandas as pd

from occdash.data.formats.dialect import Rows, detect_decimal, detect_separator, is_number, split_lines
from occdash.data.formats.layout import Layout, find_layout, name_columns, too_many_cells
from occdash.data.formats.text import TextFile
from occdash.data.table import SEPARATORS, ReadOptions
from occdash.errors import InputError
from occdash.limits import Limits

_EMPTY_CELLS = ["", "NA", "NaN", "nan", "N/A", "#N/A", "null", "NULL", "?"]


@dataclass(frozen=True)
class Delimited:
    """A text file with its dialect and layout, ready to be parsed whole or in chunks."""

    text: TextFile
    detected: ReadOptions
    layout: Layout
    codes: frozenset[int]

    def read(self, limits: Limits) -> pd.DataFrame:
        limits.check_cells(self.text.lines - self.layout.start - 1, self.layout.width)
        (frame,) = self.chunks(None)
        return frame

    def chunks(self, rows: int | None, as_written: bool = False) -> Iterator[pd.DataFrame]:
        """So many `rows` at a time, with numbers parsed, or with every cell as the text that it is in the file."""
        typing: dict[str, Any] = {"decimal": self.detected.decimal, "na_values": _EMPTY_CELLS}
        typing["dtype"] = dict.fromkeys(self.codes, object) or None
        with self.text.open() as stream:
            for _ in islice(iter(stream.readline, ""), self.layout.start):
                pass
            with self._parsing():
                reader = pd.read_csv(
                    stream,
                    names=range(self.layout.width),
                    index_col=False,
                    keep_default_na=False,
                    iterator=True,
                    **self._separation(),
                    **({"dtype": object} if as_written else typing),
                )
            while True:
                try:
                    with self._parsing():
                        frame = reader.read(rows)
                except StopIteration:
                    return
                # pandas gives each column a block of its own, which slows every later step; a copy joins them.
                yield name_columns(frame.copy() if frame.shape[1] > len(frame) else frame, self.layout)

    def _separation(self) -> dict[str, Any]:
        if self.detected.separator == SEPARATORS["aligned"]:
            return {"sep": r"\s{2,}", "engine": "python"}
        if self.detected.separator == SEPARATORS["spaces"]:
            return {"sep": r"\s+"}
        return {"sep": self.detected.separator, "skipinitialspace": True}

    @contextmanager
    def _parsing(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings():
                # A column of numbers and words is sorted out later, cell by cell. Lost cells are an error.
                warnings.simplefilter("ignore", pd.errors.DtypeWarning)
                warnings.simplefilter("error", pd.errors.ParserWarning)
                yield
        except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
            if "EOF inside string" in str(error):
                raise InputError("A quote is opened and never closed. The file may have been cut short.") from error
            line = re.search(r"in line (\d+)", str(error))
            raise too_many_cells(f"Line {int(line[1]) + self.layout.start}" if line else "A row") from error


def inspect(text: TextFile, options: ReadOptions) -> Delimited:
    """Detect whatever `options` leaves open, from the first lines."""
    lines = text.first_lines(options.skip_rows or 0)
    if re.match(r'\s*(<[?!a-zA-Z]|\{\s*"|\[\s*[{\[]|%PDF)', "".join(lines[:3])):
        raise InputError("The file looks like JSON, XML, a web page or a PDF. Save the table as CSV.")
    separator = options.separator
    if lines and (declared := re.match(r'"?sep=(.)', lines[0], re.IGNORECASE)):
        separator, lines[0] = separator or declared[1], "\n"
    lines[: options.skip_rows or 0] = ["\n"] * min(options.skip_rows or 0, len(lines))
    separator = separator or detect_separator(lines)
    rows = split_lines(lines, separator)
    layout = find_layout(rows, replace(options, separator=separator))
    body = rows[layout.start :]
    _check_ending(text.ending, separator, body)
    decimal = options.decimal or detect_decimal(body, separator)
    # Parsing 007, or a number of 16 digits, would change it.
    digits = ((position, cell) for row in body for position, cell in enumerate(row) if cell.isdecimal())
    codes = {position for position, cell in digits if len(cell) > 15 or (len(cell) > 1 and cell[0] == "0")}
    detected = ReadOptions(separator, decimal, layout.header, layout.skip_rows, text.encoding)
    return Delimited(text, detected, layout, frozenset(codes))


def _check_ending(ending: str, separator: str, body: Rows) -> None:
    """A last row with no line break and fewer cells than every other was cut off."""
    fewest = min((len(row) for row in body[:-1] if any(row)), default=0)
    for cells in split_lines([ending], separator):
        if len(cells) < fewest and ending.count('"') % 2 == 0 and any(map(is_number, cells)):
            raise InputError(
                f"The last line has {len(cells)} of {fewest} cells, so the file seems to have been cut short. "
                "Save it again, or remove that line."
            )
