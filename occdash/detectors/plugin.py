"""Other people's detectors: any scikit-learn or PyOD outlier estimator."""

import json
import re
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from copy import deepcopy
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from occdash.arrays import Floats, Json
from occdash.detectors.base import Detector, DetectorFailure
from occdash.detectors.rows import Query, TrainingSet
from occdash.errors import InputError

Plugins = Mapping[str, Any]  # unfitted estimators, by the name that they get in an atlas

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_DRAWS = re.compile(r" that draws [0-9a-f]+")
_TRIED_ALONE = 3
_ROUNDING = 1e-5  # single precision, summed in another order


@dataclass(eq=False)
class Plugin(Detector):
    """An estimator under the protocol's own threshold and seed, with its scores turned so that higher is normal.

    If it scores a row differently in other company, test outliers would shift the scores of test targets. It is then
    given one row at a time, followed by the rows of `escort`, which is None for every other estimator.
    """

    name = "plugin"
    kind = "plugin"
    assumes = "This detector was added by whoever built the atlas. Its parameters are stored with the atlas."

    estimator: Any

    def _fit(self, train: TrainingSet) -> None:
        from sklearn.base import clone

        self.fitted = clone(self.estimator)
        unseeded = [
            key for key, value in self.fitted.get_params().items() if key.endswith("random_state") and value is None
        ]
        self.fitted.set_params(**dict.fromkeys(unseeded, self.random_state))
        with _in_this_worker():
            self.fitted.fit(train.rows.copy())  # a copy, since the other detectors use these rows too
        self.escort = self._escort(train, self._generator())

    def _score(self, query: Query) -> Floats:
        last = _last_step(self.fitted)
        if query is query.train and _is_pyod(last):
            return -np.asarray(last.decision_scores_, dtype=float)
        if query is query.train and hasattr(last, "negative_outlier_factor_"):
            return np.asarray(last.negative_outlier_factor_)  # in which no row is its own neighbour
        if query is query.train or self.escort is None:
            return self._together(query.rows)
        return self._one_by_one(query.rows, self.escort)

    def _escort(self, train: TrainingSet, rng: np.random.Generator) -> Floats | None:
        """Decided from the training rows, so that no test row has a say in how another is scored."""
        first, second = train.rows[rng.integers(train.count, size=(2, _TRIED_ALONE))]
        tried = first + rng.uniform(0.2, 0.8, (_TRIED_ALONE, 1)) * (second - first)
        crowd = np.vstack([tried, train.rows[:50], train.rows.max(axis=0), train.rows.min(axis=0)])
        together = self._together(crowd)
        with suppress(Exception):  # some estimators refuse a single row
            alone = self._one_by_one(tried, train.rows[:0])
            rounding = _ROUNDING * np.median(np.abs(together))
            if np.allclose(alone, together[:_TRIED_ALONE], rtol=_ROUNDING, atol=rounding, equal_nan=True):
                return None
            if np.ptp(np.append(alone, self._together(crowd[-1:]))) > 0:
                return train.rows[:0]
        return train.rows  # a row alone gets no score of use, as when scores are scaled within their batch

    def _one_by_one(self, rows: Floats, escort: Floats) -> Floats:
        return np.array([self._together(np.vstack([row, escort]))[0] for row in rows])

    def _together(self, rows: Floats) -> Floats:
        pyod = _is_pyod(_last_step(self.fitted))
        method = "score_samples" if hasattr(self.fitted, "score_samples") and not pyod else "decision_function"
        with _in_this_worker():
            scores = np.asarray(getattr(self.fitted, method)(rows.copy()), dtype=float)
        if scores.size != len(rows):
            raise DetectorFailure(f"{method} must give one score a row, and gave {scores.size} for {len(rows)} rows.")
        return -scores.ravel() if pyod else scores.ravel()


def import_plugins(module: str) -> Plugins:
    """The `DETECTORS` dictionary of a module. This runs its code, so only an explicit request may lead here."""
    try:
        plugins: Plugins | None = getattr(import_module(module), "DETECTORS", None)
    except ImportError as error:
        raise InputError(f"The plugin {module} cannot be imported: {error}.") from error
    if not isinstance(plugins, Mapping) or not plugins:
        raise InputError(f'The plugin {module} needs a dictionary such as DETECTORS = {{"my_knn": KNN()}}.')
    return plugins


def describe(name: str, estimator: Any) -> Json:
    """The estimator's class and parameters as plain data, for the atlas and the cache."""
    scores = hasattr(estimator, "score_samples") or hasattr(estimator, "decision_function")
    if isinstance(estimator, type) or not (scores and hasattr(estimator, "get_params")):
        raise InputError(
            f"The plugin {name} is not an estimator that can score new rows. "
            "Give an instance with score_samples or decision_function; LocalOutlierFactor needs novelty=True."
        )
    description: Json = _plain(estimator)
    return description


def matches(description: Json, stored: Json) -> bool:
    """Whether an atlas was built with this plugin. The first release stored memory addresses, which say nothing."""
    now, then = (json.dumps(side, sort_keys=True) for side in (description, stored))
    return description == stored or (bool(_ADDRESS.search(then)) and _DRAWS.sub("", now) == _ADDRESS.sub("", then))


def _plain(value: Any) -> Any:
    if isinstance(value, type) or (callable(value) and hasattr(value, "__qualname__")):
        return f"{value.__module__}.{value.__qualname__}"
    if hasattr(value, "get_params"):
        return {"class": _plain(type(value)), "params": _plain(value.get_params(deep=False))}
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, np.random.RandomState | np.random.Generator):
        return f"{value} that draws {deepcopy(value).bytes(8).hex()}"
    if isinstance(value, set) and any(isinstance(item, str) for item in value):  # each process has its own order
        return f"{{{', '.join(sorted(map(repr, value)))}}}"
    plain = isinstance(value, str | int | None) or (isinstance(value, float) and np.isfinite(value))
    return value if plain else _ADDRESS.sub("", repr(value))


def _in_this_worker() -> AbstractContextManager[object]:
    """On a cluster, an estimator's own use of joblib would otherwise send each of its steps to the scheduler."""
    from joblib import parallel_config

    config: AbstractContextManager[object] = parallel_config(backend="sequential")
    return config


def _last_step(estimator: Any) -> Any:
    return _last_step(estimator.steps[-1][1]) if hasattr(estimator, "steps") else estimator


def _is_pyod(estimator: Any) -> bool:
    return any(kind.__module__.startswith("pyod.") for kind in type(estimator).__mro__)
