"""Is it a word or a code that its column hardly has, or a slip for a common one?"""

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import phrases
from occdash.checks.base import FEWEST_ALIKE, RARE, Check, Finding, Reference
from occdash.checks.memo import Memo
from occdash.checks.rows import Rows
from occdash.checks.spelling import Spellings

_MOST_BONUS = 4.0
_MOST_CODED = 500  # columns of numbers; more are levels, such as pixels, and no codes
_CODE_GAP = 30  # times as many rows have each code as have all other numbers together


class Rare(Check):
    """A test for each column of words, and for each of numbers that are codes: a few values, each of them common.

    A value surprises by the share of rows with one as rare, and more so the commoner the next rarest is.
    """

    sets_aside, handicap = False, 2.0

    def __init__(self, reference: Reference) -> None:
        rows = reference.all
        columns = reference.discrete[~rows.encoder.is_id[reference.discrete]]
        has_words = rows.encoder.has_words[columns]
        columns = columns[has_words] if np.count_nonzero(~has_words) > _MOST_CODED else columns
        counts = (_Counts(rows, column) for column in columns.tolist())
        self._counts = [each for each in counts if each.is_worth_a_test]
        self.tests, self.chances = len(self._counts), 1 + sum(each.has_rare for each in self._counts)

    def surprises(self, rows: Rows) -> Floats:
        return np.column_stack([counts.surprises(rows) for counts in self._counts])

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        column, (seen, usual) = self._counts[test].column, self._counts[test].describe(rows, row)
        return Finding(column, f"{rows.name(column)} is {rows.cell(row, column)}{seen}; {usual}", usual)


class _Counts:
    """How many rows have each value of a column."""

    def __init__(self, rows: Rows, column: int) -> None:
        self.column, self._has_words = column, bool(rows.encoder.has_words[column])
        values = self._keys(rows.values[:, column])
        self._values, self._counts = np.unique(values[~np.isnan(values)], return_counts=True)
        self._rising, self._rows = np.sort(self._counts), int(self._counts.sum())
        self._common = np.flatnonzero(self._counts >= (FEWEST_ALIKE if self._has_words else RARE * self._rows))
        others = self._rows - self._counts[self._common].sum()
        are_codes = len(self._common) > 0 and _CODE_GAP * others <= self._counts[self._common].min()
        # The next step in a count is rare, but no stranger. How far out it is, is another check's question.
        self._is_count = (
            not self._has_words
            and np.array_equal(np.unique(np.diff(self._values[self._common])), [1])
            and self._counts[self._common].min() < self._counts.max() / 4
        )
        self.is_worth_a_test = self._rows > 0 and (self._has_words or are_codes)
        self.has_rare = bool(self._rising[:1].sum() < FEWEST_ALIKE)
        names = [rows.names[column][int(value)] for value in self._values[self._common]] if self._has_words else []
        self._meant = Memo(Spellings(names, self._counts[self._common]).meant)

    def surprises(self, rows: Rows) -> Floats:
        values, which = np.unique(self._keys(rows.values[:, self.column]), return_inverse=True)
        counts = self._count(values) + (not rows.counted)
        commoner = self._rising.searchsorted(2 * counts, "right")
        as_rare = (np.append(0, self._rising.cumsum())[commoner] + (not rows.counted)).clip(1)
        bonus = np.log(np.append(self._rising, 1)[commoner] / as_rare).clip(0, _MOST_BONUS)
        surprises = np.log((self._rows + 1) / as_rare) + bonus * (as_rare < RARE * self._rows + 1)
        if self._is_count:
            surprises[(values % 1 == 0) & (values >= 0)] = 0
        for at in np.flatnonzero(self._has_words & (counts < RARE * self._rows + 1) & ~np.isnan(values)).tolist():
            if self._meant(rows.names[self.column][int(values[at])], counts[at]) is not None:
                surprises[at] = np.log((self._rows + 1) / counts[at]) + _MOST_BONUS + 1
        return np.where(np.isnan(values), 0, surprises)[which]

    def describe(self, rows: Rows, row: int) -> tuple[str, str]:
        """How often the row's value was seen, and what is usual."""
        column, count = self.column, int(self._count(self._keys(rows.values[row, [self.column]]))[0])
        if len(self._values) == 1 and not count:
            return "", f"it is always {rows.show(column, self._values[0])}"
        times = "once" if count == 1 else f"{count:,} times"
        seen = f", seen {times}" if count else f", never seen in {phrases.rows(self._rows)}"
        meant = self._meant(rows.cell(row, column), count + (not rows.counted))
        usual = self._counts.argmax() if meant is None else self._common[meant]
        return seen, f"{rows.show(column, self._values[usual])} is in {phrases.rows(self._counts[usual])}"

    @staticmethod
    def _keys(values: Floats) -> Floats:
        """0.1 is the same value whether a file keeps it in single or in double precision."""
        with np.errstate(over="ignore", invalid="ignore"):
            return np.where(values % 1 == 0, values, values.astype(np.float32))

    def _count(self, values: Floats) -> Ints:
        at = self._values.searchsorted(values).clip(max=len(self._values) - 1)
        counts: Ints = self._counts[at] * (self._values[at] == values)
        return counts
