"""Which rows are judged, by which model, and after which answers. Asking for a result starts its jobs."""

import re
from dataclasses import dataclass
from functools import cached_property

from occdash.arrays import Json
from occdash.detectors.registry import is_built_in
from occdash.errors import InputError
from occdash.jobs.questions import OWN, REVIEWED, SCORER, UNLABELLED, rates_from
from occdash.jobs.state import JobState
from occdash.scoring.models.flagging import DEFAULT_FALSE_ALARM
from occdash.store.answers import read_answers
from occdash.store.jobs import StoredJob
from occdash.store.rows import RowStore
from occdash.store.uploads import Upload, told_apart
from occdash.tables.choices import Choices
from occdash.tables.table import counted
from occdash.web.server.workspace import UploadView, Workspace, own_rows_job
from occdash.web.table.address import Address
from occdash.web.table.checked import Checked

_MOMENT = 0.5  # seconds, in which a review's worker mostly has its result


@dataclass(frozen=True)
class Step:
    """A job on the way to a result. Without a `job`, the `state` is that of one that it waits for."""

    job: StoredJob | None
    state: JobState

    @property
    def done(self) -> StoredJob | None:
        return self.job if self.state.status == "done" else None

    @cached_property
    def result(self) -> Json | None:
        return self.done.result() if self.done else None


class Judging:
    """Whatever shows rows, answers or the model is empty unless it is `owned`, as for the uploader."""

    def __init__(self, workspace: Workspace, upload: Upload, address: Address, owned: bool) -> None:
        self.workspace, self.upload, self.address = workspace, upload, address
        self.start, self.choices = upload.start(), Choices.from_json((upload.settings() or {})["choices"])
        self.owned = owned
        self.files = {file["file"]: file for file in upload.files()} if self.owned else {}
        ends = re.fullmatch(r"(\d{1,12})-(\d{1,12})", address.healthy) if self.owned else None
        self.healthy = (int(ends[1]), int(ends[2])) if ends else None

    @cached_property
    def placed(self) -> UploadView:
        return self.workspace.view_of(self.upload, self.address.atlas)

    @cached_property
    def answers(self) -> dict[int, str]:
        return read_answers(self.upload) if self.owned else {}

    @cached_property
    def verdicts(self) -> dict[int, str]:
        """The answers that say something."""
        return {row: answer for row, answer in self.answers.items() if answer != "skip"}

    @cached_property
    def refused(self) -> list[str]:
        """The added files whose last check failed. They can be read in another way, or removed."""
        latest = {key: self.upload.jobs_on(key)[-1:] for key in self.files}
        return [key for key, jobs in latest.items() for job in jobs if (job.outcome() or {}).get("status") == "failed"]

    @cached_property
    def sources(self) -> dict[str, str]:
        """The rows that can be checked, by their names in the address. The last is the default."""
        sources = {OWN: "This table" if self.healthy else "This table, each row against the others"}
        if self.start == "labelled" and self.placed.unlabelled:
            sources[UNLABELLED] = f"The {counted(self.placed.unlabelled, 'row')} without a label"
        for key, file in self.files.items():
            if key not in self.refused or key == self.address.rows:
                sources[key] = told_apart(file["name"], sources.values())
        return sources

    @property
    def source(self) -> str:
        return self.address.rows if self.address.rows in self.sources else list(self.sources)[-1]

    @property
    def by_model(self) -> bool:
        """Whether the rows are checked against the model, and not against each other."""
        return self.source != OWN or self.healthy is not None

    @cached_property
    def models(self) -> dict[str, str]:
        """The models on offer, by their names in the address. The first is the default, and all heed the answers."""
        reviewed = {REVIEWED: f"From this table and {counted(len(self.verdicts), 'answer')}"}
        if self.healthy:
            return {"": "From the healthy stretch"}
        if self.start == "unknown":
            return reviewed
        if (advice := self.placed.advice) is None:
            return {}
        ran = [ranked.detector for ranked in advice.ranking if not ranked.failure]
        names = filter(is_built_in, [*ran, *self.workspace.atlases[self.address.atlas].detectors])
        detectors = {advice.detector: f"{advice.detector} (advised)"}
        detectors |= {name: name for name in names if name != advice.detector}
        # A review counts the open rows as normal, which rows without a label are not.
        return reviewed | detectors if self.verdicts and self.start == "normal" else detectors

    @property
    def detector(self) -> str:
        return self.address.model if self.address.model in self.models else next(iter(self.models), "")

    @cached_property
    def model(self) -> Step:
        if not self.models:
            return Step(None, self.placed.job)
        asked: Json = {"detector": self.detector, "answers": list(self.verdicts.items())}
        if self.healthy:
            if (log := self.own_rows.done) is None:
                return Step(None, self.own_rows.state)
            asked |= {"healthy": self.healthy, "log": log.folder.name}
        return self._step(*self.workspace.job_on(self.address.atlas, self.upload.folder, "model", **asked))

    @cached_property
    def rates(self) -> list[float]:
        """The false-alarm rates that the model can give. Until it is fitted, the number of normal rows bounds them."""
        if self.owned and (fitted := self.model.result):
            return rates_from(fitted["lowest_rate"])
        placement = self.placed.placement
        return rates_from(1 / (placement.profile.targets + 1)) if placement else [DEFAULT_FALSE_ALARM]

    @property
    def false_alarm(self) -> float:
        return self.address.rate if self.address.rate in self.rates else max(DEFAULT_FALSE_ALARM, self.rates[0])

    @cached_property
    def own_rows(self) -> Step:
        return self._step(*own_rows_job(self.upload))

    @cached_property
    def own_checked(self) -> Checked | None:
        """The uploaded table's rows, ranked without the answers."""
        return Checked(job, 0, self.verdicts) if self.owned and (job := self.own_rows.done) else None

    @cached_property
    def rows(self) -> Step:
        """The last job that the chosen rows need, or the one that it waits for."""
        if self._awaits_labels:
            return Step(None, self.placed.job)
        if self.by_model:
            if (model := self.model.done) is None:
                return Step(None, self.model.state)
            return self._step(*self._asking("rows", **self._by_model, model=model.folder.name))
        if not (self.verdicts and (rows := self.own_rows.done)):
            return self.own_rows
        job, question = self._asking("rerank", rows=rows.folder.name, answers=list(self.verdicts.items()))
        if (step := self._step(job, question)).state.active:
            self.workspace.jobs.wait(job, _MOMENT)
            return self._step(job, question)
        return step

    @cached_property
    def checked(self) -> Checked | None:
        """While `rows` is taking in a new answer, the last result stands in for its own, with that row's flag set."""
        if not self.owned or self._awaits_labels:
            return None
        latest, answers = self.rows.done, {} if self.source in self.files else self.verdicts
        if self.by_model:
            job = latest or self._last("rows", **self._by_model)
            return Checked(job, self.address.rate, answers) if job else None
        if (job := self.own_rows.done) is None:
            return None
        return Checked(job, self.address.top, answers, (latest or self._last("rerank")) if answers else None)

    @property
    def settled(self) -> Checked | None:
        """As `checked`, once every answer is taken in."""
        return self.checked if self.owned and self.rows.done else None

    @cached_property
    def review(self) -> Step:
        """The review after all the answers so far. Its worker keeps the table, so a step takes only a moment."""
        job, jobs = self._asking("review")[0], self.workspace.jobs
        question = {"answers": [list(answer) for answer in self.answers.items()]}
        state = jobs.state(job)
        if state is None or state.status == "interrupted" or (not state.active and job.question() != question):
            try:
                jobs.start(job, question)
            except InputError as error:
                return Step(None, JobState("", "failed", str(error)))
        jobs.wait(job, _MOMENT)
        step = Step(job, jobs.state(job) or JobState(job.id, "running"))
        # Another tab may have asked meanwhile.
        is_stale = step.result is not None and step.result["answers"] != question["answers"]
        return Step(job, JobState(job.id, "running", "Ranking the rows")) if is_stale else step

    def has_row(self, number: int) -> bool:
        """Whether the uploaded table has a row that can be answered for. Any stored result may tell."""
        folder = self.upload.folder
        if review := next(filter(None, (job.result() for job in StoredJob.all_in(folder, "review"))), None):
            return 1 <= number <= int(review["rows"])
        jobs = [job for job in StoredJob.all_in(folder, "rows") if job.question().get("rows") in (OWN, UNLABELLED)]
        done = [job for job in jobs if (job.outcome() or {}).get("status") == "done"]
        stores = [RowStore(job.folder) for job in done or filter(None, [self.own_rows.done])]
        return any(number in store.array("number") for store in stores)

    @property
    def _awaits_labels(self) -> bool:
        """Whether any rows lack a label, and so which are checked, is known once the table has a place."""
        return self.start == "labelled" and not (self.placed.placement or self.files)

    @property
    def _by_model(self) -> Json:
        """All that decides how rows fare against a model, but for the answers."""
        options = {"options": self.files[self.source]["options"]} if self.source in self.files else {}
        chosen = [self.address.atlas, self.detector, *(self.healthy or ())]
        return {"rows": self.source, "by": "model", "chosen": chosen, **options}

    def _asking(self, kind: str, **question: object) -> tuple[StoredJob, Json]:
        return StoredJob.asking(self.upload.folder, kind, question, SCORER), question

    def _last(self, kind: str, **asked: object) -> StoredJob | None:
        return next(reversed(self._asking(kind)[0].done_alike(**asked)), None)

    def _step(self, job: StoredJob, question: Json) -> Step:
        try:
            return Step(job, self.workspace.ensure(job, question))
        except InputError as error:  # The queue or the disk is full. The rest of the page can still be shown.
            return Step(None, JobState("", "failed", str(error)))
