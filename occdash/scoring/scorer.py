"""The one scorer: it puts a row to every check, and adds up their surprises."""

from collections.abc import Callable

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import CHECKS
from occdash.checks.all_round import AllRound
from occdash.checks.base import Check, Reference
from occdash.checks.rows import Rows
from occdash.method.threads import in_batches
from occdash.scoring.tally import Tally

FEWEST_IN_A_BATCH = 100  # rows, since some checks go through the columns one by one

_BATCH_CELLS = 2**20


def fit_checks(reference: Reference, which: Callable[[type[Check]], bool] = lambda kind: True) -> list[Check]:
    """Those that have anything to test."""
    kinds = [kind for kind in CHECKS if which(kind) and (reference.normal.past is not None or not kind.needs_past)]
    return [check for check in map(reference.shared, kinds) if check.tests]


def net_surprises(checks: list[Check], rows: Rows) -> Floats:
    """(rows, CHECKS): each check's worst test, less what its many tests explain."""
    net = np.full((len(rows), len(CHECKS)), -np.inf)
    for check in checks:
        net[:, CHECKS.index(type(check))] = check.net_surprises(rows).max(axis=1)
    return net


class Scorer:
    """`find`, `fit`, a review and the advice differ only in the reference, and in what the all-round check knows."""

    def __init__(self, reference: Reference, all_round: AllRound) -> None:
        self.reference, self.all_round, self.checks = reference, all_round, fit_checks(reference)

    def measure(self, rows: Rows) -> Floats:
        """(rows, 1 + CHECKS): the all-round check's oddness, and then the others' surprises."""

        def of(batch: slice) -> Floats:
            part = rows.take(batch)
            return np.column_stack([self.all_round.oddness(part), net_surprises(self.checks, part)])

        size = max(_BATCH_CELLS // max(self.all_round.batch_cells, 4 * rows.values.shape[1]), FEWEST_IN_A_BATCH)
        return np.vstack([np.empty((0, 1 + len(CHECKS))), *in_batches(of, len(rows), size)])

    def calibrate(self, held: Floats) -> None:
        """From what `measure` gave for normal rows that were held out."""
        self.tally = Tally(held, self.reference.normal.past is not None, len(self.all_round.recipe.outliers) > 0)

    def scores(self, measured: Floats) -> Floats:
        return self.tally.scores(measured)

    def worst_tests(self, rows: Rows) -> Ints:
        """A number for the test that each row fails worst, or -1 where none says much."""

        def of(batch: slice) -> Ints:
            part = rows.take(batch)
            net = [check.net_surprises(part) for check in self.checks]
            worst: Ints = np.hstack([np.full((len(part), 1), 2.0), *net]).argmax(axis=1) - 1
            return worst

        return np.concatenate(
            [np.empty(0, int), *in_batches(of, len(rows), max(_BATCH_CELLS // rows.values.shape[1], FEWEST_IN_A_BATCH))]
        )

    def rules(self) -> list[str]:
        return [rule for check in self.checks for rule in check.rules()]
