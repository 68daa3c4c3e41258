"""The atlases in precomputed/."""

import numpy as np
import pytest

from occdash import load_atlas
from occdash.atlas.build import probe_problem
from occdash.atlas.paper_traces import PAPER_TRACES
from occdash.atlas.profile import ARRAY_FIELDS, MAPS
from occdash.atlas.profiling import profile_problem
from occdash.atlas.summary import directions
from occdash.atlas.trace import shipped_traces
from occdash.method.embedding import place_point, stress
from occdash.method.protocol import PAPER, WIDE


@pytest.fixture(scope="module")
def atlases():
    return {name: load_atlas(name) for name in ("paper", "wide")}


@pytest.fixture(params=["paper", "wide"])
def atlas(request, atlases):
    return atlases[request.param]


def test_every_problem_is_there_under_the_current_protocol(atlases):
    paper, wide = atlases.values()
    assert (len(paper.entries), paper.protocol, paper.left_out) == (91, PAPER, {})
    assert (len(wide.by_id), wide.protocol, wide.left_out) == (1088, WIDE, {})
    assert set(paper.by_id) < set(wide.by_id)
    assert load_atlas().name == "wide"


def test_the_detectors_have_not_drifted_from_the_atlas(atlas):
    """If this fails after a change to a detector, raise REVISION in the registry and build both atlases again."""
    now = profile_problem(probe_problem(), atlas.protocol)
    assert now.failures == atlas.probe.failures
    for name in ARRAY_FIELDS:  # another processor's rounding may turn one of the 100 to 150 held-out verdicts
        assert getattr(now, name) == pytest.approx(
            getattr(atlas.probe, name), abs=0.011 if "disagreement" in name else 0.004
        )


@pytest.mark.parametrize("name", MAPS)
def test_a_problem_placed_by_its_own_distances_finds_its_point_or_a_better_one(atlas, name):
    found = atlas.maps[name]
    for points in (found.xy, found.xyz):
        for row in range(0, len(points), len(points) // 12):
            others, distances = np.delete(points, row, axis=0), np.delete(found.distances[row], row)
            own = np.linalg.norm(np.linalg.norm(others - points[row], axis=1) - distances) / np.linalg.norm(distances)
            assert place_point(others, distances)[1] <= own + 1e-9


@pytest.mark.parametrize("name", MAPS)
def test_the_stored_stress_is_true_and_sample_size_rises_downward(atlas, name):
    found = atlas.maps[name]
    assert (found.stress_2d, found.stress_3d) == pytest.approx(
        [stress(p, found.distances) for p in (found.xy, found.xyz)]
    )
    assert found.stress_3d < found.stress_2d < 0.25
    across, up = directions(found.entries, found.xy)["sample_size"].slope
    assert up < -abs(across) if name == "unfolded" else up < 0 == round(across, 9)


def test_mean_auc_rises_to_the_right_and_targets_alone_say_nothing_of_it(atlas):
    assert directions(atlas.entries, atlas.maps["all-rows"].xy)["mean_auc"].slope[0] > 0
    assert "mean_auc" not in directions(atlas.entries, atlas.maps["targets-only"].xy)


def test_the_papers_landmarks(atlases):
    found = atlases["paper"].map()
    row = {entry.paper_id: row for row, entry in enumerate(found.entries)}
    assert found.entries[row[515]].profile.mean_auc == pytest.approx(0.33, abs=0.05)
    assert found.entries[row[530]].profile.mean_auc == pytest.approx(0.96, abs=0.03)
    height = found.xy[:, 1].argsort().argsort() / len(found.xy)
    assert height[row[591]] < 0.25
    assert height[row[572]] > 0.75


def test_the_papers_traces_were_made_on_this_atlas(atlases):
    paper = atlases["paper"]
    traces = shipped_traces(paper)
    assert len(traces) == sum(map(len, PAPER_TRACES.values()))
    assert {trace.atlas_fingerprint for trace in traces.values()} == {paper.fingerprint}
    assert traces["breast-wisconsin.benign", "sample-size"].values == (458, 200, 100, 50, 25, 15)
    assert traces["breast-wisconsin.benign", "label-flip"].values == (0, 50, 100, 200)
    assert paper.by_id["breast-wisconsin.malignant"].profile.targets == 241
    assert traces["breast-wisconsin.malignant", "mean-shift"].values == (0.5, 1, 2, 3, 4)
