"""Rows that sum the rows above them. They are found by their numbers, whatever the language of their captions."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from occdash.arrays import Bools, Floats
from occdash.tables.table import Table

_COLUMNS = 50
_REACHES = (100, 5000)  # the rows that one subtotal may sum; most lie near, so those are tried first
_TOLERANCE = 2e-5  # for a sum that was rounded as it was saved
_MOST_DIGITS = 4  # that agree within this tolerance
_ENOUGH_DIGITS = 6  # A million to one against chance.
_NAMED = 10


def without_subtotals(table: Table) -> Table:
    numbers = table.numbers[:, np.flatnonzero(~np.isnan(table.numbers[:200]).all(axis=0))[:_COLUMNS]]
    with np.errstate(invalid="ignore", over="ignore"):
        found = dict(_subtotals(np.where(np.isfinite(numbers), numbers, 0)))
    if sum(found.values()) < _ENOUGH_DIGITS:
        return table
    rows = table.row_numbers[list(found)].tolist()
    named = ", ".join(map(str, rows[:_NAMED])) + (f" and {len(rows) - _NAMED:,} more" if len(rows) > _NAMED else "")
    note = f"Rows {named} hold totals" if len(rows) > 1 else f"Row {named} holds the totals"
    note += f" of the rows above, so {'they are' if len(rows) > 1 else 'it is'} set aside."
    return replace(table, aside=tuple(rows), notes=(*table.notes, note))


def _subtotals(numbers: Floats) -> Iterator[tuple[int, int]]:
    """Each one's position, and how many of its digits bear that out."""
    start, groups, digits = 0, list[Floats](), 0
    while start < len(numbers):
        # The total of some totals stands right below the last of them.
        row, sums = start, np.cumsum(groups[::-1][:1000] or np.empty((0, numbers.shape[1])), axis=0)
        if not (of_totals := _are_sums(numbers[row], sums)).any():
            # Once there are totals, a group may be as small as one row.
            if (size := _group_size(numbers[start:], fewest=(2, 1) if digits >= _ENOUGH_DIGITS else (2,))) is None:
                return
            row = start + size
            groups.append(numbers[start:row].sum(axis=0))
        summed = sums[of_totals.argmax()] if of_totals.any() else groups[-1]
        own = sum(map(_digits, numbers[row, _agree(numbers[row], summed)].tolist()))
        yield row, own
        start, digits = row + 1, digits + own


def _group_size(numbers: Floats, fewest: tuple[int, ...]) -> int | None:
    for size in fewest:
        for reach in _REACHES:
            rows = numbers[: reach + 1]
            # Where all but one of the rows above are 0, a row that repeats that one is no sum.
            several = np.cumsum(rows != 0, axis=0)[:-1] >= size
            if (found := _are_sums(rows[1:], np.where(several, np.cumsum(rows, axis=0)[:-1], np.nan))).any():
                return int(found.argmax()) + 1
    return None


def _are_sums(rows: Floats, sums: Floats) -> Bools:
    """In at least half of a row's numbers, since a row of totals may hold means too."""
    agreeing = _agree(rows, sums).sum(axis=-1)
    return np.asarray((agreeing > 0) & (2 * agreeing >= np.count_nonzero(rows, axis=-1)))


def _agree(rows: Floats, sums: Floats) -> Bools:
    return np.asarray((rows != 0) & (np.abs(rows - sums) <= _TOLERANCE * np.abs(rows)))


def _digits(value: float) -> int:
    """Small counts and round amounts add up by chance, and prove next to nothing."""
    significant = len(f"{abs(value):.9e}".partition("e")[0].replace(".", "").rstrip("0"))
    return min(significant, _MOST_DIGITS) if significant > 2 else 0
