"""Our small solvers, against the libraries that they stand in for."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.svm import OneClassSVM

from occdash.detectors import make
from occdash.detectors.kinds.prototypes import k_means
from occdash.detectors.rows import TrainingSet
from occdash.detectors.solvers import minimax
from occdash.detectors.solvers.lbfgs import minimise
from occdash.detectors.solvers.quadratic import minimise_on_simplex


@st.composite
def tables(draw):
    """Smooth rows, or small whole numbers with many ties and duplicates."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows = rng.normal(size=(draw(st.integers(3, 80)), draw(st.sampled_from([1, 2, 5, 30, 150]))))
    return rows.round() if draw(st.booleans()) else rows


def program(rows, kind):
    distances = cdist(rows, rows)
    costs = {
        "l1_ball": np.abs(rows - rows.mean(axis=0)),
        "lpdd": np.tanh(distances / 8),
        "saturated": np.tanh(distances**2),
    }[kind]
    return costs, 1.0 if kind == "l1_ball" else min(10 / len(rows), 1)


def assert_optimal(weights, radius, costs, cap):
    count, columns = costs.shape
    best = optimize.linprog(
        np.r_[np.zeros(columns), 1, np.full(count, cap)],
        A_ub=np.column_stack([costs, -np.ones(count), -np.eye(count)]),
        b_ub=np.zeros(count),
        A_eq=[np.r_[np.ones(columns), np.zeros(count + 1)]],
        b_eq=[1],
    )
    assert weights.min() >= 0
    assert weights.sum() == pytest.approx(1)
    assert radius + cap * (costs @ weights - radius).clip(min=0).sum() == pytest.approx(best.fun, abs=1e-6)


@given(tables(), st.sampled_from(["l1_ball", "lpdd"]))
def test_our_simplex_method_reaches_the_optimum_of_highs_unaided(rows, kind):
    costs, cap = program(rows, kind)
    with patch.object(minimax, "_highs", side_effect=AssertionError("It fell back.")):
        assert_optimal(*minimax.minimise_worst(costs, cap), costs, cap)


@given(tables(), st.sampled_from(["l1_ball", "lpdd"]))
def test_so_it_does_with_a_few_columns_at_a_time(rows, kind):
    costs, cap = program(rows, kind)
    with patch.multiple(minimax, _highs=None, _ALL_AT_ONCE=0, _A_ROUND=3):
        assert_optimal(*minimax.minimise_worst(costs, cap), costs, cap)


def test_it_seldom_falls_back_even_where_nearly_all_costs_are_equal():
    rng = np.random.default_rng(0)
    with patch.object(minimax, "_highs", wraps=minimax._highs) as highs:
        for features in [1, 2, 5, 30] * 25:
            costs, cap = program(rng.normal(size=(rng.integers(10, 80), features)), "saturated")
            assert_optimal(*minimax.minimise_worst(costs, cap), costs, cap)
    assert highs.call_count <= 5


@given(tables(), st.sampled_from(["l1_ball", "lpdd", "saturated"]))
def test_a_simplex_method_that_is_stuck_is_noticed(rows, kind):
    costs, cap = program(rows, kind)
    with patch.object(minimax, "_dual_simplex", return_value=(np.zeros(costs.shape[1]), 0.0, np.nan)):
        assert_optimal(*minimax.minimise_worst(costs, cap), costs, cap)


@given(tables(), st.sampled_from([0.01, 0.3, 5]))
def test_the_quadratic_program_does_as_well_as_libsvm(rows, gamma):
    kernel, cap = np.exp(-gamma * cdist(rows, rows, "sqeuclidean")), 10 / len(rows)
    machine = OneClassSVM(kernel="precomputed", nu=0.1, tol=1e-6).fit(kernel)
    theirs = np.zeros(len(rows))
    theirs[machine.support_] = machine.dual_coef_[0] / machine.dual_coef_.sum()
    ours = minimise_on_simplex(kernel, cap, 1e-10)
    assert 0 <= ours.min() <= ours.max() <= cap
    assert ours.sum() == pytest.approx(1)
    assert ours @ kernel @ ours <= theirs @ kernel @ theirs + 1e-9


def test_the_same_program_gives_the_smallest_enclosing_ball():
    rows = np.array([[0.0, 0], [4, 0], [0, 3], [1, 1], [2, 0.5]])  # a right triangle, with its centre on the hypotenuse
    assert minimise_on_simplex(-cdist(rows, rows, "sqeuclidean"), 1, 1e-10) @ rows == pytest.approx([2, 1.5])


def test_lbfgs_finds_the_bottom_of_rosenbrocks_valley():
    found = minimise(lambda point: (optimize.rosen(point), optimize.rosen_der(point)), np.zeros(4), 200)
    assert found == pytest.approx(np.ones(4), abs=1e-4)


@given(tables())
def test_distances_neighbours_and_axes_are_the_plain_ones(rows):
    train = TrainingSet(rows[1:])
    query, expected = train.query(rows[:2] + 1), cdist(rows[:2] + 1, rows[1:], "sqeuclidean")
    assert query.squared_distances == pytest.approx(expected, abs=1e-8)
    assert query.neighbours(2).rows.tolist() == expected.argsort(kind="stable")[:, :2].tolist()
    along_axes = cdist(query.coordinates, train.coordinates, "sqeuclidean") + query.off_span[:, None]
    assert along_axes == pytest.approx(expected, abs=1e-6)


def test_the_spanning_tree_is_scipys():
    rows = np.random.default_rng(0).normal(size=(80, 3))
    ours = make("mst").fit(rows).detector_.squared_lengths
    assert np.sort(ours) == pytest.approx(np.sort(minimum_spanning_tree(cdist(rows, rows)).data) ** 2)


def test_k_means_is_scikit_learns_from_the_same_start():
    rows = np.random.default_rng(0).normal(size=(200, 3))
    start = rows[np.random.default_rng(1).permutation(200)[:5]]
    expected = KMeans(5, init=start, tol=0).fit(rows).cluster_centers_
    assert k_means(rows, 5, np.random.default_rng(1)) == pytest.approx(expected)
