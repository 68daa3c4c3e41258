"""Where we differ from the toolbox, or it has no such detector: against a library or a direct calculation."""

import warnings

import numpy as np
import pytest
from pyod.models.ecod import ECOD
from scipy import optimize, special, stats
from scipy.spatial.distance import cdist
from sklearn.ensemble import IsolationForest
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import roc_auc_score
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import LocalOutlierFactor
from sklearn.neural_network import MLPRegressor

from occdash.detectors import make
from occdash.detectors.auc import auc
from occdash.detectors.base import midpoint_quantile


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def separation(name, train, normal, odd, **params):
    detector = make(name, **params).fit(train)
    return auc(detector.score_samples(normal), detector.score_samples(odd))


def leave_one_out(rows, width):
    logs = -cdist(rows, rows, "sqeuclidean") / (2 * width**2)
    np.fill_diagonal(logs, -np.inf)
    return special.logsumexp(logs, axis=1).sum() - rows.size * np.log(width)


def test_auc_counts_ties_as_half(rng):
    scores, is_target = rng.integers(5, size=60).astype(float), rng.random(60) < 0.4
    assert auc(scores[is_target], scores[~is_target]) == pytest.approx(roc_auc_score(is_target, scores))


@pytest.mark.parametrize(("count", "share", "expected"), [(10, 0.9, 9.5), (5, 0.5, 3.5), (4, 0.9, 4), (4, 0.1, 1)])
def test_the_threshold_lies_between_two_values_and_halves_round_up(count, share, expected):
    assert midpoint_quantile(np.arange(count, 0, -1.0), share) == expected


def test_gauss_is_the_density_of_the_paper(case):
    covariance = np.cov(case.train.T, bias=True) + 0.01 * np.eye(case.train.shape[1])
    expected = stats.multivariate_normal(case.train.mean(axis=0), covariance).logpdf(case.test)
    assert make("gauss").fit(case.train).score_samples(case.test) == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize("features", [3, 100])
def test_mog_finds_the_mixture_that_scikit_learn_finds(rng, features):
    rows = rng.normal(size=(120, features)) + 12 * np.eye(3, features)[np.arange(120) % 3]
    expected = GaussianMixture(3, reg_covar=0.01, random_state=0).fit(rows[:90]).score_samples(rows[90:])
    fits = [make("mog", random_state=seed).fit(rows[:90]) for seed in range(5)]
    likeliest = max(fits, key=lambda fit: fit.score_samples(rows[:90]).sum())
    assert likeliest.score_samples(rows[90:]) == pytest.approx(expected, rel=1e-6)


def test_mcd_ignores_contamination_that_misleads_gauss(rng):
    train = np.concatenate([rng.normal(size=(186, 3)), rng.normal([30, 0, 0], 1, size=(14, 3))])
    normal, odd = rng.normal(size=(200, 3)), rng.normal([7, 0, 0], 1, size=(200, 3))
    assert separation("mcd", train, normal, odd) > 0.99
    assert separation("gauss", train, normal, odd) < 0.8


def test_mcd_needs_two_rows_a_feature(rng):
    make("mcd").fit(rng.normal(size=(20, 10)))
    with pytest.raises(ValueError, match="2 training rows for each of the 10 features"):
        make("mcd").fit(rng.normal(size=(19, 10)))


def test_parzen_width_maximises_the_leave_one_out_likelihood(case):
    best = optimize.minimize_scalar(lambda h: -leave_one_out(case.train, h), bounds=(0.05, 10), method="bounded").x
    assert make("parzen").fit(case.train).detector_.fitted_width == pytest.approx(best, rel=1e-3)


def test_parzen_width_stops_at_half_the_gap_between_duplicates():
    rows = np.repeat([[0.0], [6], [12]], 5, axis=0)
    assert make("parzen").fit(rows).detector_.fitted_width == pytest.approx(3)


@pytest.mark.parametrize("count", [24, 80, 300])
def test_naive_parzen_is_close_to_the_unbinned_calculation(rng, count):
    train = np.column_stack(
        [rng.normal(size=count), 50 * rng.gamma(4, size=count), rng.normal(rng.choice([0, 7], count))]
    )
    detector = make("naive_parzen").fit(train)
    expected = np.zeros(count)
    for column, width in zip(train.T[..., None], detector.detector_.fitted_widths, strict=True):
        best = max(leave_one_out(column, h) for h in np.ptp(column) * np.geomspace(0.005, 1, 60))
        assert leave_one_out(column, width) > best - 0.02 * count
        expected += np.log(stats.norm.pdf(column, column.T, width).mean(axis=1))
    assert np.abs(detector.score_samples(train) - expected).mean() < 0.06


def test_naive_parzen_gives_codes_the_same_widths_beside_a_measurement(rng):
    codes = rng.choice(6, size=(200, 5), p=[0.5, 0.2, 0.1, 0.1, 0.08, 0.02]).astype(float)
    mixed = np.column_stack([codes, rng.random(200)])
    alone, beside = (make("naive_parzen").fit(rows).detector_.fitted_widths for rows in (codes, mixed))
    assert alone.tolist() == beside[:5].tolist()


def test_naive_parzen_keeps_falling_beyond_the_training_range(rng):
    scores = make("naive_parzen").fit(rng.normal(size=(50, 1))).score_samples([[4.0], [40], [4e3], [4e6]])
    assert (np.diff(scores) < 0).all()


def test_nn_ratio_with_delta_bounds_the_unsquared_ratio():
    # Beyond 10, the nearest training row is 10, whose own neighbour is 4 away.
    detector = make("nn_ratio", delta=1.5).fit([[0.0], [1], [6], [10]])
    assert detector.score_samples([[12.0], [18]]).tolist() == [-((2 / 4) ** 2), -((8 / 4) ** 2)]
    assert detector.predict([[15.9], [16], [16.1]]).tolist() == [1, 1, -1]


def test_pca_never_keeps_every_direction(rng):
    train = rng.normal(size=(100, 2)) * [1.2, 1]
    assert separation("pca", train, train, train + np.array([0, 8])) == 1


def test_autoencoder_matches_scikit_learns_network(case):
    network = MLPRegressor(hidden_layer_sizes=(5,), activation="tanh", solver="lbfgs", random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(case.train, case.train)
    detector = make("autoencoder").fit(case.train)
    theirs = -((network.predict(case.test) - case.test) ** 2).sum(axis=1)
    assert (
        roc_auc_score(case.is_target, detector.score_samples(case.test)) >= roc_auc_score(case.is_target, theirs) - 0.02
    )


def test_autoencoder_beats_pca_on_a_curved_manifold(rng):
    def curve(count):
        along = rng.uniform(-1, 1, (count, 1))
        return np.tanh(3 * (along - np.linspace(-0.9, 0.9, 12))) + 0.01 * rng.normal(size=(count, 12))

    train, normal, chords = curve(300), curve(200), (curve(200) + curve(200)) / 2
    assert separation("autoencoder", train, normal, chords) > separation("pca", train, normal, chords) + 0.1


def test_lof_is_scikit_learns_novelty_form(rng):
    train, test = rng.normal(size=(150, 4)), 2 * rng.normal(size=(50, 4))
    theirs = LocalOutlierFactor(round(2.5 * np.log(150)), novelty=True).fit(train)
    ours = make("lof").fit(train)
    assert ours.score_samples(test) == pytest.approx(theirs.score_samples(test), rel=1e-7)
    assert ours.offset_ == pytest.approx(np.sort(theirs.negative_outlier_factor_)[14:16].mean(), rel=1e-7)


def test_lof_is_bounded_on_duplicates():
    train = np.concatenate([np.zeros((40, 1)), [[1.0], [2], [3]]])
    assert make("lof").fit(train).score_samples([[0.0], [-5]]).tolist() == [-1, -5]


def test_ecod_is_pyods_for_a_row_scored_alone(rng):
    train, test = rng.gamma(2, size=(60, 5)).round(1), rng.gamma(3, size=(10, 5)).round(1)
    theirs = ECOD().fit(train)
    expected = [-theirs.decision_function(row[None])[0] for row in test]
    assert make("ecod").fit(train).score_samples(test) == pytest.approx(expected)


def test_alp_follows_its_definition(rng):
    train, test = rng.normal(size=(60, 3)), 2 * rng.normal(size=(10, 3))
    k, locality = round(5.5 * np.log(60)), round(6 * np.log(60))
    own = np.sort(cdist(train, train, "cityblock"))[:, 1 : k + 1]
    expected = []
    for distances in cdist(test, train, "cityblock"):
        usual = np.average(own[distances.argsort()[:locality]], axis=0, weights=range(locality, 0, -1))
        proximities = usual / (usual + np.sort(distances)[:k])
        expected.append(np.average(sorted(proximities, reverse=True), weights=range(k, 0, -1)))
    assert make("alp").fit(train).score_samples(test) == pytest.approx(expected)


def test_iforest_scores_as_scikit_learns_does(case):
    ours = make("iforest", trees=500).fit(case.train).score_samples(case.test)
    theirs = IsolationForest(n_estimators=200, random_state=0).fit(case.train).score_samples(case.test)
    assert np.abs(ours - theirs).mean() < 0.015
    assert np.corrcoef(ours, theirs)[0, 1] > 0.96


def test_iforest_has_100_trees_and_thresholds_on_its_training_scores(rng):
    train = rng.normal(size=(400, 3))
    detector = make("iforest").fit(train)
    assert detector.detector_.forest.trees == 100
    assert (detector.predict(train) == -1).sum() == 40


def test_two_class_finds_planted_outliers_of_both_kinds(rng):
    rows = rng.normal(size=(700, 1)) + 0.1 * rng.normal(size=(700, 4))
    train, normal = rows[:400], rows[400:]
    assert separation("two_class", train, normal, rng.permuted(normal, axis=0)) > 0.95
    assert separation("two_class", train, normal, rng.uniform(-5, 5, normal.shape)) > 0.95
    assert separation("two_class", train[:, :1], normal[:, :1], rng.uniform(3.5, 5, (50, 1))) > 0.95
