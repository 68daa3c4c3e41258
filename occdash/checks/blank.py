"""Is a cell blank where its column hardly ever is, or does it hold something that cannot be read?"""

import numpy as np

from occdash.arrays import Floats
from occdash.checks import phrases
from occdash.checks.base import RARE, Check, Finding, Reference
from occdash.checks.rows import Rows
from occdash.tables.columns.encoder import BLANK, UNREAD

_UNREAD_BONUS = 8.0  # what cannot be read is suspect, however often it happens


class Blank(Check):
    """A test for each column."""

    sets_aside = False

    def __init__(self, reference: Reference) -> None:
        self._rows = len(reference.all)
        self._counts = np.array([np.count_nonzero(reference.all.gaps == gap, axis=0) for gap in (0, BLANK, UNREAD)])
        self.tests = self._counts.shape[1]
        self.chances = 1 + np.count_nonzero((self._counts[1:] > 0) & (self._counts[1:] < RARE * self._rows))

    def surprises(self, rows: Rows) -> Floats:
        surprises, (row, column) = np.zeros(rows.values.shape), np.nonzero(rows.gaps)
        gaps = rows.gaps[row, column]
        alike = (self._counts[gaps, column] + (not rows.counted)) / (self._rows + 1)
        bonus = np.where(gaps == UNREAD, _UNREAD_BONUS, 1.5 * np.log1p(RARE / alike))
        surprises[row, column] = bonus - np.log(alike)
        return surprises

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        said = f"{rows.name(test)} is {rows.cell(row, test)}"
        if rows.gaps[row, test] == UNREAD:
            kind = "a date" if rows.encoder.is_date[test] else "a number"
            return Finding(test, f"{said}, which cannot be read as {kind}", kind)
        usual = f"it has a value in {phrases.share(self._counts[0, test], self._rows)}"
        return Finding(test, f"{said}; {usual}", usual)
