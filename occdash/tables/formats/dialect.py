"""Choosing the separator and the decimal mark under which a text's first lines are most like a table of numbers."""

import csv
import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from occdash.errors import InputError
from occdash.notices import Notice
from occdash.tables.cells import SAMPLE_ROWS, parse_number, unguarded
from occdash.tables.table import SEPARATORS
from occdash.tables.units import split_unit

Rows = list[list[str]]

BARE_LINE = re.compile(r'[\s,;|"]*')  # as a spreadsheet writes an empty row

_JUDGED_CELLS = 20  # of a line
_FEWEST_LINES = 10
_ENOUGH_EVIDENCE = 500


def split_lines(lines: Sequence[str], separator: str) -> Rows:
    """One list of cells for each line. A quoted cell's further lines get empty lists, so positions are line numbers."""
    if separator == SEPARATORS["aligned"]:
        return [[cell.strip('"') for cell in re.split(r"\s{2,}", line.strip())] for line in lines]
    if separator == SEPARATORS["spaces"]:
        lines = [line.replace("\t", " ").strip() for line in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: Rows = []
    try:
        for row in reader:
            rows += [[unguarded(cell.strip()) if "'" in cell else cell.strip() for cell in row] or [""]] + [[]] * (
                reader.line_num - len(rows) - 1
            )
    except csv.Error:
        # A cell too long for the csv module: the rows above it are sample enough.
        pass
    return rows


def detect_separator(lines: Sequence[str]) -> str:
    text = "".join(lines)
    lines = [line for line in lines if not BARE_LINE.fullmatch(line)] or lines
    # A separator that the text lacks stands for a table of one column.
    absent = [separator for separator in ",;\t|" if separator not in text][:1]
    candidates = [separator for separator in SEPARATORS.values() if separator in text or separator in absent]
    # The lower lines count most, since those above may be settings. The header among those breaks a tie.
    lower = max(min(len(lines) // 2, len(lines) - _FEWEST_LINES), len(lines) - SAMPLE_ROWS // 4, 0)

    def merit(separator: str) -> float:
        rows = split_lines(lines, separator)
        # Runs of blanks split at tabs too, and would only seem better for splitting the settings evenly.
        doubt = 0.2 if separator.startswith(" ") and "\t" in lines[-1] else 0
        # A short table may have no more than the last few lines.
        return max(_merit(rows[lower:]), _merit(rows[-5:]) - 0.2, -4) + _merit(rows[-SAMPLE_ROWS:]) / 4 - doubt

    return max(candidates or ",", key=merit)


def _merit(rows: Rows) -> float:
    """The share of the text that is numbers, less the shares of uneven rows and of cells that hold a separator."""
    rows = [row for row in rows if any(row) and not row[0].startswith("#")]
    if not rows:
        return -math.inf
    width = Counter(map(len, reversed(rows))).most_common(1)[0][0]
    cells = [cell for row in rows if len(row) == width for cell in row[:_JUDGED_CELLS] if cell]
    words = [cell for cell in cells if not is_number(cell)]
    numeric = 1 - sum(map(len, words)) / max(sum(map(len, cells)), 1)
    unsplit = sum(len(re.findall(r"[,;\t|]", word)) for word in words)
    # "10 200 300" is also a number with spaces between its thousands, but seldom a table's only column.
    unsplit += sum(split_unit(cell)[0].count(" ") for cell in cells if is_number(cell)) if width == 1 else 0
    uneven = sum(len(row) != width for row in rows) / len(rows)
    return numeric * (1 - uneven) - uneven - unsplit / (unsplit + len(cells) + 1) * 2


@lru_cache(maxsize=2**13)  # Each guess at the layout asks about the same first rows.
def is_number(cell: str) -> bool:
    """Also with a unit, or at a detection limit."""
    number, unit = split_unit(cell)
    # A whole number before letters is as likely a name, such as 1st or 450nm.
    if unit[:1].isalpha() and number.isdecimal() and " " not in cell:
        return False
    return not (math.isnan(parse_number(number, ".")) and math.isnan(parse_number(number, ",")))


def detect_decimal(rows: Rows, separator: str | None, like: str | None = None) -> str:
    """The mark that more cells need to be numbers. If all fit both, it is `like`, or the separator decides."""
    needed: Counter[str] = Counter()
    undecided: dict[int, str] = {}
    marked = ((column, cell) for row in rows for column, cell in enumerate(row) if "." in cell or "," in cell)
    for column, cell in marked:
        with_point, with_comma = (not math.isnan(parse_number(split_unit(cell)[0], mark)) for mark in ".,")
        if with_point and with_comma:
            undecided.setdefault(column, cell)
        elif with_point or with_comma:
            needed["." if with_point else ","] += 1
            if needed.total() == _ENOUGH_EVIDENCE:
                break
    if like and not needed:
        return like
    if needed:
        return "," if needed[","] > needed["."] else "."
    for column, cell in undecided.items():
        # Among whole numbers, 1.234 is either the largest of them or nearly the smallest.
        cells = [row[column].lstrip("-") for row in rows if column < len(row)]
        whole = [each for each in cells if each.isdecimal()]
        hundreds = any(len(each) == 3 for each in whole)
        if separator in (",", None):  # A program that writes 866 with no decimals would not write 1.390.
            doubtful = hundreds and any("." in each and each.endswith("0") for each in cells)
        else:
            doubtful = bool(whole) and ("," in cell or separator == ";" or hundreds)
        if doubtful:
            raise InputError(
                Notice(
                    f"In column {column + 1}, {cell} could be a decimal number or have a thousands separator. "
                    "Say which decimal mark the file uses.",
                    "decimal",
                )
            )
    return "," if separator not in (",", None) and any("," in cell for cell in undecided.values()) else "."
