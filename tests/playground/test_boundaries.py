"""Boundaries, and what the lessons say of them."""

from base64 import b64decode
from dataclasses import replace

import numpy as np
import pytest

import occdash
from occdash.atlas.placement import flat_position
from occdash.atlas.profiling import profile_problem
from occdash.detectors.rows import TrainingSet
from occdash.method.boundaries import Frame, boundaries
from occdash.method.protocol import WIDE
from occdash.method.scaling import Scaling
from occdash.tables.problem import Problem
from occdash.web.map.playground.lessons import LESSONS
from occdash.web.map.playground.pieces import example_boundary
from occdash.web.map.playground.state import FRAME, State, read_state


def accepted(found):
    return np.frombuffer(b64decode(found["field"]), np.uint8) >= 128


def targets_of(state):
    return state.rows.values[state.rows.is_target]


@pytest.mark.parametrize("name", WIDE.names)
def test_a_field_holds_the_detectors_own_verdicts(name):
    targets = targets_of(State())
    train = TrainingSet((scaling := Scaling(targets)).training)
    detector = WIDE.detector(name).fit(train)
    verdicts = detector.score(train.query(scaling(FRAME.grid(30)))) >= detector.threshold
    assert np.array_equal(accepted(boundaries(targets, [name], WIDE, FRAME, 30)[name]), verdicts)
    assert example_boundary(name, with_link=True)


def test_a_field_starts_at_the_top_left():
    targets = np.random.default_rng(0).normal([1, 90], [0.5, 5], (50, 2))
    found = boundaries(targets, ["gauss"], WIDE, Frame((0, 0), (8, 100)), 4)["gauss"]
    assert np.flatnonzero(accepted(found)).tolist() == [0]


def test_rejecting_more_shrinks_a_boundary():
    loose, tight = (
        accepted(boundaries(targets_of(State()), ["parzen"], replace(WIDE, reject=share), FRAME, 40)["parzen"])
        for share in (0.02, 0.4)
    )
    assert (loose >= tight).all() and loose.sum() > 1.5 * tight.sum() > 0


@pytest.mark.parametrize("targets", [np.ones((1, 2)), np.ones((30, 2)), np.arange(6.0).reshape(3, 2)])
def test_odd_points_give_a_field_or_a_reason(targets):
    found = boundaries(targets, WIDE.names, WIDE, FRAME, 8)
    assert all(one.get("field") or one["failure"].endswith(".") for one in found.values())
    assert "failure" in found["mcd"] or len(targets) > 3


@pytest.fixture(scope="module")
def lesson():
    """A lesson's AUCs and position after the first repeat, with any further keys."""
    atlas = occdash.load_atlas("wide")

    def measure(name, more=""):
        state, notices = read_state(f"{LESSONS[name].query}&{more}")
        assert not notices
        problem = Problem(targets_of(state), state.rows.values[~state.rows.is_target])
        profile = profile_problem(problem, replace(atlas.protocol, repeats=1), jobs=1)
        return profile.auc_by_detector, np.array(flat_position(atlas.main_map, profile))

    return measure


def test_one_gaussian_fails_on_the_banana(lesson):
    auc, _ = lesson("banana")
    assert auc["gauss"] < 0.2 and auc["parzen"] > 0.95


def test_the_star_sinks_with_more_rows(lesson):
    assert lesson("few-rows")[1][1] > lesson("few-rows", "targets=100")[1][1] + 0.5


def test_noise_blinds_neighbours(lesson):
    noisy, clean = lesson("noise")[0], lesson("noise", "noise=0")[0]
    assert max(noisy["nn"], noisy["lof"]) < 0.6 and min(clean["nn"], clean["lof"]) > 0.98


def test_lof_minds_the_local_spread(lesson):
    auc, _ = lesson("spreads")
    assert auc["lof"] > auc["nn"] + 0.15


def test_the_star_crosses_from_hopeless_to_trivial(lesson):
    hopeless, between, trivial = (lesson("fold", f"separation={value}")[1][0] for value in (0, 2, 5))
    assert hopeless + 0.5 < between < trivial - 0.5
