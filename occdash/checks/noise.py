"""Has a number of a log become much noisier, or much quieter, than it ever was?"""

import numpy as np

from occdash.arrays import Floats
from occdash.checks import phrases
from occdash.checks.base import USUAL, Finding, Reference
from occdash.checks.rows import Rows
from occdash.checks.signals import WindowCheck
from occdash.checks.tails import Tails, quantiles

_WINDOWS = (32, 128)


class Noise(WindowCheck):
    """For each window and number, a test of the root mean square of its steps from row to row."""

    def __init__(self, reference: Reference) -> None:
        super().__init__(reference)
        count, sample = len(self.signals.columns), reference.sample
        self.tests = self.chances = count * len(_WINDOWS)
        if not count:
            return
        squares = self._squares(sample)[sample.stretch[1]]
        self._typical = np.nansum(squares, axis=0) / len(squares) + 1e-9
        levels = self._levels(sample)
        self._middle, self._usual = quantiles(levels, (0.5,))[0], quantiles(levels, USUAL)
        self._tails = Tails(np.abs(levels - self._middle), least_bend=0.3, finest=0.1)

    def surprises(self, rows: Rows) -> Floats:
        surprises = self._tails.all_surprises(np.abs(rows.shared(self._levels) - self._middle))
        return self.with_doubt(surprises, np.repeat(_WINDOWS, len(self.signals.columns)))

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        (window, at), (past, lines) = divmod(test, len(self.signals.columns)), rows.stretch
        levels = np.array([rows.shared(self._levels)[row, test], *self._usual[:, test]])
        size, low, high = (
            self.signals.in_own_units(at, np.sqrt(each)) for each in (np.exp(levels) - 0.01).clip(0) * self._typical[at]
        )
        column, usual = (
            int(self.signals.columns[at]),
            f"its steps are usually {phrases.roughly(low, 2)} to {phrases.roughly(high, 2)}",
        )
        text = f"has been {'noisier' if size > high else 'quieter'} {past.since(lines[row], _WINDOWS[window])}"
        return Finding(column, f"{rows.name(column)} {text}, with steps of {phrases.roughly(size, 2)}; {usual}", usual)

    def _squares(self, rows: Rows) -> Floats:
        mild = np.where(rows.shared(self.signals.gross), np.nan, rows.shared(self.signals.plain))
        squares: Floats = (mild - rows.stretch[0].earlier(mild, 1)) ** 2
        return squares

    def _levels(self, rows: Rows) -> Floats:
        """The logarithm of the mean square, in units of the typical one. Where a step is not known, it is typical."""
        (past, lines), sums, have, levels = rows.stretch, np.nan_to_num(self._squares(rows) / self._typical - 1), 1, []
        for window in _WINDOWS:
            sums, have = past.sums(sums, window, have), window
            levels.append(np.log((1 + sums[lines] / window).clip(0) + 0.01))
        return np.hstack(levels)
