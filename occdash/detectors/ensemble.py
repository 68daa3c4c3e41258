"""Several detectors as one."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from occdash.arrays import Floats
from occdash.detectors.base import Detector, DetectorFailure, midpoint_quantile, score_units
from occdash.detectors.rows import Query, TrainingSet

_FOLDS = 5


@dataclass(kw_only=True, eq=False)
class Ensemble(Detector):
    """The mean of the members' standardised scores. Units and threshold come from cross-validation within `fit`."""

    name: ClassVar[str] = "ensemble"
    kind: ClassVar[str] = "ensemble"
    assumes: ClassVar[str] = (
        "No single detector suits every table, but their mistakes differ. A row is suspect when the members, "
        "each measured against its own scores for held-out targets, find it unusual on average."
    )
    min_rows: ClassVar[int] = 5
    has_own_units: ClassVar[bool] = True

    members: tuple[type[Detector], ...]

    def _fit(self, train: TrainingSet) -> None:
        parts = []
        for held in np.array_split(self._generator().permutation(train.count), _FOLDS):
            rest = TrainingSet(np.delete(train.rows, held, axis=0), train.outliers)
            query = rest.query(train.rows[held])
            parts.append([member.score(query) for member in self._fit_members(rest)])
        self._held_out = np.hstack(parts)
        self._centre, self._spread = score_units(self._held_out)
        self._fitted = self._fit_members(train)

    def _score(self, query: Query) -> Floats:
        return self._combine(np.array([member.score(query) for member in self._fitted]))

    def _threshold(self, train: TrainingSet) -> float:
        return midpoint_quantile(self._combine(self._held_out), self.reject)

    def _combine(self, scores: Floats) -> Floats:
        combined: Floats = ((scores - self._centre[:, None]) / self._spread[:, None]).mean(axis=0)
        return combined

    def _fit_members(self, train: TrainingSet) -> list[Detector]:
        fitted = []
        for member in self.members:
            try:
                fitted.append(member(reject=self.reject, random_state=self.random_state).fit(train))
            except DetectorFailure as failure:
                raise DetectorFailure(f"Its member {member.name} failed: {failure}") from failure
        return fitted
