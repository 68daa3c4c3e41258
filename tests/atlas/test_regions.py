"""Regions, the neighbour layout, and upgrading an atlas that lacks them."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import occdash
from occdash.api.upgrading import upgrade
from occdash.atlas.atlas import Identity
from occdash.atlas.descriptions import whereabouts
from occdash.atlas.files import save_atlas
from occdash.atlas.placement import locate, region_of
from occdash.atlas.profile import MAPS
from occdash.atlas.regions import areas, find_region, with_regions
from occdash.atlas.sources import origin_of
from occdash.detectors.base import Detector
from occdash.detectors.registry import REVISION
from occdash.method.neighbourhoods import divide, place_among

FIRST_RELEASE = Path(__file__).parents[1] / "released" / "1.0" / "atlas"


@pytest.fixture(scope="module", params=["paper", "wide"])
def atlas(request):
    return occdash.load_atlas(request.param)


@pytest.mark.parametrize("name", MAPS)
def test_a_shipped_map_is_divided_into_regions_with_distinct_names(atlas, name):
    found = atlas.maps[name]
    assert 8 <= len({region.id for region in found.regions}) == len(found.regions) <= 15
    assert sorted(row for region in found.regions for row in region.rows) == list(range(len(found.entries)))
    assert all(entry.origin for entry in found.entries)
    assert atlas.revision == REVISION


@pytest.mark.parametrize("name", MAPS)
def test_the_neighbour_layout_keeps_most_of_the_ten_nearest(atlas, name):
    found = atlas.maps[name]
    true, drawn = (d.argsort(axis=1)[:, 1:11] for d in (found.distances, squareform(pdist(found.xy_neighbours))))
    assert np.mean([len({*one} & {*other}) for one, other in zip(true, drawn, strict=True)]) >= 5.5


def is_true(words, profile):
    """A trait, read as a visitor would. What it says of detectors is not checked."""
    auc = profile.mean_auc
    match words.split():
        case [("over" | "under") as side, bound, noun]:
            count = profile.targets if noun == "rows" else profile.features
            return count > int(bound) if side == "over" else count < int(bound)
        case ["detectors", _]:
            return True
    return {
        "few rows": profile.targets < 100,
        "many rows": profile.targets >= 100,
        "narrow": profile.features < 30,
        "wide": profile.features >= 30,
        "easy": auc >= 0.8,
        "hard": auc < 0.8,
        "very easy": auc >= 0.9,
        "hopeless": auc < 0.6,
        "middling": 0.6 <= auc < 0.9,
        "easy or hopeless": not 0.6 <= auc < 0.9,
    }[words]


@pytest.mark.parametrize("name", MAPS)
def test_a_whole_name_is_true_of_four_in_five_and_the_rest_are_told_so(atlas, name):
    found = atlas.maps[name]
    assert sorted(row for area in areas(found) for row in area.rows) == list(range(len(found.entries)))
    for region in (*areas(found), *found.regions):
        profiles = [found.entries[row].profile for row in region.rows]
        true = [all(is_true(words, profile) for words in region.name.split(", ")) for profile in profiles]
        assert np.mean(true) >= (0.8 if region in found.regions else 1), region.name
        for profile in (profile for profile, holds in zip(profiles, true, strict=True) if not holds):
            assert ", though it has " in whereabouts(found, region, profile)


def test_the_regions_of_the_second_release_are_renamed_and_found_by_their_old_names():
    folder = FIRST_RELEASE.parents[1] / "2.0" / "atlas"
    found = occdash.load_atlas(folder).map()
    for old in json.loads((folder / "atlas.json").read_text())["regions"]["all-rows"][:2]:
        region = find_region(found, old["name"].replace(", ", "-").replace(" ", "-"))
        assert list(region.rows) == old["rows"] and region.name != old["name"]


def test_clear_groups_become_the_regions_the_largest_first():
    groups = np.repeat(np.arange(8), np.arange(11, 3, -1))
    points = 10 * np.eye(8)[groups] + np.random.default_rng(0).normal(size=(len(groups), 8))
    assert divide(squareform(pdist(points))).tolist() == groups.tolist()


def test_copies_of_one_problem_make_one_region(small_atlas):
    found = replace(small_atlas.map(), entries=small_atlas.entries[:1] * 5, xy=np.zeros((5, 2)))
    named = with_regions(found, np.zeros((5, 5)))
    assert [region.name for region in named.regions] == ["around Blobs 0"]
    assert np.isfinite(named.xy_neighbours).all()


def test_a_new_point_joins_the_stronger_clump_and_does_not_land_in_the_gap():
    points = np.array([[0, 0], [1, 0], [0, 1], [50, 50], [51, 50]], dtype=float)
    assert np.linalg.norm(place_among(points, np.ones(5))) < 1


def test_a_copy_of_a_problem_gets_its_region_and_its_point(small_atlas):
    found = small_atlas.map()
    for entry, point in zip(found.entries, found.xy_neighbours, strict=True):
        placement = locate(replace(entry.profile), small_atlas)
        assert region_of(placement, small_atlas) == found.region_by_id[entry.id]
        assert found.point_among(placement.position.neighbours) == pytest.approx(point, abs=1e-3)


def test_an_atlas_of_the_first_release_is_upgraded_without_fitting_or_moving(tmp_path, monkeypatch):
    folder = shutil.copytree(FIRST_RELEASE, tmp_path / "atlas")
    old = occdash.export(folder)
    new_keys = ("origin", "region", "xy_neighbours")
    assert {problem[key] for problem in old.to_json()["problems"] for key in new_keys} == {None}
    assert region_of(locate(old.atlas.entries[0].profile, old.atlas), old.atlas) is None

    monkeypatch.delattr(Detector, "fit")
    upgrade(folder)
    new = occdash.export(folder)
    assert (new.atlas.fingerprint, new.atlas.revision) == (old.atlas.fingerprint, 1)
    for before, after in zip(old.to_json()["problems"], new.to_json()["problems"], strict=True):
        assert after["region"] and len(after["xy_neighbours"]) == 2
        assert after | dict.fromkeys(new_keys) == before


def test_only_a_problem_of_the_catalogue_takes_its_origin_from_there():
    assert origin_of(Identity("a", "A", "a", source="iris")) == "classes"
    assert origin_of(Identity("a", "A", "a", source="iris", recipe={"choices": {}})) == ""


def test_an_atlas_says_so_when_other_detectors_built_it(small_atlas, tmp_path):
    profile = small_atlas.entries[0].profile
    assert not any("revision" in warning for warning in locate(profile, small_atlas).warnings)
    save_atlas(replace(small_atlas, revision=REVISION + 1), tmp_path)
    assert f"built with revision {REVISION + 1}" in locate(profile, occdash.load_atlas(tmp_path)).warnings[0]
