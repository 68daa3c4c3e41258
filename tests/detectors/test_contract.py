"""What holds for every detector."""

import tracemalloc

import numpy as np
import pytest
from sklearn.base import clone, is_outlier_detector
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from occdash import InputError
from occdash.detectors import make
from occdash.detectors.auc import auc
from occdash.detectors.base import DetectorFailure
from occdash.detectors.registry import DETECTORS
from occdash.method.protocol import WIDE

every_detector = pytest.mark.parametrize("name", DETECTORS)
rng = np.random.default_rng(0)
TABLES = {
    "plain": rng.normal(size=(60, 8)),
    "duplicates": np.repeat(rng.normal(size=(6, 3)), 10, axis=0),
    "identical rows": np.full((30, 3), 0.1),
    "constant columns": np.column_stack([rng.normal(size=(40, 2)), np.zeros(40), np.full(40, 7.3)]),
    "ties": rng.integers(3, size=(60, 4)).astype(float),
    "one feature": rng.normal(size=(40, 1)),
    "fewer rows than features": rng.normal(size=(12, 80)),
    "three rows": rng.normal(size=(3, 2)),
    "unlike scales": rng.normal(size=(50, 3)) * [1e-4, 1, 1e5],
}
FAILURES = {("mcd", "fewer rows than features"), ("mcd", "three rows"), ("l1_ball", "identical rows")}
OWN_NEIGHBOUR = dict.fromkeys(
    ["check_outliers_train", "check_outliers_fit_predict"], "a training row is its own neighbour, so all of them pass"
)
EXEMPT = dict.fromkeys(["nn", "knn", "nn_ratio", "mst"], OWN_NEIGHBOUR)


def test_the_wide_protocol_has_every_detector():
    assert tuple(DETECTORS) == (*WIDE.names, "blend", "learned")


@every_detector
@pytest.mark.parametrize("table", TABLES)
def test_scores_are_finite_repeatable_and_independent_of_the_other_rows(name, table):
    train = TABLES[table]
    if (name, table) in FAILURES:
        with pytest.raises(DetectorFailure, match=r"\w+ \w+ \w+"):
            make(name).fit(train)
        return
    test = np.concatenate([train[:3], train[:3] + 1, train[-3:] * 1e3 + 1e3])
    detector = make(name, random_state=3).fit(train)
    scores = detector.score_samples(test)
    assert np.isfinite(scores).all()
    assert make(name, random_state=3).fit(train).score_samples(test).tolist() == scores.tolist()
    assert [detector.score_samples(row[None])[0] for row in test] == pytest.approx(scores, rel=1e-6, abs=1e-9)
    assert detector.predict(test).tolist() == np.where(scores >= detector.offset_, 1, -1).tolist()


@every_detector
def test_a_higher_score_is_more_normal(name):
    rows = np.random.default_rng(1).normal(size=(300, 8))
    detector = make(name).fit(rows[:200])
    assert auc(detector.score_samples(rows[200:]), detector.score_samples(4 * rows[200:])) > 0.85


@every_detector
def test_rejecting_more_raises_the_share_rejected(name):
    rows = np.random.default_rng(2).normal(size=(600, 3))
    few, many = ((make(name, reject=reject).fit(rows[:200]).predict(rows[200:]) == -1).mean() for reject in (0.05, 0.5))
    assert few < many


@every_detector
def test_no_matrix_is_features_by_features(name):
    train, test = np.split(np.random.default_rng(3).normal(size=(30, 3571)), [25])
    if name == "mcd":
        train, test = train[:, :10], test[:, :10]
    make(name).fit(train[:, :10])  # imports are not counted
    tracemalloc.start()
    make(name).fit(train).score_samples(test)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3571**2 * 8 / 4


@every_detector
def test_it_says_what_it_assumes_in_two_sentences(name):
    assert DETECTORS[name].assumes.count(". ") == 1


@every_detector
def test_it_works_in_a_cloned_pipeline(name):
    pipeline = make_pipeline(StandardScaler(), make(name, reject=0.2))
    train = TABLES["plain"]
    assert is_outlier_detector(pipeline)
    assert clone(pipeline).fit(train).score_samples(train).tolist() == pipeline.fit(train).score_samples(train).tolist()


@pytest.mark.parametrize("name", [*DETECTORS, "nn+ecod"])
def test_the_estimator_passes_scikit_learns_checks(name):
    results = check_estimator(make(name), expected_failed_checks=EXEMPT.get(name), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 35


def test_parameters_can_be_read_and_set():
    detector = make("svdd", sigma=2)
    assert detector.get_params()["sigma"] == 2
    assert detector.set_params(sigma=0.5).fit(TABLES["plain"]).detector_.sigma == 0.5


@pytest.mark.parametrize(
    ("name", "params", "message"),
    [
        ("svm", {}, "no detector 'svm'"),
        ("nn", {"sigma": 1}, "no parameter 'sigma'"),
        ("svdd", {"sigma": 0}, "sigma must be above 0"),
        ("lof", {"k": -1}, "k must be above 0"),
        ("nn", {"reject": 1}, "reject must lie between 0 and 1"),
    ],
)
def test_a_wrong_name_or_parameter_is_named(name, params, message):
    with pytest.raises(InputError, match=message):
        make(name, **params).fit(TABLES["plain"])


def test_a_clone_carries_no_default_to_another_detector():
    for name in ("lof", "gauss"):
        assert clone(make("kmeans")).set_params(name=name).get_params() == make(name).get_params()
    assert clone(make("kmeans", k=3)).get_params()["k"] == 3


def test_fit_predict_learns_from_the_known_outliers():
    rows = np.random.default_rng(0).normal(size=(200, 4))
    labels = np.where(rows[:, 0] > 1, -1, 1)
    flags = make("learned").fit_predict(rows, labels)
    assert flags.tolist() == make("learned").fit(rows, labels).predict(rows).tolist()
    assert (flags[labels == -1] == -1).mean() > 0.7
