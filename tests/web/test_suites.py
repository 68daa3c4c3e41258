"""Suites on the map, and their panel."""

import json

import pytest

import occdash
from occdash.web.map.panels.header import search_results
from occdash.web.map.panels.suites import loading_line, suites
from occdash.web.map.view import read_link


@pytest.fixture(scope="module")
def wide():
    return occdash.load_atlas("wide")


def controls(parts):
    found = (node for part in parts for node in [part, *part._traverse()] if hasattr(node, "to_plotly_json"))
    return [node.to_plotly_json()["props"] for node in found]


def test_the_page_picks_what_the_command_picks(scene_of, draw, wide):
    scene = scene_of(wide, pick=10, origin=("observed",), features=(1, 30), suite=("adbench",))
    suite = occdash.pick(10, wide, add_to="adbench", origin="observed", max_features=30)
    assert scene.suite.suite.ids == suite.ids
    _, traces = draw(scene)
    assert traces["suite"]["customdata"] == [None] * 43 + list(suite.added)
    covered = occdash.cover(suite, origin="observed", max_features=30)
    assert len(traces["gaps"]["x"]) == (~covered.is_near).sum()


@pytest.mark.parametrize("view", [{}, {"map": "targets-only"}, {"dims": 3}, {"layout": "neighbours"}])
def test_a_suite_and_its_gaps_are_drawn_in_every_view(scene_of, draw, words, wide, view):
    scene = scene_of(wide, suite=("adbench",), **view)
    _, traces = draw(scene)
    assert len(traces["suite"]["x"]) == 43 and 0 < len(traces["gaps"]["x"]) < len(wide.entries)
    assert "of the atlas has fewer than 67 normal rows" in words(suites(scene))


def test_a_pick_from_a_selection_stays_within_it(scene_of, paper, words):
    among = tuple(entry.id for entry in paper.entries[:8])
    assert set(scene_of(pick=5, among=among).suite.suite.ids) < set(among)
    assert "There were only 8 to pick." in words(suites(scene_of(pick=20, among=among)))


def test_filters_that_leave_nothing_are_told(scene_of, draw, words):
    scene = scene_of(pick=20, search="nothing like this")
    assert "No problem with outliers is left" in words(suites(scene)) and not draw(scene)[1]["suite"]["x"]
    assert "Its problems" in words(suites(scene_of(suite=("paper",), search="nothing like this")))


def test_what_is_taken_away_names_the_very_problems(scene_of, paper, monkeypatch):
    scene = scene_of(pick=6, domain=("medical",))
    found, ids = controls(suites(scene)), scene.suite.suite.ids
    texts = [props["data-text"] for props in found if "data-text" in props]
    [query] = [props["data-query"] for props in found if "data-query" in props]
    assert texts[0].split() == ids == list(read_link(query, {"paper": paper}, None).view.suite)
    monkeypatch.setattr(occdash, "load_problem", lambda key, atlas: (key, atlas), raising=False)
    exec(texts[-1], names := {})
    assert names["problems"] == [(key, "paper") for key in ids]


def test_details_give_the_line_that_loads_a_problem(paper, small_atlas, words):
    line = words(loading_line(paper.by_id["iris.iris-setosa"], paper))
    assert 'occdash.load_problem("iris.iris-setosa", atlas="paper")' in line
    assert not loading_line(small_atlas.entries[0], small_atlas)


def test_a_search_finds_a_named_suite(scene_of, wide):
    first = controls(search_results(scene_of(wide, search="ADBench")))[0]
    assert json.loads(first["data-set"])["suite"] == ["adbench"]


def test_bad_values_in_a_link_fall_back_with_a_notice(small_atlas):
    opened = read_link("suite=blobs-1,adbench,x&pick=101&among=blobs-2,y", {"small": small_atlas}, None)
    assert (opened.view.suite, opened.view.pick, opened.view.among) == (("blobs-1",), 0, ("blobs-2",))
    assert len(opened.notices) == 3
