"""Has a number of a log become much noisier, or much quieter, than it ever was?"""

import numpy as np

from occdash.arrays import Floats
from occdash.checks import phrases, tuning
from occdash.checks.check import Finding
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.series.windows import WindowCheck
from occdash.checks.statistics.quantiles import SINGLE_PRECISION, quantiles


class Noise(WindowCheck):
    """For a short and a long window, a test of each number by the root mean square of its steps from row to row."""

    name = "noise"

    def __init__(self, reference: Reference) -> None:
        super().__init__(reference)
        sample = reference.sample
        self._count = len(self.signals.columns)
        self.tests = self._count * len(tuning.NOISE_WINDOWS)
        if not self.tests:
            return
        squares = self._squared_steps(sample, even_if_over=False)[sample.stretch[1]]
        self._mean_square = np.nansum(squares, axis=0) / len(squares) + SINGLE_PRECISION
        levels = self._levels(sample, even_if_over=False)
        self._median = quantiles(levels, (0.5,))[0]
        self._usual = quantiles(levels, tuning.USUAL)
        # All columns share a window's limit, which is set by the worst of them in each row.
        worst = self.sizes(sample, even_if_over=True).reshape(len(sample), -1, self._count).max(axis=2)
        self.set_limits(worst.repeat(self._count, axis=1), np.repeat(tuning.NOISE_WINDOWS, self._count))

    def sizes(self, rows: Rows, even_if_over: bool = False) -> Floats:
        with_gross = even_if_over and bool(rows.shared(self.signals.gross).any())
        changes = rows.shared(self._levels, with_gross) - self._median
        sizes = np.abs(changes)
        if not even_if_over:
            short, long = np.hsplit(changes, 2)
            sizes[:, self._count :] = np.minimum(np.abs(long), tuning.BORNE_OUT * (short * np.sign(long)).clip(min=0))
        return np.asarray(sizes / (self._usual[1] - self._usual[0] + tuning.LEAST_NOISE_RANGE))

    def explain(self, rows: Rows, row: int, test: int) -> Finding | None:
        window, place = divmod(test, self._count)
        levels = np.array([rows.shared(self._levels, False)[row, test], *self._usual[:, test]])
        squares = (np.exp(levels) - tuning.NOISE_FLOOR).clip(min=0) * self._mean_square[place]
        size, low, high = map(phrases.roughly, np.sqrt(squares) * self.signals.unit_at(rows, row, place))
        if float(low) <= float(size) <= float(high):
            return None
        past, lines = rows.stretch
        column = int(self.signals.columns[place])
        change = "noisier" if float(size) > float(high) else "quieter"
        since = past.timeline.since(lines[row], tuning.NOISE_WINDOWS[window])
        usual = f"its steps are usually {low} to {high}"
        return Finding(column, f"{rows.name(column)} has been {change} {since}, with steps of {size}; {usual}", usual)

    def _squared_steps(self, rows: Rows, even_if_over: bool) -> Floats:
        signal = rows.shared(self.signals.plain)
        if not even_if_over:
            signal = np.where(rows.shared(self.signals.gross), np.nan, signal)
        signal = np.where(rows.shared(self.signals.coarse), np.nan, signal)
        squares: Floats = (signal - rows.stretch[0].timeline.earlier(signal, 1)) ** 2
        return squares

    def _levels(self, rows: Rows, even_if_over: bool) -> Floats:
        """The logarithm of each window's mean square, in units of the history's. An unknown step counts as typical."""
        past, lines = rows.stretch
        excess = self._squared_steps(rows, even_if_over) / self._mean_square - 1
        means = past.timeline.moving_means(np.where(np.isnan(excess), 0, excess), tuning.NOISE_WINDOWS, lines)
        return np.asarray(np.log((1 + np.hstack(means)).clip(min=0) + tuning.NOISE_FLOOR))
