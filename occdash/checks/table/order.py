"""Is a date or a number on the wrong side of another, as a delivery before its order?"""

import re

import numpy as np

from occdash.arrays import Bools, Floats
from occdash.checks import phrases, tuning
from occdash.checks.check import Check, Finding, rule_surprise
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.statistics.quantiles import LARGEST, filled, quantiles
from occdash.checks.table.formula import find_equations

# A header's unit stands in brackets, or is a well-known symbol at its end.
_UNIT = re.compile(
    r"(?i)[(\[]([^()\[\]]+)[)\]]$|[\s_]([kmgt]i?b|bytes|°?[cf]|[kmc]?m|[km]?g|m?s|min|h|[km]?[wv]h?|hz|rpm|bar|pct|%)$"
)


class Order(Check):
    """A test for each pair of columns on one scale whose values overlap, yet keep one order within a row."""

    name = "order"
    is_rule = True
    screens = True

    def __init__(self, reference: Reference) -> None:
        self._rows = reference.counted
        in_formulas = [set(equation.columns) for equation in reference.shared(find_equations)]
        pairs = [
            pair for pair in _ordered_pairs(reference.sample) if not any(set(pair) <= each for each in in_formulas)
        ]
        self._pairs = pairs[: tuning.MOST_RULES]
        counts = [self._rows.shared(_count, *pair) for pair in self._pairs]
        self._broken, self._covered = np.array(counts, dtype=int).reshape(-1, 2).T
        self.tests = len(self._pairs)
        self.effective_tests = 1 + int(np.count_nonzero(self._broken))

    def surprises(self, rows: Rows) -> Floats:
        lower, upper = np.transpose(self._pairs)
        is_broken = rows.values[:, upper] < rows.values[:, lower]
        surprises: Floats = is_broken * rule_surprise(self._broken + rows.uncounted, self._covered)
        return surprises

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        lower, upper = self._pairs[test]
        side = self._wrong_side(lower)
        text = (
            f"{rows.statement(row, upper)}, {side} ({rows.cell(row, lower)}); it is not {side} in {self._share(test)}"
        )
        return Finding(upper, text, f"not {side}", (lower,))

    def rules(self) -> list[str]:
        """Without those that follow from two others."""
        above = {lower: {upper for other, upper in self._pairs if other == lower} for lower, _ in self._pairs}
        return [
            f"{self._rows.name(upper)} is not {self._wrong_side(lower)}, in {self._share(test)}"
            for test, (lower, upper) in enumerate(self._pairs)
            if not any(upper in above.get(between, ()) for between in above[lower])
        ]

    def _wrong_side(self, lower: int) -> str:
        return f"{'before' if self._rows.encoder.is_date[lower] else 'below'} {self._rows.name(lower)}"

    def _share(self, test: int) -> str:
        return phrases.share(self._covered[test] - self._broken[test], self._covered[test], self._rows.are_counted)


def _count(rows: Rows, lower: int, upper: int) -> tuple[int, int]:
    """How many rows break an order, and how many it covers."""
    broken = np.count_nonzero(rows.values[:, upper] < rows.values[:, lower])
    return int(broken), int(np.count_nonzero(~np.isnan(rows.values[:, [lower, upper]]).any(axis=1)))


def _ordered_pairs(sample: Rows) -> list[tuple[int, int]]:
    """Each pair has the lower column first."""
    columns = np.flatnonzero(sample.encoder.is_number | sample.encoder.is_date)[-tuning.MOST_ORDERED_COLUMNS :]
    values = sample.values[: tuning.ORDERED_ROWS, columns].clip(-LARGEST, LARGEST)
    scales = np.array([_scale(sample, column) for column in columns.tolist()])
    pairs: list[tuple[int, int]] = []
    for place, lower in enumerate(columns.tolist()):
        is_date = sample.encoder.is_date[lower]
        leads = values - values[:, place, None]
        covered = filled(leads)
        broken = np.count_nonzero(leads < 0, axis=0)
        holds = broken <= tuning.RARE * covered + 1
        holds &= (covered >= tuning.FEWEST_FOR_A_RULE) & (scales == scales[place]) & (columns != lower)
        kept = np.flatnonzero(holds)
        # The order says something only if cells of different rows often break it.
        by_chance = np.count_nonzero(values[1:, kept] < values[:-1, place, None], axis=0)
        is_rule = by_chance > np.maximum(tuning.BEYOND_CHANCE * (broken[kept] + 1), tuning.BULK[0] * covered[kept])
        is_rule &= is_date | _is_a_bound(leads[:, kept])
        pairs += [(lower, upper) for upper in columns[kept[is_rule]].tolist()]
    return pairs


def _scale(sample: Rows, column: int) -> str:
    """What a column is measured in, as far as its cells or its header say."""
    about = sample.encoder.checked[column]
    in_header = _UNIT.search(about.name)
    unit = about.unit or (in_header[1] or in_header[2] if in_header else "")
    return f"{about.role} {unit.casefold()}"


def _is_a_bound(leads: Floats) -> Bools:
    """Whether the leads crowd right up to 0, as under a rule. Two measurements may merely lie some way apart."""
    lowest, low, median = quantiles(np.where(leads < 0, np.nan, leads), (tuning.BULK[0] ** 2, tuning.BULK[0], 0.5))
    return np.asarray((lowest <= tuning.BOUND_CROWDING * low) & (low < tuning.BOUND_CROWDING * median))
