"""Putting rows to every check."""

import gc
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from occdash import checks
from occdash.arrays import Floats, Ints
from occdash.checks import tuning
from occdash.checks.check import Check
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.table.all_round import AllRound
from occdash.method.threads import in_batches

Result = TypeVar("Result")

NO_TEST = -1

_BATCH_CELLS = 2**20
_NARROWEST = 256  # cells; a detector's own arrays are about so wide for each row
_FEWEST_IN_A_BATCH = 100  # rows, since some checks go through the columns one by one


def fit_checks(reference: Reference, wanted: Callable[[type[Check]], bool] = lambda kind: True) -> list[Check]:
    """Those of the `wanted` checks that apply to the reference rows, and have anything to test."""
    if reference.normal.values.size > _BATCH_CELLS:
        gc.collect()  # Checks refer to each other, so the arrays of earlier fits would pile up.
    is_log = reference.normal.past is not None
    kinds = [kind for kind in checks.CHECKS if wanted(kind) and (is_log or not kind.needs_past)]
    return [check for check in map(reference.shared, kinds) if check.tests]


def by_batches(work: Callable[[Rows], Result], rows: Rows, cells: int = 0) -> list[Result]:
    """The `work` on a few rows at a time, on all cores. It may hold so many `cells` for each row."""
    size = max(_BATCH_CELLS // max(cells, 4 * rows.values.shape[1], _NARROWEST), _FEWEST_IN_A_BATCH)
    return in_batches(lambda batch: work(rows.take(batch)), len(rows), size)


class FittedChecks:
    """Every check, fitted on one `reference`."""

    def __init__(self, reference: Reference) -> None:
        self.reference = reference
        self.each = fit_checks(reference)
        self.all_round = reference.shared(AllRound)

    def measure(self, rows: Rows) -> Floats:
        """An array (rows, CHECKS) of each check's `measure`, with -inf for one that has nothing to test."""

        def measure_batch(batch: Rows) -> Floats:
            measures = np.full((len(batch), len(checks.CHECKS)), -np.inf)
            for check in self.each:
                measures[:, checks.CHECKS.index(type(check))] = check.measure(batch)
            return measures

        batches = by_batches(measure_batch, rows, self.all_round.cells_for_a_row)
        return np.vstack([np.empty((0, len(checks.CHECKS))), *batches])

    def worst_tests(self, rows: Rows) -> Ints:
        """A number for the test that each row fails worst, and so for its kind of fault. NO_TEST if none says much."""

        def worst_in(batch: Rows) -> Ints:
            slight = np.full((len(batch), 1), tuning.SLIGHT)
            worst: Ints = np.hstack([slight, *(check.net_surprises(batch) for check in self.each)]).argmax(axis=1)
            return worst + NO_TEST

        return np.concatenate([np.empty(0, dtype=int), *by_batches(worst_in, rows)])

    def rules(self) -> list[str]:
        return [rule for check in self.each for rule in check.rules()[: tuning.MOST_PRINTED_RULES]]
