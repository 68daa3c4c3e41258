"""The one scorer. `fit`, `find`, reviews and the page all get their scores from `Scorer.scores`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import tuning
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.scoring.scorer.combining import DECIMALS, Combination
from occdash.scoring.scorer.measuring import FittedChecks
from occdash.scoring.scorer.screening import gross_from


@dataclass(frozen=True, eq=False)
class Calibration:
    """What cross-fitting gave: how normal rows fare with checks that did not learn from them.

    Attributes
    ----------
    measures : the checks' measures (rows, CHECKS) of a sample of those rows.
    scores : the sorted scores of all of them.
    own_scores : the score of each of the scorer's reference rows.
    """

    measures: Floats
    scores: Floats
    own_scores: Floats


@dataclass(frozen=True, eq=False)
class Scorer:
    """Fitted `checks`, with their `calibration`. `cross_fit` makes one."""

    checks: FittedChecks
    calibration: Calibration

    @classmethod
    def restore(cls, reference: Reference, calibration: Calibration) -> Self:
        return cls(FittedChecks(reference), calibration)

    @property
    def reference(self) -> Reference:
        return self.checks.reference

    def scores(self, rows: Rows) -> Floats:
        """Each row's score by checks that did not learn from it: a reference row keeps the one from its fold."""
        table = self.reference.table
        if table is None or not rows.are_counted:
            return self._held_out_scores(rows)
        return self._scores_in_table[rows.places_in(table)]

    def p_values(self, scores: Floats) -> Floats:
        """The conformal p-value: the share of held-out rows that score as high, counting the row itself.

        Well beyond them all it goes on falling, at half the pace that the score suggests. A log's later rows stray
        farther than its held-out ones, so there the score, which has a margin for that, must agree.
        """
        held = self.calibration.scores
        as_high = len(held) - held.searchsorted(scores - 2 * 10.0**-DECIMALS)
        beyond = (scores - max(held[-1] + tuning.BEYOND_HELD, gross_from(len(held)))).clip(min=0)
        p_values: Floats = (1 + as_high) / (1 + len(held)) * np.exp(-beyond / 2)
        return np.maximum(p_values, np.exp(-scores.clip(min=0))) if self.reference.normal.past else p_values

    @cached_property
    def _combination(self) -> Combination:
        return combination_for(self.reference, self.calibration.measures)

    @cached_property
    def _scores_in_table(self) -> Floats:
        """Where the reference holds a whole table, its faults are counted too, as its blanks and categories are.

        Rows that fail the same test share what they score beyond chance, so that many faults of one kind do not bury
        a lone one of another. Each still stands out, and they keep their order among themselves.
        """
        table = self.reference.counted
        scores = self._held_out_scores(table)
        by_chance = max(tuning.STANDS_OUT, float(np.log(len(table))))
        faults = np.flatnonzero(scores > by_chance)
        tests = self.checks.worst_tests(table.take(faults))
        _, kinds, alike = np.unique(tests, return_inverse=True, return_counts=True)
        scores[faults] = by_chance + (scores[faults] - by_chance) / alike[kinds]
        return scores

    def _held_out_scores(self, rows: Rows) -> Floats:
        scores = self._combination.scores(self.checks.measure(rows))
        places = self._places_among_reference(rows)
        own = self.calibration.own_scores[places]
        if rows.are_counted:  # Another row with the same values may have faults of its own, such as being a copy.
            own = np.where(self.reference.normal.positions[places] == rows.positions, own, np.maximum(own, scores))
        return np.where(places >= 0, own, scores)

    def _places_among_reference(self, rows: Rows) -> Ints:
        """Where each row is among the reference rows, going by its content, or -1.

        A row that the reference holds several times is no such case, since it had its copies beside it in any fold.
        Where rows often come again, a new table's copy is a new row, unless it even has the same row number.
        """
        normal = self.reference.normal
        hashes, first, copies = self._distinct_rows
        found = hashes.searchsorted(rows.hashes).clip(max=len(hashes) - 1)
        is_own = (hashes[found] == rows.hashes) & (copies[found] == 1)
        if len(hashes) < (1 - tuning.OFTEN_COPIED) * len(normal) and rows.table is not None and not rows.are_counted:
            is_own &= rows.table.row_numbers[rows.positions] - 1 == normal.positions[first[found]]
        return np.where(is_own, first[found], -1)

    @cached_property
    def _distinct_rows(self) -> tuple[Ints, Ints, Ints]:
        return np.unique(self.reference.normal.hashes, return_index=True, return_counts=True)


def combination_for(reference: Reference, held: Floats) -> Combination:
    is_log = reference.normal.past is not None
    return Combination(held, is_log, reference.known_outliers > 0, is_log and reference.rhythm.both_ways)
