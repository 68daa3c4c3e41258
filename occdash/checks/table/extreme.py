"""Does a number lie far beyond the very highest or lowest of its column? A long tail hides that from `Value`."""

import numpy as np

from occdash.arrays import Floats
from occdash.checks import tuning
from occdash.checks.check import Check, Finding
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.statistics.tails import PowerTails
from occdash.checks.table.value import Value


class Extreme(Check):
    """A test for each number, against a Pareto tail at either end."""

    name = "extreme"
    screens = True

    def __init__(self, reference: Reference) -> None:
        self._value = reference.shared(Value)
        numbers = reference.sample.values[:, self._value.columns]
        self._high = PowerTails(numbers)
        self._low = PowerTails(-numbers)
        self.tests = self._value.tests
        self.effective_tests = max(tuning.EFFECTIVE_EXTREMES * self.tests, 1)

    def surprises(self, rows: Rows) -> Floats:
        numbers = rows.values[:, self._value.columns]
        return np.maximum(self._high.surprises(numbers), self._low.surprises(-numbers))

    def explain(self, rows: Rows, row: int, test: int) -> Finding | None:
        return self._value.explain(rows, row, test)
