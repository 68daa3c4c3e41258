"""Is it a category or a code that its column hardly has, or a misspelling of a common one?"""

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import phrases, tuning
from occdash.checks.check import Check, Finding
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.table.spelling import Spellings


class Rare(Check):
    """A test for each column of categories, and for each of numbers that are codes: a few values, all of them common.

    A value surprises by the share of the rows that have one as rare, and more so the commoner the next rarest is.
    """

    name = "rare"
    drifts = False

    def __init__(self, reference: Reference) -> None:
        rows = reference.counted
        columns = reference.discrete[~rows.encoder.is_id[reference.discrete]]
        has_words = rows.encoder.has_words[columns]
        if np.count_nonzero(~has_words) > tuning.MOST_CODED_COLUMNS:
            columns = columns[has_words]
        frequencies = (rows.shared(_Frequencies, column) for column in columns.tolist())
        self._frequencies = [each for each in frequencies if each.is_worth_a_test]
        self.tests = len(self._frequencies)
        self.effective_tests = 1 + sum(each.has_rare for each in self._frequencies)

    def surprises(self, rows: Rows) -> Floats:
        return np.column_stack([each.surprises(rows) for each in self._frequencies])

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        return self._frequencies[test].explain(rows, row)


class _Frequencies:
    """How many rows have each value of one column."""

    def __init__(self, rows: Rows, column: int) -> None:
        self._column = column
        self._has_words = bool(rows.encoder.has_words[column])
        values = _comparable(rows.values[:, column])
        self._values, self._counts = np.unique(values[~np.isnan(values)], return_counts=True)
        self._rows = int(self._counts.sum())
        self._rising = np.sort(self._counts)
        fewest = tuning.SMALLEST_GROUP if self._has_words else tuning.RARE * self._rows
        self._common = np.flatnonzero(self._counts >= fewest)
        common_values = self._values[self._common]
        common_counts = self._counts[self._common]

        others = self._rows - common_counts.sum()
        are_codes = len(common_counts) > 0 and tuning.CODE_RATIO * others <= common_counts.min()
        self.is_worth_a_test = self._rows > 0 and (self._has_words or are_codes)
        self.has_rare = bool(self._rising[:1].sum() < tuning.SMALLEST_GROUP)
        # The next step in a count is rare, but no stranger. How far out it lies is another check's question.
        self._is_count = (
            not self._has_words
            and np.array_equal(np.unique(np.diff(common_values)), [1])
            and common_counts.min() < tuning.COUNT_THINNING * common_counts.max()
        )
        names = [rows.show(column, value) for value in common_values] if self._has_words else []
        self._spellings = Spellings(names, common_counts)

    def surprises(self, rows: Rows) -> Floats:
        values, which = np.unique(_comparable(rows.values[:, self._column]), return_inverse=True)
        counts = self._count(values) + rows.uncounted
        # Values that are up to twice as common count as equally rare.
        commoner = self._rising.searchsorted(2 * counts, "right")
        as_rare = (np.append(0, self._rising.cumsum())[commoner] + rows.uncounted).clip(min=1)
        gap = np.log(np.append(self._rising, 1)[commoner] / as_rare).clip(0, tuning.MOST_RARITY_BONUS)
        most_rare = tuning.RARE * self._rows + 1
        surprises = np.log((self._rows + 1) / as_rare) + gap * (as_rare < most_rare)
        if self._is_count:
            surprises[(values % 1 == 0) & (values >= 0)] = 0
        for place in np.flatnonzero(self._has_words & (counts < most_rare) & ~np.isnan(values)).tolist():
            if self._spellings.meant(rows.show(self._column, values[place]), counts[place]) is not None:
                surprises[place] = np.log((self._rows + 1) / counts[place]) + tuning.MISSPELT_BONUS
        return np.where(np.isnan(values), 0, surprises)[which]

    def explain(self, rows: Rows, row: int) -> Finding:
        column = self._column
        count = int(self._count(_comparable(rows.values[row, [column]]))[0])
        if len(self._values) == 1 and not count:
            return Finding.of_cell(rows, row, column, f"it is always {rows.show(column, self._values[0])}")
        seen = {0: f"never seen in {phrases.rows(self._rows)}", 1: "seen once"}.get(count, f"seen {count:,} times")
        meant = self._spellings.meant(rows.cell(row, column), count + rows.uncounted)
        instead = self._counts.argmax() if meant is None else self._common[meant]
        usual = f"{rows.show(column, self._values[instead])} is in {phrases.rows(self._counts[instead])}"
        return Finding(column, f"{rows.statement(row, column)}, {seen}; {usual}", usual)

    def _count(self, values: Floats) -> Ints:
        places = self._values.searchsorted(values).clip(max=len(self._values) - 1)
        counts: Ints = self._counts[places] * (self._values[places] == values)
        return counts


def _comparable(values: Floats) -> Floats:
    """0.1 is the same value whether a file keeps it in single or in double precision."""
    with np.errstate(over="ignore", invalid="ignore"):
        return np.where(values % 1 == 0, values, values.astype(np.float32))
