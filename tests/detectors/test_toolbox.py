"""Against the outputs of the authors' toolbox."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from occdash.detectors import make

# Our name, the toolbox's entry, and our parameters given the data's kernel width.
EXACT = [
    ("nn", "knn_1", lambda sigma: {}),
    ("knn", "knn_opt", lambda sigma: {}),
    ("nn_ratio", "nndd", lambda sigma: {}),
    ("pca", "pca", lambda sigma: {}),
    ("l1_ball", "l1ball", lambda sigma: {}),
    ("mst", "mst_rotated", lambda sigma: {}),
    ("svdd", "svdd_sigma1", lambda sigma: {"sigma": 1}),
    ("svdd", "svdd_data_sigma", lambda sigma: {"sigma": sigma}),
    ("mpm", "mpm_sigma1", lambda sigma: {"sigma": 1}),
    ("mpm", "mpm_data_sigma", lambda sigma: {"sigma": sigma}),
    ("lpdd", "lpdd", lambda sigma: {"scale": 1, "power": 2}),
    ("lpdd", "lpdd_data_scale", lambda sigma: {"scale": sigma}),
]
BY_AUC = {
    "mog": "mog",
    "knn_auc": "knn_auc",
    "kcenters": "kcenter",
    "kmeans": "kmeans",
    "som": "som",
    "mcd": "mcd_gauss",
    "parzen": "parzen",
    "naive_parzen": "nparzen",
}


def misordered(ours, theirs):
    """Pairs of rows that the toolbox tells apart by more than rounding, and that we do not order as it does."""
    clearly_above = theirs[:, None] - theirs > 1e-6 * np.abs(theirs).max()
    return int((clearly_above & (ours[:, None] <= ours)).sum())


@pytest.mark.parametrize(("name", "entry", "params"), EXACT, ids=[entry for _, entry, _ in EXACT])
def test_same_ranking_and_labels(case, name, entry, params):
    expected = case.toolbox[entry]
    detector = make(name, **params(case.sigma)).fit(case.train)
    rows = np.arange(len(case.test))
    if (case.name, name) == ("iris_versicolor", "nn_ratio"):
        rows = np.delete(rows, 2)  # it has two equally near training rows
    assert misordered(detector.score_samples(case.test)[rows], np.array(expected["scores"])[rows]) == 0
    assert (detector.predict(case.test) == 1).tolist() == [bool(accept) for accept in expected["accept"]]


@pytest.mark.parametrize("name", BY_AUC)
def test_auc_is_within_the_toolbox_range(case, name):
    expected = case.toolbox[BY_AUC[name]]
    if expected["status"] == "failed":
        with pytest.raises(ValueError, match="up to 50 features"):
            make(name).fit(case.train)
        return
    if "log_scores" in expected:  # the stored AUC suffers from underflow
        expected = {"auc": roc_auc_score(case.is_target, expected["log_scores"])}
    lowest = min(expected.get("auc_by_seed", [expected["auc"]]))
    for seed in range(5):
        scores = make(name, random_state=seed).fit(case.train).score_samples(case.test)
        assert roc_auc_score(case.is_target, scores) >= lowest - 0.02


def test_parzen_with_the_toolbox_width_ranks_and_labels_as_it_does(case):
    expected = case.toolbox["parzen"]
    detector = make("parzen", width=expected["fitted"]["h"]).fit(case.train)
    densities = np.exp(detector.score_samples(case.test)) + np.finfo(float).tiny
    assert densities == pytest.approx(expected["scores"], rel=1e-6, abs=0)
    assert (detector.predict(case.test) == 1).tolist() == [bool(accept) for accept in expected["accept"]]


def test_the_default_kernel_width_is_the_median_distance(case):
    assert make("svdd").fit(case.train).train_.typical_distance == pytest.approx(case.sigma, rel=0.02)


@pytest.mark.parametrize("case", ["digits_3"], indirect=True)
@pytest.mark.parametrize(
    ("name", "params"), [("svdd", {"sigma": 1}), ("mpm", {"sigma": 1}), ("lpdd", {"scale": 1, "power": 2})]
)
def test_ranks_survive_where_the_toolbox_underflows(case, name, params):
    scores = make(name, **params).fit(case.train).score_samples(case.test)
    assert roc_auc_score(case.is_target, scores) == pytest.approx(case.toolbox["knn_1"]["auc"], abs=0.002)
