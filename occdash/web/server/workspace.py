"""All that the page may know of uploads and traces: what anyone with the link sees, and never the rows."""

import atexit
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Self

from occdash import paths
from occdash.advice.results import Advice
from occdash.arrays import Json
from occdash.atlas.atlas import Atlas
from occdash.atlas.files import SHIPPED_ATLASES, atlas_folder, load_atlas
from occdash.atlas.placement import Placement, with_unfolded
from occdash.atlas.portraits import Portrait
from occdash.atlas.trace import QUANTITIES, Trace
from occdash.errors import InputError
from occdash.jobs.playing import PlayWorkers
from occdash.jobs.questions import OWN, SCORER
from occdash.jobs.state import JobState
from occdash.limits import Limits
from occdash.reports.placement import describe
from occdash.store.documents import understanding
from occdash.store.jobs import StoredJob
from occdash.store.uploads import Upload, UploadStore, told_apart
from occdash.tables.choices import Choices
from occdash.tables.table import ReadOptions
from occdash.web.server.jobs import Jobs
from occdash.web.server.visitor import owns

_PLACED_AGAIN = "The atlas has been rebuilt since this table was uploaded, so it was placed again."


@dataclass(frozen=True)
class UploadView:
    """An upload on one atlas. While its job runs, `placement` is None at first and then `provisional`.

    `warnings` are about the table, beside the placement's own. `owned` is true in the uploader's browser.
    Any other browser gets the `portrait` only while `portrait_shared`.
    """

    id: str
    name: str
    job: JobState
    owned: bool = False
    placement: Placement | None = None
    provisional: bool = False
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    target_names: tuple[str, ...] = ()
    outlier_names: tuple[str, ...] = ()
    unlabelled: int = 0
    structure: Json = field(default_factory=dict)  # as `Structure.named` gives it
    advice: Advice | None = None
    settings: Json = field(default_factory=dict)
    portrait: Portrait | None = None
    portrait_shared: bool = False
    plane: Json | None = None  # the boundaries of a table of two numeric columns, for the uploader alone

    @property
    def model_auc(self) -> str:
        is_shown = self.settings.get("start") != "unknown"
        return model_in_words(self.advice, self.placement) if is_shown and self.advice and self.placement else ""

    @property
    def all_warnings(self) -> tuple[str, ...]:
        """Those that `occdash place` prints, but for the ones that quote a cell."""
        of_place = self.placement.warnings if self.placement and not self.provisional else ()
        return (*self.warnings, *(self.advice.warnings if self.advice else ()), *of_place)

    @property
    def description(self) -> str:
        unknown = self.settings.get("start") == "unknown"
        return describe(Choices.from_json(self.settings["choices"]), self.outlier_names, unknown)


@dataclass(frozen=True)
class RunningTrace:
    """`trace` holds the steps that have finished."""

    trace: Trace | None
    job: JobState


def model_in_words(advice: Advice, placement: Placement) -> str:
    """For the list and the map alike. A model may join several detectors, and so do better than any."""
    aucs = [f", AUC {ranked.auc:.2f}" for ranked in advice.ranking if ranked.detector == advice.detector]
    best = placement.profile.best_auc
    alone = f"; the best single detector has {best:.2f}" if aucs and best is not None else ""
    return f"Model: {advice.detector}{''.join(aucs)}{alone}"


def named_apart(uploads: Iterable[UploadView]) -> dict[str, UploadView]:
    """By id, for one view. Those of two people, or of an earlier release, may have one name."""
    named: dict[str, UploadView] = {}
    for upload in uploads:
        named[upload.id] = replace(upload, name=told_apart(upload.name, [other.name for other in named.values()]))
    return named


def own_rows_job(upload: Upload) -> tuple[StoredJob, Json]:
    """The job that sets an upload's rows against each other, and its question. It needs no atlas."""
    return StoredJob.asking(upload.folder, "rows", {"rows": OWN}, SCORER), {"rows": OWN}


class Workspace:
    """`folders` gives each atlas's folder by its name in links. The first is the default."""

    def __init__(self, folders: Mapping[str, Path], data_dir: Path | None = None, jobs: int = -1) -> None:
        self.atlases: dict[str, Atlas] = {name: load_atlas(folder) for name, folder in folders.items()}
        self.limits = Limits.from_environment()
        self.play_workers = PlayWorkers(jobs)
        self.store = UploadStore(paths.home().resolve() / "uploads", self.limits.max_disk_bytes)
        self.store.sweep()
        context = {
            "atlases": {name: str(folder.resolve()) for name, folder in folders.items()},
            "fingerprints": {name: atlas.fingerprint for name, atlas in self.atlases.items()},
            "data_dir": data_dir and str(data_dir.resolve()),
            "limits": asdict(self.limits),
            "jobs": jobs,
        }
        self.jobs = Jobs(self.store, self.limits, context)
        atexit.register(self.jobs.close)

    @classmethod
    def open(cls, atlas: str | Path | None = None, data_dir: Path | None = None, jobs: int = -1) -> Self:
        """The shipped atlases, after the one that is asked for."""
        shipped = {name: atlas_folder(name) for name in SHIPPED_ATLASES if (atlas_folder(name) / "atlas.json").exists()}
        if atlas is None:
            return cls(shipped, data_dir, jobs)
        name, folder = load_atlas(atlas).name, atlas_folder(atlas)
        return cls({name: folder} | {other: shipped[other] for other in shipped if other != name}, data_dir, jobs)

    def placed(self, upload_id: str, atlas_name: str) -> UploadView | None:
        """None for an unknown or deleted upload. One that has not been on this atlas yet is now placed on it."""
        upload = None
        try:
            with understanding("upload"):
                upload = self.confirmed(upload_id)
                return self.view_of(upload, atlas_name) if upload else None
        except InputError as error:  # Its files are damaged or of a newer format, or the queue is full.
            return UploadView(upload_id, upload.title if upload else "Upload", JobState("", "failed", str(error)))

    def trace(self, subject: str, vary: str, atlas_name: str, map_name: str = "") -> RunningTrace | None:
        """The trace of an upload or of an atlas's problem, or None if nobody has started it.

        One that an earlier release stored has no profiles to place on the unfolded map. When it is wanted there, it
        is run again as a job of its own.
        """
        try:
            if (asked := self._trace_job(subject, vary, atlas_name)) is None:
                return None
            job, question = asked
            if job.request() is None and not job.other_editions():
                return None
            stored = self._running_trace(job, question)
            if map_name != "unfolded" or not stored.trace or stored.trace.main_map != "all-rows":
                return stored
            again = self._running_trace(*self.job_on(atlas_name, job.holder, "trace", **question, map=map_name))
            return replace(again, trace=again.trace or stored.trace)
        except InputError as error:
            return RunningTrace(None, JobState("", "failed", str(error)))

    def start_trace(self, subject: str, vary: str, atlas_name: str) -> None:
        if (asked := self._trace_job(subject, vary, atlas_name)) is None:
            raise InputError("There is no such problem or manipulation to trace.")
        self.jobs.start(*asked)

    def job_on(self, atlas_name: str, holder: Path, kind: str, **details: object) -> tuple[StoredJob, Json]:
        """The job that answers a question on this build of an atlas, and the question."""
        if atlas_name not in self.atlases:
            raise InputError(f"This server has no atlas {atlas_name!r}.")
        question = {"atlas": atlas_name, **details}
        edition = self.atlases[atlas_name].fingerprint + SCORER * (kind in ("model", "score"))
        return StoredJob.asking(holder, kind, question, edition), question

    def confirmed(self, upload_id: str) -> Upload | None:
        """An upload whose link works: until its choices are confirmed, only the uploader knows of it."""
        upload = self.store.get(upload_id)
        return upload if upload and upload.settings() is not None else None

    def view_of(self, upload: Upload, atlas_name: str) -> UploadView:
        job, question = self.job_on(atlas_name, upload.folder, "place")
        # In this order, so that a job seen as done is never seen with an earlier result.
        state, result = self.ensure(job, question), job.result()
        settings = upload.settings() or {}
        ReadOptions.from_json(settings["options"]), Choices.from_json(settings["choices"])  # Raises if damaged.
        placed = UploadView(upload.id, upload.title, state, owns(upload), settings=settings)
        if result is None or (result["provisional"] and not state.active):
            return placed
        shared, portrait = upload.shares_portrait(), result.get("portrait")
        return replace(
            placed,
            portrait=Portrait.from_text(portrait) if portrait and (placed.owned or shared) else None,
            portrait_shared=shared,
            plane=result.get("plane") if placed.owned else None,
            placement=with_unfolded(Placement.from_json(result["placement"]), self.atlases[atlas_name]),
            provisional=result["provisional"],
            warnings=tuple(result["warnings"]),
            notes=(_PLACED_AGAIN,) if any(earlier.result() for earlier in job.other_editions()) else (),
            target_names=tuple(result["target_names"]),
            outlier_names=tuple(result["outlier_names"]),
            unlabelled=result["unlabelled"],
            structure=result.get("structure", {}),
            advice=Advice.from_json(result["advice"]) if "advice" in result else None,
        )

    def _running_trace(self, job: StoredJob, question: Json) -> RunningTrace:
        state, result = self.ensure(job, question), job.result()
        with understanding("trace"):
            return RunningTrace(Trace.from_json(result) if result else None, state)

    def _trace_job(self, subject: str, vary: str, atlas_name: str) -> tuple[StoredJob, Json] | None:
        if vary not in QUANTITIES or atlas_name not in self.atlases:
            return None
        if upload := self.confirmed(subject):
            return self.job_on(atlas_name, upload.folder, "trace", vary=vary)
        if subject in self.atlases[atlas_name].by_id:
            return self.job_on(atlas_name, self.store.shared, "trace", vary=vary, problem=subject)
        return None

    def ensure(self, job: StoredJob, question: Json) -> JobState:
        """Start a job if nobody has asked for it yet."""
        return self.jobs.state(job) or self.jobs.start(job, question)
