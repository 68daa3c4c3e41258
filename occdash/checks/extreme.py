"""Does a number lie far beyond the very highest or lowest of its column? A long tail hides that from `Value`."""

import numpy as np

from occdash.arrays import Floats
from occdash.checks.base import Check, Finding, Reference
from occdash.checks.rows import Rows
from occdash.checks.tails import Extremes
from occdash.checks.value import Value


class Extreme(Check):
    """A test for each number. They are so cautious that few of them are ever failed by chance."""

    handicap = 0.5

    def __init__(self, reference: Reference) -> None:
        self._value = reference.shared(Value)
        self._columns = self._value.columns
        numbers = reference.sample.values[:, self._columns]
        self._highest, self._lowest = Extremes(numbers), Extremes(-numbers)
        self.tests, self.chances = len(self._columns), max(len(self._columns) / 4, 1)

    def surprises(self, rows: Rows) -> Floats:
        numbers = rows.values[:, self._columns]
        return np.maximum(self._highest.surprises(numbers), self._lowest.surprises(-numbers))

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        return self._value.explain(rows, row, test)
