"""The whole pipeline, from a table to flags, as a scikit-learn estimator."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OutlierMixin
from sklearn.utils.validation import check_is_fitted

from occdash.arrays import Floats, Ints, Json
from occdash.data.choices import Choices
from occdash.data.preparation import prepare
from occdash.data.table import as_table
from occdash.method.protocol import DetectorSpec
from occdash.model.model import DEFAULT_FALSE_ALARM, Model, score_frame


class OutlierFlagger(OutlierMixin, BaseEstimator):  # type: ignore[misc]
    """Prepares a table, fits a detector on its targets and calibrates it, exactly as `occdash score` does.

    `X` is a DataFrame, an array or the result of `read_table`. `label` to `group` are as on the command line, and
    `params` go to the detector.
    """

    def __init__(
        self,
        detector: str = "nn",
        false_alarm: float = DEFAULT_FALSE_ALARM,
        *,
        label: str | None = None,
        targets: Sequence[str] = (),
        keep: Sequence[str] = (),
        drop: Sequence[str] = (),
        time: str | None = None,
        group: str | None = None,
        params: Json | None = None,
        standardise: bool = True,
    ) -> None:
        self.detector = detector
        self.false_alarm = false_alarm
        self.label = label
        self.targets = targets
        self.keep = keep
        self.drop = drop
        self.time = time
        self.group = group
        self.params = params
        self.standardise = standardise

    def fit(self, X: Any, y: object = None) -> Self:
        """Learn from the targets of `X`. `y` is ignored: labels are a column of `X`. Read `warnings_` afterwards."""
        choices = Choices(self.label, tuple(self.targets), tuple(self.keep), tuple(self.drop), self.time, self.group)
        prepared = prepare(as_table(X), choices)
        self.scorer_ = Model.fit(prepared, DetectorSpec(self.detector, self.params or {}), self.standardise)
        self.warnings_ = prepared.warnings + self.scorer_.warnings(self.false_alarm)
        return self

    def score_samples(self, X: Any) -> Floats:
        """Each row's p-value, so that higher is more normal; NaN for a row with a missing value."""
        check_is_fitted(self)
        return np.asarray(score_frame(self.scorer_, as_table(X), self.false_alarm)["p_value"])

    def predict(self, X: Any) -> Ints:
        """-1 for a flagged row, +1 for one that passes, and 0 for one that could not be scored."""
        p_values = self.score_samples(X)
        return np.where(p_values <= self.false_alarm, -1, np.where(np.isnan(p_values), 0, 1))
