"""Has a number of a log jumped from what its last few readings lead one to expect?"""

import numpy as np

from occdash.arrays import Floats
from occdash.checks import tuning
from occdash.checks.check import Check, Finding
from occdash.checks.ranges import Domain
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.series.signals import Signals
from occdash.checks.statistics.quantiles import quantiles
from occdash.checks.statistics.tails import Tails


class Jump(Check):
    """A test for each number, on the error of a short autoregression."""

    name = "jump"
    needs_past = True

    def __init__(self, reference: Reference) -> None:
        self._reference = reference
        self._signals = reference.shared(Signals)
        self.tests = self.effective_tests = len(self._signals.columns)
        if not self.tests:
            return
        self._slopes = _autoregression(reference.sample, self._signals)
        sizes = np.abs(self._errors(reference.sample))
        self._usual = quantiles(sizes, (tuning.USUAL[1] - tuning.USUAL[0],))[0]
        self._tails = Tails(sizes, least_shape=tuning.LEAST_DISTANCE_SHAPE, least_spread=tuning.LEAST_JUMP)

    def surprises(self, rows: Rows) -> Floats:
        return self._tails.surprises(np.abs(rows.shared(self._errors)))

    def explain(self, rows: Rows, row: int, test: int) -> Finding | None:
        column = int(self._signals.columns[test])
        unit = self._signals.units[test]
        middle = rows.values[row, column] - unit * rows.shared(self._errors)[row, test]
        reach = unit * self._usual[test]
        expected = self._reference.shared(Domain).expected_range(rows, row, column, middle - reach, middle + reach)
        if expected is None:
            return None
        return Finding.of_cell(rows, row, column, f"after such readings as the last, it is usually {expected}")

    def _errors(self, rows: Rows) -> Floats:
        """NaN after a gross or blank reading, since nothing can be expected from that."""
        past, lines = rows.stretch
        plain = rows.shared(self._signals.plain)
        trusted = np.where(rows.shared(self._signals.gross), np.nan, plain)
        errors: Floats = plain - sum(slope * past.earlier(trusted, lag) for lag, slope in enumerate(self._slopes, 1))
        return errors[lines]


def _autoregression(sample: Rows, signals: Signals) -> Floats:
    """The slopes (lags, columns) of a ridge regression of each signal on its own last readings."""
    past, lines = sample.stretch
    values = sample.shared(signals.bounded)
    lagged = np.nan_to_num(np.stack([past.earlier(values, lag + 1)[lines] for lag in range(tuning.JUMP_LAGS)]))
    gram = np.einsum("irc,jrc->cij", lagged, lagged) + tuning.JUMP_RIDGE * len(lines) * np.eye(tuning.JUMP_LAGS)
    moments = np.einsum("irc,rc->ci", lagged, values[lines])
    return np.asarray(np.linalg.solve(gram, moments[..., None])[..., 0].T)
