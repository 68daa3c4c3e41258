"""An upload's scored rows, which are for its uploader alone."""

from contextlib import suppress

from occdash.errors import InputError
from occdash.jobs.state import JobState
from occdash.store.documents import read_document, write_document
from occdash.store.uploads import Upload
from occdash.web.server.visitor import owns
from occdash.web.server.workspace import Workspace

_CURRENT = "scoring.json"  # The id of the job on show, by atlas.


def start_scoring(workspace: Workspace, upload: Upload, atlas_name: str, **details: object) -> JobState:
    """Earlier scorings stay stored, so going back to one is immediate; one that is still under way is cancelled."""
    job, question = workspace.job_on(atlas_name, upload.folder, "score", **details)
    current = read_document(upload.folder / _CURRENT) or {}
    if (earlier := workspace.store.job(current.get(atlas_name, ""))) and earlier != job:
        workspace.jobs.cancel(earlier)
    state = workspace.jobs.start(job, question)
    write_document(upload.folder / _CURRENT, current | {atlas_name: job.id})
    return state


def current_scoring(workspace: Workspace, upload_id: str, atlas_name: str) -> JobState | None:
    """The last one that was asked for on this atlas, if the visitor is the uploader."""
    with suppress(InputError):  # Unreadable files must not hide the placement. Scoring again names the cause.
        if (upload := workspace.store.get(upload_id)) and owns(upload):
            job = workspace.store.job((read_document(upload.folder / _CURRENT) or {}).get(atlas_name, ""))
            return workspace.jobs.state(job) if job else None
    return None
