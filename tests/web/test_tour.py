from dataclasses import replace

import pytest

from occdash.atlas.placement import Position
from occdash.atlas.trace import Step, Trace
from occdash.web.map.panels.tour import STOPS, stop_link, tour_card
from occdash.web.map.view import TOUR_STOPS, read_link


@pytest.mark.parametrize("number", range(1, TOUR_STOPS + 1))
def test_each_stop_is_an_ordinary_link_with_the_traces_that_it_speaks_of(paper, number):
    opened = read_link(stop_link(number, paper)[1:], {"paper": paper}, lambda *_: False)
    assert (opened.view.tour, opened.notices) == (number, ())
    assert bool(opened.view.traces) == bool(STOPS[number - 1].vary)
    assert len(STOPS) == TOUR_STOPS


def test_the_tour_counts_only_the_paths_that_go_the_papers_way(paper, scene_of, words):
    def going(problem, up):
        positions = [Position((0, y), (0, 0, 0), 0, 0, (), False) for y in (0, up)]
        steps = tuple(Step(1, {"all-rows": position}, None, None, None, ()) for position in positions)
        return {"problem": problem} | Trace("sample-size", "", (2, 1), steps).to_json()

    traces = [going("nist16.0", 1), going("nist16.1", 1), going("nist16.2", -1)]
    text = words(tour_card(scene_of(replace(paper, extras={"traces": {"traces": traces}}), tour=2)))
    assert "2 of these 3 paths end farther toward smaller sample size" in text


def test_the_first_stop_gives_the_figures_of_the_map_on_show(scene_of, words):
    for name in ("all-rows", "targets-only"):
        scene = scene_of(tour=1, map=name)
        assert f"explains {scene.directions['sample_size'].r_squared:.0%} of" in words(tour_card(scene))
    assert "explains" not in words(tour_card(scene_of(tour=1, layout="neighbours")))


def test_the_stops_explain_their_marks_and_the_last_can_be_finished(scene_of, draw, words):
    assert "hollow circle" in words(tour_card(scene_of(tour=2)))
    last = scene_of(tour=TOUR_STOPS, **STOPS[-1].view)
    assert "Finish" in words(tour_card(last))
    assert [label["text"] for label in draw(last)[0]["layout"]["annotations"]] == ["axis 2 →", "axis 3 →"]
