from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from occdash.atlas.files import load_atlas
from occdash.detectors.kinds.tails import ranks_among
from occdash.detectors.learner import _label_weights
from occdash.detectors.nearest import NearestRows
from occdash.method.expectation import Expectation
from occdash.method.protocol import PAPER, Protocol
from occdash.method.scaling import Scaling

rng = np.random.default_rng(0)
ROWS = rng.normal(size=(200, 5)) @ rng.normal(size=(5, 5))


def test_units_and_direction_do_not_matter_with_blanks_fillers_and_wild_values():
    rows = ROWS.copy()
    rows[:20, 0], rows[20:30, 1], rows[40, 2] = np.nan, -9999, 1e7
    other = rows * [1e-9, -3, 7, -1e6, 1] + [0, 5, -80, 0, 1e3]
    np.testing.assert_allclose(Scaling(rows).training, Scaling(other).training, atol=1e-4)
    assert Scaling(rows).training.shape == (200, 7) and np.abs(Scaling(rows).training).max() < 4


@pytest.mark.parametrize("count", [200, 4])
def test_blanks_get_their_conditional_mean(count):
    fitted, rows = Expectation(ROWS[:count]), ROWS[:1].copy()
    covariance = np.cov(ROWS[:count].T, bias=True) + fitted.ridge * np.eye(5)
    expected = fitted.mean[:2] + covariance[:2, 2:] @ np.linalg.solve(covariance[2:, 2:], (rows[0] - fitted.mean)[2:])
    rows[0, :2] = np.nan
    assert fitted.fill(rows)[0] == pytest.approx([*expected, *ROWS[0, 2:]])


@pytest.mark.parametrize("count", [9, 1001])
def test_the_quick_search_finds_the_nearest_rows(count):
    rows = rng.normal(size=(count, 4))
    distances = cdist(rows[:, 1:], rows[:, 1:]) + np.diag([np.inf] * count)
    found = NearestRows(rows).find(rows, 8, own=np.arange(count), ignored=slice(0, 1))
    assert np.sort(found).tolist() == np.sort(distances.argsort()[:, :8]).tolist()


@pytest.mark.parametrize("count", [10, 1500])
def test_ranks_count_the_values_below_and_up_to_each(count):
    columns, rows = np.sort(rng.integers(9, size=(2, 30))), rng.integers(-1, 11, size=(count, 2))
    below, up_to = ranks_among(columns, rows)
    assert (below == (columns[:, None] < rows.T[..., None]).sum(axis=2)).all()
    assert (up_to == (columns[:, None] <= rows.T[..., None]).sum(axis=2)).all()


def test_label_weights_are_at_the_posteriors_peak():
    labels, prior, similarity = ROWS[:, 0] > 2, 3 * ROWS[:, 1], ROWS @ ROWS.T + 1
    weights = _label_weights(similarity, labels, prior)
    assert weights == pytest.approx(labels - 1 / (1 + np.exp(-prior - similarity @ weights)), abs=0.02)


def test_a_protocol_that_lacks_a_field_means_the_first_releases_behaviour():
    stored = {name: value for name, value in PAPER.to_json().items() if name not in ("missing", "robust")}
    assert Protocol.from_json(stored) == PAPER and PAPER.changes == {}
    assert replace(PAPER, robust=True).signature != PAPER.signature
    assert load_atlas("paper").fingerprint == "b5df9ce68fcd30d2"
