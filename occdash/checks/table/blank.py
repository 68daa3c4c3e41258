"""Is a cell blank where its column hardly ever is, or does it hold something that cannot be read?"""

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import phrases, tuning
from occdash.checks.check import Check, Finding
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.tables.columns.encoder import BLANK, UNREAD

_FILLED = 0


class Blank(Check):
    """A test for each column, by the share of the rows that have the same kind of gap there."""

    name = "blank"
    drifts = False

    def __init__(self, reference: Reference) -> None:
        self._rows = len(reference.counted)
        self._counts = reference.counted.shared(_count_gaps)
        gaps = self._counts[[BLANK, UNREAD]]
        self.tests = self._counts.shape[1]
        self.effective_tests = 1 + int(np.count_nonzero((gaps > 0) & (gaps < tuning.RARE * self._rows)))

    def surprises(self, rows: Rows) -> Floats:
        cells = np.nonzero(rows.gaps)
        gaps = rows.gaps[cells]
        share = (self._counts[gaps, cells[1]] + rows.uncounted) / (self._rows + 1)
        bonus = np.where(gaps == UNREAD, tuning.UNREAD_BONUS, tuning.BLANK_BONUS * np.log1p(tuning.RARE / share))
        surprises = np.zeros(rows.values.shape)
        surprises[cells] = bonus - np.log(share)
        return surprises

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        if rows.gaps[row, test] == UNREAD:
            kind = "a date" if rows.encoder.is_date[test] else "a number"
            return Finding(test, f"{rows.statement(row, test)}, which cannot be read as {kind}", kind)
        share = phrases.share(self._counts[_FILLED, test], self._rows, rows.are_counted)
        return Finding.of_cell(rows, row, test, f"it has a value in {share}")


def _count_gaps(rows: Rows) -> Ints:
    """An array (kinds of gap, columns)."""
    return np.array([np.count_nonzero(rows.gaps == gap, axis=0) for gap in (_FILLED, BLANK, UNREAD)])
