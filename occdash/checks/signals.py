"""A log's numbers in standard units, for the checks that look back over several rows."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.checks.base import ONE_IN_A_HUNDRED, Check, Reference
from occdash.checks.rows import Rows
from occdash.checks.tails import quantiles

BORNE_OUT = 2.5  # a long window counts for at most so many times what a shorter one shows of it

_MOST_COLUMNS = 200
_GROSS, _WILDEST = 1.5, 1e6  # standard deviations beyond the history's range
_AFTERMATH = 0.95  # of the bar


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
        self._bounds = low - _GROSS, high + _GROSS

    def plain(self, rows: Rows) -> Floats:
        """For each line of the rows' stretch. NaN for a blank."""
        plain: Floats = (rows.steadied[:, self.columns] - self._centre) / self._unit
        return plain.clip(-_WILDEST, _WILDEST)

    def filled(self, rows: Rows) -> Floats:
        plain = rows.shared(self.plain)
        return np.where(np.isnan(plain), 0, plain)

    def gross(self, rows: Rows) -> Bools:
        """The readings well beyond the history's range. Once they are over, they must not spoil the rows after them."""
        plain = rows.shared(self.plain)
        return np.asarray((plain < self._bounds[0]) | (plain > self._bounds[1]))

    def going_on(self, rows: Rows) -> Bools:
        """For each of the rows and columns: whether it is gross, or not yet back from two recent readings that were."""
        (past, lines), gross, filled = rows.stretch, rows.shared(self.gross), rows.shared(self.filled)
        lately = past.sums(np.sign(filled, dtype=np.float32) * gross, 8)[lines]
        return np.asarray(gross[lines] | ((np.abs(lately) >= 2) & (np.sign(lately) * filled[lines] > _GROSS)))

    def bounded(self, rows: Rows) -> Floats:
        """With 0 for a blank, and a gross reading at the bound that it passed."""
        return np.asarray(rows.shared(self.filled).clip(*self._bounds))

    def in_own_units(self, at: int, size: float) -> float:
        return float(size * self._unit[at])


class WindowCheck(Check):
    """A check on the last so many rows of a log. Each test measures a size, and sets it against a bar."""

    needs_past, sets_aside, is_gradual, handicap, chances = True, False, True, 0.0, 1
    margin: ClassVar[float] = 1.25  # times the size that 99 in 100 windows of an endless history stay within
    doubt: ClassVar[float] = 4.5  # how much a short history adds to that

    def __init__(self, reference: Reference) -> None:
        self.signals, self._history = reference.shared(Signals), len(reference.normal)

    @abstractmethod
    def sizes(self, rows: Rows, even_if_over: bool = False) -> Floats:
        """(rows, tests). What the latest rows show to be over does not count, unless asked."""

    def set_bars(self, sizes: Floats, windows: Ints | int, least: float) -> None:
        """From the history's `sizes`. The fewer separate windows it holds, the more later ones will exceed them."""
        self._typical_size, high = quantiles(sizes, (0.5, 0.99))
        self._bars = np.maximum(high, least) * np.hypot(self.margin, self.doubt * np.sqrt(windows / self._history))

    def surprises(self, rows: Rows) -> Floats:
        """A fault that is over makes the next rows a little suspect: too little to flag them by itself."""
        now, lately = (
            (self.sizes(rows, even_if_over) - self._typical_size) / (self._bars - self._typical_size)
            for even_if_over in (False, True)
        )
        shares = np.maximum(now, lately.clip(0, _AFTERMATH))
        surprises: Floats = ONE_IN_A_HUNDRED * shares**2
        return surprises
