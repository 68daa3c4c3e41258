"""Is one number far out in its column, or among the rows of its own category?"""

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import tuning
from occdash.checks.check import Check, Finding
from occdash.checks.ranges import usual_range, written_range
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.statistics.quantiles import LARGEST, quantiles
from occdash.checks.statistics.tails import Tails
from occdash.checks.table.groups import Group, Groups
from occdash.checks.table.modes import Modes


class Value(Check):
    """A test for each number, against both tails of its column.

    Amounts that vary by ratios are judged by their logarithms. Each value is then put in the units of its group, or
    of its mode in a column that has several.
    """

    name = "value"
    screens = True

    def __init__(self, reference: Reference) -> None:
        self._sample = sample = reference.sample
        self.columns: Ints = np.flatnonzero(sample.is_steady_number)
        self._by_ratio, self._knees = _ratio_scales(sample.values[:, self.columns])
        self._groups = Groups(reference, self._transformed(sample))
        # A sensor's readings gather at the steps of its scale, which are no modes.
        with_modes = self._groups.ungrouped[: None if sample.past is None else 0]
        self._modes = Modes(self._groups.standardise(sample, self._transformed(sample)), with_modes)
        numbers = self._standardised(sample)
        self._high = Tails(numbers, reference.contamination)
        self._low = Tails(-numbers, reference.contamination)
        self.tests = len(self.columns)
        self.effective_tests = 2 * self.tests

    def surprises(self, rows: Rows) -> Floats:
        numbers = self._standardised(rows)
        return np.maximum(self._high.surprises(numbers), self._low.surprises(-numbers))

    def explain(self, rows: Rows, row: int, test: int) -> Finding | None:
        column = int(self.columns[test])
        group = self._groups.group_of(rows, row, test)
        ranges = self._sample.shared(self._usual_ranges, test, group)
        written = [written_range(rows, column, low, high, rows.values[row, column]) for low, high in ranges]
        if None in written:
            return None
        usual = f"it is usually {', or '.join(filter(None, written))}"
        if group is None:
            return Finding.of_cell(rows, row, column, usual)
        usual = f"where {rows.statement(row, group.column)} {usual}"
        return Finding.of_cell(rows, row, column, usual, among=group.column)

    def _usual_ranges(self, sample: Rows, test: int, group: Group | None) -> list[tuple[float, float]]:
        """That of the group, or else one for each mode."""
        parts = self._modes.members(test) if group is None else [sample.values[:, group.column] == group.category]
        return [usual_range(sample.values[part, self.columns[test]]) for part in parts]

    def _transformed(self, rows: Rows) -> Floats:
        numbers = rows.values[:, self.columns].clip(-LARGEST, LARGEST)
        amounts = numbers[:, self._by_ratio]
        numbers[:, self._by_ratio] = np.sign(amounts) * (np.log(np.abs(amounts) + self._knees) - np.log(self._knees))
        return numbers

    def _standardised(self, rows: Rows) -> Floats:
        return self._modes.standardise(self._groups.standardise(rows, self._transformed(rows)))


def _ratio_scales(numbers: Floats) -> tuple[Ints, Floats]:
    """The positive columns that logarithms make more symmetric, and the knee below which their scale is straight.

    With a knee, 0 and negative values have their place on the scale too.
    """
    least = quantiles(numbers, (0,))[0]
    levels = quantiles(numbers, tuning.SKEWNESS_QUANTILES)
    with np.errstate(all="ignore"):
        is_wide = (least > 0) & (levels[-1] > 2 * levels[0])
        by_ratio = np.flatnonzero(is_wide & (_skewness(np.log(levels)) < _skewness(levels)))
    return by_ratio, tuning.LOGARITHM_KNEE * least[by_ratio]


def _skewness(levels: Floats) -> Floats:
    """The size of Bowley's skewness, from a median with as many quantiles below it as above."""
    offsets = levels - levels[len(levels) // 2]
    skewness: Floats = np.abs(offsets.sum(axis=0)) / np.abs(offsets).sum(axis=0)
    return skewness
