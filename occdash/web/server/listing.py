"""What tells a visitor's uploads apart in their list. Nothing here starts a job."""

from dataclasses import dataclass

from occdash.advice.results import Advice
from occdash.atlas.placement import Placement
from occdash.errors import InputError
from occdash.limits import size_in_words
from occdash.notices import plainly
from occdash.store.answers import read_answers
from occdash.store.documents import understanding
from occdash.store.jobs import StoredJob
from occdash.store.uploads import Upload
from occdash.tables.table import counted, listed
from occdash.web.server.workspace import Workspace, model_in_words, own_rows_job

_WITHOUT_LABEL = {"normal": "all rows normal", "unknown": "no label"}
_UNDER_WAY = {"queued": "Waiting", "running": "Being worked on"}


@dataclass(frozen=True)
class Summary:
    """A `draft` was previewed, but its choices were never confirmed."""

    result: str
    facts: tuple[str, ...] = ()
    draft: bool = False


def summary(workspace: Workspace, upload: Upload) -> Summary:
    try:
        with understanding("upload"):
            return _summary(workspace, upload)
    except (InputError, OSError) as error:
        return Summary(str(error) if isinstance(error, InputError) else "Its stored file is gone.")


def _summary(workspace: Workspace, upload: Upload) -> Summary:
    Upload.read(upload.folder)  # Raises if it was only salvaged.
    size, settings = size_in_words(upload.path.stat().st_size), upload.settings()
    if settings is None:
        previewed = StoredJob.latest_in(upload.folder, "preview")
        state = previewed and workspace.jobs.state(previewed)
        refusal = state and state.status == "failed" and f"Could not be read. {plainly(state.message)}"
        return Summary(refusal or "Not finished: its choices are still open", (size,), draft=True)
    choices, start = settings["choices"], upload.start()
    label = _WITHOUT_LABEL.get(start) or f"label “{choices['label']}”, normal: {listed(choices['targets'], 3)}"
    job = StoredJob.latest_in(upload.folder, "place")
    state = job and workspace.jobs.state(job)
    if not (job and state and state.status == "done"):
        return Summary(_UNDER_WAY.get(state.status, state.message) if state else "Waiting", (label, size))
    result = job.result() or {}
    profile = result["placement"]["profile"]
    rows = counted(profile["targets"] + profile["outliers"] + result["unlabelled"], "row")
    facts = (label, f"{rows}, {counted(profile['features'], 'feature')}", size)
    if start == "unknown":
        if said := [answer for answer in read_answers(upload).values() if answer != "skip"]:
            return Summary(f"{counted(said.count('outlier'), 'outlier')} in {counted(len(said), 'answer')}", facts)
        found = own_rows_job(upload)[0].result() or {}
        return Summary(counted(found["standing_out"], "suspect row") if "standing_out" in found else "Placed", facts)
    return Summary(model_in_words(Advice.from_json(result["advice"]), Placement.from_json(result["placement"])), facts)
