"""Other people's detectors: any scikit-learn or PyOD outlier estimator."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from occdash.arrays import Floats, Json
from occdash.detectors.base import Detector
from occdash.detectors.rows import Query, TrainingSet
from occdash.errors import InputError

Plugins = Mapping[str, Any]  # unfitted estimators, by the name that they get in an atlas


@dataclass(eq=False)
class Plugin(Detector):
    """An estimator under the protocol's own threshold and seed, with its scores turned so that higher is normal."""

    name = "plugin"
    family = "plugin"
    assumes = "This detector was added by whoever built the atlas. Its parameters are stored with the atlas."

    estimator: Any

    def _fit(self, train: TrainingSet, rng: np.random.Generator) -> None:
        from sklearn.base import clone

        self.fitted = clone(self.estimator)
        unseeded = [
            key for key, value in self.fitted.get_params().items() if key.endswith("random_state") and value is None
        ]
        self.fitted.set_params(**dict.fromkeys(unseeded, self.random_state))
        self.fitted.fit(train.rows.copy())  # a copy, since the other detectors use these rows too

    def _score(self, query: Query) -> Floats:
        last = _last_step(self.fitted)
        if _is_pyod(last):
            scores = last.decision_scores_ if query is query.train else self.fitted.decision_function(query.rows.copy())
            return -np.asarray(scores, dtype=float)
        if query is query.train and hasattr(last, "negative_outlier_factor_"):
            return np.asarray(last.negative_outlier_factor_)  # in which no row is its own neighbour
        method = self.fitted.score_samples if hasattr(self.fitted, "score_samples") else self.fitted.decision_function
        return np.asarray(method(query.rows.copy()), dtype=float)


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
    plain = isinstance(value, str | int | None) or (isinstance(value, float) and np.isfinite(value))
    return value if plain else repr(value)


def _last_step(estimator: Any) -> Any:
    return _last_step(estimator.steps[-1][1]) if hasattr(estimator, "steps") else estimator


def _is_pyod(estimator: Any) -> bool:
    return any(kind.__module__.startswith("pyod.") for kind in type(estimator).__mro__)
