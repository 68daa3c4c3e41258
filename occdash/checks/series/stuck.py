"""Has a sensor given one value for far longer than it ever did?"""

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import phrases, tuning
from occdash.checks.check import Check, Finding
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.series.signals import Signals


class Stuck(Check):
    """A test for each number that never stood still for long."""

    name = "stuck"
    needs_past = True

    def __init__(self, reference: Reference) -> None:
        columns = reference.shared(Signals).columns
        longest = _runs(reference.normal, columns).max(axis=0)
        is_lively = longest < tuning.LONGEST_STILL
        self._columns = columns[is_lively]
        self._longest = longest[is_lively]
        self._rows = len(reference.normal)
        self.tests = len(self._columns)

    def surprises(self, rows: Rows) -> Floats:
        # Longer logs hold longer runs by chance, so only one that is twice as long begins to count.
        excess = rows.shared(self._own_runs) / (2 * (self._longest + 1))
        return np.where(excess > 1, np.log(self._rows) + tuning.STUCK_GROWTH * np.log(excess), 0)

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        past, lines = rows.stretch
        column = int(self._columns[test])
        run = int(rows.shared(self._own_runs)[row, test])
        since = past.since(lines[row], run) + (" at least" if run == tuning.MEMORY else "")
        usual = f"it never stood still for more than {phrases.rows(self._longest[test])}"
        text = f"{rows.name(column)} has been stuck at {rows.cell(row, column)} {since}; {usual}"
        return Finding(column, text, usual)

    def _own_runs(self, rows: Rows) -> Ints:
        return _runs(rows, self._columns)


def _runs(rows: Rows, columns: Ints) -> Ints:
    """For how many rows on end each of these cells has had its value."""
    past, lines = rows.stretch
    values = past.values[:, columns]
    has_changed = values != past.earlier(values, 1)
    line_numbers = np.arange(len(values))[:, None]
    runs: Ints = line_numbers + 1 - np.maximum.accumulate(line_numbers * has_changed, axis=0)
    return runs[lines].clip(max=tuning.MEMORY)
