"""Choosing a review's next question. That must take milliseconds, so it does not wait for new scores."""

from collections.abc import Mapping

import numpy as np

from occdash import checks
from occdash.arrays import Floats, Ints
from occdash.checks import tuning
from occdash.checks.table.all_round import AllRound
from occdash.checks.table.neighbours import scaling_of
from occdash.detectors.blend import Blend
from occdash.detectors.learner import Described, Kernel, KernelSpace, Learner
from occdash.detectors.rows import TrainingSet
from occdash.method.threads import in_batches
from occdash.scoring.finding.survey import Survey

_BATCH_ROWS = 4096


class Questions:
    """The log odds that each row of a `pool` is an outlier, by Gaussian-process classification of the answered rows.

    The prior comes from the scores of a `survey` without answers. Open rows are not counted as normal, since that
    finds fewer outliers.
    """

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._kernel = Kernel(*tuning.ANSWER_KERNEL)
        self._prior = np.arcsinh(survey.scores) + tuning.BASE_LOG_ODDS
        shuffled = survey.surveyed.shuffled
        rows = survey.surveyed.rows
        self._sample = rows.take(shuffled[: rows.affordable(tuning.DETECTOR_ROWS)])
        self._scaling = scaling_of(self._sample)
        self._training = TrainingSet(self._scaling.training)
        self._space = KernelSpace(self._training, tuning.ANSWER_VALUES)
        self._blend = Blend().fit(self._training)

        half = tuning.QUESTION_POOL // 2
        most_suspect = survey.order[: min(half, len(shuffled))]
        self.pool: Ints = np.append(most_suspect, shuffled[~np.isin(shuffled, most_suspect)][:half])
        self._described = self._describe(self.pool)
        self._places = np.full(len(rows), -1)
        self._places[self.pool] = np.arange(len(self.pool))
        # Each answered row's similarity to the pool is worked out once, and kept in a slot while the answer counts.
        self._similarities = np.zeros((2 * tuning.MOST_ANSWERS, len(self.pool)), dtype=np.float32)
        self._slots: dict[int, int] = {}

    def odds(self, answers: Mapping[int, bool]) -> Floats:
        """For each row of the pool. `answers` say of some positions whether they are outliers, the latest last."""
        rows, learner = self._learn(answers)
        self._slots = {row: self._slots[row] for row in rows if row in self._slots}
        free = iter(sorted(set(range(len(self._similarities))) - set(self._slots.values())))
        for place, row in enumerate(rows):
            if row not in self._slots:
                self._slots[row] = next(free)
                similarity = self._kernel(self._described, learner.labelled, slice(place, place + 1))
                self._similarities[self._slots[row]] = similarity[:, 0]
        weights = np.zeros(max(self._slots.values(), default=0) + 1, dtype=np.float32)
        weights[[self._slots[row] for row in rows]] = learner.weights
        odds: Floats = self._prior[self.pool] + weights @ self._similarities[: len(weights)]
        return odds

    def _learn(self, answers: Mapping[int, bool]) -> tuple[list[int], Learner]:
        answered = np.fromiter(answers, dtype=int, count=len(answers))
        is_outlier = np.fromiter(answers.values(), dtype=bool, count=len(answers))
        usable = self._survey.surveyed.usable[answered]
        outliers = answered[usable & is_outlier][-tuning.MOST_ANSWERS :]
        rows = np.append(outliers, answered[usable & ~is_outlier][-tuning.MOST_ANSWERS :])
        places = self._places[rows]
        labelled = self._described.take(places) if (places >= 0).all() else self._describe(rows)
        return rows.tolist(), Learner(self._kernel, labelled, np.arange(len(rows)) < len(outliers), self._prior[rows])

    def _describe(self, positions: Ints) -> Described:
        """Where rows lie, and how each check and each of blend's views sees them. Answers teach which matter."""
        rows = self._survey.surveyed.rows.take(positions)

        def locate(batch: slice) -> tuple[Floats, Floats]:
            part = rows.take(batch)
            features = self._scaling(part.features)
            views = self._blend.views(self._training.query(features), part.places_in(self._sample))
            return self._space(features).astype(np.float32), views.T

        points, views = map(np.vstack, zip(*in_batches(locate, max(len(rows), 1), _BATCH_ROWS), strict=True))
        measures = self._survey.scorer.checks.measure(rows)
        is_distance = np.array([kind is AllRound for kind in checks.CHECKS])
        scores = np.arcsinh(self._survey.scores[positions, None])
        described = [
            tuning.ANSWER_VIEWS * (np.arcsinh(np.hstack([measures[:, is_distance], views])) - scores),
            tuning.ANSWER_SCORE * scores,
            tuning.ANSWER_CHECKS * np.arcsinh((measures[:, ~is_distance] - tuning.SLIGHT).clip(min=0)),
        ]
        return Described(points, np.hstack(described, dtype=np.float32))
