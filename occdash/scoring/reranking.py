"""Ranking a surveyed table's rows again after each answer."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks.likeness import robust_scaling
from occdash.detectors.blend import Blend
from occdash.detectors.learner import Described, Kernel, KernelSpace, Learner
from occdash.detectors.rows import TrainingSet
from occdash.method.threads import in_batches
from occdash.scoring.calibration import MAX_FITTED_ROWS
from occdash.scoring.survey import Survey

_POOL = 100_000
_ANSWERS = 150  # of each kind; the latest count
_BASE_RATE = -5.5
_KERNEL = Kernel(near=7.0, along=5.0, level=1.0)
_VIEW_WEIGHT, _SCORE_WEIGHT, _CHECK_WEIGHT = 0.65, 0.45, 0.5
_SLIGHT = 2.0  # a surprise that says nothing
_BATCH = 4096


class Reranker:
    """Corrects the survey's scores by the answered rows alone: to count the others as normal makes it worse.

    Questions come from a `pool` of rows. What an answer says of each of them is worked out once, and kept.
    """

    def __init__(self, survey: Survey) -> None:
        self._survey, self._rows = survey, replace(survey.judged.rows, counted=True)
        self._oddness = np.arcsinh(survey.scores)
        self._sample = self._rows.take(survey.sample[:MAX_FITTED_ROWS])
        self._scaling = robust_scaling(self._sample)
        self._train = TrainingSet(self._scaling.training)
        self._space, self._blend = KernelSpace(self._train, values_weight=1.2), Blend().fit(self._train)

        ranked = survey.order[: survey.usable.sum()]
        others = np.random.default_rng(0).permutation(ranked[_POOL // 2 :])[: _POOL // 2]
        self.pool: Ints = np.append(ranked[: _POOL // 2], others)
        self._pool_rows, self._places = self._describe(self.pool), np.full(len(survey.scores), -1)
        self._places[self.pool] = np.arange(len(self.pool))
        self._said = np.zeros((2 * _ANSWERS, len(self.pool)), dtype=np.float32)
        self._slots: dict[int, int] = {}

    def pool_odds(self, answers: Mapping[int, bool]) -> Floats:
        """The log odds that each row of the pool is an outlier."""
        rows, learner = self._learn(answers)
        self._slots = {row: self._slots[row] for row in rows if row in self._slots}
        free = iter(sorted(set(range(len(self._said))) - set(self._slots.values())))
        for at, row in enumerate(rows):
            if row not in self._slots:
                self._slots[row] = next(free)
                self._said[self._slots[row]] = _KERNEL(self._pool_rows, learner.labelled, slice(at, at + 1))[:, 0]
        by_slot = np.zeros(max(self._slots.values(), default=0) + 1, dtype=np.float32)
        by_slot[[self._slots[row] for row in rows]] = learner.weights
        odds: Floats = self._oddness[self.pool] + _BASE_RATE + by_slot @ self._said[: len(by_slot)]
        return odds

    def odds(self, answers: Mapping[int, bool]) -> Floats:
        """The same for every row."""
        odds: Floats = self._oddness + _BASE_RATE
        odds[self.pool] = self.pool_odds(answers)
        others, (_, learner) = np.setdiff1d(np.flatnonzero(self._survey.usable), self.pool), self._learn(answers)
        for start in range(0, len(others), _POOL // 2):
            rows = others[start : start + _POOL // 2]
            odds[rows] += learner.correction(self._describe(rows))
        return odds

    def scores(self, odds: Floats) -> Floats:
        """In the survey's units. Answers say which rows are suspect, and not how odd a typical one is."""
        typical = np.nanmedian(odds - self._oddness)
        scores: Floats = np.sinh((odds - typical).clip(-20, 20))
        return scores.round(8)

    def _learn(self, answers: Mapping[int, bool]) -> tuple[list[int], Learner]:
        known = np.fromiter(answers, dtype=int, count=len(answers))
        is_outlier, usable = np.fromiter(answers.values(), dtype=bool, count=len(answers)), self._survey.usable[known]
        outliers, normal = (known[usable & side][-_ANSWERS:] for side in (is_outlier, ~is_outlier))
        rows = np.append(outliers, normal)
        prior = self._oddness[rows] + _BASE_RATE
        at = self._places[rows]
        labelled = self._pool_rows.take(at) if (at >= 0).all() else self._describe(rows)
        return rows.tolist(), Learner(_KERNEL, labelled, np.arange(len(rows)) < len(outliers), prior)

    def _describe(self, positions: Ints) -> Described:
        """Besides where a row lies, how each check and each of blend's views sees it: answers teach which matter."""

        def of(batch: slice) -> tuple[Floats, Floats]:
            rows = self._rows.take(positions[batch])
            features = self._scaling(rows.features)
            views = self._blend.views(self._train.query(features), rows.places_in(self._sample))
            return self._space(features).astype(np.float32), views.T

        points, views = map(np.vstack, zip(*in_batches(of, max(len(positions), 1), _BATCH), strict=True))
        measured, oddness = self._survey.judged.measured(positions), self._oddness[positions, None]
        views = _VIEW_WEIGHT * (np.arcsinh(np.hstack([measured[:, :1], views])) - oddness)
        checks = _CHECK_WEIGHT * np.arcsinh((measured[:, 1:] - _SLIGHT).clip(0, 1e6))
        return Described(points, np.hstack([views, _SCORE_WEIGHT * oddness, checks], dtype=np.float32))
