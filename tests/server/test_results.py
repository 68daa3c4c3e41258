"""Placements, traces and scored rows, as a server gives them."""

import io
from dataclasses import asdict, replace

import pandas as pd
import pytest

from occdash.atlas.files import save_atlas
from occdash.jobs.context import Context, Work
from occdash.jobs.tasks import TASKS
from occdash.limits import Limits
from occdash.store.jobs import StoredJob
from occdash.web.server.workspace import Workspace
from tests.server.harness import CHOICES, Visitor, eventually, frame, table


@pytest.fixture
def workspace(empty_home, small_atlas_folder):
    space = Workspace({"small": small_atlas_folder})
    yield space
    space.jobs.close()


def confirmed(workspace, content):
    upload = workspace.store.add(io.BytesIO(content), len(content), "pumps.csv", "ann")
    upload.confirm({"options": {}, "choices": CHOICES})
    return upload


def saved_on_the_way(workspace, folder, upload, kind, **details):
    """Run a task in this process, and return what was stored at each of its reports and at its end."""
    job, question = workspace.job_on("small", upload.folder, kind, **details)
    job.begin({"question": question})
    context = Context({"small": folder}, {"small": workspace.atlases["small"].fingerprint}, None, asdict(Limits()))
    seen = []
    TASKS[kind](Work(job, context, lambda _: seen.append(job.result())))
    return [result for result in (*seen, job.result()) if result]


def test_a_provisional_position_comes_first_then_the_final_one_then_advice(workspace, small_atlas_folder):
    saved = saved_on_the_way(workspace, small_atlas_folder, confirmed(workspace, table()), "place")
    stages = [(result["provisional"], "advice" in result) for result in saved]
    assert list(dict.fromkeys(stages)) == [(True, False), (False, False), (False, True)]
    assert saved[0]["placement"]["profile"] != saved[-1]["placement"]["profile"]


def test_a_traces_steps_appear_as_they_finish(workspace, small_atlas_folder):
    saved = saved_on_the_way(workspace, small_atlas_folder, confirmed(workspace, table()), "trace", vary="mean-shift")
    assert [len(trace["steps"]) for trace in saved] == [1, 2, 3, 4, 5, 5]


def test_after_a_rebuild_an_upload_and_its_trace_are_placed_again(workspace, small_atlas, tmp_path):
    def finished(space):
        eventually(lambda: not (space.placed(upload.id, "small").job.active or trace(space).job.active))
        return space.placed(upload.id, "small")

    def trace(space):
        return space.trace(upload.id, "features", "small")

    upload = confirmed(workspace, table(features=2))
    assert trace(workspace) is None
    workspace.start_trace(upload.id, "features", "small")
    before = finished(workspace)
    stored = {job: job.result() for job in StoredJob.all_in(upload.folder)}

    doubled = {name: replace(found, xy=2 * found.xy, xyz=2 * found.xyz) for name, found in small_atlas.maps.items()}
    save_atlas(replace(small_atlas, maps=doubled), tmp_path / "rebuilt")
    rebuilt = Workspace({"small": tmp_path / "rebuilt"})
    after = finished(rebuilt)
    rebuilt.jobs.close()

    assert (before.notes, "placed again" in after.notes[0]) == ((), True)
    assert after.placement.position.xy != before.placement.position.xy
    assert after.placement.atlas_fingerprint == trace(rebuilt).trace.atlas_fingerprint != small_atlas.fingerprint
    assert {job: job.result() for job in stored} == stored


@pytest.fixture(scope="module")
def placed(server):
    uploader = Visitor(server.url)
    upload = uploader.send(table(), 'a"b\r\nX: <i>é.csv')
    assert uploader.ended(uploader.place(upload))["status"] == "done"
    return uploader, upload


def score(placed, content=None, **asked):
    uploader, upload = placed
    if content:
        asked["table"] = uploader.expect("POST", f"uploads/{upload}/tables?name=new.csv", data=content).json()
    asked = {"detector": "gauss", "false_alarm": 0.05} | asked
    return uploader.ended(uploader.expect("POST", f"uploads/{upload}/score", json=asked).json()["job"])


def test_scored_rows_are_the_uploaders_alone_and_stay_text(placed, stranger):
    uploader, upload = placed
    job = score(placed, frame(seed=3).assign(remark="=1+1").to_csv(index=False).encode())["id"]
    download = uploader.expect("GET", f"scores/{job}")
    rows = pd.read_csv(io.BytesIO(download.content))
    assert rows.groupby("state")["outlier"].mean().round().to_dict() == {"good": 0, "worn": 1}
    assert not rows["remark"].str.startswith("=").any()
    assert download.headers["Content-Disposition"] == "attachment; filename=new-scored.csv"
    for method, path in [("GET", f"scores/{job}"), *(("POST", f"uploads/{upload}/{to}") for to in ("score", "tables"))]:
        assert stranger.ask(method, path, json={}).status_code == 403
    assert len(stranger.expect("GET", "progress", params={"upload": upload}).json()["jobs"]) == 1


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"content": table(features=2)}, "x2"),
        ({}, "no rows to score"),
        ({"content": table(), "detector": "oracle"}, "oracle"),
        ({"table": {"file": "upload.json", "name": ""}}, "not stored with this upload"),
    ],
    ids=["missing column", "no unlabelled rows", "unknown detector", "another file"],
)
def test_a_scoring_that_cannot_be_done_says_why(placed, asked, cause):
    ended = score(placed, **asked)
    assert ended["status"] == "failed"
    assert cause in ended["message"]
    assert placed[0].ask("GET", f"scores/{ended['id']}").status_code == 404


def test_the_report_is_for_anyone_with_the_link_and_names_stay_text(placed, stranger):
    report = stranger.expect("GET", f"uploads/{placed[1]}/report")
    assert "&lt;i&gt;é.csv" in report.text
    assert "X" not in report.headers
    assert report.headers["Content-Disposition"].startswith('attachment; filename="a_b_X_ _i_e-report.html"')


def test_a_copy_can_be_placed_with_other_choices_and_the_original_cannot(placed):
    uploader, upload = placed
    other = {"label": "state", "targets": ["worn"]}
    assert "already placed" in uploader.ask("POST", f"uploads/{upload}/place", json={"choices": other}).text
    copy = uploader.expect("POST", f"uploads/{upload}/copy").json()
    assert copy["settings"]["choices"] == CHOICES
    assert uploader.ended(uploader.place(copy["id"], other))["status"] == "done"


def test_a_trace_that_cannot_run_says_why(workspace):
    upload = confirmed(workspace, table(outliers=0))
    for subject, cause in ((upload.id, "needs at least 3 labelled outliers"), ("blobs-0", "does not keep them")):
        workspace.start_trace(subject, "label-flip", "small")
        eventually(lambda subject=subject: workspace.trace(subject, "label-flip", "small").job.stopped)
        assert cause in workspace.trace(subject, "label-flip", "small").job.message
