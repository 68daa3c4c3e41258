"""The Detectors panel, the portfolio's colouring, and a comparison on the map."""

from dataclasses import replace
from itertools import combinations
from urllib.parse import urlsplit

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import occdash
from occdash.atlas.detector_map import detector_map
from occdash.web.map import detector_chart
from occdash.web.map.colouring import colouring
from occdash.web.map.marks import compared_guests
from occdash.web.map.panels.detector import one_detector
from occdash.web.map.panels.detectors import detectors
from occdash.web.map.panels.welcome import welcome
from occdash.web.map.scene import Scene
from occdash.web.map.view import read_link


@pytest.fixture(scope="module")
def wide(compared_on_wide):
    return compared_on_wide.atlas


def test_the_panel_has_the_portfolio_of_the_filter_or_of_the_selection(scene_of, paper, words, select):
    def members(**keys):
        shown = detectors(scene_of(members=3, **keys))
        return tuple(row.span.text for row in select(shown, "button.rank:has(.versus)")), words(shown)

    small = occdash.portfolio(3, paper, max_rows=100)
    found, text = members(targets=(0, 100))
    assert found == small.detectors and small.headline in text and "takes known outliers" in text
    ids = tuple(entry.id for entry in paper.entries[::7])
    assert members(targets=(0, 100), select=ids)[0] == occdash.portfolio(3, paper, problems=list(ids)).detectors
    for search, count in (("iris", "is 1"), ("nothing of the kind", "are 0")):
        found, text = members(search=search)
        assert not found and f"needs at least 3 with outliers. There {count}." in text


def test_the_map_is_coloured_by_the_best_member_and_crossed_where_none_is_close(scene_of, draw, paper):
    chosen = occdash.portfolio(2, paper)
    scene = scene_of(colour="winner", members=2)
    colours = colouring(scene)
    assert tuple(colours.labels) == chosen.detectors
    assert {mark["id"] for mark in draw(scene)["missing"]} == set(chosen.uncovered) != set()
    for entry, shade in zip(scene.map.entries, colours.shades, strict=True):
        aucs = [entry.profile.auc_by_detector[name] or 0 for name in chosen.detectors]
        assert shade is None or aucs[shade] == max(aucs)
    assert colouring(scene.with_view(select=("sonar.rock",))) == colours


def test_the_first_member_covers_as_much_as_the_leaderboard_says(wide):
    best = occdash.leaderboard(wide.entries)[0]
    assert occdash.portfolio(1, wide).covered[0] == pytest.approx(best.home_ground)


def test_detectors_lie_by_how_they_disagree(wide):
    found = detector_map(wide.main_map, wide.main_map.entries)
    assert found.names == wide.detectors and found.stress < 0.17
    assert np.corrcoef(pdist(found.xy), squareform(found.disagreement))[0, 1] > 0.9
    assert next(iter(found.most_like("knn"))) in ("nn", "knn_auc")
    failing = next(entry for entry in wide.entries if "mcd" in entry.profile.failures)
    assert set(wide.detectors) - set(detector_map(wide.main_map, [failing]).names) == set(failing.profile.failures)


@pytest.mark.parametrize("spread", [0, 60])
def test_no_two_names_overlap_even_where_the_detectors_coincide(wide, spread):
    dots = 150 + spread * np.random.default_rng(0).uniform(-1, 1, (len(wide.detectors), 2))
    halves = np.array([(3.5 * len(name), 7) for name in wide.detectors])
    centres = detector_chart._label_centres(dots, halves)
    for one, other in combinations(range(len(dots)), 2):
        assert (np.abs(centres[one] - centres[other]) >= halves[one] + halves[other] - 1e-9).any()


def test_an_upload_has_a_map_of_its_own(scene_of, small_atlas, upload_of, select, words):
    upload = upload_of()
    scene = scene_of(small_atlas, uploads=[upload], select=(upload.id,))
    assert [name.text for name in select(detectors(scene), ".detector-map button")] == list(small_atlas.detectors)
    assert "For mine.csv alone" in words(detectors(scene))
    auc = upload.placement.profile.auc_by_detector["nn"]
    assert f"{auc:.3f}" in words(one_detector(scene.with_view(detector="nn")))


def test_a_chosen_detector_is_shown_with_its_likeness_its_complement_and_its_home(scene_of, wide, select, words):
    shown = one_detector(scene_of(wide, detector="parzen"))
    assert select(shown, "button.chosen")[0].text == "parzen" and select(shown, "button.alike")
    assert select(shown, "button.complement")[0].text == occdash.portfolio(2, wide).detectors[1]
    assert len(select(shown, ".data-table tbody tr")) == 9 and "Where it is at home" in words(shown)


def test_a_comparisons_link_colours_the_compared_and_fades_the_rest(compared_on_wide, wide, paper, draw):
    query = urlsplit(compared_on_wide.link()).fragment
    opened = read_link(query, {"wide": wide}, lambda *_: False)
    marks = draw(Scene(opened.view, wide))
    assert not opened.notices and {mark["id"] for mark in marks["problem"]} == set(compared_on_wide.suite.ids)
    assert len(marks["dimmed"]) == len(wide.entries) - len(compared_on_wide.suite)
    first = marks["problem"][0]
    assert f"{compared_on_wide.leads('mine').by_id[first['id']]:+.3f}" in first["card"]["lines"][0]
    elsewhere = read_link(query.replace("atlas=wide", "atlas=paper"), {"paper": paper}, lambda *_: False)
    assert (elsewhere.view.results, elsewhere.view.colour) == ((), "sample_size")
    assert "of another atlas" in elsewhere.notices[0]


def test_whoever_is_sent_a_comparison_reads_what_it_is(compared_on_wide, words):
    leads = np.round(list(compared_on_wide.leads("mine").by_id.values()), 3)
    text = words(welcome(occdash.show(compared_on_wide).scene))
    assert "A new detector: mine" in text and f"run on {len(leads)} problems" in text
    assert f"or more on {(leads >= 0.01).sum()}, and trails as far on {(leads <= -0.01).sum()}." in text


def test_a_detectors_name_stays_text_on_their_map(wide, select):
    found = detector_map(wide.main_map, wide.entries[:1])
    found = replace(found, names=('<b>it\'s "{0}"</b>', *found.names[1:]))
    assert select([detector_chart.detector_chart(found, {})], "button")[0].text == found.names[0]


def test_compared_problems_that_the_atlas_lacks_are_drawn_too(compared_on_wide):
    suite = occdash.cover("adbench").suite
    outcomes = {"mine": compared_on_wide.outcomes["mine"][:1] * len(suite)}
    scene = occdash.show(replace(compared_on_wide, suite=suite, outcomes=outcomes)).scene
    from_link = replace(scene, compared_guests={})
    assert len(compared_guests(scene).marks) == len(compared_guests(from_link).marks) == len(suite.guests) > 0
