"""Finding the table in a text or a sheet: what stands above it, its header, and what stands below."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, zip_longest

import pandas as pd

from occdash.data.cells import LABEL_NAMES, is_date, is_missing, parse_number
from occdash.data.formats.dialect import Rows, is_number
from occdash.data.table import ReadOptions, counted, distinct_names
from occdash.errors import InputError

MAX_FOOTER_ROWS = 12

_JUDGED_ROWS = 30
_JUDGED_COLUMNS = 100
_STATISTIC = (
    r"(sub)?totals?|sum|average|avg|mean|median|mode|min(imum)?|max(imum)?|range|count|var(iance)?|sd|rms"
    r"|(st|std|standard)[ ._]*(dev|deviation|err|error)?p?"
)
_SUMMARY = re.compile(rf"((grand|overall) )?({_STATISTIC})( values?)?\.?:?", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """The rows start at line `start` (from 0). They should have `cells` cells, and some have `width`.

    `names` has the positions of the columns that are in use. `heading` holds the header and the rows of units below
    it, and `sample` the first rows of data.
    """

    skip_rows: int
    header: bool
    start: int
    cells: int
    width: int
    names: dict[int, str]
    units: dict[str, str]
    heading: Rows
    sample: Rows
    notes: tuple[str, ...]


def find_layout(rows: Rows, options: ReadOptions) -> Layout:
    """The layout of a table whose first lines are `rows`."""
    filled = [line for line, row in enumerate(rows) if any(row) and line >= (options.skip_rows or 0)]
    if not filled:
        raise InputError("The file holds no rows.")
    top, header = _find_top(rows, filled, options)
    start = next((line for line in range(top + 1, len(rows)) if rows[line]), len(rows)) if header else top
    # Where files were joined the heading comes again. One of numbers, or of one name, could as well be a row.
    heading = [row for row in rows[top:start] if len(row) > 1 and _balance(row, words_only=True) < 0]
    body = [row for row in rows[start:] if any(row) and row not in heading]
    body = body[: len(body) - footer_length(body, body)] or body
    given = _header_cells(rows[top], body) if header else [""] * _usual_length(body)
    has_values = {position for row in body for position, cell in enumerate(row) if cell}
    used = [position for position, name in enumerate(given) if name or position in has_values]
    titles = [line for line in filled if line < top]
    notes = [f"Skipped {counted(len(titles), 'line')} above the table."] if titles else []
    if header:
        names = distinct_names(given[position] for position in used)
    else:
        names = [f"column {number}" for number in range(1, len(used) + 1)]
        notes.append("The table has no header, so its columns are named “column 1”, “column 2” and so on.")
    width = max(len(row) for row in (given, *body))
    columns = dict(zip(used, names, strict=True))
    return Layout(top, header, start, len(given), width, columns, {}, heading, body, tuple(notes))


def _usual_length(rows: Rows) -> int:
    return Counter(len(row) for row in rows if any(row)).most_common(1)[0][0]


def _find_top(rows: Rows, filled: list[int], options: ReadOptions) -> tuple[int, bool]:
    """The table's first line, and whether it is a header."""
    lower = [rows[line] for line in filled[len(filled) // 2 :]]
    usual = Counter(sum(map(bool, row)) for row in lower).most_common(1)[0][0]
    # The first cell counts even if it is blank, as it is above a pandas index.
    full = [line for line in filled if 1 + sum(map(bool, rows[line][1:])) > usual / 2]
    columns = list(zip_longest(*(row[:_JUDGED_COLUMNS] for row in lower[:_JUDGED_ROWS]), fillvalue=""))
    numeric = [position for position, cells in enumerate(columns) if _balance(list(cells)) > 0]

    def numeric_cells(line: int) -> list[str]:
        return [rows[line][position] for position in numeric if position < len(rows[line])]

    if options.skip_rows is not None:
        first = filled[0]
    elif numeric:
        first = next((line for line in full if _balance(numeric_cells(line)) > 0), full[0])
    else:
        first = full[0]
    if options.header is False:
        return first, False

    below = [rows[line] for line in filled if line > first]
    if _is_numbering(rows[first], below):
        return first, True
    if above := [line for line in full if line < first and _balance(numeric_cells(line), words_only=True) < 0]:
        # Of a title, a header and a row of units, the header is as wide as the rows and repeats itself least.
        width = _usual_length(lower)
        fits = {line: sum(cell not in ("", "#") for cell in rows[line]) <= width for line in above}
        top = max(above, key=lambda line: (fits[line], len(set(rows[line]) - {""}), line))
        if options.separator == " " and not fits[top]:
            raise InputError(
                f"Line {top + 1} has more words than the rows have cells. If it is the header, put names that hold "
                f"spaces in quotes; if it is a title, skip it (--skip-rows {top + 1})."
            )
        return top, True
    # A word among numbers is a name, unless it is a stray one beside fractions.
    cells = numeric_cells(first)
    has_word = _balance(cells, words_only=True) < 0 and (_balance(cells) <= 0 or not any(map(_is_fraction, cells)))
    return first, bool(options.header) or has_word or _has_names(rows[first], below, any_name=not numeric)


def _balance(cells: list[str], words_only: bool = False) -> int:
    """How many more numbers (and dates) than words there are."""
    values = [is_number(cell) or is_date(cell) for cell in cells if not is_missing(cell)]
    return (0 if words_only else sum(values)) - values.count(False)


def _is_fraction(cell: str) -> bool:
    return is_number(cell) and not cell.isdecimal()


def _is_numbering(row: list[str], below: Rows) -> bool:
    """Whether a row of numbers is a header: pandas' 0, 1, 2, or years or wavelengths that rise as no row's do."""
    positions = [position for position, cell in enumerate(row) if re.fullmatch(r"\d+(\.\d+)?", cell)]
    values = [float(row[position]) for position in positions]
    others = [[other[position] for position in positions if position < len(other)] for other in below[:20]]
    if not positions or not below or sum(map(bool, row)) > 2 * len(positions):
        return False
    if [row[position] for position in positions] == [str(count) for count in range(len(positions))]:
        return len(positions) > 4 or not any(cell.isdecimal() for other in others for cell in other)
    steps = {round(after - before, 6) for before, after in pairwise(values)}
    regular = len(values) > 9 or (len(values) > 4 and len(steps) == 1)
    return regular and min(steps) > 0 and not any(map(_rises, others))


def _rises(cells: list[str]) -> bool:
    return all(before <= after for before, after in pairwise(parse_number(cell, ".") for cell in cells))


def _has_names(row: list[str], below: Rows, any_name: bool) -> bool:
    """Whether a row's words are names, which unlike categories do not come again in their columns."""
    columns = zip_longest(*(other[:_JUDGED_COLUMNS] for other in below), fillvalue="")
    fresh = [cell for cell, column in zip(row, columns, strict=False) if cell and cell not in column]
    if any_name:
        return not below or 2 * len(fresh) > sum(map(bool, row[:_JUDGED_COLUMNS]))
    last = row[-1].lower()
    return last in LABEL_NAMES and all(other[-1].lower() != last for other in below)


def _header_cells(row: list[str], body: Rows) -> list[str]:
    widths = {len(cells) for cells in body if any(cells)}
    # NumPy writes “# ” before a header.
    if row[0] == "#" and widths == {len(row) - 1}:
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


def footer_length(last: Rows, first: Rows) -> int:
    """How many of a table's `last` rows are empty, statistics, or remarks alone on their line."""
    # A word that also starts the table's `first` rows is a category.
    usual = {next(filter(None, row)).lower() for row in first[: max(len(first) - MAX_FOOTER_ROWS, 1)]}
    wide, filled = any(len(row) > 1 for row in first), 0
    for count, row in enumerate(reversed(last)):
        if not (cells := list(filter(None, row))):
            continue
        word = cells[0].lower()
        remark = wide and len(cells) == 1 and not is_missing(word) and _balance(cells) < 0
        remark = remark and (" " in word or word[0] in "#-=*[" or word.endswith(":") or word in ("summary", "end"))
        if word in usual or filled == MAX_FOOTER_ROWS or not (remark or _SUMMARY.fullmatch(word)):
            return count
        filled += 1
    return len(last)


def footer_notes(footer: Rows) -> tuple[str, ...]:
    lines = sum(map(any, footer))
    return (f"Skipped {counted(lines, 'line')} of totals or remarks below the table.",) if lines else ()
