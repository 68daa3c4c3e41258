"""Is one number far out in its column, or among the rows of its own category?"""

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks.base import USUAL, Check, Finding, Reference
from occdash.checks.groups import Groups
from occdash.checks.memo import Memo
from occdash.checks.modes import Modes
from occdash.checks.rows import Rows
from occdash.checks.tails import Tails, quantiles


class Value(Check):
    """A test for each number. Amounts that vary by ratios are judged by their logarithms."""

    def __init__(self, reference: Reference) -> None:
        self._sample = sample = reference.sample
        self.columns: Ints = np.flatnonzero(sample.is_steady_number)
        numbers = sample.values[:, self.columns]
        self._least, *levels = quantiles(numbers, (0, 0.05, 0.15, 0.5, 0.85, 0.95))
        with np.errstate(all="ignore"):
            is_wide = (self._least > 0) & (levels[-1] > 2 * levels[0])
            self._by_ratio = np.flatnonzero(is_wide & (_lean(np.log(levels)) < _lean(np.array(levels))))
        self._groups = Groups(reference, self._scaled(sample))
        self._modes = Modes(self._groups.standardise(sample, self._scaled(sample)), self._groups.ungrouped)
        numbers = self._standard(sample)
        self._high, self._low = (Tails(side * numbers, reference.clump, finest=self._groups.finest) for side in (1, -1))
        self._usual = Memo(self._usual_in)
        self.tests, self.chances = len(self.columns), 2 * len(self.columns)

    def surprises(self, rows: Rows) -> Floats:
        numbers = self._standard(rows)
        return np.maximum(self._high.surprises(numbers), self._low.surprises(-numbers))

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        column, group = int(self.columns[test]), self._groups.comparable(rows, row, test)
        usual, by = self._usual(test, group), group[0] if group else None
        return Finding(column, f"{rows.name(column)} is {rows.cell(row, column)}; {usual}", usual, among=by)

    def _usual_in(self, test: int, group: tuple[int, float] | None) -> str:
        sample, column = self._sample, int(self.columns[test])
        heaps = [sample.values[:, group[0]] == group[1]] if group else self._modes.heaps(test)
        spans = (sample.span(column, *quantiles(sample.values[heap, column, None], USUAL)[:, 0]) for heap in heaps)
        among = f"where {sample.name(group[0])} is {sample.show(*group)} " if group else ""
        return f"{among}it is usually {', or '.join(spans)}"

    def _scaled(self, rows: Rows) -> Floats:
        numbers = rows.values[:, self.columns].clip(-1e306, 1e306)
        # Straight below a tenth of the least, so that 0 and negative values have their place too.
        tenth, sizes = self._least[self._by_ratio] / 10, numbers[:, self._by_ratio]
        numbers[:, self._by_ratio] = np.sign(sizes) * (np.log(np.abs(sizes) + tenth) - np.log(tenth))
        return numbers

    def _standard(self, rows: Rows) -> Floats:
        return self._modes.standardise(self._groups.standardise(rows, self._scaled(rows)))


def _lean(levels: Floats) -> Floats:
    """How lopsided the columns with these five quantiles are."""
    lean: Floats = np.abs(levels.sum(axis=0) - 5 * levels[2]) / (levels[4] + levels[3] - levels[1] - levels[0])
    return lean
