"""All that an upload's page can show. Asking for a result starts the jobs that lead to it."""

import shlex
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from occdash.advice import snippet
from occdash.advice.results import Ranked
from occdash.arrays import Json
from occdash.atlas.atlas import Atlas
from occdash.atlas.descriptions import surroundings
from occdash.atlas.files import DEFAULT_ATLAS, SHIPPED_ATLASES
from occdash.detectors.registry import is_built_in
from occdash.errors import InputError
from occdash.jobs.checking import OWN, REVIEWED, UNLABELLED, rates_from
from occdash.jobs.state import JobState
from occdash.scoring.flagging import DEFAULT_FALSE_ALARM
from occdash.store.answers import read_answers
from occdash.store.jobs import StoredJob
from occdash.store.uploads import Upload, told_apart
from occdash.tables.choices import Choices
from occdash.tables.table import ReadOptions, counted
from occdash.web.server.routes.lookup import download_name
from occdash.web.server.visitor import owns
from occdash.web.server.workspace import UploadView, Workspace, own_rows_job
from occdash.web.table.address import Address
from occdash.web.table.checked import Checked


@dataclass(frozen=True)
class Step:
    """A job on the way to a result."""

    job: StoredJob | None
    state: JobState

    @cached_property
    def result(self) -> Json | None:
        return self.job.result() if self.job and self.state.status == "done" else None


class Page:
    """Whatever shows rows, answers or the model is empty unless the visitor is the uploader."""

    def __init__(self, workspace: Workspace, upload: Upload, address: Address) -> None:
        self.workspace, self.upload, self.address = workspace, upload, address
        self.start, self.settings = upload.start(), upload.settings() or {}
        self.choices = Choices.from_json(self.settings["choices"])
        self.owned = owns(upload)
        self.files = {file["file"]: file for file in upload.files()} if self.owned else {}

    @property
    def atlas(self) -> Atlas:
        return self.workspace.atlases[self.address.atlas]

    @cached_property
    def placed(self) -> UploadView:
        return self.workspace.view_of(self.upload, self.address.atlas)

    @property
    def map_link(self) -> str:
        which = {"map": self.placed.placement.map} if self.placed.placement else {}
        return "../?" + urlencode(
            {"atlas": self.address.atlas, **which, "uploads": self.upload.id, "select": self.upload.id}
        )

    @property
    def surroundings(self) -> list[str]:
        return surroundings(self.placed.placement, self.atlas) if self.placed.placement else []

    @property
    def nearest(self) -> list[str]:
        neighbours = self.placed.placement.position.neighbours if self.placed.placement else ()
        return [self.atlas.by_id[neighbour.id].name for neighbour in neighbours]

    @cached_property
    def answers(self) -> dict[int, str]:
        return read_answers(self.upload) if self.owned else {}

    @cached_property
    def verdicts(self) -> list[tuple[int, str]]:
        """The answers that a model can learn from."""
        return [(row, verdict) for row, verdict in self.answers.items() if verdict != "skip"]

    @cached_property
    def refused(self) -> list[str]:
        """The added files whose last check failed. They can be read in another way, or removed."""
        latest = {key: self.upload.jobs_on(key)[-1:] for key in self.files}
        return [key for key, jobs in latest.items() for job in jobs if (job.outcome() or {}).get("status") == "failed"]

    @cached_property
    def sources(self) -> dict[str, str]:
        """The rows that can be checked, by their names in the address. The last is the default."""
        sources = {OWN: "This table, each row against the others"}
        if self.start == "labelled" and self.placed.unlabelled:
            sources[UNLABELLED] = f"The {counted(self.placed.unlabelled, 'row')} without a label"
        for key, file in self.files.items():
            if key not in self.refused or key == self.address.rows:
                sources[key] = told_apart(file["name"], sources.values())
        return sources

    @property
    def source(self) -> str:
        return self.address.rows if self.address.rows in self.sources else list(self.sources)[-1]

    @cached_property
    def models(self) -> dict[str, str]:
        """The models on offer, by their names in the address. The first is the default."""
        reviewed = {REVIEWED: f"From this table and {counted(len(self.verdicts), 'answer')}"}
        if self.start == "unknown":
            return reviewed
        if (advice := self.placed.advice) is None:
            return {}
        names = [*(ranked.detector for ranked in advice.ranking if not ranked.failure), *self.atlas.detectors]
        others = {name: name for name in names if name != advice.detector and is_built_in(name)}
        return {advice.detector: f"{advice.detector} (advised)"} | (reviewed if self.verdicts else {}) | others

    @property
    def detector(self) -> str:
        return self.address.model if self.address.model in self.models else next(iter(self.models), "")

    @cached_property
    def model(self) -> Step:
        if not self.models:
            return Step(None, self.placed.job)
        answers = {"answers": self.verdicts} if self.detector == REVIEWED else {}
        return self._step(
            *self.workspace.job_on(self.address.atlas, self.upload.folder, "model", **answers, detector=self.detector)
        )

    @cached_property
    def own_rows(self) -> Step:
        return self._step(*own_rows_job(self.upload))

    @cached_property
    def rows(self) -> Step:
        """The job that checks the chosen rows, or the one that it waits for."""
        if self.start == "labelled" and not self.placed.placement and not self.files:
            return Step(None, self.placed.job)  # Whether any rows lack a label is not known yet.
        if self.source == OWN:
            return self.own_rows
        if not (self.model.job and self.model.result):
            return Step(None, self.model.state)
        options = {"options": self.files[self.source]["options"]} if self.source in self.files else {}
        return self._checking({"rows": self.source, "model": self.model.job.folder.name, **options})

    @cached_property
    def checked(self) -> Checked | None:
        if not (self.owned and self.rows.job and self.rows.result):
            return None
        return Checked(
            self.rows.job.folder, self.rows.result, self.address.top if self.source == OWN else self.address.rate
        )

    @cached_property
    def own_checked(self) -> Checked | None:
        step = self.own_rows
        return Checked(step.job.folder, step.result, 0) if step.job and step.result else None

    def has_row(self, number: int) -> bool:
        """Whether the uploaded table has a row that can be answered for."""
        if review := StoredJob.asking(self.upload.folder, "review", {}).result():
            return 1 <= number <= int(review["rows"])
        checked = self.checked if self.source == UNLABELLED else None
        return any(rows and rows.position(number) is not None for rows in (checked, self.own_checked))

    @cached_property
    def rates(self) -> list[float]:
        """The false-alarm rates that the model can give. Until it is fitted, the number of normal rows bounds them."""
        if self.owned and (fitted := self.model.result):
            return rates_from(fitted["lowest_rate"])
        return (
            rates_from(1 / (self.placed.placement.profile.targets + 1))
            if self.placed.placement
            else [DEFAULT_FALSE_ALARM]
        )

    @property
    def false_alarm(self) -> float:
        return self.address.rate if self.address.rate in self.rates else max(DEFAULT_FALSE_ALARM, self.rates[0])

    @property
    def table_warnings(self) -> list[str]:
        """The model's may quote cells, so they are for the uploader."""
        if self.start == "unknown" and self.owned and self.source == OWN:
            return self.checked.warnings if self.checked else []
        of_model = (self.model.result or {}).get("warnings", ()) if self.owned else ()
        of_advice = self.placed.advice.warnings if self.placed.advice and self.start != "unknown" else ()
        return list(dict.fromkeys([*self.placed.warnings, *of_advice, *of_model]))

    @property
    def ranking(self) -> list[Ranked]:
        return [ranked for ranked in (self.placed.advice.ranking if self.placed.advice else ()) if not ranked.failure]

    @cached_property
    def review(self) -> Step:
        """The review after all the answers so far. Its worker keeps the table, so a step takes only a moment."""
        job, jobs = StoredJob.asking(self.upload.folder, "review", {}), self.workspace.jobs
        question = {"answers": [list(answer) for answer in self.answers.items()]}
        state = jobs.state(job)
        if state is None or state.status == "interrupted" or (not state.active and job.question() != question):
            try:
                jobs.start(job, question)
            except InputError as error:
                return Step(None, JobState("", "failed", str(error)))
        jobs.wait(job, 0.5)
        step = Step(job, jobs.state(job) or JobState(job.id, "running"))
        # Another tab may have asked meanwhile.
        is_stale = step.result is not None and step.result["answers"] != question["answers"]
        return Step(job, JobState(job.id, "running", "Ranking the rows")) if is_stale else step

    @property
    def model_name(self) -> str:
        return download_name(self.upload.name, "").strip("-") + ".model"

    @property
    def command(self) -> str:
        new = self.files[self.source]["name"] if self.source in self.files else "new-rows.csv"
        model, new = self.model_name, f"./{new}" if new.startswith("-") else new
        return shlex.join(["occdash", "score", "--model", model, new, "--false-alarm", f"{self.false_alarm:g}"])

    @property
    def code(self) -> str:
        """Python that does what the controls say."""
        table, file = (
            snippet.File(self.upload.name, ReadOptions.from_json(self.settings["options"])),
            self.files.get(self.source),
        )
        new = snippet.File(file["name"], ReadOptions.from_json(file["options"])) if file else None
        if self.source == OWN and self.start == "unknown" and not self.verdicts:
            return snippet.finding_code(table, self.choices, self.checked.count if self.checked else 20)
        if self.detector == REVIEWED:
            answers = [(row - 1, verdict == "outlier") for row, verdict in self.verdicts]
            return snippet.reviewing_code(table, self.choices, new, self.false_alarm, answers)
        atlas = (
            self.address.atlas
            if self.address.atlas in SHIPPED_ATLASES and self.address.atlas != DEFAULT_ATLAS
            else None
        )
        settings: Json = {"detector": self.detector, "atlas": atlas}
        if self.source == UNLABELLED:
            return snippet.unlabelled_code(table, self.choices, false_alarm=self.false_alarm, **settings)
        return snippet.fitting_code(table, self.choices, new, self.false_alarm, **settings)

    @property
    def earlier_scorings(self) -> list[tuple[str, str, Json]]:
        """What the `score` route has stored, as the first release's page did: the job, the file and the summary."""
        jobs = StoredJob.all_in(self.upload.folder, "score") if self.owned else []
        return [
            (job.id, (job.question()["table"] or {"name": "The rows without a label"})["name"], summary)
            for job in jobs
            if (summary := (job.result() or {}).get("summary"))
        ]

    def _checking(self, question: Json) -> Step:
        return self._step(StoredJob.asking(self.upload.folder, "rows", question), question)

    def _step(self, job: StoredJob, question: Json) -> Step:
        try:
            return Step(job, self.workspace.ensure(job, question))
        except InputError as error:  # The queue or the disk is full. The rest of the page can still be shown.
            return Step(None, JobState("", "failed", str(error)))
