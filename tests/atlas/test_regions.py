"""Regions, the neighbour layout, and upgrading an atlas that lacks them."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import occdash
from occdash.api.upgrading import upgrade
from occdash.atlas.atlas import Identity
from occdash.atlas.files import save_atlas
from occdash.atlas.placement import locate, region_of
from occdash.atlas.profile import MAPS
from occdash.atlas.regions import with_regions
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


def test_a_name_is_true_of_most_of_its_region(atlas):
    claims = {
        "few rows": lambda profile: profile.targets < 100,
        "many rows": lambda profile: profile.targets >= 250,
        "many features": lambda profile: profile.features >= 100,
        "outliers far out": lambda profile: profile.mean_auc >= 0.9,
    }
    found = atlas.map()
    shares = [
        np.mean([holds(found.entries[row].profile) for row in region.rows])
        for region in found.regions
        for words, holds in claims.items()
        if words in region.name
    ]
    assert len(shares) >= 4
    assert min(shares) > 0.5


def test_clear_groups_become_the_regions_the_largest_first():
    groups = np.repeat(np.arange(8), np.arange(11, 3, -1))
    points = 10 * np.eye(8)[groups] + np.random.default_rng(0).normal(size=(len(groups), 8))
    assert divide(squareform(pdist(points))).tolist() == groups.tolist()


def test_copies_of_one_problem_make_one_region(small_atlas):
    found = replace(small_atlas.map(), entries=small_atlas.entries[:1] * 5, xy=np.zeros((5, 2)))
    named = with_regions(found, np.zeros((5, 5)))
    assert [region.name for region in named.regions] == ["like Blobs 0"]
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
