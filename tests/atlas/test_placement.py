import json
import pickle
import sqlite3
from dataclasses import replace

import numpy as np
import pytest

from occdash import InputError
from occdash.atlas import profiling
from occdash.atlas.placement import Placement, locate, place
from occdash.atlas.profile import Profile
from occdash.atlas.profiling import profile_problem
from occdash.method.folds import Fold
from occdash.method.protocol import WIDE
from occdash.method.validation import HeldOut, Verdicts
from occdash.tables.problem import Problem


@pytest.fixture
def fitted(monkeypatch):
    """The detectors of each cross-validation that really ran."""
    calls, real = [], profiling.cross_validate

    def spy(problem, folds, detectors, *rest):
        calls.append(list(detectors))
        return real(problem, folds, detectors, *rest)

    monkeypatch.setattr(profiling, "cross_validate", spy)
    return calls


def test_a_profile_on_paper():
    # Two folds, each of two targets and one outlier.
    folds = [
        Fold(np.array([2, 3]), np.array([0, 1]), np.array([0])),
        Fold(np.array([0, 1]), np.array([2, 3]), np.array([1])),
    ]
    verdicts = {
        "a": Verdicts(np.array([3.0, 2, 1, 30, 10, 20]), np.array([1, 1, 0, 1, 0, 1], dtype=bool)),
        "b": Verdicts(np.array([1.0, 1, 1, 1, 1, 1]), np.ones(6, dtype=bool)),
        "c": Verdicts(failure="No reason."),
    }
    profile = Profile.of(Problem(np.zeros((6, 2)), np.zeros((2, 2))), HeldOut(folds, verdicts))
    assert profile.auc_by_detector == {"a": 0.75, "b": 0.5, "c": None}
    assert (profile.mean_auc, profile.targets, profile.targets_used, profile.sample_size) == (0.625, 6, 4, 2)
    assert profile.disagreement("targets-only", True)[0] == 1 / 4
    assert profile.disagreement("all-rows", True)[0] == (1 / 4 + 1 / 2) / 2
    assert profile.disagreement("all-rows", False)[0] == (6 * 1 / 4 + 2 * 1 / 2) / 8
    assert np.isnan(profile.disagreement_matrix("all-rows", True)[2]).all()


def test_a_labelled_problem_lies_on_every_map_with_neighbours_from_g(small_atlas, blobs):
    placement = place(blobs(), small_atlas, jobs=1)
    assert (placement.map, set(placement.positions)) == ("all-rows", {"unfolded", "all-rows", "targets-only"})
    distances = small_atlas.map().distances_to(placement.profile)
    assert [neighbour.distance for neighbour in placement.position.neighbours] == sorted(distances)[:10]
    assert Placement.from_json(json.loads(json.dumps(placement.to_json()))).positions == placement.positions


@pytest.mark.parametrize("outliers", [0, 2])
def test_with_under_three_outliers_it_lies_on_the_targets_only_map_and_has_no_auc(small_atlas, blobs, outliers):
    placement = place(blobs(outliers=outliers), small_atlas, jobs=1)
    assert (placement.map, placement.profile.mean_auc) == ("targets-only", None)
    assert "fewer than 3 outliers" in placement.warnings[0]
    assert placement.position == place(blobs(outliers=20), small_atlas, jobs=1).positions["targets-only"]


def test_a_problem_unlike_any_is_said_to_be(small_atlas):
    usual = small_atlas.entries[0].profile
    assert not locate(usual, small_atlas).warnings
    always = np.ones_like(usual.target_disagreement)
    odd = replace(usual, target_disagreement=always, outlier_disagreement=always)
    assert "unlike those of the atlas" in locate(odd, small_atlas).warnings[0]


def test_fewer_than_half_of_the_detectors_give_no_placement(small_atlas):
    profile = small_atlas.entries[0].profile
    locate(replace(profile, failures=dict.fromkeys(profile.detectors[:4], "Broke.")), small_atlas)
    with pytest.raises(InputError, match="5 of 8 detectors failed"):
        locate(replace(profile, failures=dict.fromkeys(profile.detectors[:5], "Broke.")), small_atlas)


def test_provisional_positions_end_at_the_final_one(small_atlas, blobs, empty_home):
    seen = []
    final = place(
        blobs(), small_atlas, jobs=1, on_progress=lambda at: seen.append((at.done, at.total, at.provisional()))
    )
    assert [(done, total) for done, total, _ in seen] == [(2, 10), (4, 10), (6, 10), (8, 10), (10, 10)]
    assert seen[0][2].position != seen[-1][2].position == final.position


def test_rescaling_or_shifting_a_column_changes_no_detectors_verdict(blobs):
    problem = blobs(targets=20, features=5, shift=1)
    problem.targets[:, 3:], problem.outliers[:, 3:] = (
        problem.targets[:, 3:].round() * [1, 0],
        problem.outliers[:, 3:].round(),
    )
    other = Problem(
        *(rows * [1000, 1e-5, -3, 2.54, 0.001] + [0, 1, 50, -7, 32] for rows in (problem.targets, problem.outliers))
    )
    protocol = replace(WIDE, repeats=1)
    assert profile_problem(other, protocol, jobs=1).to_json() == profile_problem(problem, protocol, jobs=1).to_json()


def test_a_problem_seen_before_needs_no_fitting_but_another_protocol_does(quick_protocol, blobs, empty_home, fitted):
    first = profile_problem(blobs(), quick_protocol, jobs=1)
    assert profile_problem(replace(blobs(), name="renamed"), quick_protocol).to_json() == first.to_json()
    assert len(fitted) == 1
    for change in ({"seed": 1}, {"reject": 0.2}, {"standardise": False}, {"max_targets": 30}):
        profile_problem(blobs(), replace(quick_protocol, **change), jobs=1)
    assert len(fitted) == 5


class Trap:
    def __reduce__(self):
        return pytest.fail, ("A cache entry was unpickled.",)


@pytest.mark.parametrize(
    ("mode", "value"), [(4, pickle.dumps(Trap())), (1, b"not an archive")], ids=["pickle", "damaged"]
)
def test_a_pickled_or_damaged_cache_entry_is_computed_again(quick_protocol, blobs, empty_home, fitted, mode, value):
    first = profile_problem(blobs(), quick_protocol, jobs=1)
    database = sqlite3.connect(empty_home / "cache" / "cache.db", isolation_level=None)
    database.execute("UPDATE Cache SET mode = ?, value = ?", (mode, value))
    database.close()
    assert profile_problem(blobs(), quick_protocol, jobs=1).to_json() == first.to_json()
    assert len(fitted) == 2


def test_an_unusable_cache_costs_only_time(quick_protocol, blobs, empty_home):
    (empty_home / "cache").mkdir(parents=True)
    (empty_home / "cache" / "cache.db").write_text("not a database" * 100)
    assert profile_problem(blobs(), quick_protocol, jobs=1).mean_auc > 0.7
