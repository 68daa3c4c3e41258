from dataclasses import replace

import numpy as np
import pytest

from occdash.atlas.summary import directions, leaderboard, mean_disagreement, pair_gaps, shortfalls


def entry_with(atlas, family, aucs):
    entry = atlas.entries[0]
    return replace(entry, family=family, profile=replace(entry.profile, detectors=("a", "b"), auc=np.array(aucs)))


def test_a_family_counts_once_and_a_failure_as_one_half(small_atlas):
    large = [entry_with(small_atlas, "large", [0.9, 0.89])] * 3
    unlabelled = entry_with(small_atlas, "unlabelled", [np.nan, np.nan])
    first, second = leaderboard([*large, entry_with(small_atlas, "small", [np.nan, 0.8]), unlabelled])
    assert (first.detector, second.detector) == ("b", "a")
    assert (first.mean_auc, first.wins, first.home_ground, first.coverage) == pytest.approx((0.845, 0.5, 1, 1))
    assert (second.mean_auc, second.shortfall, second.coverage) == pytest.approx((0.7, 0.15, 0.5))


def test_a_failure_is_not_the_best_where_every_auc_is_below_one_half(small_atlas):
    entry = entry_with(small_atlas, "inverted", [np.nan, 0.3])
    assert shortfalls([entry.profile]).tolist() == [[0, 0]]
    assert {found.detector: (found.wins, found.home_ground) for found in leaderboard([entry])} == {
        "a": (0, 0),
        "b": (1, 1),
    }


def test_pair_gaps_add_up_to_the_distance(small_atlas):
    found = small_atlas.map()
    gaps = pair_gaps(found, found.entries[0].profile, found.entries[3].profile)
    assert np.mean([abs(gap.on_one - gap.on_other) for gap in gaps]) * 7 / 8 == pytest.approx(found.distances[0, 3])
    assert sum(gap.share for gap in gaps) == pytest.approx(1)
    assert gaps[0].share == max(gap.share for gap in gaps)


def test_mean_disagreement_averages_where_both_ran(small_atlas):
    found = small_atlas.map()
    by_problem = [entry.profile.disagreement_matrix("all-rows", True) for entry in found.entries]
    assert mean_disagreement(found, found.entries)[0, 2] == pytest.approx(np.mean(by_problem, axis=0)[0, 2])
    assert np.isfinite(mean_disagreement(found, found.entries)).all()


def test_a_direction_is_reported_only_where_the_fit_is_real(small_atlas):
    noise = np.random.default_rng(0).normal(size=(12, 2))
    assert directions(small_atlas.entries, noise) == {}
    noise[:, 0] = [2 * entry.profile.mean_auc for entry in small_atlas.entries]
    assert directions(small_atlas.entries, noise)["mean_auc"].slope == pytest.approx([0.5, 0], abs=1e-9)
