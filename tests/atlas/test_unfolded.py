"""The unfolded map, on which position says how hard a problem is."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import occdash
from occdash.atlas import files
from occdash.atlas.assemble import make_map
from occdash.atlas.edges import edges
from occdash.atlas.fold import holds_both_kinds
from occdash.atlas.placement import locate, place, with_unfolded
from occdash.atlas.summary import quantities
from occdash.atlas.trace import shipped_traces
from occdash.detectors.base import Detector
from occdash.method.embedding import fit_plane
from occdash.tables.problem import Problem

RELEASED = Path(__file__).parents[1] / "released"


@pytest.fixture(scope="module")
def wide():
    return occdash.load_atlas("wide")


def test_its_distance_is_g_and_half_of_e_each_over_its_median(small_atlas):
    found = small_atlas.map("unfolded")
    g = small_atlas.map("all-rows").distances
    e = np.nanmean(np.abs(found.aucs[:, None] - found.aucs), axis=2)
    assert np.isnan(found.aucs).any()
    between = np.triu_indices(len(g), 1)
    expected = g / np.median(g[between]) + e / np.median(e[between]) / 2
    assert found.distances == pytest.approx(expected)
    assert found.distances_to(found.entries[3].profile) == pytest.approx(expected[3])
    assert found.distance_between(found.entries[3].profile, found.entries[7].profile) == pytest.approx(expected[3, 7])


def test_wide_has_no_fold_and_both_directions(wide):
    found = wide.map("unfolded")
    nearest = found.distances.argsort(axis=1)[:, :11]
    assert sum(holds_both_kinds([found.entries[row].profile for row in rows]) for rows in nearest) <= 5
    values = quantities(found.entries)
    ease, size = fit_plane(found.xy, values["mean_auc"]), fit_plane(found.xy, values["sample_size"])
    assert ease.r_squared >= 0.85 and size.r_squared >= 0.5
    assert ease.slope[0] > 0 == round(ease.slope[1], 9) and size.slope[1] < 0


def test_two_gaussians_move_steadily_right_as_they_part(wide):
    targets, outliers = np.random.default_rng(0).normal(size=(2, 100, 2))
    placed = [place(Problem(targets, outliers + np.array([sigmas, 0])), wide, jobs=1) for sigmas in range(6)]
    assert (np.diff([one.positions["unfolded"].xy[0] for one in placed]) > 0).all()


def test_copies_of_one_problem_still_make_a_map(small_atlas):
    found = make_map("unfolded", small_atlas.protocol, small_atlas.entries[:1] * 5)
    assert np.isfinite([found.xy, found.xy_neighbours]).all() and not found.distances.any()


@pytest.mark.parametrize("release", ["1.0", "2.0", "3.0"])
def test_a_stored_atlas_gets_it_without_a_fit_and_lays_it_out_once(release, empty_home, tmp_path, monkeypatch):
    monkeypatch.delattr(Detector, "fit")
    folder = shutil.copytree(RELEASED / release / "atlas", tmp_path / "atlas")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    atlas = occdash.load_atlas(folder)
    built = make_map("unfolded", atlas.protocol, atlas.map("all-rows").entries)
    assert atlas.main_map.name == "unfolded" and atlas.map().name == "all-rows"
    assert {path: path.read_bytes() for path in folder.iterdir()} == before

    monkeypatch.delattr(files, "make_map")
    again = occdash.load_atlas(folder)
    upgraded = occdash.load_atlas(occdash.upgrade(folder) and folder)
    for found in (atlas, again, upgraded):
        assert found.fingerprint == atlas.fingerprint and found.main_map.unfolding == built.unfolding
        for layout in ("xy", "xyz", "xy_neighbours"):
            assert getattr(found.main_map, layout) == pytest.approx(getattr(built, layout))


def test_a_stored_placement_gets_the_position_that_a_new_one_has(small_atlas):
    new = locate(replace(small_atlas.entries[0].profile), small_atlas)
    old = replace(new, positions={name: new.positions[name] for name in ("all-rows", "targets-only")})
    assert with_unfolded(old, small_atlas).positions == new.positions


def test_the_shipped_traces_and_suites_lie_on_it(wide):
    steps = [step for trace in shipped_traces(occdash.load_atlas("paper")).values() for step in trace.steps]
    assert all(bool(step.unfolded) == bool(step.positions) for step in steps)
    stored = json.loads((files.atlas_folder("wide").parent / "suites" / "adbench.wide.json").read_text())
    assert all("unfolded" in problem["placement"]["positions"] for problem in stored["problems"].values())
    assert occdash.cover("adbench", wide).atlas_map.name == "unfolded"


def test_people_read_the_unfolded_map_and_programs_keep_the_papers(small_atlas, labelled, blobs):
    problem = blobs(seed=40)
    placed = occdash.place(labelled(problem.targets, problem.outliers), label="label", target="ok", atlas=small_atlas)
    told = placed.to_json()
    assert (told["map"], told["xy"]) == ("all-rows", list(placed.placement.positions["all-rows"].xy))
    assert told["unfolded"]["xy"] == list(placed.unfolded.xy) != told["xy"]
    assert [near["id"] for near in told["unfolded"]["neighbours"]] == [near.id for near in placed.unfolded.neighbours]
    listed = repr(placed).partition("the unfolded map of the atlas small:\n")[2].splitlines()[:5]
    assert [line.split(" (")[0].strip() for line in listed] == [n["name"] for n in told["unfolded"]["neighbours"][:5]]
    assert "The unfolded map" in placed.to_html() and "distort" not in placed.to_html() + repr(placed)


def test_with_too_few_outliers_there_is_no_place_on_it(small_atlas, blobs):
    placed = occdash.place(blobs().targets, atlas=small_atlas, jobs=1)
    assert placed.unfolded is None and placed.to_json()["unfolded"] is None
    assert placed.region == "many rows per feature"


def test_the_edges_say_which_way_things_run_and_their_ticks_are_true(wide):
    found = wide.map("unfolded")
    across, upward = edges(found)
    assert (across.start, across.end) == ("classes overlap", "classes apart")
    assert (upward.start, upward.end) == ("many rows for each feature", "few rows for each feature")
    assert len(across.ticks) >= 4 and len(upward.ticks) >= 3
    values = quantities(found.entries)
    for edge, scale, tolerance in ((across, float, 0.02), (upward, np.log10, 0.3)):
        for tick in edge.ticks:
            nearest = np.abs(found.xy[:, edge.axis] - tick.position) < 0.15
            typical = np.median(values[edge.quantity][nearest])
            assert typical == pytest.approx(scale(float(tick.label)), abs=tolerance)


def test_edges_follow_the_drawing_and_are_left_out_where_nothing_runs(wide):
    found = wide.map("unfolded")
    across, upward = edges(found, -found.xy[:, ::-1])
    assert (across.start, upward.start) == ("few rows for each feature", "classes apart")
    assert [tick.position for tick in upward.ticks] == sorted(tick.position for tick in upward.ticks)
    assert edges(found, np.random.default_rng(0).normal(size=found.xy.shape)) == ()
    assert [edge.quantity for edge in edges(wide.map("targets-only"))] == ["sample_size"]
