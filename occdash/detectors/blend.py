"""The all-round choice: three cheap views of a row, from one search for its neighbours."""

from dataclasses import dataclass

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.detectors.base import Detector, score_units
from occdash.detectors.kinds.tails import EmpiricalTails
from occdash.detectors.nearest import NearestRows
from occdash.detectors.rows import Query, TrainingSet, row_squares

_WEIGHTS = np.array([0.375, 0.375, 0.25])
_BLOCK_CELLS = 2**17


@dataclass(kw_only=True, eq=False)
class Blend(Detector):
    """The Manhattan distance to the `closest` of `k` neighbours, the distance from their centre, and `ecod`.

    Each is in units from the training rows, none of which is its own neighbour, so nothing is fitted twice.
    """

    name = "blend"
    kind = "ensemble"
    assumes = (
        "A normal row is close to some normal rows, lies among them rather than beside them, and has few extreme "
        "values. It is seldom the very best on a table, and seldom far behind."
    )
    min_rows = 3
    has_own_units = True
    takes_many_rows = True

    k: int = 8
    closest: int = 3

    def _fit(self, train: TrainingSet) -> None:
        self.nearest, self._tails = NearestRows(train.rows), EmpiricalTails()
        self._tails._fit(train)
        views = self._views(train, np.arange(train.count))
        self._centre, self._spread = score_units(views)
        self._training_views = self._in_units(views)

    def views(self, query: Query, own: Ints | None = None) -> Floats:
        """(3, rows), each 0 for a typical row and higher for an odd one. `own` is a row's training position, or -1."""
        return self._training_views if query is query.train else self._in_units(self._views(query, own))

    def _score(self, query: Query) -> Floats:
        scores: Floats = -(_WEIGHTS[:, None] * self.views(query)).sum(axis=0)
        return scores

    def _in_units(self, views: Floats) -> Floats:
        standard: Floats = (views - self._centre[:, None]) / self._spread[:, None]
        return standard

    def _views(self, query: Query, own: Ints | None) -> Floats:
        near = self.nearest.find(query.rows, min(self.k, query.train.count - 1), own)
        near.sort(axis=1)  # sums then run in the same order, in whatever company a row is
        views = np.empty((3, query.count))
        size = max(_BLOCK_CELLS // (near.shape[1] * query.features), 1)
        for start in range(0, query.count, size):
            block = slice(start, start + size)
            gaps = query.train.rows.take(near[block], axis=0)
            gaps -= query.rows[block, None]
            squared = row_squares(gaps) + query.train.resolution
            weights = (squared.min(axis=1, keepdims=True) / squared) ** 2
            views[1, block] = np.sqrt(row_squares(np.einsum("ij,ijk->ik", weights, gaps))) / weights.sum(axis=1)
            views[0, block] = np.sort(np.einsum("ijk->ij", np.abs(gaps, out=gaps)), axis=1)[:, : self.closest].mean(
                axis=1
            )
        if own is None or query is query.train:
            views[2] = -self._tails._score(query)
        else:
            views[2] = -self._tails.log_tails(query.rows, own < 0)
        return views
