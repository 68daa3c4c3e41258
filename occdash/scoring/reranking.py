"""Ranking a surveyed table's rows again after each answer."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.detectors.blend import Blend
from occdash.detectors.kernel import Kernel, KernelSpace, label_weights
from occdash.detectors.rows import TrainingSet, row_squares
from occdash.method.threads import in_batches
from occdash.scoring.survey import Survey

_POOL = 100_000
_ANSWERS = 150  # of each kind; the latest count
_BASE_RATE = -5.5
_KERNEL = Kernel(near=7.0, along=5.0, level=1.0)
_VIEW_WEIGHT, _SCORE_WEIGHT = 0.65, 0.45
_RESIDUAL_WEIGHT, _LARGEST_RESIDUAL_WEIGHT = 0.55, 2.0
_BATCH = 4096


@dataclass(frozen=True, eq=False)
class _Rows:
    """Where rows lie, and how each of several views sees them. Answers teach which places and which views matter."""

    points: Floats
    squares: Floats
    views: Floats

    def similarity(self, answered: "_Rows", which: slice = slice(None)) -> Floats:
        of_places = _KERNEL(self.points, answered.points[which], self.squares)
        similarity: Floats = of_places + self.views @ answered.views[which].T
        return similarity


class Reranker:
    """Corrects the survey's scores by the answered rows alone: to count the others as normal makes it worse.

    Questions come from a `pool` of rows. What an answer says of each of them is worked out once, and kept.
    """

    def __init__(self, survey: Survey) -> None:
        self._survey, self._prior = survey, survey.scores + _BASE_RATE
        self._sample = TrainingSet(survey.scaling(survey.encoded.features[survey.sample]))
        self._space, self._local = KernelSpace(self._sample, values_weight=1.2), Blend().fit(self._sample)
        self._own = np.full(len(survey.table), -1)
        self._own[survey.sample] = np.arange(len(survey.sample))
        self._usual_residuals = self._residuals(self._sample.rows, survey.sample).mean(axis=0)

        ranked = survey.order[: survey.usable.sum()]
        others = np.random.default_rng(0).permutation(ranked[_POOL // 2 :])[: _POOL // 2]
        self.pool: Ints = np.append(ranked[: _POOL // 2], others)
        self._pool_rows = self._describe(self.pool)
        self._said = np.zeros((2 * _ANSWERS, len(self.pool)), dtype=np.float32)
        self._slots: dict[int, int] = {}

    def pool_odds(self, answers: Mapping[int, bool]) -> Floats:
        """The log odds that each row of the pool is an outlier."""
        rows, answered, weights = self._fit(answers)
        self._slots = {row: self._slots[row] for row in rows if row in self._slots}
        free = iter(sorted(set(range(len(self._said))) - set(self._slots.values())))
        for at, row in enumerate(rows):
            if row not in self._slots:
                self._slots[row] = next(free)
                self._said[self._slots[row]] = self._pool_rows.similarity(answered, slice(at, at + 1))[:, 0]
        by_slot = np.zeros(max(self._slots.values(), default=0) + 1, dtype=np.float32)
        by_slot[[self._slots[row] for row in rows]] = weights
        odds: Floats = self._prior[self.pool] + by_slot @ self._said[: len(by_slot)]
        return odds

    def odds(self, answers: Mapping[int, bool]) -> Floats:
        """The same for every row of the table; NaN for one without values."""
        odds = self._prior.copy()
        odds[self.pool] = self.pool_odds(answers)
        others, (_, answered, weights) = (
            np.setdiff1d(np.flatnonzero(self._survey.usable), self.pool),
            self._fit(answers),
        )
        for start in range(0, len(others), _POOL // 2):
            rows = others[start : start + _POOL // 2]
            odds[rows] += self._describe(rows).similarity(answered) @ weights
        return odds

    def _fit(self, answers: Mapping[int, bool]) -> tuple[list[int], _Rows, Floats]:
        known = np.fromiter(answers, dtype=int, count=len(answers))
        is_outlier, usable = np.fromiter(answers.values(), dtype=bool, count=len(answers)), self._survey.usable[known]
        outliers, normal = (known[usable & side][-_ANSWERS:] for side in (is_outlier, ~is_outlier))
        answered = self._describe(rows := np.append(outliers, normal))
        weights = label_weights(answered.similarity(answered), np.arange(len(rows)) < len(outliers), self._prior[rows])
        return rows.tolist(), answered, weights

    def _describe(self, rows: Ints) -> _Rows:
        survey = self._survey

        def of(batch: slice) -> tuple[Floats, Floats]:
            features, scores = survey.scaling(survey.encoded.features[rows[batch]]), survey.scores[rows[batch], None]
            local = self._local.views(self._sample.query(features), self._own[rows[batch]])[:2]
            views = np.arcsinh(np.hstack([survey.views[rows[batch]], local.T])) - scores
            residuals = self._residuals(features, rows[batch]) - self._usual_residuals
            views = np.hstack([_VIEW_WEIGHT * views, _SCORE_WEIGHT * scores, residuals], dtype=np.float32)
            return self._space(features).astype(np.float32), views

        points, views = map(np.vstack, zip(*in_batches(of, max(len(rows), 1), _BATCH), strict=True))
        return _Rows(points, row_squares(points), views)

    def _residuals(self, features: Floats, rows: Ints) -> Floats:
        """Lets answers teach that broken relations matter, and which ones."""
        sizes = np.log1p(self._survey.residuals(features, rows))
        return np.column_stack([_RESIDUAL_WEIGHT * sizes, _LARGEST_RESIDUAL_WEIGHT * sizes.max(axis=1, initial=0)])
