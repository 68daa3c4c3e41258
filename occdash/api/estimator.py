"""The whole pipeline, from a table to flags, as a scikit-learn estimator."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, OutlierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted

from occdash.api.scoring import advised_detector
from occdash.arrays import Floats, Ints, Json
from occdash.detectors.registry import create
from occdash.errors import InputError
from occdash.method.protocol import DetectorSpec
from occdash.scoring.inputs import TableLike, to_prepared, to_table
from occdash.scoring.models.fitting import fit_pattern
from occdash.scoring.models.flagging import DEFAULT_FALSE_ALARM, check_false_alarm, too_few_for_rate
from occdash.scoring.models.model import Model
from occdash.tables.table import Table, as_table


class OutlierFlagger(OutlierMixin, BaseEstimator):  # type: ignore[misc]
    """Prepares a table, fits a detector on its normal rows and calibrates it, exactly as `occdash score` does.

    Parameters
    ----------
    detector : any name that `--detector` takes. By default, the one that `occdash.fit` chooses.
    false_alarm : the share of normal rows that may be flagged.
    label, targets : the column of classes, and its value or values in the normal rows.
    keep, drop, time, group, missing, log : as on the command line. `keep` and `drop` are one name or several.
    params : the detector's parameters.
    standardise : whether to scale the columns.

    Attributes
    ----------
    model_ : the fitted `Model`, which also gives reasons and can be saved.
    warnings_ : what to know about the table.
    offset_ : the p-value below which a row is flagged.
    n_features_in_, feature_names_in_ : the columns of `X`, and their names where it has them.

    Example
    -------
    >>> flagger = OutlierFlagger(label="state", targets="ok").fit(pumps)
    >>> flagger.predict(next_week)
    """

    model_: Model
    warnings_: tuple[str, ...]
    n_features_in_: int

    def __init__(
        self,
        detector: str | None = None,
        false_alarm: float = DEFAULT_FALSE_ALARM,
        *,
        label: str | None = None,
        targets: str | Sequence[str] = (),
        keep: str | Sequence[str] = (),
        drop: str | Sequence[str] = (),
        time: str | None = None,
        group: str | None = None,
        params: Json | None = None,
        standardise: bool = True,
        missing: str | None = None,
        log: bool | None = None,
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
        self.missing = missing
        self.log = log

    @property
    def offset_(self) -> float:
        check_is_fitted(self)
        check_false_alarm(self.false_alarm)
        return float(np.nextafter(self.false_alarm, 1))

    def fit(self, X: TableLike, y: object = None) -> Self:
        """Learn from `X` (rows, columns). `y` is ignored: labels are a column of `X`."""
        check_false_alarm(self.false_alarm)
        table = to_table(_checked(X, fewest_rows=2))
        roles: Json = {
            name: getattr(self, name) for name in ("label", "keep", "drop", "time", "group", "missing", "log")
        }
        prepared = to_prepared(table, target=self.targets, **roles)
        spec = DetectorSpec(self.detector or advised_detector(prepared), self.params or {})
        self.model_ = fit_pattern(prepared, spec, create(spec.name, **spec.params), self.standardise)
        self.warnings_ = (*self.model_.warnings, *too_few_for_rate(self.model_.fitted.held_rows, self.false_alarm))
        self._columns = table.columns[len(table.index_columns) :]
        self.n_features_in_ = len(table.columns) - len(table.index_columns)
        if table.named:
            self.feature_names_in_ = np.array(table.columns[len(table.index_columns) :], dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        return self

    def score_samples(self, X: TableLike) -> Floats:
        """Each row's p-value, so that higher is more normal; NaN for a row with no values to go by."""
        check_is_fitted(self)
        table = to_table(_checked(X), like=self.model_.fitted.reading)
        return self.model_.fitted.judge(self._by_position(table)).p_values

    def _by_position(self, table: Table) -> Table:
        """As in scikit-learn, where either table lacks names. An array need not have the label."""
        had_names, own = hasattr(self, "feature_names_in_"), table.columns[len(table.index_columns) :]
        if had_names and table.named:
            return table
        without_label = [name for name in self._columns if name != self.label]
        if not (names := next((each for each in (self._columns, without_label) if len(each) == len(own)), None)):
            expected = f"{type(self).__name__} is expecting {self.n_features_in_} features as input."
            raise InputError(f"X has {len(own)} features, but {expected}")
        if had_names or table.named:
            has, fitted = ("does not have valid", "with") if had_names else ("has", "without")
            warnings.warn(
                f"X {has} feature names, but {type(self).__name__} was fitted {fitted} feature names", stacklevel=3
            )
        return replace(as_table(table.frame[own].set_axis(names, axis=1), like=self.model_.fitted.reading), named=True)

    def decision_function(self, X: TableLike) -> Floats:
        """The p-value less `offset_`: negative for a flagged row."""
        return self.score_samples(X) - self.offset_

    def predict(self, X: TableLike) -> Ints:
        """-1 for a flagged row, +1 for one that passes, and 0 for one that could not be scored."""
        decisions = self.decision_function(X)
        return np.where(decisions < 0, -1, np.where(np.isnan(decisions), 0, 1))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        return tags


def _checked(X: TableLike, fewest_rows: int = 1) -> TableLike:
    """An array must pass scikit-learn's checks of its shape. A table with names is ours to read."""
    if isinstance(X, Table | str) or hasattr(X, "columns") or hasattr(X, "name"):
        return X
    return check_array(X, accept_sparse=True, dtype=None, ensure_all_finite=False, ensure_min_samples=fewest_rows)
