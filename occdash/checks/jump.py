"""Has a number of a log jumped from what its last few readings lead one to expect?"""

import numpy as np

from occdash.arrays import Floats
from occdash.checks.base import Check, Finding, Reference
from occdash.checks.rows import Rows
from occdash.checks.signals import Signals
from occdash.checks.tails import Tails, quantiles

_LAGS = 4


class Jump(Check):
    """A test for each number, on the error of a short autoregression."""

    needs_past, sets_aside = True, False

    def __init__(self, reference: Reference) -> None:
        self._signals, sample = reference.shared(Signals), reference.sample
        self.tests = self.chances = len(self._signals.columns)
        if not self.tests:
            return
        (past, lines), signals = sample.stretch, sample.shared(self._signals.bounded)
        lagged = np.nan_to_num(np.stack([past.earlier(signals, lag)[lines] for lag in range(1, _LAGS + 1)]))
        normal = np.einsum("irc,jrc->cij", lagged, lagged) + 1e-3 * len(lines) * np.eye(_LAGS)
        self._slopes = np.linalg.solve(normal, np.einsum("irc,rc->ci", lagged, signals[lines])[..., None])[..., 0].T
        sizes = np.abs(self._errors(sample))
        self._usual, self._tails = quantiles(sizes, (0.9,))[0], Tails(sizes, least_bend=0.3, finest=0.02)

    def surprises(self, rows: Rows) -> Floats:
        return self._tails.surprises(np.abs(rows.shared(self._errors)))

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        column = int(self._signals.columns[test])
        expected = rows.values[row, column] - self._signals.in_own_units(test, rows.shared(self._errors)[row, test])
        reach = self._signals.in_own_units(test, self._usual[test])
        usual = (
            f"after such readings as the last, it is usually {rows.span(column, expected - reach, expected + reach)}"
        )
        return Finding(column, f"{rows.name(column)} is {rows.cell(row, column)}; {usual}", usual)

    def _errors(self, rows: Rows) -> Floats:
        """NaN after a gross or blank reading, since nothing can be expected from that."""
        (past, lines), plain = rows.stretch, rows.shared(self._signals.plain)
        trusted = np.where(rows.shared(self._signals.gross), np.nan, plain)
        errors: Floats = plain - sum(slope * past.earlier(trusted, lag) for lag, slope in enumerate(self._slopes, 1))
        return errors[lines]
