import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import squareform

from occdash.method.distances import disagreement, distance_matrix, distances_to

NAN = np.nan
ALL_RAN = np.ones(4, dtype=bool)
labels = arrays(bool, (4, 12))


def test_d_is_the_share_of_rows_on_which_two_detectors_differ():
    accepted = np.array([[1, 1, 1, 1], [1, 1, 1, 0], [0, 0, 1, 0]], dtype=bool)
    assert disagreement(accepted, np.ones(3, dtype=bool)).tolist() == [1 / 4, 3 / 4, 2 / 4]
    assert disagreement(accepted, np.array([True, False, True])) == pytest.approx([NAN, 3 / 4, NAN], nan_ok=True)


def test_g_is_equation_5_when_nothing_failed():
    one, other = np.array([0.25, 0.75, 0.5]), np.array([0.5, 0.25, 0.5])
    assert distances_to(one, other[None], 3) == pytest.approx([2 * (0.25 + 0.5 + 0) / 3**2])


def test_a_failure_does_not_bring_a_problem_closer():
    others = np.array([[0.4, 0.4, 0.4], [0.4, NAN, NAN], [NAN, NAN, NAN]])
    assert distances_to(np.full(3, 0.1), others, 3) == pytest.approx([0.2, 0.2, NAN], nan_ok=True)


@given(labels)
def test_d_is_a_metric_that_ignores_row_order_and_which_label_is_which(accepted):
    condensed = disagreement(accepted, ALL_RAN)
    matrix = squareform(condensed)
    assert (matrix[:, None] <= matrix[:, :, None] + matrix[None] + 1e-12).all()
    assert disagreement(~accepted[:, ::-1], ALL_RAN).tolist() == condensed.tolist()


@given(st.lists(labels, min_size=3, max_size=5))
def test_g_is_a_metric_when_nothing_failed(problems):
    matrix = distance_matrix(np.array([disagreement(accepted, ALL_RAN) for accepted in problems]), 4)
    assert (matrix == matrix.T).all()
    assert not matrix.diagonal().any()
    assert (matrix[:, None] <= matrix[:, :, None] + matrix[None] + 1e-12).all()


@given(st.lists(st.tuples(labels, arrays(bool, 4)), min_size=2, max_size=6))
def test_the_matrix_agrees_with_single_rows_whatever_failed(problems):
    rows = np.array([disagreement(accepted, ran) for accepted, ran in problems])
    expected = np.array([distances_to(row, rows, 4) for row in rows])
    assert distance_matrix(rows, 4) == pytest.approx(expected, nan_ok=True)
