"""Finding the table in a text or a sheet: what stands above it, its header, and what stands below."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

import pandas as pd

from occdash.errors import InputError
from occdash.notices import Notice
from occdash.tables.cells import is_missing
from occdash.tables.formats.dialect import Rows, is_number
from occdash.tables.formats.heading import (
    Body,
    are_distinct,
    balance,
    find_start,
    find_top,
    is_setting,
    joined_names,
    units_of,
    usual_length,
)
from occdash.tables.table import ReadOptions, counted, distinct_names

MAX_FOOTER_ROWS = 12

_JUDGED_NAMES = 1000
_MAX_STRAY_ROWS = 10  # of numbers alone, among the settings above a table
_STATISTIC = (
    r"(sub)?totals?|sum|average|avg|mean|median|mode|min(imum)?|max(imum)?|range|count|n|var(iance)?|sd|rms"
    r"|(st|std|standard)[ ._]*(dev|deviation|err|error)?p?"
)
_SUMMARY = re.compile(rf"((grand|overall) )?({_STATISTIC})( values?)?\.?( ?\(.*\))?:?", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """The rows start at line `start` (from 0). They should have `cells` cells, and some have `width`.

    `names` has the positions of the columns that are in use. `heading` holds the header and the rows of units below
    it, and `sample` the first rows of data. Where two lines make the names, `aliases` has those of the one alone.
    """

    skip_rows: int
    header: bool
    start: int
    cells: int
    width: int
    names: dict[int, str]
    aliases: dict[str, str]
    units: dict[str, str]
    heading: Rows
    sample: Rows
    notes: tuple[str, ...]


def find_layout(rows: Rows, options: ReadOptions) -> Layout:
    """The layout of a table whose first lines are `rows`."""
    filled = [line for line, row in enumerate(rows) if any(row) and line >= (options.skip_rows or 0)]
    if not filled:
        raise InputError("The file holds no rows.")
    lines = [rows[line] for line in filled]
    look = Body(lines[: len(lines) - footer_length(lines, lines)] or lines)
    top, header = find_top(rows, filled, look, options)
    start = find_start(rows, top, look) if header else top
    single = rows[top]
    top, joined = _two_line_header(rows, top, start, options.skip_rows or 0) if header else (top, None)
    # Where files were joined the heading comes again. One of numbers, or of one name, could as well be a row.
    heading = [row for row in rows[top:start] if len(row) > 1 and balance(row[:_JUDGED_NAMES], words_only=True) < 0]
    body = [row for row in rows[start:] if any(row)]
    body = [row for row in body[: len(body) - footer_length(body, body, heading)] or body if row not in heading]
    given = _header_cells(joined or single, body) if header else [""] * usual_length(body)
    has_values = {position for row in body for position, cell in enumerate(row) if cell}
    used = [position for position, name in enumerate(given) if name or position in has_values]
    titles = [line for line in filled if line < top]
    if (
        options.skip_rows is None
        and sum(balance(rows[line]) == len(rows[line]) > 1 for line in titles) > _MAX_STRAY_ROWS
    ):
        raise InputError(
            Notice(
                f"The file seems to hold two tables, the second from line {top + 1}. "
                "Save them apart, or skip the first.",
                "skip_rows",
                hint=f"--skip-rows {top}",
            )
        )
    notes = [f"Skipped {counted(len(titles), 'line')} above the table."] if titles else []
    below = top + (2 if joined else 1)
    if extra := sum(below <= line < start for line in filled):
        notes.append(f"Took {counted(extra, 'line')} below the header for units or types, not for data.")
    if header:
        names = distinct_names(given[position] for position in used)
    else:
        names = [f"column {number}" for number in range(1, len(used) + 1)]
        notes.append("The table has no header, so its columns are named “column 1”, “column 2” and so on.")
    width = max(len(row) for row in (given, *body))
    columns = dict(zip(used, names, strict=True))
    units = {columns[position]: unit for position, unit in units_of(rows[below:start]).items() if position in columns}
    alone = distinct_names(single[position] if position < len(single) else "" for position in used) if joined else []
    aliases = dict(zip(alone, names, strict=False))
    return Layout(top, header, start, len(given), width, columns, aliases, units, heading, body, tuple(notes))


def _two_line_header(rows: Rows, top: int, start: int, first: int) -> tuple[int, list[str] | None]:
    """The header's first line, and its names if the line below `top` or the one above it is needed to complete them."""
    if start > top + 1 and (names := joined_names(rows[top], rows[top + 1])):
        return top, names
    if top > first and not are_distinct(rows[top]) and (names := joined_names(rows[top - 1], rows[top])):
        return top - 1, names
    return top, None


def _header_cells(row: list[str], body: Rows) -> list[str]:
    widths = {len(cells) for cells in body if any(cells)}
    # NumPy writes “# ” before a header.
    if row[0] in ("#", "%") and widths == {len(row) - 1}:
        return row[1:]
    # R names no column of row names, and neither does a printed DataFrame.
    firsts = [cells[0] for cells in body if any(cells)]
    row_names = len(set(firsts)) == len(firsts) and all(cell.isdecimal() or not is_number(cell) for cell in firsts)
    if widths == {len(row) + 1} and row_names and any(cells[-1] for cells in body if cells):
        return ["", *row]
    return [row[0].removeprefix("# "), *row[1:]]


def name_columns(frame: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """The columns in use, by name. A value to the right of them means that a row's cells have shifted."""
    beyond = frame.iloc[:, layout.cells :]
    if (shifted := (beyond.notna() & beyond.ne("")).any(axis=1)).any():
        raise too_many_cells(f"Row {shifted.idxmax()} of the table")
    if len(layout.names) < layout.width:
        frame = frame.iloc[:, list(layout.names)]
    return frame.set_axis(list(layout.names.values()), axis=1)


def too_many_cells(where: str) -> InputError:
    return InputError(
        f"{where} has more cells than the table has columns. "
        "A cell that holds the separator, such as a decimal comma in a comma-separated file, needs quotes."
    )


def footer_length(last: Rows, first: Rows, heading: Sequence[list[str]] = ()) -> int:
    """How many of a table's `last` rows are empty, statistics, settings, or remarks alone on their line.

    Some loggers close a file with its `heading` again, and with lines of words below that.
    """
    if closing := _closing_length(last, first, heading):
        return closing + footer_length(last[:-closing], first)
    # A word that comes again, there or in the table's `first` rows, is a category.
    usual = {_first_word(row) for row in first[: max(len(first) - MAX_FOOTER_ROWS, 1)]}
    usual |= {word for word, rows in Counter(_first_word(row) for row in last if any(row)).items() if rows > 1}
    wide, filled = any(len(row) > 1 for row in first), 0
    for count, row in enumerate(reversed(last)):
        if not (cells := list(filter(None, row))):
            continue
        word = _first_word(cells)
        remark = wide and len(cells) == 1 and not is_missing(word) and balance(cells) < 0
        remark = remark and (" " in word or word[0] in "#-=*[`\x1a" or word.endswith(":") or word in ("summary", "end"))
        if filled == MAX_FOOTER_ROWS or not (
            remark or is_setting(row, first) or (_SUMMARY.fullmatch(word) and word not in usual)
        ):
            return count
        filled += 1
    return len(last)


def _closing_length(last: Rows, first: Rows, heading: Sequence[list[str]]) -> int:
    """How many of the `last` rows are the heading and what follows it, where that holds no number as data would."""
    if not (heading and first and any(map(is_number, first[0]))):
        return 0
    wordy = takewhile(lambda row: row in heading or not any(map(is_number, row)), reversed(last[-MAX_FOOTER_ROWS:]))
    return max((count for count, row in enumerate(wordy, 1) if row in heading), default=0)


def _first_word(row: list[str]) -> str:
    """A row of statistics is named at its start or its end."""
    cells = list(filter(None, row))
    return (cells[-1] if is_number(cells[0]) and len(cells[-1]) > 2 else cells[0]).lower()


def footer_notes(footer: Rows) -> tuple[str, ...]:
    lines = sum(map(any, footer))
    return (f"Skipped {counted(lines, 'line')} of totals or remarks below the table.",) if lines else ()
