import copy
import json
from dataclasses import replace

import numpy as np
import pytest

from occdash.atlas.trace import run_trace, shipped_traces
from occdash.jobs.state import JobState
from occdash.web.map.figures.colouring import colouring
from occdash.web.map.figures.patches import fingerprints, patch_to
from occdash.web.map.figures.theme import THEMES
from occdash.web.map.view import COLOURS
from occdash.web.server.workspace import RunningTrace

IRIS = "iris.iris-setosa"
LIGHT = THEMES["light"]


def points(trace):
    return np.array([trace[axis] for axis in "xyz" if axis in trace], dtype=float).T


@pytest.mark.parametrize(
    ("keys", "embedding", "columns"),
    [({}, "xy", [0, 1]), ({"dims": 3}, "xyz", [0, 1, 2]), ({"dims": 3, "axes": "2,3"}, "xyz", [1, 2])],
)
def test_problems_are_drawn_at_their_positions_on_axes_of_equal_scale(scene_of, draw, paper, keys, embedding, columns):
    figure, traces = draw(scene_of(**keys))
    assert points(traces["problems"]) == pytest.approx(getattr(paper.map(), embedding)[:, columns], abs=1e-5)
    if box := figure["layout"].get("scene"):
        scales = [box["aspectratio"][axis] / np.ptp(box[f"{axis}axis"]["range"]) for axis in "xyz"]
        assert scales == pytest.approx([scales[0]] * 3)
    else:
        assert figure["layout"]["yaxis"]["scaleanchor"] == "x"


@pytest.mark.parametrize("colour", [*COLOURS, "auc:mcd", "shortfall:mcd"])
def test_every_colouring_draws_each_problem_once_and_has_a_legend(scene_of, draw, paper, colour):
    scene = scene_of(colour=colour, features=(1, 300))
    figure, traces = draw(scene)
    drawn = [name for trace in ("dimmed", "missing", "problems") for name in traces[trace]["customdata"]]
    assert sorted(drawn) == sorted(paper.by_id)
    assert bool(colouring(scene, LIGHT).ticks) != bool(colouring(scene, LIGHT).categories)
    json.dumps(figure, allow_nan=False)


def test_a_log_scale_has_real_values_at_their_places(scene_of, paper):
    colours = colouring(scene_of(colour="features"), LIGHT)
    ten_features = next(row for row, entry in enumerate(paper.map().entries) if entry.profile.features == 10)
    places = {label: place for place, label in colours.ticks}
    assert places["10"] == pytest.approx(colours.values[ten_features])
    assert places["1,000"] - places["100"] == pytest.approx(places["100"] - places["10"])


def test_a_failure_is_a_cross_and_not_a_colour(scene_of, draw, paper):
    _, traces = draw(scene_of(colour="auc:mcd"))
    assert set(traces["missing"]["customdata"]) == {e.id for e in paper.entries if "mcd" in e.profile.failures} != set()
    assert traces["missing"]["marker"]["symbol"] == "x"


def test_home_ground_is_where_a_detector_is_within_two_hundredths_of_the_best(scene_of, paper):
    colours = colouring(scene_of(colour="shortfall:gauss"), LIGHT)
    at_home = [e.profile.best_auc - e.profile.auc_by_detector["gauss"] <= 0.02 for e in paper.map().entries]
    assert (colours.values < colours.scale[1][0]).tolist() == at_home


def test_a_tie_between_families_has_no_winner(scene_of, paper):
    colours = colouring(scene_of(colour="winner"), LIGHT)
    assert colours.values[paper.map().index[IRIS]] == 1  # nearly every detector is perfect here
    assert colours.categories[-1][0] == "a tie between families"


def test_a_rare_domain_gets_a_colour_when_it_is_asked_for(scene_of):
    assert "documents" not in dict(colouring(scene_of(colour="domain"), LIGHT).categories)
    assert "documents" in dict(colouring(scene_of(colour="domain", domain=("documents",)), LIGHT).categories)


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
    _, traces = draw(scene_of(**keys))
    wanted = {entry.id for entry in paper.entries if passes(entry)}
    assert set(traces["problems"]["customdata"]) == wanted != set()
    assert set(traces["dimmed"]["customdata"]) == set(paper.by_id) - wanted


def test_arrows_point_the_way_that_their_quantity_rises(scene_of, draw):
    _, traces = draw(scene_of())
    middle, down, _, _, across, _ = points(traces["arrows"])
    assert (down - middle)[0] == pytest.approx(0, abs=1e-4)
    assert down[1] < middle[1] and across[0] > middle[0]
    assert [text.split(" (R² 0.")[0] for text in traces["directions"]["text"]] == [
        "larger sample size",
        "higher mean AUC",
    ]


def test_there_is_no_arrow_for_overlap_on_the_targets_only_map_nor_for_noise(scene_of, draw, paper):
    assert list(scene_of(map="targets-only").directions) == ["sample_size"]
    shuffled = replace(paper.map(), xy=np.random.default_rng(0).permutation(paper.map().xy))
    assert draw(scene_of(replace(paper, maps={"all-rows": shuffled})))[1]["arrows"]["x"] == []


@pytest.mark.parametrize("others", [False, True])
def test_a_selected_problem_is_joined_to_its_nearest_by_g(scene_of, draw, paper, others):
    atlas_map = paper.map()
    row = atlas_map.index["nist16.0"]
    order = [at for at in atlas_map.distances[row].argsort() if at != row]
    nearest = [at for at in order if not (others and atlas_map.entries[at].family == atlas_map.entries[row].family)][
        :10
    ]
    _, traces = draw(scene_of(select=("nist16.0",), others=others))
    assert points(traces["joins"])[1::3] == pytest.approx(atlas_map.xy[nearest], abs=1e-5)


def test_labels_come_on_demand_and_zooming_in_makes_room_for_more(scene_of, draw, paper):
    x, y = paper.map().xy[paper.map().index[IRIS]]

    def named_near_iris(**keys):
        labelled = points(draw(scene_of(**keys))[1]["labels"]).reshape(-1, 2)
        return (np.abs(labelled - [x, y]).max(axis=1) < 0.04).sum()

    assert 0 == named_near_iris() < named_near_iris(labels=True)
    assert named_near_iris(labels=True) < named_near_iris(labels=True, zoom=(x - 0.05, x + 0.05, y - 0.05, y + 0.05))


def test_without_webgl_nothing_needs_it(scene_of, draw):
    figure, _ = draw(scene_of(select=(IRIS,)), webgl=False)
    assert {trace["type"] for trace in figure["data"]} == {"scatter"}


def test_uploads_lie_only_on_the_maps_that_they_can(scene_of, draw, small_atlas, upload_of):
    labelled, unlabelled = upload_of(), upload_of(outliers=0, number=2)
    for name, drawn in {"all-rows": [labelled], "targets-only": [labelled, unlabelled]}.items():
        _, traces = draw(scene_of(small_atlas, [labelled, unlabelled], map=name))
        wanted = [upload.placement.positions[name].xy for upload in drawn]
        assert points(traces["uploads"]) == pytest.approx(np.array(wanted), abs=1e-5)


def test_users_text_stays_text_in_the_figure(scene_of, draw, renamed, upload_of):
    hostile = "<a href='x'>%{x}&"
    upload = upload_of(hostile)
    atlas = renamed(name=hostile, domain=hostile)
    figure, _ = draw(scene_of(atlas, [upload], select=("blobs-0",), labels=True, colour="domain"))
    assert "<a " not in json.dumps(figure)
    assert "%{x}" not in json.dumps(figure)
    assert figure["layout"]["meta"]["cards"][upload.id]["name"] == "&lt;a href='x'&gt;&#37;{x}&amp;"


@pytest.mark.parametrize("dims", [2, 3])
def test_a_trace_is_a_path_from_a_star_through_circles(scene_of, draw, small_atlas, blobs, dims):
    *_, trace = run_trace(blobs(), small_atlas, "sample-size", values=(40, 20, 6), jobs=1)
    running = RunningTrace(trace, JobState("", "done"))
    _, traces = draw(scene_of(small_atlas, traces={"blobs-2:sample-size": running}, dims=dims))
    wanted = np.array([getattr(step.positions["all-rows"], "xyz"[:dims]) for step in trace.steps])
    assert points(traces["path"]) == pytest.approx(wanted, abs=1e-5)
    assert points(traces["path start"]) == pytest.approx(wanted[:1], abs=1e-5)
    assert traces["path start"].get("text") == ["★"] or traces["path start"]["marker"]["symbol"] == "star"
    hollow = [fill == LIGHT.background for fill in traces["path"]["marker"]["color"]]
    assert hollow == [False, False, True]  # mcd needs two rows for each of the four features


@pytest.mark.parametrize("dims", [2, 3])
@pytest.mark.parametrize(
    "change", [{"colour": "auc:mcd"}, {"colour": "domain"}, {"select": (IRIS,)}, {"search": "vowel"}, {"labels": True}]
)
def test_a_patch_gives_the_same_figure_as_drawing_afresh(scene_of, draw, dims, change):
    (before, _), (after, _) = draw(scene_of(dims=dims)), draw(scene_of(dims=dims, **change))
    patched = copy.deepcopy(before)
    for operation in patch_to(after, fingerprints(after), fingerprints(before)).to_plotly_json()["operations"]:
        *steps, last = operation["location"]
        holder = patched
        for step in steps:
            holder = holder[step]
        holder[last] = operation["params"]["value"]
    assert patched == after != before


def test_recolouring_sends_no_positions_and_no_viewpoint(scene_of, draw):
    panned = tuple(scene_of().extent.T.ravel() + 0.001)
    (before, _), (after, _) = draw(scene_of()), draw(scene_of(colour="mean_auc", zoom=panned))
    operations = patch_to(after, fingerprints(after), fingerprints(before)).to_plotly_json()["operations"]
    assert {operation["location"][-1] for operation in operations} == {"marker", "hovertext"}


def test_in_3d_an_uploads_star_and_name_and_all_other_text_are_in_front(scene_of, draw, small_atlas, upload_of):
    upload = upload_of()
    figure, traces = draw(scene_of(small_atlas, [upload], dims=3, labels=True))
    *_, star, name = figure["layout"]["scene"]["annotations"]
    assert (star["text"], name["text"]) == ("★", "mine.csv")
    assert [star[axis] for axis in "xyz"] == pytest.approx(upload.placement.position.xyz, abs=1e-5)
    assert not any("text" in trace["mode"] for trace in traces.values())


def test_steps_keep_their_numbers_however_many_traces_are_drawn(scene_of, draw, paper):
    shipped = {":".join(key): RunningTrace(trace, JobState("", "done")) for key, trace in shipped_traces(paper).items()}
    figure, _ = draw(scene_of(traces=dict(list(shipped.items())[:5])))
    paths = [trace for trace in figure["data"] if trace["name"] == "path"]
    assert len(paths) == 5
    assert paths[0]["text"] == ["200", "100", "50", "25", "15"]


def test_the_neighbour_layout_has_uploads_and_traces_and_no_arrows(scene_of, draw, small_atlas, upload_of, blobs):
    own = blobs(40, 30, features=12, shift=5, seed=2)  # the rows of blobs-2
    *_, trace = run_trace(own, small_atlas, "sample-size", values=(40, 10), jobs=1)
    running = {"blobs-2:sample-size": RunningTrace(trace, JobState("", "done"))}
    _, traces = draw(scene_of(small_atlas, [upload_of()], running, layout="neighbours"))
    layout = small_atlas.map().xy_neighbours
    assert points(traces["problems"]) == pytest.approx(layout)
    assert points(traces["path"])[0] == pytest.approx(layout[2], abs=1e-3)
    assert np.all((layout.min(axis=0) <= points(traces["uploads"])) & (points(traces["uploads"]) <= layout.max(axis=0)))
    assert draw(scene_of(layout="neighbours"))[1]["arrows"]["x"] == []


def test_place_names_give_way_to_problems_names_on_zooming_in(scene_of, draw, paper):
    _, far = draw(scene_of())
    assert (set(far["regions"]["ids"]), far["labels"]["text"]) == ({area.id for area in paper.map().regions}, [])
    _, nearer = draw(scene_of(zoom=tuple(scene_of().extent.T.ravel() / 1.5)))
    assert {region.id for region in paper.map().regions} >= set(nearer["regions"]["ids"])
    assert len(nearer["regions"]["ids"]) > 4
    _, hidden = draw(scene_of(hide_regions=True))
    assert hidden["regions"]["ids"] == hidden["outlines"]["x"] == [] != far["outlines"]["x"]
    x, y = paper.map().xy[paper.map().index[IRIS]]
    _, close = draw(scene_of(zoom=(x - 0.03, x + 0.03, y - 0.03, y + 0.03)))
    assert close["regions"]["ids"] == [] != close["labels"]["text"]


def test_origin_colours_and_filters_and_limits_an_uploads_nearest(scene_of, draw, small_atlas, upload_of):
    real, upload = {"blobs-0", "blobs-3", "blobs-6", "blobs-9"}, upload_of()
    assert set(draw(scene_of(small_atlas, origin=("observed",)))[1]["problems"]["customdata"]) == real
    colours = colouring(scene_of(small_atlas, colour="origin"), LIGHT)
    assert [colours.categories[round(4 * value)][0] for value in colours.values[:2]] == ["observed", "classes"]
    scene = scene_of(small_atlas, [upload], real=True)
    assert {near.id for near in scene.neighbours(*scene.subjects([upload.id]))} == real


def test_a_selection_keeps_its_colour_and_the_rest_step_back(scene_of, draw, paper):
    scene = scene_of(select=(IRIS,), colour="mean_auc")
    _, traces = draw(scene)
    assert traces["problems"]["opacity"] < 0.5 < draw(scene_of())[1]["problems"]["opacity"]
    assert traces["selected"]["marker"]["color"] == [LIGHT.aucs[-1]]  # its mean AUC is 1


def test_the_gallery_is_told_what_to_pick_out_and_has_nothing_drawn_over_it(scene_of, draw, paper):
    figure, traces = draw(scene_of(gallery=True, select=(IRIS,), labels=True))
    nearest = [near.id for near in paper.map().neighbours(paper.by_id[IRIS].profile)]
    assert figure["layout"]["meta"]["picked"] == {"selected": [IRIS], "near": nearest, "faded": True}
    assert [name for name, trace in traces.items() if trace["x"] and trace.get("opacity") != 0] == []
