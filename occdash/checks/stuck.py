"""Has a sensor given one value for far longer than it ever did?"""

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import phrases
from occdash.checks.base import Check, Finding, Reference
from occdash.checks.past import MEMORY
from occdash.checks.rows import Rows
from occdash.checks.signals import Signals


class Stuck(Check):
    """A test for each number that never stood still for long."""

    needs_past, sets_aside = True, False

    def __init__(self, reference: Reference) -> None:
        self._columns: Ints = reference.shared(Signals).columns
        longest = self._runs(reference.normal).max(axis=0)
        self._columns, self._longest = self._columns[8 * longest < MEMORY], longest[8 * longest < MEMORY]
        self._rows, self.tests, self.chances = len(reference.normal), len(self._columns), 1

    def surprises(self, rows: Rows) -> Floats:
        # Longer logs hold longer runs by chance, so only one that is twice as long begins to count.
        excess = rows.shared(self._runs) / (2 * self._longest + 2)
        return np.where(excess > 1, np.log(self._rows) + 10 * np.log(excess), 0)

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        column, (past, lines), run = int(self._columns[test]), rows.stretch, int(rows.shared(self._runs)[row, test])
        usual = f"it never stood still for more than {phrases.rows(self._longest[test])}"
        since = past.since(lines[row], run) + " at least" * (run == MEMORY)
        return Finding(
            column, f"{rows.name(column)} has been stuck at {rows.cell(row, column)} {since}; {usual}", usual
        )

    def _runs(self, rows: Rows) -> Ints:
        past, lines = rows.stretch
        values, number = past.values[:, self._columns], np.arange(len(past.age))[:, None]
        changed = (
            np.vstack([np.ones_like(values[:1], dtype=bool), values[1:] != values[:-1]]) | (past.age == 0)[:, None]
        )
        runs: Ints = (number + 1 - np.maximum.accumulate(number * changed, axis=0))[lines].clip(max=MEMORY)
        return runs
