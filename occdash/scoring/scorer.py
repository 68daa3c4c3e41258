"""The one scorer: it puts a row to every check, and adds up their surprises."""

from collections.abc import Callable

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import CHECKS
from occdash.checks.all_round import AllRound, OddnessScale
from occdash.checks.base import Check, Reference
from occdash.checks.rows import Rows
from occdash.method.threads import in_batches
from occdash.scoring.dependence import log_margin

_TELLING, _FADING = 4.0, 3.0  # below that surprise, a check's say fades so many times as fast
_OFTEN, _EXPECTED = 0.03, 3.5  # that share of normal rows should not exceed that surprise
_PLAIN_UP_TO = 20.0
_DECIMALS = 8  # equal rows may differ by rounding when they are scored in different company
_BATCH_CELLS = 2**20
_GRADUAL = np.array([kind.is_gradual for kind in CHECKS])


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


def as_score(all_round: Floats, others: Floats) -> Floats:
    """From surprises, the `others` as (rows, CHECKS). A typical row has about 0, and one normal row in e^s more than s.

    Most checks either find something or say nothing, so the all-round check orders the ordinary rows.
    """
    worst = others[:, ~_GRADUAL].max(axis=1)
    worst = np.minimum(worst, _TELLING + _FADING * (worst - _TELLING))
    total = np.logaddexp.reduce(np.column_stack([all_round, worst, others[:, _GRADUAL]]), axis=1) - np.log(2)
    squeezed = _PLAIN_UP_TO * (1 + np.log(total.clip(_PLAIN_UP_TO) / _PLAIN_UP_TO))
    scores: Floats = np.minimum(total, squeezed).round(_DECIMALS)
    return scores


class Scorer:
    """`find`, `fit`, a review and the advice differ only in the reference, and in what the all-round check knows."""

    def __init__(self, reference: Reference, all_round: AllRound) -> None:
        self.reference, self.all_round, self.checks = reference, all_round, fit_checks(reference)

    def measure(self, rows: Rows) -> Floats:
        """(rows, 1 + CHECKS): the all-round check's oddness, and then the others' surprises."""

        def of(batch: slice) -> Floats:
            part = rows.take(batch)
            return np.column_stack([self.all_round.oddness(part), net_surprises(self.checks, part)])

        size = _BATCH_CELLS // max(self.all_round.batch_cells, 4 * rows.values.shape[1]) + 1
        return np.vstack([np.empty((0, 1 + len(CHECKS))), *in_batches(of, len(rows), size)])

    def calibrate(self, held: Floats) -> None:
        """From what `measure` gave for normal rows that were held out. A check that they often failed counts less."""
        self.held, self._scale = held, OddnessScale(held[:, 0])
        self._margin = log_margin(held[:, 0]) if self.reference.normal.past else 1.0
        often = np.quantile(held[:, 1:].clip(0), 1 - _OFTEN, axis=0)
        self._discounts = np.where(_GRADUAL, 1, np.maximum(often / _EXPECTED, 1)) * self._margin

    def scores(self, measured: Floats) -> Floats:
        return as_score(self._scale.surprises(measured[:, 0]) / self._margin, measured[:, 1:] / self._discounts)

    def worst_tests(self, rows: Rows) -> Ints:
        """A number for the test that each row fails worst, or -1 where none says much."""

        def of(batch: slice) -> Ints:
            part = rows.take(batch)
            net = [check.net_surprises(part) for check in self.checks]
            worst: Ints = np.hstack([np.full((len(part), 1), 2.0), *net]).argmax(axis=1) - 1
            return worst

        return np.concatenate([np.empty(0, int), *in_batches(of, len(rows), _BATCH_CELLS // rows.values.shape[1] + 1)])

    def rules(self) -> list[str]:
        return [rule for check in self.checks for rule in check.rules()]
