"""A log's numbers in standard units, for the checks that look back over several rows."""

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.checks.base import Check, Reference
from occdash.checks.rows import Rows
from occdash.checks.tails import quantiles

_MOST_COLUMNS = 200
_MARGIN = 1.5


class Signals:
    """Of the `columns` that vary, steadied where they wander."""

    def __init__(self, reference: Reference) -> None:
        sample = reference.sample
        values = sample.steadied[sample.stretch[1]]
        low, high = quantiles(values, (0.002, 0.998))
        varied = sample.encoder.is_number[: values.shape[1]] & (high > low)
        self.columns: Ints = np.flatnonzero(varied)[:_MOST_COLUMNS]
        ordinary = values.clip(low, high)[:, self.columns]
        self._centre, self._unit = np.nanmean(ordinary, axis=0), np.nanstd(ordinary, axis=0)
        low, high = ((end[self.columns] - self._centre) / self._unit for end in (low, high))
        self._bounds = low - _MARGIN, high + _MARGIN

    def plain(self, rows: Rows) -> Floats:
        """For each line of the rows' stretch. NaN for a blank."""
        plain: Floats = (rows.steadied[:, self.columns] - self._centre) / self._unit
        return plain

    def gross(self, rows: Rows) -> Bools:
        """The readings well beyond the history's range. Once they are over, they must not spoil the rows after them."""
        plain = rows.shared(self.plain)
        return np.asarray((plain < self._bounds[0]) | (plain > self._bounds[1]))

    def bounded(self, rows: Rows) -> Floats:
        """With 0 for a blank, and a gross reading at the bound that it passed."""
        return np.asarray(np.nan_to_num(rows.shared(self.plain).clip(*self._bounds)))

    def in_own_units(self, at: int, size: float) -> float:
        return float(size * self._unit[at])


class WindowCheck(Check):
    """A check on the last so many rows of a log."""

    needs_past, sets_aside, is_gradual, handicap = True, False, True, 0.0

    def __init__(self, reference: Reference) -> None:
        self.signals, self._history = reference.shared(Signals), len(reference.normal)

    def with_doubt(self, surprises: Floats, windows: Ints | int) -> Floats:
        """A history holds few independent windows, so a tail is known only as well as Student's t knows a variance."""
        independent = 2 + self._history / windows
        doubted: Floats = independent / 2 * np.log1p(2 * surprises / independent)
        return doubted
