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
from occdash.atlas.placement import locate
from occdash.atlas.profile import MAPS
from occdash.atlas.sources import origin_of
from occdash.detectors.base import Detector
from occdash.detectors.registry import REVISION
from occdash.method.neighbourhoods import place_among

FIRST_RELEASE = Path(__file__).parents[1] / "released" / "1.0" / "atlas"


@pytest.fixture(scope="module", params=["paper", "wide"])
def atlas(request):
    return occdash.load_atlas(request.param)


@pytest.mark.parametrize("name", MAPS)
def test_a_shipped_map_is_divided_into_regions_with_distinct_names(atlas, name):
    found = atlas.maps[name]
    assert len({region.id for region in found.regions}) == (3 if name == "targets-only" else 9)
    assert sorted(row for region in found.regions for row in region.rows) == list(range(len(found.entries)))
    assert all(entry.origin for entry in found.entries)
    assert atlas.revision == REVISION


@pytest.mark.parametrize("name", MAPS)
def test_the_neighbour_layout_keeps_most_of_the_ten_nearest(atlas, name):
    found = atlas.maps[name]
    true, drawn = (d.argsort(axis=1)[:, 1:11] for d in (found.distances, squareform(pdist(found.xy_neighbours))))
    assert np.mean([len({*one} & {*other}) for one, other in zip(true, drawn, strict=True)]) >= 5.5


def name_by_hand(profile, map_name):
    size = profile.targets_used / profile.features
    rows = f"{'few' if size < 1 else 'some' if size < 10 else 'many'} rows per feature"
    difficulty = "hard" if profile.mean_auc < 0.7 else "middling" if profile.mean_auc < 0.9 else "easy"
    return rows if map_name == "targets-only" else f"{difficulty}, {rows}"


@pytest.mark.parametrize("name", MAPS)
def test_a_name_is_true_of_every_problem_in_its_region(atlas, name):
    found = atlas.maps[name]
    for entry in found.entries:
        assert found.region_by_id[entry.id].name == name_by_hand(entry.profile, name)


def test_the_figures_beside_a_name_are_never_rounded_out_of_its_region(small_atlas):
    profile = small_atlas.entries[0].profile
    nearly = replace(profile, auc=np.full(8, 0.8999), targets=999, targets_used=999, features=1000)
    assert whereabouts(small_atlas.main_map, nearly) == (
        "It lies in the region “middling, few rows per feature”, "
        "with a mean AUC of 0.89 and 0.99 normal rows for each feature."
    )


def test_a_table_gets_its_own_region_even_where_the_atlas_has_no_problem(small_atlas):
    found = small_atlas.main_map
    region = found.region_of(replace(small_atlas.entries[0].profile, auc=np.full(8, 0.56), features=1000))
    assert (region.name, region.rows) == ("hard, few rows per feature", ())
    assert found.region_named(region.id) is region and region not in found.regions


def test_a_new_point_joins_the_stronger_clump_and_does_not_land_in_the_gap():
    points = np.array([[0, 0], [1, 0], [0, 1], [50, 50], [51, 50]], dtype=float)
    assert np.linalg.norm(place_among(points, np.ones(5))) < 1


def test_a_copy_of_a_problem_gets_its_region_and_its_point(small_atlas):
    found = small_atlas.map()
    for entry, point in zip(found.entries, found.xy_neighbours, strict=True):
        placement = locate(replace(entry.profile), small_atlas)
        assert found.region_of(placement.profile) == found.region_by_id[entry.id]
        assert found.point_among(placement.position.neighbours) == pytest.approx(point, abs=1e-3)


def test_an_atlas_of_the_first_release_is_upgraded_without_fitting_or_moving(tmp_path, monkeypatch):
    folder = shutil.copytree(FIRST_RELEASE, tmp_path / "atlas")
    old = occdash.export(folder)
    monkeypatch.delattr(Detector, "fit")
    upgrade(folder)
    new = occdash.export(folder)
    assert (new.atlas.fingerprint, new.atlas.revision) == (old.atlas.fingerprint, 1)
    assert json.loads((folder / "atlas.json").read_text())["format"] == 4
    assert new.to_json() == old.to_json()
    assert all(problem["region"] and len(problem["xy_neighbours"]) == 2 for problem in old.to_json()["problems"])


def test_only_a_problem_of_the_catalogue_takes_its_origin_from_there():
    assert origin_of(Identity("a", "A", "a", source="iris")) == "classes"
    assert origin_of(Identity("a", "A", "a", source="iris", recipe={"choices": {}})) == ""


def test_an_atlas_says_so_when_other_detectors_built_it(small_atlas, tmp_path):
    profile = small_atlas.entries[0].profile
    assert not any("revision" in warning for warning in locate(profile, small_atlas).warnings)
    save_atlas(replace(small_atlas, revision=REVISION + 1), tmp_path)
    assert f"built with revision {REVISION + 1}" in locate(profile, occdash.load_atlas(tmp_path)).warnings[0]
