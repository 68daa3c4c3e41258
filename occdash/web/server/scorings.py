"""An upload's scored rows, which are for its uploader alone."""

from dataclasses import dataclass

from occdash.advice.summary import ScoreSummary
from occdash.arrays import Json
from occdash.store.documents import read_document, write_document
from occdash.store.jobs import StoredJob
from occdash.store.uploads import Upload
from occdash.web.server.state import JobState
from occdash.web.server.visitor import owns
from occdash.web.server.workspace import Workspace

_CURRENT = "scoring.json"


@dataclass(frozen=True)
class Scoring:
    """`table` is the second table's `file` and `name`, or None for the upload's own unlabelled rows."""

    job: JobState
    table: Json | None
    options: Json
    detector: str
    false_alarm: float
    summary: ScoreSummary | None


def start_scoring(workspace: Workspace, upload: Upload, atlas_name: str, **details: object) -> JobState:
    """Earlier scorings stay stored, so going back to one is immediate; one that is still under way is cancelled."""
    job, question = workspace.job_on(atlas_name, upload.folder, "score", **details)
    if (earlier := _current_job(workspace, upload)) and earlier != job:
        workspace.jobs.cancel(earlier)
    state = workspace.jobs.start(job, question)
    write_document(upload.folder / _CURRENT, {"job": job.id})
    return state


def current_scoring(workspace: Workspace, upload_id: str) -> Scoring | None:
    """The last one that was asked for, if the visitor is the uploader."""
    upload = workspace.store.get(upload_id)
    job = _current_job(workspace, upload) if upload and owns(upload) else None
    state = workspace.jobs.state(job) if job else None
    if not (job and state):
        return None
    asked, result = job.question(), job.result()
    summary = ScoreSummary.from_json(result) if result and state.status == "done" else None
    return Scoring(state, asked["table"], asked["options"], asked["detector"], asked["false_alarm"], summary)


def _current_job(workspace: Workspace, upload: Upload) -> StoredJob | None:
    current = read_document(upload.folder / _CURRENT)
    return workspace.store.job(current["job"]) if current else None
