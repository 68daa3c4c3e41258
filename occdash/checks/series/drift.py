"""Has a number drifted far beyond where its trend would lead? Its moving level follows any drift that is slow."""

import numpy as np

from occdash.arrays import Floats
from occdash.checks import tuning
from occdash.checks.check import Check, Finding
from occdash.checks.ranges import Domain
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows


class Drift(Check):
    """A test for each number with a trend, by how far it lies outside the trend's bounds."""

    name = "drift"
    needs_past = True
    is_rule = True
    drifts = False

    def __init__(self, reference: Reference) -> None:
        self._reference = reference
        rhythm = reference.rhythm
        self._patterns = [each for each in zip(rhythm.columns.tolist(), rhythm.patterns, strict=True) if each[1].trend]
        self.tests = len(self._patterns)

    def surprises(self, rows: Rows) -> Floats:
        surprises = np.zeros((len(rows), self.tests))
        for test, (column, pattern) in enumerate(self._patterns):
            low, high, margin = rows.shared(self._bounds, test)
            values = pattern.scaled(rows.values[:, column])
            with np.errstate(all="ignore"):
                beyond = np.nan_to_num(np.maximum(low - values, values - high) / margin)
            surprises[:, test] = tuning.DRIFT_SURPRISE * np.log1p(beyond.clip(0, tuning.SURE_MISS) / tuning.DRIFT_KNEE)
        return surprises

    def explain(self, rows: Rows, row: int, test: int) -> Finding | None:
        column, pattern = self._patterns[test]
        low, high = pattern.unscaled(rows.shared(self._bounds, test)[:2, row])
        expected = self._reference.shared(Domain).expected_range(rows, row, column, low, high)
        return (
            None
            if expected is None
            else Finding.of_cell(rows, row, column, f"with its trend so far, it would be within {expected}")
        )

    def _bounds(self, rows: Rows, test: int) -> Floats:
        past, lines = rows.stretch
        return np.array(self._patterns[test][1].trend_bounds(past.timeline))[:, lines]
