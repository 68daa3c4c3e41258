"""What Python gives the viewer to draw. tests/browser/ has the drawing itself."""

import json
from dataclasses import replace

import numpy as np
import pytest

from occdash.atlas.trace import run_trace
from occdash.jobs.state import JobState
from occdash.web.map.colouring import colouring
from occdash.web.map.parts import PARTS
from occdash.web.map.saved.figure import figure_of
from occdash.web.map.view import COLOURS
from occdash.web.server.workspace import RunningTrace

IRIS = "iris.iris-setosa"


def points(marks):
    return np.array([mark["point"] for mark in marks])


def ids(marks):
    return {mark["id"] for mark in marks}


def labels(colours):
    return [None if shade is None else colours.labels[shade] for shade in colours.shades]


@pytest.mark.parametrize("name", ["all-rows", "unfolded"])
@pytest.mark.parametrize(
    ("keys", "embedding", "columns"),
    [({}, "xy", [0, 1]), ({"dims": 3}, "xyz", [0, 1, 2]), ({"dims": 3, "axes": "2,3"}, "xyz", [1, 2])],
)
def test_problems_are_drawn_at_their_positions(scene_of, paper, name, keys, embedding, columns):
    drawn = PARTS["layout"].make(scene_of(map=name, **keys))["points"]
    assert np.array(drawn) == pytest.approx(getattr(paper.map(name), embedding)[:, columns], abs=1e-5)


@pytest.mark.parametrize("colour", [*COLOURS, "auc:mcd", "shortfall:mcd"])
def test_every_colouring_shades_each_problem_and_has_a_key(scene_of, paper, colour):
    scene = scene_of(colour=colour)
    colours = colouring(scene)
    assert len(colours.shades) == len(colours.hover) == len(paper.entries)
    assert bool(colours.ticks) != bool(colours.labels)
    json.dumps(PARTS["colouring"].make(scene), allow_nan=False)


def test_a_part_depends_on_no_key_but_its_own(scene_of):
    """Otherwise the page would keep it after a change, and show something stale."""
    scene = scene_of(select=(IRIS,), detector="gauss", pick=3, tour=1, region="easy-many-rows-per-feature")
    changes = {
        **{"map": "unfolded", "dims": 3, "layout": "neighbours", "gallery": True, "colour": "domain", "labels": True},
        **{"search": "iris", "domain": ("biology",), "features": (1, 5), "select": ("sonar.rock",), "others": True},
        **{"compare": "sonar.rock", "pick": 4, "detector": "nn", "zoom": (0, 1, 0, 1), "panel": "about"},
        "members": 3,
    }
    for name, part in PARTS.items():
        others = {key: value for key, value in changes.items() if key not in part.keys}
        assert part.make(scene.with_view(**others)) == part.make(scene), name


def test_a_log_scale_has_real_values_at_their_places(scene_of, paper):
    colours = colouring(scene_of(colour="features"))
    ten_features = next(row for row, entry in enumerate(paper.map().entries) if entry.profile.features == 10)
    places = {label: place for place, label in colours.ticks}
    assert places["10"] == pytest.approx(colours.shades[ten_features] / len(colours.palettes["light"]), abs=0.03)
    assert places["1,000"] - places["100"] == pytest.approx(places["100"] - places["10"])


def test_a_failure_is_a_cross_and_not_a_colour(scene_of, draw, paper):
    failed = {entry.id for entry in paper.entries if "mcd" in entry.profile.failures}
    assert ids(draw(scene_of(colour="auc:mcd"))["missing"]) == failed != set()


def test_home_ground_is_where_a_detector_is_within_two_hundredths_of_the_best(scene_of, paper):
    colours = colouring(scene_of(colour="shortfall:gauss"))
    at_home = [e.profile.best_auc - e.profile.auc_by_detector["gauss"] <= 0.02 for e in paper.map().entries]
    assert [colours.palettes["light"][shade] == colours.palettes["light"][0] for shade in colours.shades] == at_home


def test_a_rare_domain_gets_a_colour_when_it_is_asked_for(scene_of):
    assert "documents" not in colouring(scene_of(colour="domain")).labels
    assert "documents" in colouring(scene_of(colour="domain", domain=("documents",))).labels


@pytest.mark.parametrize(
    ("keys", "passes"),
    [
        ({"search": "SETOSA iris"}, lambda e: e.id == IRIS),
        ({"search": "515"}, lambda e: e.paper_id == 515),
        ({"search": "machine monitoring"}, lambda e: e.domain == "machine monitoring"),
        ({"domain": ("gene-expression", "speech")}, lambda e: e.domain in ("gene expression", "speech")),
        ({"targets": (48, 50)}, lambda e: 48 <= e.profile.targets <= 50),
        ({"features": (4, 9), "auc": (0.9, 1)}, lambda e: 4 <= e.profile.features <= 9 and e.profile.mean_auc >= 0.9),
    ],
)
def test_what_is_filtered_out_is_dimmed_and_not_removed(scene_of, draw, paper, keys, passes):
    marks = draw(scene_of(**keys))
    wanted = {entry.id for entry in paper.entries if passes(entry)}
    assert ids(marks["problem"]) == wanted != set()
    assert ids(marks["dimmed"]) == set(paper.by_id) - wanted


def test_only_a_true_direction_is_drawn(scene_of, paper):
    def named(*atlas, **keys):
        layout = scene_of(*atlas, **keys).layout
        return {edge.quantity for edge in layout.edges} | {arrow["label"] for arrow in layout.arrows}

    assert named() == {"mean_auc", "sample_size"}
    assert named(dims=3) == {"classes apart", "many rows for each feature"}
    assert named(map="targets-only") == {"sample_size"}
    shuffled = replace(paper.map(), xy=np.random.default_rng(0).permutation(paper.map().xy))
    assert named(replace(paper, maps={"all-rows": shuffled})) == named(layout="neighbours") == set()


@pytest.mark.parametrize("others", [False, True])
def test_a_selected_problems_nearest_are_those_by_the_maps_distance(scene_of, paper, others):
    entry = paper.by_id["nist16.0"]
    nearest = paper.map().neighbours(entry.profile, without_family=entry.family if others else None)
    assert scene_of(select=(entry.id,), others=others).nearest_ids == [near.id for near in nearest]


def test_uploads_lie_only_on_the_maps_that_they_can(scene_of, draw, small_atlas, upload_of):
    labelled = upload_of()
    unlabelled = upload_of(outliers=0, number=2)
    for name, drawn in {"unfolded": [labelled], "all-rows": [labelled], "targets-only": [labelled, unlabelled]}.items():
        marks = draw(scene_of(small_atlas, [labelled, unlabelled], map=name))
        assert points(marks["upload"]) == pytest.approx(np.array([one.placement.positions[name].xy for one in drawn]))


def test_users_text_stays_text_in_every_part_and_in_the_figure(scene_of, renamed, upload_of):
    hostile = "<a href='x'>%{x}&"
    upload = upload_of(hostile)
    scene = scene_of(renamed(name=hostile, domain=hostile), [upload], labels=True, colour="domain")
    scene = scene.with_view(select=("blobs-0",), compare=upload.id)
    for part in PARTS.values():
        made = part.make(scene)
        assert "<a href='x'" not in json.dumps(made if isinstance(made, list) else made.get("html"))
    figure = json.dumps(figure_of(scene, "page", ["names", "key"]).to_dict())
    assert "<a " not in figure and "%{x}" not in figure and "&lt;a href='x'&gt;&#37;{x}&amp;" in figure


@pytest.mark.parametrize(("name", "dims"), [("all-rows", 2), ("unfolded", 3)])
def test_a_trace_is_a_path_from_a_star_through_circles(scene_of, draw, small_atlas, blobs, name, dims):
    *_, trace = run_trace(blobs(), small_atlas, "sample-size", values=(40, 20, 6), jobs=1)
    running = RunningTrace(trace, JobState("", "done"))
    marks = draw(scene_of(small_atlas, traces={"blobs-2:sample-size": running}, map=name, dims=dims))
    wanted = np.array([getattr(step.positions[name], "xyz"[:dims]) for step in trace.steps])
    assert points(marks["step"]) == pytest.approx(wanted) and points(marks["start"]) == pytest.approx(wanted[:1])
    assert [step["label"] for step in marks["step"]] == ["40", "20", "6"]
    # mcd needs two rows for each of the four features.
    assert [step["style"]["fill"] == "surface" for step in marks["step"]] == [False, False, True]


def test_the_neighbour_layout_has_uploads_and_traces(scene_of, draw, small_atlas, upload_of, blobs):
    own = blobs(40, 30, features=12, shift=5, seed=2)  # the rows of blobs-2
    *_, trace = run_trace(own, small_atlas, "sample-size", values=(40, 10), jobs=1)
    running = {"blobs-2:sample-size": RunningTrace(trace, JobState("", "done"))}
    marks = draw(scene_of(small_atlas, [upload_of()], running, layout="neighbours"))
    layout = small_atlas.map().xy_neighbours
    assert points(marks["problem"]) == pytest.approx(layout)
    assert points(marks["step"])[0] == pytest.approx(layout[2], abs=1e-3)
    assert np.all((layout.min(axis=0) <= points(marks["upload"])) & (points(marks["upload"]) <= layout.max(axis=0)))


def test_origin_colours_and_filters_and_limits_an_uploads_nearest(scene_of, draw, small_atlas, upload_of):
    real = {"blobs-0", "blobs-3", "blobs-6", "blobs-9"}
    upload = upload_of()
    assert ids(draw(scene_of(small_atlas, origin=("observed",)))["problem"]) == real
    assert labels(colouring(scene_of(small_atlas, colour="origin")))[:2] == ["observed", "classes"]
    scene = scene_of(small_atlas, [upload], real=True)
    assert {near.id for near in scene.neighbours(*scene.subjects([upload.id]))} == real
