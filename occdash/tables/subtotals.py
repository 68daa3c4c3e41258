"""Rows that sum the rows above them. They are found by their numbers, whatever the language of their captions."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from occdash.arrays import Floats
from occdash.tables.table import Table

_COLUMNS = 50
_SAMPLE_ROWS = 200
_REACHES = (100, 5000)  # the rows that one subtotal may sum; most lie near, so those are tried first
_TOLERANCE = 2e-5  # for a sum that was rounded as it was saved
_FEWEST_DIGITS = 1.5  # Small counts and round amounts add up by chance.
_MOST_DIGITS = 4  # that agree within this tolerance
_ENOUGH_DIGITS = 5  # in all, so that one row alone is never enough
_NAMED = 10


def without_subtotals(table: Table) -> Table:
    numbers = _first_numbers(table)
    with np.errstate(invalid="ignore", over="ignore"):
        found = dict(_subtotals(np.where(np.isfinite(numbers), numbers, 0)))
    if sum(found.values()) < _ENOUGH_DIGITS:
        return table
    rows = table.row_numbers[list(found)].tolist()
    named = ", ".join(map(str, rows[:_NAMED])) + (f" and {len(rows) - _NAMED:,} more" if len(rows) > _NAMED else "")
    note = f"Rows {named} hold totals" if len(rows) > 1 else f"Row {named} holds the totals"
    note += f" of the rows above, so {'they are' if len(rows) > 1 else 'it is'} set aside."
    return replace(table, aside=tuple(rows), notes=(*table.notes, note))


def _first_numbers(table: Table) -> Floats:
    """The first columns that hold numbers. Dates and other text are slow to parse, and some callers never need them."""
    columns = np.flatnonzero(~np.isnan(table.take(slice(_SAMPLE_ROWS)).numbers).all(axis=0))[:_COLUMNS]
    frame = table.frame.iloc[:, columns]
    are_parsed = all(dtype.kind in "iuf" for dtype in frame.dtypes)
    return replace(table, frame=frame).numbers if are_parsed else table.numbers[:, columns]


def _subtotals(numbers: Floats) -> Iterator[tuple[int, float]]:
    """Each one's position, and how many digits bear it out."""
    ordered = np.sort(numbers[:_SAMPLE_ROWS], axis=0)
    gaps = np.diff(ordered, axis=0)
    steps = np.where(gaps > _TOLERANCE * np.abs(ordered[1:]), gaps, np.inf).min(axis=0, initial=np.inf)
    start, groups, digits = 0, list[Floats](), 0.0
    while start < len(numbers):
        # The total of some totals stands right below the last of them.
        sums = np.cumsum(groups[::-1][:1000] or np.empty((0, numbers.shape[1])), axis=0)
        size, own = 0, float(_digits(numbers[start], sums, steps).max(initial=0))
        if not own:
            # Once there are totals, a group may be as small as one row.
            size, own = _first_group(numbers[start:], steps, fewest=(2, 1) if digits >= _ENOUGH_DIGITS else (2,))
            if not own:
                return
            groups.append(numbers[start : start + size].sum(axis=0))
        yield start + size, own
        start, digits = start + size + 1, digits + own


def _first_group(numbers: Floats, steps: Floats, fewest: tuple[int, ...]) -> tuple[int, float]:
    """How many rows the first total sums, and its digits."""
    for size, reach in product(fewest, _REACHES):
        rows = numbers[: reach + 1]
        # Where all but one of the rows above are 0, a row that repeats that one is no sum.
        several = np.cumsum(rows != 0, axis=0)[:-1] >= size
        digits = _digits(rows[1:], np.where(several, np.cumsum(rows, axis=0)[:-1], np.nan), steps)
        if len(found := np.flatnonzero(digits)):
            return int(found[0]) + 1, float(digits[found[0]])
    return 0, 0


def _digits(rows: Floats, sums: Floats, steps: Floats) -> Floats:
    """To how many digits each row is its sum, in `steps` of its column, or 0.

    Half of its numbers must agree, since a row of totals may hold means too. Only the finest of them counts, since
    one column may be a multiple of another.
    """
    agree = (rows != 0) & (np.abs(rows - sums) <= _TOLERANCE * np.abs(rows))
    digits = np.log10(np.where(agree, np.abs(rows) / steps, 1).max(axis=-1, initial=1))
    is_sum = (digits > _FEWEST_DIGITS) & (2 * agree.sum(axis=-1) >= np.count_nonzero(rows, axis=-1))
    return np.where(is_sum, np.minimum(digits, _MOST_DIGITS), 0)
