"""Is a date or a number on the wrong side of another, as a delivery before its order?"""

import numpy as np

from occdash.arrays import Floats
from occdash.checks import phrases
from occdash.checks.base import Check, Finding, Reference, rule_surprise
from occdash.checks.formula import find_formulas
from occdash.checks.rows import Rows
from occdash.checks.tails import quantiles

_MOST_COLUMNS, _MOST_RULES = 60, 30
_FEWEST_ROWS = 30
_MOST_BROKEN = 0.02


class Order(Check):
    """A test for each pair of columns whose values overlap, yet keep one order within a row."""

    is_rule = True

    handicap = 1.5

    def __init__(self, reference: Reference) -> None:
        self._all = rows = reference.all
        settled = [set(formula.columns.tolist()) for formula in reference.shared(find_formulas)]
        found = [pair for pair in _ordered_pairs(reference.sample) if not any(set(pair) <= each for each in settled)]
        self._first, self._second = np.array(found[:_MOST_RULES], dtype=int).reshape(-1, 2).T
        pairs = zip(self._first, self._second, strict=True)
        counts = [_tally(rows.values[:, second] - rows.values[:, first]) for first, second in pairs]
        self._broken, self._rows = np.array(counts, dtype=int).reshape(-1, 2).T
        self.tests, self.chances = len(counts), 1 + np.count_nonzero(self._broken)

    def surprises(self, rows: Rows) -> Floats:
        broken = rows.values[:, self._second] < rows.values[:, self._first]
        surprises: Floats = broken * rule_surprise(self._broken + (not rows.counted), self._rows)
        return surprises

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        first, second = int(self._first[test]), int(self._second[test])
        side = "before" if rows.encoder.is_date[first] else "below"
        text = f"{rows.name(second)} is {rows.cell(row, second)}, {side} {rows.name(first)} ({rows.cell(row, first)})"
        usual = f"not {side} {rows.name(first)}"
        return Finding(second, f"{text}; it is {usual} in {self._share(test)}", usual, (first,))

    def rules(self) -> list[str]:
        rows = self._all
        return [
            f"{rows.name(second)} is not {'before' if rows.encoder.is_date[first] else 'below'} {rows.name(first)}, "
            f"in {self._share(test)}"
            for test, (first, second) in enumerate(zip(self._first, self._second, strict=True))
        ]

    def _share(self, test: int) -> str:
        return phrases.share(self._rows[test] - self._broken[test], self._rows[test])


def _tally(leads: Floats) -> tuple[int, int]:
    return int(np.sum(leads < 0)), int(np.sum(~np.isnan(leads)))


def _ordered_pairs(sample: Rows) -> list[tuple[int, int]]:
    columns = np.flatnonzero(~sample.encoder.has_words)[-_MOST_COLUMNS:]
    values, is_date, pairs = sample.values[:1000, columns].clip(-1e300, 1e300), sample.encoder.is_date[columns], []
    for at, first in enumerate(columns.tolist()):
        leads = values - values[:, at, None]
        known, broken = np.count_nonzero(~np.isnan(leads), axis=0), np.count_nonzero(leads < 0, axis=0)
        kept = np.flatnonzero((known >= _FEWEST_ROWS) & (broken <= _MOST_BROKEN * known + 1) & (is_date == is_date[at]))
        by_chance = np.count_nonzero(values[1:, kept] < values[:-1, at, None], axis=0)
        # Two measurements may merely lie some way apart. Under a rule, many rows come right up to the other's value.
        least, low, middle = quantiles(leads[:, kept], (0.02, 0.1, 0.5))
        ruled = is_date[at] | (
            (least < 0.15 * middle) & (low < 0.3 * middle) & (broken[kept] <= 0.005 * known[kept] + 1)
        )
        ruled &= (by_chance > 15 * broken[kept] + 5) & (by_chance > 0.1 * known[kept]) & (kept != at)
        pairs += [(first, second) for second in columns[kept[ruled]].tolist()]
    return pairs
