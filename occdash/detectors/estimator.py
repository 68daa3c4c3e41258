"""Any detector as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OutlierMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from occdash.arrays import Floats, Ints
from occdash.detectors.registry import create, default_parameters
from occdash.detectors.rows import TrainingSet
from occdash.errors import InputError

_CELLS = 2**22  # in the distances of the rows that are scored at once


class OneClassEstimator(OutlierMixin, BaseEstimator):  # type: ignore[misc]
    """What `occdash.detectors.make` returns. After `fit`, `offset_` is the threshold and `detector_` the model."""

    def __init__(self, name: str = "nn", **params: float | None) -> None:
        self.name = name
        self._params = params

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {"name": self.name, **default_parameters(str(self.name)), **self._params}

    def __sklearn_clone__(self) -> Self:
        """With only the parameters that were given, since one detector's defaults must not pass to another."""
        return type(self)(self.name, **self._params)

    def set_params(self, **params: Any) -> Self:
        self.name = params.pop("name", self.name)
        # A parameter of the former detector goes with it.
        self._params = {
            key: value for key, value in self._params.items() if key in default_parameters(str(self.name))
        } | params
        return self

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn from target rows of shape (rows, features).

        For `learned`, rows whose `y` is -1 are known outliers. Every other detector ignores `y`.
        """
        rows = validate_data(self, X, dtype=float, copy=True, ensure_min_samples=2)
        known = np.zeros(len(rows), dtype=bool)
        if y is not None and "learned" in str(self.name).split("+"):
            check_consistent_length(rows, known := np.asarray(y).ravel() == -1)
        if known.all():
            raise InputError("Every row is marked as an outlier (-1), and normal rows are needed too.")
        self.train_ = TrainingSet(rows[~known], rows[known])
        self.detector_ = create(self.name, **self._params).fit(self.train_)
        self.offset_ = self.detector_.threshold
        return self

    def fit_predict(self, X: ArrayLike, y: object = None) -> Ints:
        """`fit`, then `predict` on the same rows. scikit-learn's own version would drop `y`."""
        return self.fit(X, y).predict(X)

    def score_samples(self, X: ArrayLike) -> Floats:
        """One score a row; higher is more normal."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=float, reset=False)
        size = max(_CELLS // max(self.train_.count, 1000), 1)
        chunks = (self.train_.query(rows[start : start + size]) for start in range(0, len(rows), size))
        return np.concatenate([self.detector_.score(chunk) for chunk in chunks])

    def decision_function(self, X: ArrayLike) -> Floats:
        """The score less the threshold: negative for outliers."""
        return self.score_samples(X) - self.offset_

    def predict(self, X: ArrayLike) -> Ints:
        """+1 for accepted rows, -1 for outliers."""
        return np.where(self.decision_function(X) >= 0, 1, -1)
