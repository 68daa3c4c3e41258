"""The ranges that reasons quote. Every check gets them here, so that none quotes a range that is untrue."""

import numpy as np

from occdash.arrays import Floats
from occdash.checks import phrases, tuning
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.statistics.quantiles import quantiles


def usual_range(values: Floats) -> tuple[float, float]:
    """What a reason means by “usually”: the middle nine tenths of the comparable values."""
    low, high = quantiles(values[:, None], tuning.USUAL)[:, 0]
    return float(low), float(high)


def written_range(rows: Rows, column: int, low: float, high: float, value: float = np.nan) -> str | None:
    """A range in a column's own terms, or None if it cannot be written so as to exclude the `value`."""
    if not rows.encoder.is_date[column]:
        return phrases.span(low, high, value)
    return None if low <= value <= high else f"{phrases.moment(low)} to {phrases.moment(high)}"


class Domain:
    """What each column can hold, as far as the reference rows show: its signs, and whether it has fractions."""

    def __init__(self, reference: Reference) -> None:
        values = reference.sample.values
        self._lowest = np.where((values < 0).any(axis=0), -np.inf, 0)
        self._highest = np.where((values > 0).any(axis=0), np.inf, 0)
        self._is_whole = np.count_nonzero(np.floor(values) < values, axis=0) == 0

    def expected_range(self, rows: Rows, row: int, column: int, low: float, high: float) -> str | None:
        """A range that a fit predicts for a cell, cut to what its column can hold.

        It is None if nothing is left of it, or if the cell lies within it.
        """
        low = max(low, self._lowest[column])
        high = min(high, self._highest[column])
        if not low <= high:
            return None
        if self._is_whole[column]:
            low, high = np.rint([low, high])
        return written_range(rows, column, low, high, rows.values[row, column])
