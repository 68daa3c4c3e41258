"""The atlases that versions 3.0 and 4.0 saved must open in every later one. Never write them again."""

import json
from pathlib import Path

import numpy as np
import pytest

import occdash
from occdash.method.embedding import stress

RELEASED = Path(__file__).parent
THEN = json.loads((RELEASED / "3.0" / "in_atlas.json").read_text())


@pytest.fixture(scope="module")
def atlas():
    return occdash.load_atlas(RELEASED / "3.0" / "atlas")


def test_it_opens_with_its_positions_regions_and_portraits(atlas):
    problems = occdash.export(atlas).to_json()["problems"]
    assert [problem["id"] for problem in problems] == list(THEN["problems"])
    for problem in problems:
        then, portrait = THEN["problems"][problem["id"]], atlas.portrait(problem["id"])
        assert problem["xy"] == pytest.approx(then["xy"]) and problem["region"].endswith("rows per feature")
        assert [*portrait.targets[0], *portrait.outliers[-1]] == pytest.approx(then["portrait"])


def test_it_places_a_table_where_it_did_and_its_link_can_be_saved(atlas):
    placed = occdash.place(RELEASED / "2.0" / "kept" / "pumps.csv", label="state", target="ok", atlas=atlas, jobs=1)
    assert placed.xy == pytest.approx(THEN["placed"], abs=0.01)
    shown = occdash.show(THEN["link"], placed)
    [warning] = shown.warnings  # The clustered regions are gone.
    assert "region" in warning and shown.to_html().startswith("<!DOCTYPE html>")


def test_an_atlas_of_the_fourth_release_opens_with_its_unfolded_map_as_it_was_stored():
    found = occdash.load_atlas(RELEASED / "4.0" / "atlas").map("unfolded")
    with np.load(RELEASED / "4.0" / "atlas" / "arrays.npz") as stored:
        assert (found.xy == stored["unfolded.xy"]).all()
    assert stress(found.xy, found.distances) == pytest.approx(found.stress_2d)
