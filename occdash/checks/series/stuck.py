"""Has a sensor given one value for far longer than it ever did?"""

import numpy as np

from occdash.arrays import Floats
from occdash.checks import phrases, tuning
from occdash.checks.check import Check, Finding
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows


class Stuck(Check):
    """A test for each number that never stood still for long. In an unlabelled log it may have done so a few times."""

    name = "stuck"
    needs_past = True
    screens = True

    def __init__(self, reference: Reference) -> None:
        normal = reference.normal
        assert normal.past is not None and normal.lines is not None
        excused = tuning.FEWEST_OF_A_KIND * reference.rhythm.both_ways
        longest = np.array([_longest(runs, excused) for runs in normal.past.course.runs[normal.lines].T], dtype=int)
        self._places = np.flatnonzero(longest < tuning.LONGEST_STILL)
        self._longest = longest[self._places]
        self._rows = len(normal)
        self.tests = len(self._places)

    def surprises(self, rows: Rows) -> Floats:
        # Longer logs hold longer runs by chance, so only one that is twice as long begins to count.
        excess = rows.shared(self._runs) / (2 * (self._longest + 1))
        return np.where(excess > 1, np.log(self._rows) + tuning.STUCK_GROWTH * np.log(excess), 0)

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        past, lines = rows.stretch
        column = int(past.rhythm.columns[self._places[test]])
        run = int(rows.shared(self._runs)[row, test])
        length = f"for {phrases.rows(run)}" if past.rhythm.both_ways else past.timeline.since(lines[row], run)
        length += " at least" if run == tuning.MEMORY else ""
        usual = f"it {'seldom' if past.rhythm.both_ways else 'never'} stood still for more than "
        usual += phrases.rows(self._longest[test])
        return Finding(
            column, f"{rows.name(column)} has been stuck at {rows.cell(row, column)} {length}; {usual}", usual
        )

    def _runs(self, rows: Rows) -> Floats:
        """A reading that is rounded more coarsely than the history's stands still for that reason alone."""
        past, lines = rows.stretch
        cells = lines[:, None], self._places
        return np.where(past.course.roundings[cells] > 0, 1, past.course.runs[cells])


def _longest(runs: Floats, excused: int) -> float:
    """Without so many of the longest runs, unless those are common. Each of a run's lines gives its whole length."""
    falling = -np.sort(-runs)
    separate_runs = np.cumsum(1 / falling)
    return float(falling[min(int(separate_runs.searchsorted(excused)), int(tuning.BULK[0] * len(runs)))])
