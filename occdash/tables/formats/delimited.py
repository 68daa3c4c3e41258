"""CSV, TSV and their kin."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from occdash.errors import InputError
from occdash.limits import Limits
from occdash.tables.cells import is_missing, unguarded
from occdash.tables.formats.dialect import Rows, detect_decimal, detect_separator, is_number, split_lines
from occdash.tables.formats.layout import (
    MAX_FOOTER_ROWS,
    Layout,
    find_layout,
    footer_length,
    footer_notes,
    name_columns,
    too_many_cells,
)
from occdash.tables.formats.text import TextFile
from occdash.tables.table import SEPARATORS, ReadOptions, Table, settled

_EMPTY_CELLS = ("NA", "NaN", "nan", "N/A", "#N/A", "null", "NULL", "?")
# Parsing 007, or a number of 16 digits, would change it.
_CODE = re.compile(r"0\d+|\d{16,}")
_PLAIN = {mark: re.compile(rf"[-+]?([0-9]+[{mark}]?[0-9]*|[{mark}][0-9]+)([eE][-+]?[0-9]+)?") for mark in ".,"}


@dataclass(frozen=True, eq=False)
class Delimited:
    """A text file with its dialect and layout. `head` is its first rows, and `texts` the columns to leave as text."""

    text: TextFile
    separator: str
    layout: Layout
    head: Table
    texts: frozenset[int]

    def blocks(self, rows: int) -> Iterator["Block"]:
        """So many `rows` at a time. The last few wait for the end of the file, since they may be a footer."""
        held, first, blank = list[str](), 1, f' \t\n"{self.separator}'
        with self.text.open() as stream:
            lines = islice(stream, self.layout.start, None)
            while records := self._records(lines, rows):
                held += records
                filled = (index for index in reversed(range(len(held))) if held[index].strip(blank))
                surely_data = next(islice(filled, MAX_FOOTER_ROWS, None), 0)
                for _ in range(surely_data // rows):
                    yield Block(self, held[:rows], first)
                    held, first = held[rows:], first + rows
        filled = (index for index in reversed(range(len(held))) if held[index].strip(blank))
        last = {index: self.split(held[index]) for index in reversed(list(islice(filled, MAX_FOOTER_ROWS + 1)))}
        count = len(last) - footer_length(list(last.values()), self.layout.sample, self.layout.heading)
        end = list(last)[count - 1] + 1 if count else 0
        for start in range(0, end, rows):
            notes = footer_notes(list(last.values())[count:])
            yield Block(self, held[start : min(start + rows, end)], first + start, notes)

    def split(self, record: str) -> list[str]:
        return next(iter(split_lines([record], self.separator)), [record])

    def _records(self, lines: Iterator[str], count: int) -> list[str]:
        """The text of the next rows. A row goes on over several lines where a quoted cell does."""
        batch = list(islice(lines, count))
        if "\0" in (text := "".join(batch)):
            # Loggers leave these behind when they lose power.
            batch = [line.replace("\0", "") for line in batch]
        if '"' not in text or self.separator == SEPARATORS["aligned"]:
            return batch
        mark = re.escape(" \t" if self.separator == " " else self.separator)
        cell = rf' *+(?:"(?:[^"]|"")*+"[^{mark}]*+|(?!")[^{mark}]*+)'
        whole, closing = re.compile(rf"{cell}(?:[{mark}]{cell})*+"), re.compile(r'(?:[^"]|"")*+"')
        records, rest = [], chain(remaining := iter(batch), lines)
        for record in remaining:
            while '"' in record and not whole.fullmatch(record):
                more = []
                for line in rest:
                    more.append(line)
                    if closing.match(line):
                        break
                else:
                    raise InputError("A quote is opened and never closed. The file may have been cut short.")
                record += "".join(more)
            records.append(record)
        return records


@dataclass(frozen=True, eq=False)
class Block:
    """The text of some rows, of which the first has the number `first`."""

    file: Delimited
    records: list[str]
    first: int
    notes: tuple[str, ...] = ()

    def table(self) -> Table:
        file, head = self.file, self.file.head
        markers = set(map(str.lower, head.markers))
        frame = self._parse(
            self._data(),
            decimal=head.decimal,
            na_values=["", *(cell for cell in _EMPTY_CELLS if cell.lower() in markers)],
            dtype=dict.fromkeys(file.texts, object) or None,
        )
        # One stray word makes pandas leave a column as text, which must not change its other cells.
        for position, dtype in enumerate(frame.dtypes):
            if dtype.kind not in "iuf" and position not in file.texts:
                frame[position] = frame[position].astype(object).map(partial(_number, decimal=head.decimal))
        if any("'" in record for record in self.records):
            for position in np.flatnonzero(frame.dtypes.map(lambda dtype: dtype.kind == "O")).tolist():
                cells = [unguarded(cell) if isinstance(cell, str) else cell for cell in frame[position]]
                frame[position] = pd.Series(cells, frame.index, dtype=object)
        return replace(head, frame=name_columns(frame, file.layout), notes=(*head.notes, *self.notes))

    def as_written(self) -> pd.DataFrame:
        """Every cell as the text that it is in the file."""
        filled = {number: record for number, record in enumerate(self.records, self.first) if record.strip()}
        return name_columns(self._parse(filled, dtype=object, na_filter=False).fillna(""), self.file.layout)

    def lines(self, separator: str) -> list[str] | None:
        """The rows as lines of CSV, most of them the file's own. None where only `as_written` can tell the cells."""
        own, layout = self.file.separator, self.file.layout
        if own.startswith(" ") or max(map(len, self.records)) > csv.field_size_limit():
            return None
        lines = [record.removesuffix("\n") for record in self.records]
        marks = layout.width - 1 if len(layout.names) == layout.width else -1
        clash = separator if own != separator else '"'
        others = [row for row, line in enumerate(lines) if '"' in line or clash in line or line.count(own) != marks]
        if own != separator:
            lines = [line.replace(own, separator) for line in lines]
        rewritten: list[str] = []
        rows = csv.reader([self.records[row] for row in others], delimiter=own, skipinitialspace=True)
        padded = (cells + [""] * (layout.width - len(cells)) for cells in rows)
        writer = csv.writer(SimpleNamespace(write=rewritten.append), delimiter=separator, lineterminator="\n")
        writer.writerows(map(cells.__getitem__, layout.names) for cells in padded)
        for row, line in zip(others, rewritten, strict=True):
            lines[row] = line[:-1]
        return lines

    def _data(self) -> dict[int, str]:
        """The rows by number, without empty ones and without the heading where it comes again."""
        file, blank = self.file, f' \t\n\ufeff"{self.file.separator}'
        rows = {number: record for number, record in enumerate(self.records, self.first) if record.lstrip(blank)}
        for heading in file.layout.heading:
            word = max(heading, key=len)
            for number in [number for number, record in rows.items() if word in record]:
                if file.split(rows[number].lstrip("\ufeff")) == heading:
                    del rows[number]
        return rows

    def _parse(self, rows: dict[int, str], **typing: Any) -> pd.DataFrame:
        layout, separator, numbers = self.file.layout, self.file.separator, list(rows)
        separation: dict[str, Any] = {
            SEPARATORS["aligned"]: {"sep": r"\s{2,}", "engine": "python"},
            SEPARATORS["spaces"]: {"sep": r"\s+", "low_memory": False},
        }.get(separator, {"sep": separator, "skipinitialspace": True, "low_memory": False})  # type: ignore[assignment]
        text = io.BytesIO("".join(rows.values()).encode())
        try:
            with warnings.catch_warnings():
                # Lost cells are an error.
                warnings.simplefilter("error", pd.errors.ParserWarning)
                frame = pd.read_csv(
                    text, names=range(layout.width), index_col=False, keep_default_na=False, **separation, **typing
                )
        except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
            long = (number for number, record in rows.items() if len(self.file.split(record)) > layout.width)
            raise too_many_cells(f"Line {next(long, self.first) + layout.start}") from error
        every = pd.RangeIndex(self.first, self.first + len(self.records))
        frame = frame.set_axis(every) if len(rows) == len(every) else frame.set_axis(numbers).reindex(every)
        # pandas gives each column a block of its own, which slows every later step; a copy joins them.
        return frame.copy() if frame.shape[1] > len(frame) else frame


def inspect(
    text: TextFile, lines: list[str], options: ReadOptions, like: ReadOptions | None, limits: Limits
) -> Delimited:
    """Detect whatever `options` leaves open, from the text's first `lines`."""
    if re.match(r'\s*(<[?!]|<(html|table|[a-zA-Z]\w*>\s*<|\w+ \w+=)|\{\s*"|\[\s*[{\[]|%PDF)', "".join(lines[:3])):
        raise InputError("The file looks like JSON, XML, a web page or a PDF. Save the table as CSV.")
    separator = options.separator
    if lines and (declared := re.match(r'"?sep=(.)', lines[0], re.IGNORECASE)):
        separator, lines[0] = separator or declared[1], "\n"
    lines[: options.skip_rows or 0] = ["\n"] * min(options.skip_rows or 0, len(lines))
    separator = separator or detect_separator(lines)
    layout = find_layout(split_lines(lines, separator), replace(options, separator=separator))
    sample = layout.sample
    limits.check_cells(0, len(layout.names))
    _check_ending(text.last_lines[-1], separator, sample)
    # A file with another separator comes from another program, whose decimal mark is its own.
    earlier = like.decimal if like and (separator != "," or like.separator == ",") else None
    decimal = options.decimal or detect_decimal(sample, separator, earlier)
    texts = {position for row in sample for position, cell in enumerate(row) if _is_text(cell, decimal)}
    texts &= layout.names.keys()
    cells = {
        layout.names[position]: [row[position] if position < len(row) else "" for row in sample] for position in texts
    }
    head = Table(
        pd.DataFrame(cells, dtype=object),
        detected=ReadOptions(separator, decimal, layout.header, layout.skip_rows, text.encoding),
        notes=(*text.notes, *layout.notes),
        aliases=layout.aliases,
        units=layout.units,
        named=layout.header,
        from_excel=text.encoding != "utf-8" or text.has_byte_order_mark(),
    )
    return Delimited(text, separator, layout, settled(head, options, like), frozenset(texts))


def _is_text(cell: str, decimal: str) -> bool:
    return bool(_CODE.fullmatch(cell)) if _PLAIN[decimal].fullmatch(cell) else not is_missing(cell)


def _number(cell: object, decimal: str) -> object:
    plain = isinstance(cell, str) and _PLAIN[decimal].fullmatch(cell.strip())
    return float(str(cell).replace(",", ".")) if plain else cell


def _check_ending(ending: str, separator: str, body: Rows) -> None:
    """A last row with no line break and fewer cells than every other was cut off."""
    fewest = min(map(len, body[:-1]), default=0)
    for cells in split_lines([ending], separator):
        short = len(cells) < fewest and not footer_length([cells], body)
        if short and ending.count('"') % 2 == 0 and any(map(is_number, cells)):
            raise InputError(
                f"The last line has {len(cells)} of {fewest} cells, so the file seems to have been cut short. "
                "Save it again, or remove that line."
            )
