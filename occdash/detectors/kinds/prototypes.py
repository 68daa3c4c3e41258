"""Detectors that measure the distance to the nearest of a few prototypes."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.detectors.base import Detector
from occdash.detectors.rows import Query, TrainingSet, row_squares, squared_gaps


@dataclass(kw_only=True, eq=False)
class KMeans(Detector):
    """Minus the distance to the nearest of `k` means."""

    name = "kmeans"
    kind = "prototypes"
    assumes = (
        "Normal rows gather in five round clusters of like size. "
        "It is quick and hard to overfit, but blind to thin or curved shapes."
    )

    k: int = 5

    def _fit(self, train: TrainingSet) -> None:
        self.centres = k_means(train.coordinates, self.k, self._generator())

    def _score(self, query: Query) -> Floats:
        return -np.sqrt(_to_nearest(query, self.centres))


@dataclass(kw_only=True, eq=False)
class KCenters(Detector):
    """Minus the root of the distance (as in the toolbox) to the nearest of `k` rows that cover the rest tightly."""

    name = "kcenters"
    kind = "prototypes"
    assumes = (
        "Five equal balls around training rows cover the normal data. "
        "The farthest training rows decide where they go, so it needs clean data."
    )

    k: int = 5
    starts: int = 5

    def _fit(self, train: TrainingSet) -> None:
        rng = self._generator()
        squared = (train.squared_distances / train.resolution).astype(np.float32)  # half the memory to pass over
        tries = [_k_centres(squared, rng.permutation(train.count)[: self.k]) for _ in range(self.starts)]
        self.centres = min(tries, key=lambda centres: squared[centres].min(axis=0).max())

    def _score(self, query: Query) -> Floats:
        scores: Floats = -(query.squared_distances[:, self.centres].min(axis=1) ** 0.25)
        return scores


@dataclass(kw_only=True, eq=False)
class SelfOrganisingMap(Detector):
    """Minus the squared distance to the nearest unit of a `side` by `side` batch SOM."""

    name = "som"
    kind = "prototypes"
    assumes = (
        "Normal rows lie near a flexible sheet of 25 prototypes. "
        "It follows curved shapes, and comes close to nn when there are few rows."
    )

    side: int = 5
    epochs: int = 15

    def _fit(self, train: TrainingSet) -> None:
        rows = train.coordinates
        grid, pulls = _sheet(self.side, self.epochs)
        # The sheet starts flat, along the first two principal axes.
        spreads = np.sqrt(train.decomposition.variances[:2])
        self.units = np.zeros((len(grid), rows.shape[1]))
        self.units[:, :2] = grid[:, : len(spreads)] * spreads
        for by_unit in pulls:
            pull = by_unit[_winners(rows, self.units)]
            self.units = pull.T @ rows / pull.sum(axis=0)[:, None]

    def _score(self, query: Query) -> Floats:
        return -_to_nearest(query, self.units)


@cache
def _sheet(side: int, epochs: int) -> tuple[Floats, list[Floats]]:
    """The units' places on the sheet, and for each epoch how much each unit pulls each other along."""
    grid = np.indices((side, side)).reshape(2, -1).T.astype(float)
    gaps = squared_gaps(grid, grid)
    return grid - grid.mean(), [np.exp(-gaps / (2 * radius**2)) for radius in np.geomspace(side / 3, 0.3, epochs)]


def k_means(rows: Floats, k: int, rng: np.random.Generator) -> Floats:
    """Lloyd's algorithm from `k` random rows. An empty cluster keeps its mean."""
    centres = rows[rng.permutation(len(rows))[:k]]
    clusters, previous = np.arange(len(centres))[:, None], None
    for _ in range(100):
        winners = _winners(rows, centres)
        if previous is not None and (winners == previous).all():
            break
        members = (winners == clusters).astype(float)
        sizes = members.sum(axis=1, keepdims=True)
        centres, previous = np.where(sizes > 0, members @ rows / np.maximum(sizes, 1), centres), winners
    return centres


def _k_centres(squared: Floats, centres: Ints) -> Ints:
    """Move each centre to the member of its cluster whose farthest fellow is nearest, until none moves."""
    for _ in range(50):
        members = squared[centres].argmin(axis=0) == np.arange(len(centres))[:, None]
        farthest = np.array([squared.compress(fellows, axis=0).max(axis=0, initial=0) for fellows in members])
        moved = np.where(members.any(axis=1), np.where(members, farthest, np.inf).argmin(axis=1), centres)
        if (moved == centres).all():
            break
        centres = moved
    return centres


def _winners(rows: Floats, centres: Floats) -> Ints:
    winners: Ints = (rows @ centres.T - row_squares(centres) / 2).argmax(axis=1)
    return winners


def _to_nearest(query: Query, centres: Floats) -> Floats:
    squared = squared_gaps(query.coordinates, centres).min(axis=1) + query.off_span
    return np.where(squared > query.train.resolution, squared, 0.0)
