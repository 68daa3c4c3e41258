"""Scores and p-values for new rows, from the signs of normal rows that the detector was not fitted on."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.detectors.base import Detector, score_units
from occdash.detectors.rows import squared_gaps
from occdash.method.folds import Fold
from occdash.method.scaling import Scaling, ScalingRule
from occdash.method.threads import on_threads
from occdash.scoring.blocks import Blocks
from occdash.scoring.signs import FittedDetector, Signs
from occdash.tables.columns.encoder import Encoded
from occdash.tables.problem import Problem

FOLDS = 5
MAX_FITTED_ROWS = 2000
MAX_DETAILED_ROWS = 10_000
MAX_CALIBRATION_ROWS = 200_000

_MAX_OUTLIERS = 1000
_MUCH_NEARER = 0.7
_DECIMALS = 8  # equal rows may differ by rounding when they are scored in different company


@dataclass(frozen=True)
class ScoreScale:
    """Adds up a row's signs. Each counts for more, the fewer normal rows showed it."""

    centre: float
    spread: float
    lowest: float
    departure: float
    beyond: float

    @classmethod
    def of(cls, held: Signs) -> Self:
        (centre,), (spread,) = score_units(held.scores[None])
        # In these units no held-out score is above the number of rows, so a sign that none showed outweighs them all.
        departure, beyond = (
            len(held.scores) / (1 + np.count_nonzero(sign)) ** 2 for sign in (held.departures, held.beyond)
        )
        return cls(float(centre), float(spread), float((centre - held.scores.max()) / spread), departure, beyond)

    def __call__(self, signs: Signs) -> Floats:
        """0 for a typical normal row, and higher for a more suspect one."""
        detected = np.maximum((self.centre - signs.scores) / self.spread, self.lowest)
        # Far values are common in a long tail, but there too a huge one must tell.
        far = self.beyond * signs.beyond + (signs.beyond / 2) ** 2
        # Scores span many orders of magnitude, and arcsinh is a logarithm that allows any sign.
        total = detected + signs.blanks + signs.strain + self.departure * signs.departures + far
        scores: Floats = np.arcsinh(total).round(_DECIMALS)
        return scores


@dataclass(frozen=True, eq=False)
class Calibration:
    """The sorted scores that normal rows got when they were held out."""

    scale: ScoreScale
    held_scores: Floats

    @property
    def rows(self) -> int:
        return len(self.held_scores)

    def p_values(self, scores: Floats) -> Floats:
        as_high = self.rows - self.held_scores.searchsorted(scores - 2 * 10.0**-_DECIMALS)
        return (1 + as_high) / (1 + self.rows)


def calibrate(
    pattern: Detector, problem: Problem, blocks: Blocks | None, rule: ScalingRule
) -> tuple[FittedDetector, Ints, Calibration]:
    """The detector that is to score new rows, the positions of the targets that it was fitted on, and its calibration.

    Most detectors' scores shift with the number of rows, so one fold's detector is kept: it scores new rows as it
    scored the held-out ones. A detector with units of its own is fitted again, on the rows of all the folds.
    """
    rng = np.random.default_rng(0)
    order, outliers = rng.permutation(len(problem.targets)), rng.permutation(len(problem.outliers))[:_MAX_OUTLIERS]
    known = problem.outliers[outliers if pattern.learns else outliers[:0]]
    most = MAX_DETAILED_ROWS if pattern.takes_many_rows and _has_finer_detail(problem, order) else MAX_FITTED_ROWS
    folds = _folds(order, blocks, most)
    samples = [fold.train[:most] for fold in folds]
    if pattern.has_own_units and len(folds) > 1:
        samples.append(order[:most])

    def fit(number: int) -> FittedDetector:
        return FittedDetector(pattern, replace(problem, targets=problem.targets[samples[number]], outliers=known), rule)

    def signs(number: int, positions: Ints) -> Signs:
        unseen = np.zeros((len(positions), len(fitted[number].bounds.starts)), dtype=bool)
        return fitted[number].signs(Encoded(problem.targets[positions], unseen))

    fitted = on_threads(fit, range(len(samples)))
    held_rows = [fold.targets[: MAX_CALIBRATION_ROWS // len(folds)] for fold in folds]
    held = Signs.join([signs(number, positions) for number, positions in enumerate(held_rows)])
    scale = ScoreScale.of(held)
    # Among equals the first fold wins. With blocks in time it lacks the oldest rows, which matter least.
    kept = len(samples) - 1 if len(samples) > len(folds) else int(np.argmax([len(sample) for sample in samples]))
    scores, positions = scale(held), np.concatenate(held_rows)
    if len(folds) > 1 and (copies := _has_copies(problem.targets[positions])).any():
        # Each fold scores a row a little differently. A new copy must still tie with the normal rows that it equals.
        scores[copies] = np.maximum(scores[copies], scale(signs(kept, positions[copies])))
    return fitted[kept], samples[kept], Calibration(scale, np.sort(scores))


def _has_copies(rows: Floats) -> Bools:
    whole_rows = np.ascontiguousarray(rows).view(np.dtype((np.void, rows.itemsize * rows.shape[1]))).ravel()
    _, kind, counts = np.unique(whole_rows, return_inverse=True, return_counts=True)
    return np.asarray(counts[kind] > 1)


def _has_finer_detail(problem: Problem, order: Ints) -> bool:
    """Whether four times the rows still bring a row's nearest much nearer, as in the log of a machine's cycles."""
    if len(order) < MAX_FITTED_ROWS + 500:
        return False
    scaling = Scaling(problem.targets[order[:MAX_FITTED_ROWS]], problem.categories)
    others = scaling(problem.targets[order[MAX_FITTED_ROWS : MAX_FITTED_ROWS + 500]])
    distances = np.sqrt(squared_gaps(others, scaling.training))
    return bool(distances.min(axis=1).mean() < _MUCH_NEARER * distances[:, ::4].min(axis=1).mean())


def _folds(order: Ints, blocks: Blocks | None, most: int) -> list[Fold]:
    none = order[:0]
    if blocks is not None:
        return blocks.folds(order, none)
    if len(order) >= 2 * most:
        return [Fold(order[:most], order[most:], none)]
    part = np.arange(len(order)) % FOLDS
    return [Fold(order[part != number], order[part == number], none) for number in range(FOLDS)]
