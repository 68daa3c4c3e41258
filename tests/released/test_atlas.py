"""The atlas that version 3.0 saved must open in every later one, with its portraits. Never write it again."""

import json
from pathlib import Path

import pytest

import occdash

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
        assert problem["xy"] == pytest.approx(then["xy"]) and problem["region"] == then["region"]
        assert [*portrait.targets[0], *portrait.outliers[-1]] == pytest.approx(then["portrait"])


def test_it_places_a_table_where_it_did_and_its_link_can_be_saved(atlas):
    placed = occdash.place(RELEASED / "2.0" / "kept" / "pumps.csv", label="state", target="ok", atlas=atlas, jobs=1)
    assert placed.xy == pytest.approx(THEN["placed"], abs=0.01)
    shown = occdash.show(THEN["link"], placed)
    assert not shown.warnings and shown.to_html().startswith("<!DOCTYPE html>")
