import pytest

from occdash.atlas.files import load_atlas
from occdash.web.map.panels.tour import STOPS, stop_link, tour_card
from occdash.web.map.saved.stored import StoredWork
from occdash.web.map.scene import Scene
from occdash.web.map.view import TOUR_STOPS, TOUR_TRACES, read_link


def scene_at(query, atlas="paper"):
    work = StoredWork(load_atlas(atlas))
    opened = read_link(query, work.atlases, lambda *_: False)
    assert opened.notices == ()
    return Scene.of(opened.view.to_json(), work)


def stop(number):
    return scene_at(stop_link(number)[1:], STOPS[number - 1].atlas)


@pytest.mark.parametrize("number", range(1, TOUR_STOPS + 1))
def test_each_stop_is_an_ordinary_link_with_the_traces_that_it_speaks_of(number, words):
    scene = stop(number)
    assert len(STOPS) == TOUR_STOPS and bool(scene.traces) == (number in TOUR_TRACES)
    assert f"{number} of {TOUR_STOPS}" in words(tour_card(scene))


def test_a_bare_link_to_a_stop_draws_the_paths_that_it_counts(words):
    scene = scene_at("v=1&atlas=paper&tour=2")
    assert all(map(scene.path, scene.traces))
    assert f"of these {len(scene.traces)} paths" in words(tour_card(scene))


def test_a_claim_that_the_paths_do_not_bear_out_is_said_not_to_hold(words):
    assert "they bear that out" in words(tour_card(stop(2)))
    assert "that claim does not hold" in words(tour_card(stop(3)))


def test_it_says_when_the_atlas_changes_and_ends_with_the_unfolding(words):
    texts = {number: words(tour_card(stop(number))) for number in (1, 8, 9)}
    assert "changed to the paper's own 91 problems" in texts[1] and "all 1,088 of our problems" in texts[8]
    assert "116 of 1,088" in texts[8] and " 0 of 1,088" in texts[9]
    assert "by construction" in texts[9] and "Finish" in texts[9]


def test_a_layout_without_directions_gives_no_figures(scene_of, words):
    assert "explains" in words(tour_card(scene_of(tour=1)))
    assert "explains" not in words(tour_card(scene_of(tour=1, layout="neighbours")))
