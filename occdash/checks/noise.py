"""Has a number of a log become much noisier, or much quieter, than it ever was?"""

import numpy as np

from occdash.arrays import Floats
from occdash.checks import phrases
from occdash.checks.base import USUAL, Finding, Reference
from occdash.checks.rows import Rows
from occdash.checks.signals import BORNE_OUT, WindowCheck
from occdash.checks.tails import quantiles

_WINDOWS = (32, 128)


class Noise(WindowCheck):
    """For each window and number, a test of the root mean square of its steps from row to row."""

    def __init__(self, reference: Reference) -> None:
        super().__init__(reference)
        count, sample = len(self.signals.columns), reference.sample
        self.tests = count * len(_WINDOWS)
        if not count:
            return
        squares = self._squares(sample)[sample.stretch[1]]
        self._typical = np.nansum(squares, axis=0) / len(squares) + 1e-9
        levels = self._levels(sample)
        self._middle, self._usual = quantiles(levels, (0.5,))[0], quantiles(levels, USUAL)
        worst = self.sizes(sample, even_if_over=True).reshape(len(sample), len(_WINDOWS), count).max(axis=2)
        self.set_bars(worst.repeat(count, axis=1), np.repeat(_WINDOWS, count), least=0.5)

    def sizes(self, rows: Rows, even_if_over: bool = False) -> Floats:
        anew = even_if_over and rows.shared(self.signals.gross).any()
        changes = (self._levels(rows, even_if_over) if anew else rows.shared(self._levels)) - self._middle
        sizes, count = np.abs(changes), len(self.signals.columns)
        if not even_if_over:
            lately = changes[:, :count] * np.sign(changes[:, count:])
            sizes[:, count:] = np.minimum(sizes[:, count:], BORNE_OUT * lately.clip(0))
        return np.asarray(sizes / (self._usual[1] - self._usual[0] + 0.2))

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

    def _squares(self, rows: Rows, even_if_over: bool = False) -> Floats:
        signal = rows.shared(self.signals.plain)
        signal = signal if even_if_over else np.where(rows.shared(self.signals.gross), np.nan, signal)
        squares: Floats = (signal - rows.stretch[0].earlier(signal, 1)) ** 2
        return squares

    def _levels(self, rows: Rows, even_if_over: bool = False) -> Floats:
        """The logarithm of the mean square, in units of the typical one. Where a step is not known, it is typical."""
        (past, lines), excess = rows.stretch, self._squares(rows, even_if_over) / self._typical - 1
        sums, have, levels = np.where(np.isnan(excess), 0, excess), 1, []
        for window in _WINDOWS:
            sums, have = past.sums(sums, window, have), window
            levels.append(np.log((1 + sums[lines] / window).clip(0) + 0.01))
        return np.hstack(levels)
