"""Detectors that compare a row's distance to its neighbours with those neighbours' own."""

from dataclasses import dataclass

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.detectors.base import Detector, round_half_up
from occdash.detectors.rows import Query, TrainingSet


@dataclass(kw_only=True, eq=False)
class LocalOutlierFactor(Detector):
    """Minus the local outlier factor (Breunig et al., 2000) in scikit-learn's novelty form; by default k = 2.5 ln n."""

    name = "lof"
    kind = "neighbours"
    assumes = (
        "A normal row lies in a region about as dense as that of its neighbours. "
        "It suits clusters of different density, and is unsettled by many duplicates."
    )

    k: int | None = None

    def _fit(self, train: TrainingSet) -> None:
        self.fitted_k = _neighbour_count(self.k, 2.5, train)
        # Among duplicates the density would be infinite, so no radius is less than the closest distinct pair's.
        least = np.sqrt(train.squared_spacings.min())
        self.radii = np.maximum(train.neighbours(self.fitted_k).distances[:, -1], least)
        self.densities = 1 / self._reach(train)

    def _reach(self, query: Query) -> Floats:
        near = query.neighbours(self.fitted_k)
        reach: Floats = np.maximum(near.distances, self.radii[near.rows]).mean(axis=1)
        return reach

    def _score(self, query: Query) -> Floats:
        scores: Floats = -self.densities[query.neighbours(self.fitted_k).rows].mean(axis=1) * self._reach(query)
        return scores


@dataclass(kw_only=True, eq=False)
class AverageLocalisedProximity(Detector):
    """ALP (Lenz et al., arXiv 2101.11037) with Manhattan distance and linear weights.

    `k` distances are compared (by default 5.5 ln n), each with its mean over `locality` neighbours (6 ln n).
    """

    name = "alp"
    kind = "neighbours"
    assumes = (
        "A normal row's first few neighbours are as near as is usual in its part of the data. "
        "Averaging over many neighbours makes it steadier than lof."
    )

    k: int | None = None
    locality: int | None = None

    def _fit(self, train: TrainingSet) -> None:
        self.fitted_k = _neighbour_count(self.k, 5.5, train)
        self.fitted_locality = _neighbour_count(self.locality, 6, train)
        self.distances = train.neighbours(self.fitted_k, "manhattan").distances.copy()

    def _score(self, query: Query) -> Floats:
        near = query.neighbours(max(self.fitted_k, self.fitted_locality), "manhattan")
        usual = _weighted_means(self.distances, near.rows[:, : self.fitted_locality])
        both = usual + near.distances[:, : self.fitted_k]
        proximities = np.where(both > 0, usual / both, 0.5)
        scores: Floats = np.sort(proximities, axis=1) @ _linear_weights(self.fitted_k)[::-1]
        return scores


def _neighbour_count(given: int | None, per_log: float, train: TrainingSet) -> int:
    return min(given or round_half_up(per_log * np.log(train.count)), train.count - 1)


def _weighted_means(values: Floats, chosen: Ints) -> Floats:
    """For each row of `chosen`, the mean of those rows of `values`, with linear weights."""
    from scipy.sparse import csr_array

    count, size = chosen.shape
    weights = (np.tile(_linear_weights(size), count), chosen.ravel(), size * np.arange(count + 1))
    means: Floats = csr_array(weights, shape=(count, len(values))) @ values
    return means


def _linear_weights(count: int) -> Floats:
    return np.arange(count, 0, -1) / (count * (count + 1) / 2)
