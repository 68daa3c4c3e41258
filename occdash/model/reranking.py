"""Ranking a surveyed table's rows again after each answer."""

from collections.abc import Mapping

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.detectors.kernel import Kernel, KernelSpace, label_weights
from occdash.detectors.rows import TrainingSet
from occdash.method.threads import in_batches
from occdash.model.survey import Survey

_POOL = 100_000
_ANSWERS = 150  # of each kind; the latest count
_PRIOR, _BASE_RATE = 2.0, -4.0
_KERNEL = Kernel(near=8.0, along=6.0, level=2.0)


class Reranker:
    """Corrects the survey's scores by the answered rows alone: to count the others as normal makes it worse.

    Questions come from a `pool` of rows. What an answer says of each of them is worked out once, and kept.
    """

    def __init__(self, survey: Survey) -> None:
        self._survey, self._prior = survey, _PRIOR * survey.scores + _BASE_RATE
        self._space = KernelSpace(TrainingSet(survey.scaling.training))
        ranked = survey.order[: survey.usable.sum()]
        others = np.random.default_rng(0).permutation(ranked[_POOL // 2 :])[: _POOL // 2]
        self.pool: Ints = np.append(ranked[: _POOL // 2], others)
        self._pool_points = np.vstack(
            in_batches(lambda batch: self._points(self.pool[batch]), len(self.pool), 4096), dtype="f4"
        )
        self._pool_squares = (self._pool_points**2).sum(axis=1)
        self._said = np.zeros((2 * _ANSWERS, len(self.pool)), dtype="f4")
        self._slots: dict[int, int] = {}

    def pool_odds(self, answers: Mapping[int, bool]) -> Floats:
        """The log odds that each row of the pool is an outlier."""
        rows, points, weights = self._fit(answers)
        self._slots = {row: self._slots[row] for row in rows if row in self._slots}
        free = iter(sorted(set(range(len(self._said))) - set(self._slots.values())))
        for row, point in zip(rows, points.astype("f4"), strict=True):
            if row not in self._slots:
                self._slots[row] = next(free)
                self._said[self._slots[row]] = _KERNEL(self._pool_points, point[None], squares=self._pool_squares)[:, 0]
        by_slot = np.zeros(max(self._slots.values(), default=0) + 1, dtype="f4")
        by_slot[[self._slots[row] for row in rows]] = weights
        odds: Floats = self._prior[self.pool] + by_slot @ self._said[: len(by_slot)]
        return odds

    def odds(self, answers: Mapping[int, bool]) -> Floats:
        """The same for every row of the table; NaN for one without values."""
        _, points, weights = self._fit(answers)
        every = np.arange(len(self._prior))
        corrections = in_batches(lambda batch: _KERNEL(self._points(every[batch]), points) @ weights, len(every), 4096)
        odds: Floats = self._prior + np.concatenate(corrections)
        return odds

    def _fit(self, answers: Mapping[int, bool]) -> tuple[list[int], Floats, Floats]:
        known = np.fromiter(answers, dtype=int, count=len(answers))
        is_outlier, usable = np.fromiter(answers.values(), dtype=bool, count=len(answers)), self._survey.usable[known]
        outliers, normal = (known[usable & side][-_ANSWERS:] for side in (is_outlier, ~is_outlier))
        points = self._points(rows := np.append(outliers, normal))
        weights = label_weights(_KERNEL(points, points), np.arange(len(rows)) < len(outliers), self._prior[rows])
        return rows.tolist(), points, weights

    def _points(self, rows: Ints) -> Floats:
        return self._space(self._survey.scaling(self._survey.encoded.features[rows]))
