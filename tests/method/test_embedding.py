import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.manifold import smacof

from occdash.method import embedding
from occdash.method.embedding import embed, fit_plane, orient_flat, place_point, principal_axes, stress

seeds, dimensions = st.integers(0, 2**32), st.sampled_from([2, 3])


def cloud(seed, count, dims):
    return np.random.default_rng(seed).normal(size=(count, dims))


def test_stress_on_paper():
    points, distances = np.array([[0.0, 0], [3, 0], [0, 4]]), np.array([[0.0, 3, 4], [3, 0, 6], [4, 6, 0]])
    assert stress(points, distances) == pytest.approx(np.sqrt(1 / (9 + 16 + 36)))


@pytest.mark.parametrize("count", [20, 300])
@pytest.mark.parametrize("dims", [2, 3])
def test_points_that_fit_exactly_are_recovered(count, dims):
    distances = cdist(*[cloud(0, count, dims)] * 2)
    assert stress(embed(distances, dims), distances) < 1e-6


def test_the_stress_is_as_low_as_scikit_learns():
    distances = cdist(*[cloud(0, 80, 6) * [5, 3, 2, 1, 1, 1]] * 2, "cityblock")
    theirs = smacof(distances, n_init=2, random_state=0, eps=1e-9, max_iter=1000)[0]
    assert stress(embed(distances, 2), distances) <= stress(theirs, distances) * 1.01


@pytest.mark.parametrize("dims", [2, 3])
def test_a_map_from_landmarks_is_as_good_as_a_whole_one(dims, monkeypatch):
    points = cloud(0, 400, 6) * [4, 3, 2, 1, 1, 1]
    distances = cdist(points, points, "cityblock")
    whole = stress(embed(distances, dims), distances)
    monkeypatch.setattr(embedding, "_LANDMARKS", 80)
    assert stress(embed(distances, dims), distances) < 1.02 * whole
    flat = cdist(points[:, :dims], points[:, :dims])
    assert stress(embedding.classical(flat, dims), flat) < 1e-6


def test_identical_problems_make_a_map_of_one_point():
    assert not embed(np.zeros((6, 6)), 3).any()


@given(seeds)
def test_a_map_is_turned_the_same_way_from_any_start(seed):
    points = cloud(1, 40, 2)
    downward, rightward = points @ [1, 2], points @ [3, -1]
    rotation = np.linalg.qr(cloud(seed, 2, 2))[0]
    turned = orient_flat(points @ rotation, downward, rightward)
    assert fit_plane(turned, downward).slope == pytest.approx([0, -np.sqrt(5)])
    assert fit_plane(turned, rightward).slope[0] > 0
    assert cdist(turned, turned) == pytest.approx(cdist(points, points))


@given(seeds)
def test_principal_axes_do_not_depend_on_the_start(seed):
    points = cloud(1, 40, 3) * [1, 5, 3]
    turned = principal_axes(points @ np.linalg.qr(cloud(seed, 3, 3))[0])
    assert turned == pytest.approx(principal_axes(points))
    assert (np.diff(turned.var(axis=0)) < 0).all()


@given(seeds, dimensions, st.sampled_from([0.5, 10]))
def test_a_new_point_is_found_inside_or_far_outside_the_map(seed, dims, reach):
    points = cloud(seed, 31, dims)
    new = reach * points[:1]
    position, fit = place_point(points[1:], cdist(new, points[1:])[0])
    assert position == pytest.approx(new[0], abs=0.01 * reach)
    assert fit < 1e-3


@given(seeds)
def test_placement_beats_every_node_of_a_fine_grid(seed):
    hidden = cloud(seed, 31, 6) * [3, 1, 1, 1, 1, 1]
    points, distances = hidden[1:, :2], cdist(hidden[:1], hidden[1:])[0]
    grid = np.mgrid[-12:12:0.2, -12:12:0.2].reshape(2, -1).T
    errors = ((cdist(np.vstack([place_point(points, distances)[0], grid]), points) - distances) ** 2).sum(axis=1)
    assert errors[0] <= errors[1:].min() + 1e-6
