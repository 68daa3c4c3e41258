"""`pick`, and the choice of representatives below it."""

import json
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import occdash
from occdash import InputError
from occdash.atlas.suites.picking import random_errors
from occdash.cli import main
from occdash.method.representatives import mean_distances, representatives


@pytest.fixture(scope="module")
def wide():
    return occdash.load_atlas("wide")


@pytest.fixture(scope="module")
def twenty(wide):
    return occdash.pick(20, wide)


def test_sorting_gives_the_mean_city_block_distances():
    rng = np.random.default_rng(0)
    points, weights = rng.normal(size=(30, 4)).round(1), rng.dirichlet(np.ones(25))
    assert mean_distances(points, weights) == pytest.approx(cdist(points, points[:25], "cityblock") @ weights)


@pytest.mark.parametrize(("count", "given"), [(3, []), (6, []), (9, []), (2, [0, 6, 24]), (7, [24, 25])])
def test_no_exchange_would_lower_the_energy_distance(count, given):
    points, families = np.random.default_rng(count).normal(size=(26, 3)), np.arange(26) % 6
    distances = cdist(points, points, "cityblock")

    def weights(rows):
        sizes, found = Counter(families[rows]), np.zeros(26)
        found[rows] = [1 / sizes[family] / len(sizes) for family in families[rows]]
        return found

    def energy(rows):
        gap = weights(rows) - weights(list(range(24)))
        return -gap @ distances @ gap

    chosen = representatives([points], families, count, 24, given)
    assert len({*chosen, *given}) == count + len(given) and max(chosen) < 24
    for leaving in chosen:
        rest = [row for row in [*given, *chosen] if row != leaving]
        taken = np.bincount(families[rest], minlength=6)
        allowed = [row for row in range(24) if row not in rest and taken[families[row]] == taken.min()]
        assert min(allowed, key=lambda row: energy([*rest, row])) == leaving


def test_the_error_of_a_random_pick_is_that_of_all_possible_picks():
    values, families = np.random.default_rng(0).random((7, 1)), [0, 0, 0, 1, 2, 2, 3]
    groups = [values[np.equal(families, family), 0] for family in range(4)]
    truth = np.mean([group.mean() for group in groups])
    squares = [np.mean([(np.mean(one) - truth) ** 2 for one in product(*two)]) for two in combinations(groups, 2)]
    assert random_errors(values, families, 2) == pytest.approx([np.sqrt(np.mean(squares))])
    assert random_errors(values, families, 5) is None


def test_a_pick_is_always_the_same_and_of_different_families(wide, twenty):
    assert occdash.pick(20, wide).ids == twenty.ids
    assert len({entry.family for entry in twenty.entries}) == 20
    assert twenty.weights == pytest.approx(np.full(20, 0.05))


def test_a_pick_stands_for_the_atlas_far_better_than_chance(twenty):
    covered = occdash.cover(twenty)
    assert covered.auc_gap < twenty.error < twenty.random_error / 2
    assert all(region.ids for region in covered.regions if region.share >= 0.07)


def test_a_family_gets_another_problem_only_when_all_have_one(small_atlas):
    for count in range(1, 13):
        suite = occdash.pick(count, small_atlas)
        sizes = [sum(entry.family == f"family-{number}" for entry in suite.entries) for number in range(4)]
        assert sum(sizes) == count and max(sizes) - min(sizes) <= 1
        assert suite.weights.sum() == pytest.approx(1)
    assert suite.error == pytest.approx(0, abs=1e-12)


def test_only_what_passes_the_filters_is_picked(wide):
    suite = occdash.pick(8, wide, origin="real", max_features=30)
    assert all(entry.real_anomalies and entry.profile.features <= 30 for entry in suite.entries)


def test_adding_to_a_suite_fills_its_gaps(wide):
    before, suite = occdash.cover("adbench", wide), occdash.pick(10, wide, add_to="adbench")
    after = occdash.cover(suite)
    assert suite.ids == [*before.suite.ids, *suite.added] and len(suite.added) == 10
    assert not {wide.by_id[key].family for key in suite.added} & {entry.family for entry in before.suite.entries}
    assert len(after.missed) < len(before.missed) and after.nearby > before.nearby and after.auc_gap < before.auc_gap


@pytest.mark.parametrize(("count", "words"), [(13, "only 12 problems"), (0, "from 1"), (2.5, "whole number")])
def test_an_impossible_number_is_refused(small_atlas, count, words):
    with pytest.raises(InputError, match=words):
        occdash.pick(count, small_atlas)


def test_the_command_prints_ids_alone_and_tells_the_error_beside_them(small_atlas_folder, small_atlas, capsys):
    suite = occdash.pick(3, small_atlas, domain="round")
    words = ["pick", "3", "--atlas", str(small_atlas_folder), "--domain", "round"]
    assert main(words) == 0
    printed = capsys.readouterr()
    assert printed.out.split() == suite.ids and f"typically {suite.error:.3f}" in printed.err
    assert main([*words, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["weights"] == pytest.approx(suite.weights)
