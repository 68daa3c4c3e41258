"""What all detectors have in common: one direction of score, and one rule for the threshold."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import ClassVar, Self

import numpy as np

from occdash.arrays import Floats
from occdash.detectors.rows import Query, TrainingSet
from occdash.errors import InputError


class DetectorFailure(InputError):
    """A detector cannot work on these rows. The message says why."""


@dataclass(kw_only=True, eq=False)
class Detector(ABC):
    """Fitted on targets only. A higher score is more normal, and a row is accepted from `threshold` upward.

    `reject` is the share of the training rows that fall below the threshold.
    """

    name: ClassVar[str]
    kind: ClassVar[str]
    assumes: ClassVar[str]
    min_rows: ClassVar[int] = 2
    is_density: ClassVar[bool] = False
    has_own_units: ClassVar[bool] = False  # its scores mean the same however many rows it was fitted on
    takes_many_rows: ClassVar[bool] = False  # it never holds the distances to all its training rows
    learns: ClassVar[bool] = False  # from known outliers

    reject: float = 0.1
    random_state: int | None = 0

    def fit(self, train: TrainingSet) -> Self:
        self._check_parameters()
        if train.count < self.min_rows:
            raise DetectorFailure(f"Needs at least {self.min_rows} training rows, and has {train.count}.")
        with np.errstate(all="ignore"):  # whatever goes wrong shows in the result, which is checked
            self._fit(train)
            self.threshold = float(self._threshold(train))
        if not np.isfinite(self.threshold):
            raise DetectorFailure("The fit gave no finite threshold.")
        return self

    def score(self, query: Query) -> Floats:
        """One score for each row of a query of the training set that this was fitted on."""
        with np.errstate(all="ignore"):
            scores = self._score(query)
        if not np.isfinite(scores).all():
            raise DetectorFailure("Some scores are not finite.")
        return scores

    def _generator(self) -> np.random.Generator:
        """A new one for each fit. Making it takes as long as some fits do, so only those that draw ask for it."""
        return np.random.default_rng(self.random_state)

    def _check_parameters(self) -> None:
        if not 0 < self.reject < 1:
            raise InputError(f"reject must lie between 0 and 1, not {self.reject}.")
        for field in fields(self):  # every other number is a width, a count or a share
            value = getattr(self, field.name)
            if field.name != "random_state" and isinstance(value, int | float) and not value > 0:
                raise InputError(f"{field.name} must be above 0, not {value}.")

    @abstractmethod
    def _fit(self, train: TrainingSet) -> None: ...

    @abstractmethod
    def _score(self, query: Query) -> Floats: ...

    def _threshold(self, train: TrainingSet) -> float:
        scores = self._score(train)
        # The toolbox counts densities from below and distances from above, which differs when a half is rounded.
        return (
            midpoint_quantile(scores, self.reject) if self.is_density else -midpoint_quantile(-scores, 1 - self.reject)
        )


def score_units(held_out: Floats) -> tuple[Floats, Floats]:
    """The centre and the spread of each detector's scores, from held-out targets (detectors, rows).

    Training scores would not do: in high dimension they are all alike, and unlike those of any new row.
    """
    centre = np.median(held_out, axis=1)
    spread = np.abs(held_out - centre[:, None]).mean(axis=1)
    return centre, np.where(spread > 1e-9 * np.abs(centre), spread, 1.0)


def midpoint_quantile(values: Floats, share: float) -> float:
    """The toolbox's quantile: midway between the two sorted values on either side of the share."""
    ordered = np.sort(values)
    below = round_half_up(share * len(values))
    return float(ordered[max(below - 1, 0)] + ordered[min(below, len(values) - 1)]) / 2


def round_half_up(value: float) -> int:
    return int(value + 0.5 + 1e-9)
