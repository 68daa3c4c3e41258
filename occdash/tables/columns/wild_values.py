"""Numbers that are no ordinary readings: missing-value codes such as -9999, and values far from all the rest."""

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats, Ints

_CODE_GAP = 10  # times the range of the middle 80% of the other values
_WILD_GAP = 3
_BLOCK_CELLS = 2**21
_MOST_CODES = 3  # of one column, at each end
_FEWEST_OTHER_VALUES = 5
_FEWEST_IN_A_STATE = 20
_LARGEST = 1e150  # differences and their squares stay finite


def find_missing_codes(rows: Floats, least_share: float = 0) -> list[tuple[int, float]]:
    """The column and value of each number that comes again and again, far from all others of its column."""
    ordered = np.clip(rows.T, -_LARGEST, _LARGEST, order="C")
    ordered.sort(axis=1)
    steps = np.fmax(np.diff(ordered, axis=1), 0)
    # Only a column with a wide gap in it needs a closer look, and only at an end where a value comes twice.
    gapped = 4 * steps.max(axis=1, initial=0) > steps.sum(axis=1)
    varied = np.count_nonzero(steps, axis=1) >= _FEWEST_OTHER_VALUES
    return [
        (column, side * value)
        for column in np.flatnonzero(gapped & varied).tolist()
        for side in (1, -1)
        if not steps[column, ::side][-_MOST_CODES:].all()
        for value in _high_codes(side * rows[:, column], max(least_share * len(rows), 2))
    ]


def table_missing_codes(
    values: Floats, is_number: Bools, has_words: Bools, least_share: float
) -> list[tuple[int, float]]:
    """As `find_missing_codes`, with what the other columns add.

    A value that goes with a word, as the rent does with the landlord, is no missing-value code. One that is such a
    code in some column is so in any other where it is repeated beyond all the rest.
    """
    numbers = np.flatnonzero(is_number)
    blocks = np.array_split(numbers, len(values) * len(numbers) // _BLOCK_CELLS + 1)
    found = [
        (int(some[at]), value) for some in blocks for at, value in find_missing_codes(values[:, some], least_share)
    ]
    found = [(c, value) for c, value in found if not _goes_with_a_word(values[:, c] == value, values[:, has_words])]
    for value in {value for _, value in found} - {0}:
        same = values[:, numbers] == value
        others = np.where(same, np.nan, values[:, numbers])
        beyond = (value < np.fmin.reduce(others)) | (value > np.fmax.reduce(others))
        found += [(column, value) for column in numbers[beyond & (same.sum(axis=0) > 1)].tolist()]
    return sorted(set(found))


def without_states(missing_codes: list[tuple[int, float]], values: Floats, is_number: Bools) -> list[tuple[int, float]]:
    """Of a log's seeming missing-value codes, those that are no state of the machine.

    A state is 0, which is off, or a value at which another number goes on varying, and lies apart too.
    """
    numbers = without_missing_codes(values, missing_codes)[:, is_number].clip(-_LARGEST, _LARGEST)

    def is_state(rows: Bools) -> bool:
        within, without = (pd.DataFrame(numbers[some]).quantile([0.1, 0.9]).to_numpy() for some in (rows, ~rows))
        lies_apart = (within[0] > without[1]) | (within[1] < without[0])
        return bool(rows.sum() >= _FEWEST_IN_A_STATE and (lies_apart & (within[1] > within[0])).any())

    return [(column, value) for column, value in missing_codes if value and not is_state(values[:, column] == value)]


def _goes_with_a_word(rows: Bools, words: Floats) -> bool:
    for column in np.nan_to_num(words + 1).astype(int).T:
        counts, among = np.bincount(column), np.bincount(column, rows)
        if among[(among >= 0.9 * counts) & (counts >= 3)].sum() >= 0.7 * rows.sum():
            return True
    return False


def _high_codes(cells: Floats, fewest: float) -> list[float]:
    values, counts = np.unique(cells[~np.isnan(cells)], return_counts=True)
    bounded = values.clip(-_LARGEST, _LARGEST)
    for first in range(max(len(values) - _MOST_CODES, _FEWEST_OTHER_VALUES), len(values)):
        margin = -(-(first - 1) // 10)
        if bounded[first] - bounded[first - 1] > _CODE_GAP * (bounded[first - 1 - margin] - bounded[margin]):
            return list(values[first:][counts[first:] >= fewest].tolist())
    return []


def without_missing_codes(rows: Floats, missing_codes: list[tuple[int, float]]) -> Floats:
    """With NaN in their place."""
    rows = rows.copy() if missing_codes else rows
    for column, value in missing_codes:
        rows[rows[:, column] == value, column] = np.nan
    return rows


def find_wild(rows: Floats) -> Bools:
    """The few cells that a gap parts from the rest of their column, several times as wide as that rest.

    A long tail has no such gap, and is kept: on real tables, cutting it costs accuracy.
    """
    rows = rows.clip(-_LARGEST, _LARGEST)
    rising = rows.T.copy()
    rising.sort(axis=1)
    known = np.count_nonzero(~np.isnan(rising), axis=1)[:, None]
    # Of each column, only a tenth at each end is needed, the outermost value first.
    ranks = np.arange(len(rows) // 10 + 1)
    lowest = rising[:, : len(ranks)]
    highest = np.take_along_axis(rising, (known - 1 - ranks).clip(min=0), axis=1)
    tenth = known // 10
    wild: Bools = (rows >= _wild_from(highest, lowest, tenth)) | (rows <= -_wild_from(-lowest, -highest, tenth))
    return wild


def _wild_from(top: Floats, bottom: Floats, tenth: Ints) -> Floats:
    """For each column, the lowest value above such a gap in its top tenth, or infinity."""
    above = top[:, :-1]
    rest = top[:, 1:] - np.take_along_axis(bottom, tenth, axis=1)
    gapped = (above - top[:, 1:] > _WILD_GAP * rest) & (rest > 0) & (np.arange(above.shape[1]) < tenth)
    lowest: Floats = above.min(axis=1, where=gapped, initial=np.inf)
    return lowest
