"""An upload's scored rows, which are for its uploader alone."""

from contextlib import suppress
from dataclasses import dataclass

from occdash.arrays import Json
from occdash.errors import InputError
from occdash.jobs.state import JobState
from occdash.scoring.summary import ScoreSummary
from occdash.store.documents import read_document, write_document
from occdash.store.jobs import StoredJob
from occdash.store.uploads import Upload
from occdash.web.server.visitor import owns
from occdash.web.server.workspace import Workspace

_CURRENT = "scoring.json"  # The id of the job on show, by atlas.


@dataclass(frozen=True)
class ScoringView:
    """`table` is the second table's `file` and `name`, or None for the upload's own unlabelled rows."""

    job: JobState
    table: Json | None
    options: Json
    detector: str
    false_alarm: float
    sheets: tuple[str, ...]
    notes: tuple[str, ...]
    summary: ScoreSummary | None


def start_scoring(workspace: Workspace, upload: Upload, atlas_name: str, **details: object) -> JobState:
    """Earlier scorings stay stored, so going back to one is immediate; one that is still under way is cancelled."""
    job, question = workspace.job_on(atlas_name, upload.folder, "score", **details)
    current = read_document(upload.folder / _CURRENT) or {}
    if (earlier := workspace.store.job(current.get(atlas_name, ""))) and earlier != job:
        workspace.jobs.cancel(earlier)
    state = workspace.jobs.start(job, question)
    write_document(upload.folder / _CURRENT, current | {atlas_name: job.id})
    return state


def current_scoring(workspace: Workspace, upload_id: str, atlas_name: str) -> ScoringView | None:
    """The last one that was asked for on this atlas, if the visitor is the uploader."""
    with suppress(InputError):  # Unreadable files must not hide the placement. Scoring again names the cause.
        if (upload := workspace.store.get(upload_id)) and owns(upload):
            job = workspace.store.job((read_document(upload.folder / _CURRENT) or {}).get(atlas_name, ""))
            if job and (state := workspace.jobs.state(job)):
                return _scoring(job, state)
    return None


def _scoring(job: StoredJob, state: JobState) -> ScoringView:
    asked, result = job.question(), job.result() or {}
    return ScoringView(
        job=state,
        table=asked["table"],
        options=asked["options"],
        detector=asked["detector"],
        false_alarm=asked["false_alarm"],
        sheets=tuple(result.get("sheets", ())),
        notes=tuple(result.get("notes", ())),
        summary=ScoreSummary.from_json(result["summary"]) if "summary" in result else None,
    )
