"""What a training set works out for all detectors, against direct calculations."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from occdash.detectors.rows import TrainingSet


@pytest.fixture(params=[(30, 4), (31, 4), (12, 40)], ids=str)
def rows(request):
    """Tall or wide, with duplicates."""
    rows = np.random.default_rng(0).normal(size=request.param)
    rows[[3, 7]] = rows[1]
    return rows


def test_the_typical_distance_is_the_median_between_rows_that_differ(rows):
    squared = pdist(rows, "sqeuclidean")
    assert TrainingSet(rows).typical_distance == pytest.approx(np.sqrt(np.median(squared[squared > 0])))


def test_a_spacing_passes_over_duplicates(rows):
    squared = cdist(rows, rows, "sqeuclidean")
    assert TrainingSet(rows).squared_spacings == pytest.approx(np.where(squared > 0, squared, np.inf).min(axis=1))


def test_coordinates_are_along_the_principal_axes(rows):
    train = TrainingSet(rows)
    new = np.random.default_rng(1).normal(size=(5, rows.shape[1]))
    axes = np.linalg.svd(rows - rows.mean(axis=0))[2][: train.decomposition.axes.shape[1]].T
    np.testing.assert_allclose(np.abs(train.decomposition.axes), np.abs(axes), atol=1e-9)
    np.testing.assert_allclose(
        train.query(new).coordinates, (new - rows.mean(axis=0)) @ train.decomposition.axes, atol=1e-9
    )
    np.testing.assert_allclose(train.coordinates.var(axis=0), train.decomposition.variances)


@pytest.mark.parametrize("features", [2, 9])
def test_rows_that_are_all_alike_have_unit_distances_and_no_spread(features):
    train = TrainingSet(np.full((5, features), 3.0))
    assert (train.typical_distance, train.squared_spacings.tolist()) == (1, [1] * 5)
    assert not train.coordinates.any() and not train.decomposition.variances.any()
