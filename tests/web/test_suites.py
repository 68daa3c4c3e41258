"""Suites on the map, and their panel."""

import pytest

import occdash
from occdash.web.map.panels.header import findable
from occdash.web.map.panels.suites import loading_line, suites
from occdash.web.map.view import read_link


@pytest.fixture(scope="module")
def wide():
    return occdash.load_atlas("wide")


def test_the_page_picks_what_the_command_picks(scene_of, draw, wide):
    scene = scene_of(wide, pick=10, origin=("observed",), features=(1, 30), suite=("adbench",))
    suite = occdash.pick(10, wide, add_to="adbench", origin="observed", max_features=30)
    assert scene.suite.suite.ids == suite.ids
    marks = draw(scene)
    assert [mark["id"] for mark in marks["suite"]] == [None] * 43 + list(suite.added)
    covered = occdash.cover(suite, origin="observed", max_features=30)
    assert len(marks["gap"]) == (~covered.is_near).sum()


@pytest.mark.parametrize("view", [{}, {"map": "targets-only"}, {"dims": 3}, {"layout": "neighbours"}])
def test_a_suite_and_its_gaps_are_drawn_in_every_view(scene_of, draw, words, wide, view):
    scene = scene_of(wide, suite=("adbench",), **view)
    marks = draw(scene)
    assert len(marks["suite"]) == 43 and 0 < len(marks["gap"]) < len(wide.entries)
    assert "of the atlas has fewer than 67 normal rows" in words(suites(scene))


def test_a_pick_from_a_selection_stays_within_it(scene_of, paper, words):
    among = tuple(entry.id for entry in paper.entries[:8])
    assert set(scene_of(pick=5, among=among).suite.suite.ids) < set(among)
    assert "There were only 8 to pick." in words(suites(scene_of(pick=20, among=among)))


def test_filters_that_leave_nothing_are_told(scene_of, draw, words):
    scene = scene_of(pick=20, search="nothing like this")
    assert "No problem with outliers is left" in words(suites(scene)) and not draw(scene)["suite"]
    assert "Its problems" in words(suites(scene_of(suite=("paper",), search="nothing like this")))


def test_what_is_taken_away_names_the_very_problems_and_keeps_the_filters(scene_of, paper, select, monkeypatch):
    scene = scene_of(pick=6, domain=("medical",))
    panel = suites(scene)
    ids = scene.suite.suite.ids
    texts = [button["data-copy"] for button in select(panel, "[data-copy]")]
    [sharing] = select(panel, "[data-query]")
    opened = read_link(sharing["data-query"], {"paper": paper}, None).view
    assert texts[0].split() == ids == list(opened.suite) and opened.domain == ("medical",)
    monkeypatch.setattr(occdash, "load_problem", lambda key, atlas: (key, atlas), raising=False)
    exec(texts[-1], names := {})
    assert names["problems"] == [(key, "paper") for key in ids]


def test_details_give_the_line_that_loads_a_problem(paper, small_atlas, words):
    line = words(loading_line(paper.by_id["iris.iris-setosa"], paper))
    assert 'occdash.load_problem("iris.iris-setosa", atlas="paper")' in line
    assert not loading_line(small_atlas.entries[0], small_atlas)


def test_a_search_finds_a_named_suite(scene_of, wide):
    [found] = [one for one in findable(scene_of(wide)) if "ADBench" in one["known_as"]]
    assert found["changes"]["suite"] == ["adbench"]


def test_bad_values_in_a_link_fall_back_with_a_notice(small_atlas):
    opened = read_link("suite=blobs-1,adbench,x&pick=101&among=blobs-2,y", {"small": small_atlas}, None)
    assert (opened.view.suite, opened.view.pick, opened.view.among) == (("blobs-1",), 0, ("blobs-2",))
    assert len(opened.notices) == 3
