"""A scorer with p-values, from the scores of normal rows that it had not seen."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks.all_round import AllRound, Recipe
from occdash.checks.base import Reference
from occdash.checks.likeness import robust_scaling
from occdash.checks.rows import Rows
from occdash.detectors.rows import squared_gaps
from occdash.method.folds import Fold
from occdash.method.threads import in_batches, on_threads
from occdash.scoring.blocks import Blocks
from occdash.scoring.scorer import Scorer
from occdash.scoring.screening import gross_from, screen

FOLDS = 5
MAX_FITTED_ROWS = 2000
MAX_DETAILED_ROWS = 10_000
MAX_CALIBRATION_ROWS = 200_000
FAULTY_SHARE = 0.03  # of rows that are said to be normal; a larger clump is taken at its word

_MUCH_NEARER = 0.7
_OFTEN_COPIED = 0.1


@dataclass(frozen=True, eq=False)
class Baseline:
    """What is normal for one table, or for one source in it.

    It learnt from the `rows`. The `held_scores` are sorted, and `own_scores` are those of the `rows`, held out.
    """

    scorer: Scorer
    held_scores: Floats
    own_scores: Floats

    @classmethod
    def restore(cls, rows: Rows, fitted: int, recipe: Recipe, held: Floats, *scores: Floats) -> Self:
        """The detector learns from the first `fitted` rows."""
        scorer = Scorer(Reference(rows, rows), AllRound(rows.take(slice(fitted)), recipe))
        scorer.calibrate(held)
        return cls(scorer, *scores)

    @property
    def rows(self) -> Rows:
        return self.scorer.reference.normal

    def scores(self, rows: Rows) -> Floats:
        """A row that was learnt from would vouch for itself, so it gets the score that it had when held out.

        Where rows often come again, a copy is a new row, unless it even stands in the same place of its table.
        """
        scores, (marks, lone, often_copied) = self.scorer.scores(self.scorer.measure(rows)), self._lone_rows
        if not len(marks):
            return scores
        at = marks.searchsorted(found := _marks(rows)).clip(max=len(marks) - 1)
        is_own = marks[at] == found
        if often_copied and rows.table is not None:
            is_own &= rows.table.row_numbers[rows.positions] - 1 == self.rows.positions[lone[at]]
        return np.where(is_own, self.own_scores[lone[at]], scores)

    def p_values(self, scores: Floats) -> Floats:
        """The share of held-out rows that score as high. Well beyond them all, it goes on falling, with caution.

        A log's later rows stray farther than its held-out ones, so there the score, with its margin, must agree.
        """
        count = len(self.held_scores)
        as_high = count - self.held_scores.searchsorted(scores - 2e-8)
        beyond = (scores - max(self.held_scores[-1] + 2, gross_from(count))).clip(0)
        p_values: Floats = (1 + as_high) / (1 + count) * np.exp(-beyond / 2)
        return np.maximum(p_values, np.exp(-scores.clip(0))) if self.rows.past else p_values

    @cached_property
    def _lone_rows(self) -> tuple[Ints, Ints, bool]:
        """The sorted marks and the places of the rows without a copy, and whether many others have one."""
        marks, first, copies = np.unique(_marks(self.rows), return_index=True, return_counts=True)
        lone = (copies == 1) & ~np.isnan(self.own_scores[first])
        return marks[lone], first[lone], len(marks) < (1 - _OFTEN_COPIED) * len(self.rows)


def calibrate(rows: Rows, recipe: Recipe, blocks: Blocks | None, screened: bool = False) -> tuple[Baseline, Rows]:
    """The baseline of normal `rows`, and the gross faults among them, which it leaves out.

    Most detectors' scores shift with the number of rows, so one fold's detector is kept: it scores new rows as it
    scored the held-out ones. A detector with units of its own is fitted again, on the rows of all the folds.
    """
    order = np.random.default_rng(0).permutation(len(rows))[:MAX_CALIBRATION_ROWS]
    kept_rows = rows.affordable(MAX_DETAILED_ROWS)
    first = order[: 2 * kept_rows]
    faults = first[:0] if screened else first[screen(rows.take(first), FAULTY_SHARE)]
    if rows.past and blocks and len(faults) > 0.005 * len(first) and len(np.unique(blocks.targets[faults])) > 2:
        faults = faults[:0]  # What keeps coming back is part of how a machine runs.
    order = order[~np.isin(order, faults)]
    detailed = recipe.detector.takes_many_rows and kept_rows > MAX_FITTED_ROWS and _has_finer_detail(rows, order)
    most, marks = kept_rows if detailed else min(kept_rows, MAX_FITTED_ROWS), _marks(rows)
    folds = blocks.folds(order, order[:0]) if blocks else _folds(order, marks, most)

    folds = [replace(fold, targets=np.sort(fold.targets)) for fold in folds]

    def fit(fold: Fold) -> Scorer:
        learnt = rows.take(fold.train[:kept_rows])
        return Scorer(Reference(learnt, learnt), AllRound(learnt.take(slice(most)), recipe))

    scorers = on_threads(fit, folds)
    measured = [scorer.measure(rows.take(fold.targets)) for scorer, fold in zip(scorers, folds, strict=True)]
    held = np.vstack(measured)
    held = held[:: len(held) // MAX_DETAILED_ROWS + 1]
    scores = np.full(len(rows), np.nan)
    for scorer, fold, each in zip(scorers, folds, measured, strict=True):
        scorer.calibrate(held)
        scores[fold.targets] = scorer.scores(each)

    # Among equals the first fold wins. With blocks in time it lacks the oldest rows, which matter least.
    kept = folds[int(np.argmax([min(len(fold.train), most) for fold in folds]))]
    if len(folds) == 2 and not blocks:
        learnt, baseline = kept.train[:kept_rows], Baseline(scorers[folds.index(kept)], scores, scores)
    else:
        ordered = order if recipe.detector.has_own_units else np.append(kept.train, np.setdiff1d(order, kept.train))
        learnt = ordered[:kept_rows]
        fitted = most if recipe.detector.has_own_units else min(most, len(kept.train))
        (baseline,) = on_threads(
            lambda _: Baseline.restore(rows.take(learnt), fitted, recipe, held, scores, scores), [0]
        )
    # Each fold scores a row a little differently. A new copy must still tie with the normal rows that it equals.
    _, which, counts = np.unique(marks[order], return_inverse=True, return_counts=True)
    if len(copies := np.sort(order[counts[which] > 1])):
        scores[copies] = np.maximum(scores[copies], baseline.scorer.scores(baseline.scorer.measure(rows.take(copies))))
    if rows.past:  # One odd stretch, such as a start or an old fault, must not set the bar.
        order = np.setdiff1d(order, max(folds, key=lambda fold: np.quantile(scores[fold.targets], 0.95)).targets)
    return replace(baseline, held_scores=np.sort(scores[order]), own_scores=scores[learnt]), rows.take(np.sort(faults))


def _marks(rows: Rows) -> Ints:
    """A number for each row that only its copies share. In a log, a copy has the same rows before it too."""
    factors = 2 * np.random.default_rng(0).integers(2**63, size=2 * rows.values.shape[1], dtype=np.uint64) + 1

    def of(batch: slice) -> Ints:
        values = (part := rows.take(batch)).values[:, ~rows.encoder.is_id]
        if part.past:
            past, lines = part.stretch
            values = np.hstack([values, past.averages(past.values.clip(-1e150, 1e150), 8)[lines]])
        bits = np.where(np.isnan(values), np.nan, values + 0).view(np.uint64)
        mixed = (bits ^ (bits >> 31)) * factors[: bits.shape[1]]
        return np.asarray((mixed ^ (mixed >> 29)).sum(axis=1).view(np.int64))

    return np.concatenate([np.empty(0, np.int64), *in_batches(of, len(rows), 2**20 // rows.values.shape[1] + 1)])


def _has_finer_detail(rows: Rows, order: Ints) -> bool:
    """Whether four times the rows still bring a row's nearest much nearer, as in the log of a machine's cycles."""
    if len(order) < MAX_FITTED_ROWS + 500:
        return False
    scaling = robust_scaling(rows.take(order[:MAX_FITTED_ROWS]))
    others = scaling(rows.take(order[MAX_FITTED_ROWS : MAX_FITTED_ROWS + 500]).features)
    distances = np.sqrt(squared_gaps(others, scaling.training))
    return bool(distances.min(axis=1).mean() < _MUCH_NEARER * distances[:, ::4].min(axis=1).mean())


def _folds(order: Ints, marks: Ints, most: int) -> list[Fold]:
    """A row with a single copy is held out with it, since a new row is not helped by a single copy either."""
    count = 2 if len(order) >= 2 * most else FOLDS
    _, first, which, copies = np.unique(marks[order], return_index=True, return_inverse=True, return_counts=True)
    part = np.where(copies[which] == 2, first[which], np.arange(len(order))) % count
    return [Fold(order[part != number], order[part == number], order[:0]) for number in np.unique(part)]
