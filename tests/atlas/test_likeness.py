"""What is said of two problems, and of the fold, is true of their figures."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import squareform

import occdash
from occdash.atlas.fold import fold_at, fold_between
from occdash.atlas.likeness import detector_order, how_far, why_together
from occdash.atlas.placement import place
from occdash.atlas.summary import detector_kind
from occdash.method.distances import pairs
from occdash.tables.problem import Problem


@pytest.fixture(scope="module")
def wide():
    return occdash.load_atlas("wide")


def test_a_distance_is_set_among_all_pairs():
    atlas_map = occdash.load_atlas("paper").map()
    distances = squareform(atlas_map.distances)
    assert how_far(atlas_map, np.quantile(distances, 0.905)).startswith("among the least alike 10% of all pairs")
    assert how_far(atlas_map, np.quantile(distances, 0.195)).startswith("among the most alike 20% of all pairs")
    assert how_far(atlas_map, 0).startswith("among the most alike 1% ")


def test_two_problems_differ_where_they_were_made_to(wide):
    kinds = np.array([detector_kind(name) for name in wide.detectors])
    planted = np.array([{*pair} == {"trees", "density"} for pair in kinds[np.column_stack(pairs(len(kinds)))]])
    level = np.full(len(planted), 0.1)
    one = replace(wide.by_id["iris.iris-setosa"].profile, target_disagreement=level, outlier_disagreement=level)
    other = replace(one, outlier_disagreement=np.where(planted, 0.6, 0.1))
    shared, different = why_together(wide.main_map, one, other)
    assert "both are easy" in shared and "both have many rows per feature (12 for A, 12 for B)" in shared
    assert different.endswith(": density and tree detectors disagree on 10% of A's outliers, but on 60% of B's.")
    [only] = why_together(wide.map("targets-only"), one, other)
    assert only.startswith("What they share") and "AUC" not in only

    harder = replace(one, auc=one.auc - 0.4, features=400)
    _, different = why_together(wide.main_map, harder, one)
    assert "B is easier (mean AUC 0.59 for A" in different and "B has more rows per feature (0.12 for A" in different


def test_every_pair_of_neighbours_is_told_what_it_shares(wide):
    found = wide.main_map
    for entry in found.entries[::20]:
        for near in found.neighbours(entry.profile)[::3]:
            assert why_together(found, entry.profile, wide.by_id[near.id].profile)[0].startswith("What they share: ")


def test_the_order_for_two_d_keeps_detectors_that_agree_together(wide):
    first, second = pairs(len(wide.detectors))
    two_camps = np.where(first % 2 == second % 2, 0.05, 0.5)
    one = replace(wide.entries[0].profile, target_disagreement=two_camps)
    other = replace(one, target_disagreement=np.where(first == 0, np.nan, two_camps))
    order = detector_order(wide.map("targets-only"), one, other)
    assert sorted(order) == list(range(24)) and np.count_nonzero(np.diff(np.array(order) % 2)) == 1


def test_two_identical_gaussians_are_told_of_the_fold_on_the_papers_map_only(wide):
    placed = place(Problem(*np.random.default_rng(0).normal(size=(2, 100, 2))), wide, jobs=1)
    folds = {name: fold_at(wide.map(name), placed.profile, at.neighbours) for name, at in placed.positions.items()}
    assert "Detectors mostly agree" in str(folds.pop("all-rows"))
    assert folds == {"unfolded": None, "targets-only": None}


def test_the_fold_is_put_down_to_agreement_only_where_detectors_agree(wide):
    found = wide.map("all-rows")
    discord = np.nanmean(found.disagreements, axis=1)
    folds = [fold_at(found, entry.profile, found.neighbours(entry.profile)) for entry in found.entries]
    agreeing = [fold is not None and "mostly agree" in fold.reason for fold in folds]
    assert any(agreeing) and discord[agreeing].max() < np.median(discord)
    assert "not how well they do" in folds[found.index["promoters.1"]].reason


def test_an_easy_and_a_hopeless_problem_are_warned_of_only_where_they_lie_close(wide):
    easy = wide.by_id["iris.iris-setosa"].profile
    hopeless = replace(easy, auc=np.full(24, 0.5))
    assert "yet they lie close" in fold_between(wide.map("all-rows"), easy, hopeless)
    assert fold_between(wide.main_map, easy, hopeless) == fold_between(wide.map("all-rows"), easy, easy) == ""
    far = replace(hopeless, target_disagreement=1 - easy.target_disagreement)
    assert fold_between(wide.map("all-rows"), easy, far) == ""
