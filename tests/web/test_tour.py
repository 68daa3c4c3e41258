from dataclasses import replace

import pytest

from occdash.atlas.placement import Position
from occdash.atlas.trace import Step, Trace
from occdash.web.panels.tour import STOPS, stop_link, tour_card
from occdash.web.view import TOUR_STOPS, read_link


@pytest.mark.parametrize("number", range(1, TOUR_STOPS + 1))
def test_each_stop_is_an_ordinary_link_with_the_traces_that_it_speaks_of(paper, number):
    opened = read_link(stop_link(number, paper)[1:], {"paper": paper}, lambda *_: False)
    assert (opened.view.tour, opened.notices) == (number, ())
    assert bool(opened.view.traces) == bool(STOPS[number - 1].vary)
    assert len(STOPS) == TOUR_STOPS


def test_the_tour_counts_only_the_paths_that_go_the_papers_way(paper, words):
    def going(problem, up):
        positions = [Position((0, y), (0, 0, 0), 0, 0, (), False) for y in (0, up)]
        steps = tuple(Step(1, {"all-rows": position}, None, None, None, ()) for position in positions)
        return {"problem": problem} | Trace("sample-size", "", (2, 1), steps).to_json()

    traces = [going("nist16.0", 1), going("nist16.1", 1), going("nist16.2", -1)]
    text = words(tour_card(2, replace(paper, extras={"traces": {"traces": traces}})))
    assert "2 of these 3 paths end farther toward smaller sample size" in text
