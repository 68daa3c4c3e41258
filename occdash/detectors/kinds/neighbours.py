"""Detectors that measure the distance to the nearest training rows."""

from dataclasses import dataclass
from itertools import pairwise
from math import lgamma

import numpy as np

from occdash.arrays import Floats
from occdash.detectors.auc import column_aucs
from occdash.detectors.base import Detector, round_half_up
from occdash.detectors.rows import Query, TrainingSet, row_squares, squared_gaps
from occdash.detectors.solvers.quadratic import minimise_on_simplex


@dataclass(kw_only=True, eq=False)
class NearestNeighbour(Detector):
    """Minus the squared distance to the nearest training row."""

    name = "nn"
    kind = "neighbours"
    assumes = (
        "A normal row lies close to some training row. "
        "There is nothing to tune, but one stray training row makes its surroundings normal."
    )

    def _fit(self, train: TrainingSet) -> None:
        self.k = 1

    def _score(self, query: Query) -> Floats:
        return -(query.neighbours(self.k).distances[:, -1] ** 2)


@dataclass(kw_only=True, eq=False)
class KNearestNeighbours(NearestNeighbour):
    """As `nn`, to the k-th nearest row, with the k of the highest leave-one-out density."""

    name = "knn"
    assumes = (
        "A normal row has k training rows close by, with k chosen to make the training rows likeliest. "
        "That choice is usually 1, so it often equals nn."
    )

    def _fit(self, train: TrainingSet) -> None:
        squared = np.sort(train.squared_distances, axis=1)[:, 1:]
        half = train.features / 2
        log_unit_ball = half * np.log(np.pi) - lgamma(half + 1)
        log_volumes = half * np.log(squared)  # as multiples of the unit ball
        log_volumes[squared == 0] = np.log(1e-20) - log_unit_ball
        self.k = int(np.argmax(np.log(np.arange(1, train.count)) - log_volumes.mean(axis=0))) + 1


@dataclass(kw_only=True, eq=False)
class AucNearestNeighbours(NearestNeighbour):
    """As `nn`, with the k up to 5 that best tells held-out training rows from uniform noise around them."""

    name = "knn_auc"
    assumes = (
        "A normal row has k training rows close by, with k chosen to separate them best from uniform noise. "
        "With many features any k does that, and it equals nn."
    )

    def _fit(self, train: TrainingSet) -> None:
        to_noise = _distances_from_noise(train, self._generator())
        parts = min(5, train.count)
        edges = np.arange(parts + 1) * train.count // parts
        blocks = [slice(start, stop) for start, stop in pairwise(edges)]
        most = min(5, train.count - int(np.diff(edges).max()))
        noise_by_block = [np.sort(to_noise[:, block], axis=1)[:, :most] for block in blocks]
        aucs = np.zeros(most)
        for index, block in enumerate(blocks):
            held_out = np.sort(np.delete(train.squared_distances[block], block, axis=1), axis=1)
            noise = np.sort(np.hstack(noise_by_block[:index] + noise_by_block[index + 1 :]), axis=1)
            aucs += column_aucs(-held_out[:, :most], -noise[:, :most])
        self.k = int(aucs.round(12).argmax()) + 1


def _distances_from_noise(train: TrainingSet, rng: np.random.Generator) -> Floats:
    """Squared distances to the rows from as many points, uniform in 1.1 times their smallest enclosing ball."""
    rows, count = train.coordinates, train.count
    weights = minimise_on_simplex(train.squared_distances / -(train.squared_distances.max() or 1), 1.0, 1e-3)
    rows = rows - weights @ rows
    directions = rng.standard_normal(rows.shape)
    unspanned = train.features - rows.shape[1]
    beyond = rng.chisquare(unspanned, count) if unspanned else np.zeros(count)
    radii = 1.1 * np.sqrt(row_squares(rows).max()) * rng.random(count) ** (1 / train.features)
    stretch = radii / np.sqrt(row_squares(directions) + beyond)
    squared = squared_gaps(directions * stretch[:, None], rows)
    squared += (beyond * stretch**2)[:, None]
    return squared


@dataclass(kw_only=True, eq=False)
class NearestNeighbourRatio(Detector):
    """Minus the squared distance to the nearest training row, over that row's to its own nearest.

    With `delta`, a row is accepted when the unsquared ratio is at most `delta`, whatever `reject` is.
    """

    name = "nn_ratio"
    kind = "neighbours"
    assumes = (
        "A normal row is about as close to its nearest training row as that row is to its own neighbour. "
        "It adapts to uneven density, but one distance is a noisy yardstick."
    )
    min_rows = 3

    delta: float | None = None

    def _fit(self, train: TrainingSet) -> None:
        # Duplicates are not neighbours: they would make the yardstick zero.
        squared = train.squared_distances
        apart = np.where(squared > 0, squared, squared.max() or 1.0)
        np.fill_diagonal(apart, np.inf)
        rows, nearest = np.arange(train.count), apart.argmin(axis=1)
        self.gaps = apart[rows, nearest]
        apart[rows, nearest] = np.inf
        yardsticks = np.where(nearest[nearest] == rows, apart.min(axis=1)[nearest], self.gaps[nearest])
        self.training_scores: Floats = -self.gaps / yardsticks

    def _score(self, query: Query) -> Floats:
        if query is query.train:
            return self.training_scores
        nearest = query.neighbours(1).rows[:, 0]
        scores: Floats = -query.squared_distances[np.arange(query.count), nearest] / self.gaps[nearest]
        return scores

    def _threshold(self, train: TrainingSet) -> float:
        return super()._threshold(train) if self.delta is None else -(self.delta**2)


@dataclass(kw_only=True, eq=False)
class MinimumSpanningTree(Detector):
    """Minus the distance to the nearest edge of the training rows' Euclidean minimum spanning tree."""

    name = "mst"
    kind = "neighbours"
    assumes = (
        "Normal rows lie on the lines between neighbouring training rows. "
        "That fills the gaps of a small sample, but can bridge clusters that are really apart."
    )

    def _fit(self, train: TrainingSet) -> None:
        # Prim's algorithm. SciPy's routine is made for sparse graphs, and sorts every edge.
        squared = train.squared_distances
        reach = np.full(train.count, np.inf)
        ranks = reach.view(np.uint64)  # As an integer, the NaN that marks a joined row is above every distance.
        joined = [0]
        lengths = np.zeros(train.count)
        for _ in range(train.count - 1):
            reach[joined[-1]] = np.nan
            np.minimum(reach, squared[joined[-1]], out=reach)
            joined.append(nearest := int(ranks.argmin()))
            lengths[nearest] = reach[nearest]
        order = np.array(joined)
        self.starts = order[1:]
        # Each row's edge leads to the first joined row at that distance.
        self.ends = order[(squared == lengths)[order].argmax(axis=0)][self.starts]
        self.squared_lengths = lengths[self.starts]

    def _score(self, query: Query) -> Floats:
        to_start, to_end = query.squared_distances[:, self.starts], query.squared_distances[:, self.ends]
        overlap = (to_start - to_end + self.squared_lengths) / 2
        along = (overlap / np.maximum(self.squared_lengths, query.train.resolution)).clip(0, 1)
        squared = to_start - along * (2 * overlap - along * self.squared_lengths)
        scores: Floats = -np.sqrt(squared.min(axis=1).clip(min=0))
        return scores

    def _threshold(self, train: TrainingSet) -> float:
        rank = max(round_half_up((1 - self.reject) * len(self.starts)), 1)
        return -float(np.sqrt(np.sort(self.squared_lengths)[rank - 1]))
