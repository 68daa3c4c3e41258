"""The one learner, from known outliers and from a review's answers: Gaussian-process classification."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.detectors.kinds.tails import ranks_among
from occdash.detectors.rows import TrainingSet, row_squares

_FARTHEST = 8
_LONGEST_STEP = 3.0


class KernelSpace:
    """Each feature as its rank and, since ranks cannot tell far from very far, its value. Rows end up about 1 apart."""

    def __init__(self, train: TrainingSet, values_weight: float) -> None:
        self._values_weight = values_weight
        self._columns = np.sort(train.rows.T, axis=1)
        self._mean, self._spread = train.mean, float(np.sqrt(train.squared_norms.mean() / train.features)) or 1.0
        self._origin, self._unit = np.zeros(2 * train.features), 1.0
        sample = self(train.rows[:: train.count // 200 + 1])
        self._origin, self._unit = sample.mean(axis=0), TrainingSet(sample).typical_distance

    def __call__(self, rows: Floats) -> Floats:
        ranks = np.add(*ranks_among(self._columns, rows)).T * (np.sqrt(3) / self._columns.shape[1])
        values = ((rows - self._mean) / self._spread).clip(-_FARTHEST, _FARTHEST)
        points: Floats = (np.hstack([ranks, self._values_weight * values]) - self._origin) / self._unit
        return points


@dataclass(frozen=True, eq=False)
class Described:
    """Where rows lie in a `KernelSpace`, and how any further `views` see them. Labels teach which of these matter."""

    points: Floats
    views: Floats | None = None

    @cached_property
    def squares(self) -> Floats:
        return row_squares(self.points)

    def take(self, rows: Ints) -> "Described":
        return Described(self.points[rows], None if self.views is None else self.views[rows])


@dataclass(frozen=True)
class Kernel:
    """How much a label says of the points `near` it, of those `along` its direction, and of all points."""

    near: float
    along: float
    level: float

    def __call__(self, rows: Described, labelled: Described, which: slice = slice(None)) -> Floats:
        """(rows, labelled)."""
        products = rows.points @ labelled.points[which].T
        closeness = np.exp(2 * products - labelled.squares[which] - rows.squares[:, None])
        similarity: Floats = self.near * closeness + self.along * products + self.level
        return (
            similarity
            if rows.views is None or labelled.views is None
            else similarity + rows.views @ labelled.views[which].T
        )


class Learner:
    """Corrects the `prior` log odds of being an outlier, from `labelled` rows. Each has one of the `weights`."""

    def __init__(self, kernel: Kernel, labelled: Described, is_outlier: Bools, prior: Floats) -> None:
        self.kernel, self.labelled = kernel, labelled
        similarity = kernel(labelled, labelled)
        self.weights = _label_weights(similarity, is_outlier, prior)
        self.own_corrections: Floats = similarity @ self.weights

    def correction(self, rows: Described) -> Floats:
        correction: Floats = self.kernel(rows, self.labelled) @ self.weights
        return correction


def _label_weights(similarity: Floats, is_outlier: Bools, prior: Floats) -> Floats:
    """The likeliest correction of the `prior` log odds is `similarity @ weights`: Newton's method finds them."""
    weights, correction = np.zeros((2, len(prior)))
    for _ in range(25):
        chance = (1 + np.tanh((prior + correction) / 2)) / 2
        noise = 1 / (chance * (1 - chance) + 1e-6)
        step = np.linalg.solve(similarity + np.diag(noise), correction + (is_outlier - chance) * noise) - weights
        length = np.abs(change := similarity @ step).max(initial=0)
        share = _LONGEST_STEP / max(length, _LONGEST_STEP)
        weights, correction = weights + share * step, correction + share * change
        if length < 0.2:  # the error is about the square of the last step
            break
    return weights
