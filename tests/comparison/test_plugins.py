"""What plugins get wrong, or have done to them: edits, scores that depend on the batch, and random generators."""

import json
import subprocess
import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from pyod.models.copod import COPOD
from pyod.models.ecod import ECOD
from pyod.models.knn import KNN
from sklearn.base import BaseEstimator
from sklearn.ensemble import IsolationForest
from sklearn.neighbors import LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import OneClassSVM

import occdash
from occdash.atlas.build import with_plugins
from occdash.atlas.profiling import Validation, profile_problem
from occdash.detectors.plugin import Plugin, describe, import_plugins
from occdash.detectors.rows import TrainingSet
from occdash.method.protocol import DetectorSpec

FILES = {
    "edited.py": """
from sklearn.base import BaseEstimator
from edited_helper import lengths

SIGN = -1

class Mine(BaseEstimator):
    def fit(self, X, y=None):
        self.mean_ = X.mean(axis=0)
        return self

    def score_samples(self, X):
        from edited_late import FACTOR
        return SIGN * FACTOR * lengths(X - self.mean_) if "a" in {"a", "b", "c"} else None

DETECTORS = {"mine": Mine()}
""",
    "edited_helper.py": "import numpy as np\ndef lengths(rows): return np.linalg.norm(rows, axis=1)",
    "edited_late.py": "FACTOR = 1",
}


@pytest.fixture
def load(tmp_path, monkeypatch):
    def forget():
        for file in FILES:
            sys.modules.pop(file.removesuffix(".py"), None)

    def write_and_import(old="", new=""):
        forget()
        for file, text in FILES.items():
            (tmp_path / file).write_text(text.replace(old, new))
        return import_plugins("edited")

    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield write_and_import
    forget()


@pytest.fixture
def bare(quick_protocol):
    return replace(quick_protocol, detectors=())


@pytest.mark.parametrize(
    "edit", [("return SIGN", "return -SIGN"), ("= -1", "= 1"), ("return np", "return -np"), ("R = 1", "R = -1")]
)
def test_an_edited_plugin_is_fitted_again(load, bare, blobs, edit):
    protocol = with_plugins(bare, plugins := load())
    before = profile_problem(blobs(), protocol, plugins=plugins, jobs=1).auc[0]
    assert before > 0.8
    assert not Validation.look_up(blobs(), protocol, plugins=load("SIGN = -1", "# A remark.\nSIGN = -1")).missing
    assert profile_problem(blobs(), protocol, plugins=load(*edit), jobs=1).auc[0] == pytest.approx(1 - before)
    assert profile_problem(blobs(), protocol, jobs=1).auc[0] == pytest.approx(1 - before)  # as `evaluate` reads it


def test_another_process_finds_the_same_code(load, tmp_path):
    from occdash.detectors.digest import code_digest

    code = "import edited, occdash.detectors.digest as d; print(d.code_digest(edited.DETECTORS['mine']))"
    digest = code_digest(load()["mine"])
    there = subprocess.run([sys.executable, "-c", f"import sys; sys.path += {sys.path!r}; {code}"], capture_output=True)
    assert there.stdout.decode().strip() == digest


def test_functions_among_the_parameters_count_as_code(bare, blobs):
    def auc(function):
        plugins = {"piped": make_pipeline(FunctionTransformer(function), KNN())}
        return profile_problem(blobs(), with_plugins(bare, plugins), plugins=plugins, jobs=1).auc[0]

    assert auc(lambda rows: rows) > 0.8
    assert auc(lambda rows: 0 * rows) == 0.5


class ScaledInItsBatch(BaseEstimator):
    def fit(self, X, y=None):
        return self

    def score_samples(self, X):
        lengths = np.linalg.norm(X, axis=1)
        return -lengths / lengths.max()


@pytest.mark.parametrize("estimator", [ECOD(), COPOD(), ScaledInItsBatch()], ids=type)
def test_outliers_do_not_shift_the_scores_of_targets(estimator, blobs):
    problem = blobs(60, 20)
    plugin = Plugin(estimator).fit(train := TrainingSet(problem.targets[10:]))
    scores = plugin.score(train.query(np.vstack([problem.targets[:10], problem.outliers])))
    assert scores[:10].tolist() == plugin.score(train.query(problem.targets[:10])).tolist()
    assert scores[:10].mean() > scores[10:].mean()


@pytest.mark.parametrize("estimator", [KNN(), OneClassSVM(), LocalOutlierFactor(novelty=True)], ids=type)
def test_other_estimators_keep_their_batches(estimator, blobs):
    assert Plugin(estimator).fit(TrainingSet(blobs().targets)).escort is None


@pytest.mark.parametrize(
    "make",
    [
        lambda seed: IsolationForest(random_state=np.random.RandomState(seed)),
        lambda seed: KNN(metric_params={"rng": np.random.default_rng(seed), "thing": object()}),
        lambda seed: KNN(metric=partial(lambda a, b, power: 0, power=seed)),
    ],
)
def test_a_description_holds_no_memory_address(make):
    one, same, other = make(0), make(0), make(1)
    assert describe("a", one) == describe("a", same) != describe("a", other)


# As the first release described these two.
RELEASED = """{"class": "sklearn.ensemble._iforest.IsolationForest", "params": {"bootstrap": false,
"contamination": "auto", "max_features": 1.0, "max_samples": "auto", "n_estimators": 2, "n_jobs": null,
"random_state": %s, "verbose": 0, "warm_start": false}}"""


@pytest.mark.parametrize(
    ("stored", "seed"), [("7", 7), ('"RandomState(MT19937) at 0x7F3A5C1B2E40"', np.random.RandomState(7))]
)
def test_a_plugin_matches_its_atlas_of_the_first_release(stored, seed, bare, blobs):
    protocol = replace(bare, detectors=(DetectorSpec("trees", json.loads(RELEASED % stored)),))
    plugins = {"trees": IsolationForest(n_estimators=2, random_state=seed)}
    assert profile_problem(blobs(), protocol, plugins=plugins, jobs=1).auc[0] > 0.6
    with pytest.raises(occdash.InputError, match="differs"):
        Validation.look_up(blobs(), protocol, plugins={"trees": IsolationForest(n_estimators=3, random_state=seed)})
