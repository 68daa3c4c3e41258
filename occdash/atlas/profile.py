"""What cross-validation says of one problem."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Literal

import numpy as np

from occdash.arrays import Floats, Json
from occdash.method.distances import disagreement, pairs
from occdash.method.validation import HeldOut
from occdash.tables.problem import Problem

MapName = Literal["unfolded", "all-rows", "targets-only"]
MAPS: tuple[MapName, ...] = ("unfolded", "all-rows", "targets-only")  # the most telling first
MAP_TITLES: dict[MapName, str] = {
    "unfolded": "the unfolded map",
    "all-rows": "the paper's map",
    "targets-only": "the targets-only map",
}
ARRAY_FIELDS = ("auc", "auc_spread", "target_disagreement", "outlier_disagreement")


@dataclass(frozen=True, eq=False, repr=False)
class Profile:
    """Each detector's AUC or reason for failing, and D.

    `auc` and `auc_spread` (the standard deviation over folds) follow `detectors`, and are NaN for a failure or
    without outliers. The two disagreements are condensed, as in `method.distances`.
    """

    detectors: tuple[str, ...]
    targets: int
    targets_used: int
    outliers: int
    outliers_used: int
    features: int
    failures: dict[str, str]
    auc: Floats
    auc_spread: Floats
    target_disagreement: Floats
    outlier_disagreement: Floats

    @classmethod
    def of(cls, problem: Problem, held_out: HeldOut) -> "Profile":
        names, scores, is_outlier = tuple(held_out.verdicts), held_out.scores, held_out.is_outlier
        ran = np.array([name in scores for name in names])
        accepted = np.zeros((len(names), len(is_outlier)), dtype=bool)
        auc, spread = np.full((2, len(names)), np.nan)
        if scores:
            accepted[ran] = [held_out.verdicts[name].accepted for name in scores]
            if (by_fold := held_out.fold_aucs(np.array(list(scores.values())))).size:
                auc[ran] = by_fold.mean(axis=1)
                spread[ran] = by_fold.std(axis=1)
        return cls(
            detectors=names,
            targets=len(problem.targets),
            targets_used=len(held_out.folds[0].train) + len(held_out.folds[0].targets),
            outliers=len(problem.outliers),
            outliers_used=len(np.unique(held_out.row[is_outlier])),
            features=problem.features,
            failures=held_out.failures,
            auc=_rounded(auc),
            auc_spread=_rounded(spread),
            target_disagreement=_rounded(disagreement(accepted[:, ~is_outlier], ran)),
            outlier_disagreement=_rounded(disagreement(accepted[:, is_outlier], ran)),
        )

    def __repr__(self) -> str:
        ease = "" if self.mean_auc is None else f", mean AUC {self.mean_auc:.3f}"
        return f"Profile({self.targets:,} targets, {self.outliers:,} outliers, {self.features:,} features{ease})"

    @property
    def sample_size(self) -> float:
        """Targets used for each feature (eq. 7)."""
        return self.targets_used / self.features

    @property
    def auc_by_detector(self) -> dict[str, float | None]:
        return dict(zip(self.detectors, _with_nulls(self.auc), strict=True))

    @cached_property
    def mean_auc(self) -> float | None:
        """Over the detectors that ran (eq. 8)."""
        ran = self.auc[~np.isnan(self.auc)]  # np.nanmean is five times as slow, and every problem of an atlas is asked
        return float(ran.sum() / len(ran)) if len(ran) else None

    @property
    def best_auc(self) -> float | None:
        return None if np.isnan(self.auc).all() else float(np.nanmax(self.auc))

    @property
    def maps(self) -> tuple[MapName, ...]:
        """The maps that this profile can lie on, the most telling first; none if over half the detectors failed."""
        if 2 * len(self.failures) > len(self.detectors):
            return ()
        return MAPS if self.outliers_used else ("targets-only",)

    def disagreement(self, map_name: MapName, balance_classes: bool) -> Floats:
        """The condensed D that a map uses."""
        if map_name == "targets-only":
            return self.target_disagreement
        weight = 0.5 if balance_classes else self.targets / (self.targets + self.outliers)
        return weight * self.target_disagreement + (1 - weight) * self.outlier_disagreement

    def disagreement_matrix(self, map_name: MapName, balance_classes: bool) -> Floats:
        """D as (detectors, detectors), NaN in the row and the column of a failed detector."""
        first, second = pairs(len(self.detectors))
        matrix = np.diag([np.nan if name in self.failures else 0.0 for name in self.detectors])
        matrix[first, second] = matrix[second, first] = self.disagreement(map_name, balance_classes)
        return matrix

    def to_json(self) -> Json:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return values | {name: _with_nulls(values[name]) for name in ARRAY_FIELDS}

    @classmethod
    def from_json(cls, data: Json) -> "Profile":
        arrays = {name: np.array(data[name], dtype=float) for name in ARRAY_FIELDS}
        return cls(**{**data, **arrays, "detectors": tuple(data["detectors"])})


def _rounded(values: Floats) -> Floats:
    # Six decimals are far finer than the folds resolve, and keep the stored files small.
    return values.round(6)


def _with_nulls(values: Floats) -> list[float | None]:
    return [None if np.isnan(value) else value for value in values.tolist()]
