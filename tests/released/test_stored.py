"""What version 1.0 stored must open in every later one. Never write `1.0` again; add a folder beside it."""

import json
import shutil
from pathlib import Path

import pytest
from flask import Flask

import occdash
from occdash.web.server.scorings import current_scoring
from occdash.web.server.workspace import Workspace
from tests.server.harness import eventually

STORED = Path(__file__).parent / "1.0"
[UPLOAD] = [folder.name for folder in (STORED / "uploads").iterdir()]


@pytest.fixture
def workspace(empty_home):
    shutil.copytree(STORED / "uploads", empty_home / "uploads")
    space = Workspace({"small": STORED / "atlas"})
    yield space
    space.jobs.close()


def test_an_upload_opens_with_its_result_trace_and_scored_rows_and_nothing_is_computed(workspace):
    with Flask(__name__).test_request_context(headers={"Cookie": "occdash_visitor=uploader"}):
        placed, scoring = workspace.placed(UPLOAD, "small"), current_scoring(workspace, UPLOAD, "small")
    traced = workspace.trace(UPLOAD, "features", "small")
    assert placed.job.status == traced.job.status == scoring.status == "done"
    assert (placed.name, placed.owned, placed.target_names, placed.notes) == ("pumps.csv", True, ("good",), ())
    assert (placed.placement.map, placed.placement.profile.targets) == ("all-rows", 40)
    assert placed.advice.detector == placed.advice.ranking[0].detector
    assert [step.value for step in traced.trace.steps] == [2, 1]
    assert current_scoring(workspace, UPLOAD, "small") is None


def test_an_upload_and_its_trace_get_their_places_on_the_unfolded_map(workspace):
    stored = {path: path.read_bytes() for path in workspace.store.root.rglob("result.json")}
    assert workspace.placed(UPLOAD, "small").placement.main_map == "unfolded"
    eventually(lambda: workspace.trace(UPLOAD, "features", "small", "unfolded").job.status == "done")
    steps = workspace.trace(UPLOAD, "features", "small", "unfolded").trace.steps
    assert [step.value for step in steps if step.unfolded] == [2, 1]
    assert all(path.read_bytes() == content for path, content in stored.items())


@pytest.mark.parametrize("pattern", ["upload.json", "settings.json", "jobs/place-*/result.json"])
def test_a_file_of_a_newer_format_is_refused_and_left_untouched(workspace, pattern):
    [file] = (workspace.store.root / UPLOAD).glob(pattern)
    file.write_text(newer := json.dumps({"format": 2, "content": "something else"}))
    placed = workspace.placed(UPLOAD, "small")
    assert placed.placement is None
    assert "newer occdash" in placed.job.message
    assert file.read_text() == newer


def test_a_users_atlas_opens_whole_and_places_a_table_where_it_did(workspace):
    stored, exported = json.loads((STORED / "atlas" / "atlas.json").read_text()), occdash.export(STORED / "atlas")
    assert [problem["id"] for problem in exported.to_json()["problems"]] == [p["id"] for p in stored["problems"]]
    assert exported.to_json()["stress"]["2d"] == stored["maps"]["all-rows"]["stress_2d"]
    again = occdash.place(
        STORED / "uploads" / UPLOAD / "table", label="state", target="good", atlas=exported.atlas, jobs=1
    )
    assert again.xy == pytest.approx(workspace.placed(UPLOAD, "small").placement.position.xy, abs=0.01)
