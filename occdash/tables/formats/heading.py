"""Where a table begins: below any titles and settings, with its names and perhaps rows of units or types."""

import re
from collections import Counter
from itertools import accumulate, pairwise, zip_longest

from occdash.errors import InputError
from occdash.notices import Notice
from occdash.tables.cells import LABEL_NAMES, is_date, is_missing, parse_number
from occdash.tables.formats.dialect import Rows, is_number
from occdash.tables.table import ReadOptions

_JUDGED_ROWS = 30
_JUDGED_COLUMNS = 100
_MAX_SETTINGS_LIKE_DATA = 3
# As Orange and other tools declare their columns. Survey tools write a piece of JSON for each.
_TYPE = re.compile(
    r"[cdstmiw]|continuous|discrete|string|text|time|class|meta|ignore|weight|numeric|nominal|real|bool(ean)?"
    r"|(u?int(eger)?|float|double)\d*|date(time)?|str|categor(y|ical)|<\w+>|\{.*\}"
)
_UNIT = re.compile(
    r"[\[(].*[\])]|.*[°%²³µ].*|\w{1,5}/\w{1,5}|deg ?\w?|[pnumcdhkMG]?(m|s|g|l|L|V|A|W|Wh|J|N|Pa|bar|Hz|Ohm|K|C|F|T)"
    r"|(?i:-|rpm|psi|pp[mb]|secs?|min|hr?|yr|mo|dy|db|rad|volts?|amps?|units?|pcs|avg|smp|tot|ts|rn|eur|usd|(yy|dd|mm|hh)\S+)"
)
_FAULT = re.compile(r"(?i)\W*(bad|err(or)?|fail(ed)?|fault|invalid|off(line)?|none|no data|ovf|over|time ?out)\W*")


def balance(cells: list[str], words_only: bool = False) -> int:
    """How many more numbers (and dates) than words there are."""
    values = [is_number(cell) or is_date(cell) for cell in cells if not is_missing(cell)]
    return (0 if words_only else sum(values)) - values.count(False)


def usual_length(rows: Rows) -> int:
    return Counter(len(row) for row in rows if any(row)).most_common(1)[0][0]


class Body:
    """What the rows of data look like, going by the last of a file's first lines."""

    def __init__(self, rows: Rows) -> None:
        lower = rows[len(rows) // 2 :][-_JUDGED_ROWS:]
        # A short table may stand below a long block of narrower settings.
        if (length := usual_length(rows[-5:])) > usual_length(lower):
            lower = [row for row in lower if len(row) == length]
        self.length = usual_length(lower)
        self.filled = Counter(sum(map(bool, row)) for row in lower).most_common(1)[0][0]
        columns = list(zip_longest(*(row[:_JUDGED_COLUMNS] for row in lower), fillvalue=""))
        self.numeric = [position for position, cells in enumerate(columns) if balance(list(cells)) > 0]
        data = [row[:_JUDGED_COLUMNS] for row in lower if not self.is_names(row)]
        self._shapes = [{_shape(cell) for cell in cells if cell} for cells in zip_longest(*data, fillvalue="")]

    def numeric_cells(self, row: list[str]) -> list[str]:
        return [row[position] for position in self.numeric if position < len(row)]

    def is_full(self, row: list[str]) -> bool:
        # The first cell counts even if it is blank, as it is above a pandas index.
        return 1 + sum(map(bool, row[1:])) > self.filled / 2

    def is_names(self, row: list[str]) -> bool:
        """Whether a row has words, and nothing else, where the data have numbers."""
        return balance(cells := self.numeric_cells(row)) == balance(cells, words_only=True) < 0

    def is_data(self, row: list[str], topmost: bool) -> bool:
        """Whether a row is mostly numbers or, with words among them, has a date, id or category as the others do."""
        cells = self.numeric_cells(row)
        if balance(cells) > 0:
            return True
        alike = [cell for cell, shapes in zip(row, self._shapes, strict=False) if _shape(cell) in shapes]
        if any(is_date(cell) for cell in alike):
            return True
        faults = all(_FAULT.fullmatch(cell) or is_missing(cell) or is_number(cell) for cell in cells)
        return not topmost and any(cells) and (faults or any(not is_number(cell) for cell in alike))

    def is_complete(self, row: list[str]) -> bool:
        cells = self.numeric_cells(row)
        return len(row) == self.length and balance(cells) == len(self.numeric) > 0


def find_top(rows: Rows, filled: list[int], body: Body, options: ReadOptions) -> tuple[int, bool]:
    """The table's first line, and whether it is a header."""
    full = [line for line in filled if body.is_full(rows[line])]
    first = filled[0]
    if options.skip_rows is None:
        full = _below_settings(rows, full, body)
        first = next((line for line in full if body.is_data(rows[line], line == full[0])), full[0])
    if options.header is False:
        return first, False

    below = [rows[line] for line in filled if line > first]
    if _is_numbering(rows[first], below):
        return first, True
    if above := [line for line in full if line < first and balance(body.numeric_cells(rows[line]), True) < 0]:
        return _best_header(rows, above, body, spaced=options.separator == " "), True
    # A word among numbers is a name, unless it is a stray one beside fractions or a date.
    cells = body.numeric_cells(rows[first])
    stray = body.is_data(rows[first], topmost=True) and any(_is_fraction(cell) or is_date(cell) for cell in cells)
    has_word = balance(cells, words_only=True) < 0 and not stray
    return first, bool(options.header) or has_word or _has_names(rows[first], below, any_name=not body.numeric)


def find_start(rows: Rows, top: int, body: Body) -> int:
    """The first line of data, below the header at `top` and its rows of units or types."""
    start = top + 1
    for line in range(top + 1, len(rows)):
        row = rows[line]
        if row and not any(row):
            continue
        words = len(body.numeric) > 1 and body.is_names(row) and not body.is_data(row, topmost=False)
        units = _is_units(row) and body.numeric and balance(body.numeric_cells(row), words_only=True) < 0
        if row and not (words or _is_types(row, rows[line + 1 :]) or (units and not any(map(is_date, row)))):
            break
        start = line + 1
    # Orange's third row is there even when it has nothing to say.
    blank = start == top + 2 < len(rows) and not any(rows[start]) and _is_types(rows[top + 1], rows[start:])
    return start + blank


def units_of(rows: Rows) -> dict[int, str]:
    """By position, from the rows below a header: the first that looks like units, or else the first but for types."""
    row = max((row for row in rows if any(row) and not _is_types(row, [])), key=_is_units, default=[])
    return {position: unit for position, cell in enumerate(row) if (unit := cell.strip("[]()-=_# "))}


def joined_names(upper: list[str], lower: list[str]) -> list[str] | None:
    """The names of a header of two lines, such as “North in” and “North out”, or None if these lines are no such one.

    The upper line names groups of columns. It repeats each name, or leaves blanks after it as a merged cell does.
    """
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    groups = list(accumulate(pairs, lambda left, own: (own[0] or (left[0] if own[1] else ""), own[1])))
    spanning = {left[0] for left, right in pairwise(groups) if left[0] == right[0] != "" and left[1] != right[1]}
    if not spanning or _is_types(lower, []):
        return None
    # Where the lower line holds units, they are needed only to tell a group's columns apart.
    are_units = _is_units(lower)
    names = [group if are_units and group not in spanning else f"{group} {name}".strip() for group, name in groups]
    return names if are_distinct(names) else None


def are_distinct(names: list[str]) -> bool:
    return len(set(filter(None, names))) == sum(map(bool, names))


def _best_header(rows: Rows, lines: list[int], body: Body, spaced: bool) -> int:
    """Of titles, a header and rows of units, the header is as wide as the rows and repeats itself least."""
    fits = {line: sum(cell not in ("", "#", "%") for cell in rows[line]) <= body.length for line in lines}

    def merit(line: int) -> tuple[int, ...]:
        row = rows[line]
        names = min(len(set(row) - {""}), max(body.filled, body.length - 1))
        timed = any(re.search(r"(?i)time|date", cell) for cell in row[:2])
        return fits[line] or not spaced, not _is_units(row), names, body.is_names(row), fits[line], timed

    *others, top = (line for best in [max(map(merit, lines))] for line in lines if merit(line) == best)
    if spaced and not fits[top]:
        raise InputError(
            Notice(
                f"Line {top + 1} has more words than the rows have cells. If it is the header, put names that hold "
                "spaces in quotes; if it is a title, skip it.",
                "skip_rows",
                hint=f"--skip-rows {top + 1}",
            )
        )
    # Of several such lines the lower ones describe the names, unless the upper one reads as a title or a setting.
    line = top - 1
    while line in lines and not (spaced or _is_title(rows[line])):
        top = line if line in others else top
        line -= 1
    return top


def _is_title(row: list[str]) -> bool:
    return row[0].startswith(("#", "%")) or row[0].endswith(":") or (len(row) == 1 and " " in row[0])


def is_setting(row: list[str], table: Rows) -> bool:
    """Whether a row is a name and its value, where the rows of `table` are wider and start with something else."""
    if len(row) < 2 or not row[0] or any(row[2:]) or balance(row[:1]) >= 0 or _FAULT.fullmatch(row[0]):
        return False
    firsts = [other[0] for other in table if any(other[2:])]
    shapes = set(map(_shape, firsts))
    are_alike = balance(firsts) > 0 or 4 * len(shapes) < len(firsts)
    return 2 * len(firsts) > len(table) and are_alike and _shape(row[0]) not in shapes and not _is_rare(row, firsts)


def _is_rare(row: list[str], firsts: list[str]) -> bool:
    """A row of a rare category with blanks has all its separators, where a setting most often lacks them."""
    return len(row) > 2 and balance(firsts) <= 0


def _below_settings(rows: Rows, full: list[int], body: Body) -> list[int]:
    """Without the lines above the last header that has next to no data above it."""
    start, complete, seen = 0, 0, set[tuple[str, ...]]()
    for index, line in enumerate(full):
        row = rows[line]
        if body.is_names(row) and tuple(row) not in seen and not body.is_data(row, topmost=False):
            several = len({cell for cell in body.numeric_cells(row) if cell}) == len(body.numeric) > 1
            if index and not body.is_names(rows[full[index - 1]]) and (not complete or several):
                start = index
            seen.add(tuple(row))
        if (complete := complete + body.is_complete(row)) > _MAX_SETTINGS_LIKE_DATA:
            break
    return full[start:] if any(balance(body.numeric_cells(rows[line])) > 0 for line in full[start:]) else full


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "9", cell)


def _is_units(row: list[str]) -> bool:
    cells = [cell for cell in row[:_JUDGED_COLUMNS] if cell]
    known = [cell for cell in cells if _UNIT.fullmatch(cell) and (len(cell) < 9 or cell[0] in "[(")]
    return 2 * len(known) > len(cells) or (len(cells) > 1 and _is_types(row, []))


def _is_types(row: list[str], below: Rows) -> bool:
    """Whether a row's words are types or roles, which unlike categories do not come again in their columns."""
    cells = {position: cell for position, cell in enumerate(row[:_JUDGED_COLUMNS]) if cell}
    if not cells or 3 * sum(bool(_TYPE.fullmatch(cell)) for cell in cells.values()) < 2 * len(cells):
        return False
    again = sum(any(other[position : position + 1] == [cell] for other in below) for position, cell in cells.items())
    return 2 * again < len(cells)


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
