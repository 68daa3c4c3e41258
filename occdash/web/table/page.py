"""All that an upload's page, and its report, say about what is judged."""

import shlex
from dataclasses import replace
from functools import cached_property
from urllib.parse import urlencode

from occdash.advice.results import Advice, Ranked
from occdash.arrays import Json
from occdash.atlas.atlas import Atlas, Entry
from occdash.atlas.descriptions import portrait_caveat, surroundings
from occdash.jobs.questions import OWN, REVIEWED, SCORER
from occdash.reports.model_card import ModelCard
from occdash.reports.short_answer import ShortAnswer
from occdash.store.jobs import StoredJob
from occdash.tables.table import counted
from occdash.web.server.reader_messages import worth_saying
from occdash.web.server.routes.lookup import download_name
from occdash.web.server.workspace import own_rows_job
from occdash.web.table.address import TABS
from occdash.web.table.judging import Judging

_NEAREST = 3


class Page(Judging):
    @property
    def atlas(self) -> Atlas:
        return self.workspace.atlases[self.address.atlas]

    @cached_property
    def structure(self) -> Json:
        """As `Structure.named` gives it, from the first job that knows."""
        if self.address.tab != "review" and self.checked:  # A step of a review waits for no other job.
            return dict(self.checked.about["structure"])
        known = self.placed.structure or (own_rows_job(self.upload)[0].result() or {}).get("structure")
        return known or {"log": self.choices.log, "time": self.choices.time, "group": self.choices.group}

    @property
    def tabs(self) -> dict[str, str]:
        in_time = self.structure["log"] or self.structure["time"] or self.healthy or self.address.tab == "time"
        hidden = ("rows", "time", "review") if not self.owned else () if in_time else ("time",)
        return {tab: words for tab, words in TABS.items() if tab not in hidden}

    @property
    def opening_tab(self) -> str:
        return "time" if self.owned and self.structure["log"] else "overview"

    @cached_property
    def judged_before(self) -> bool:
        """Whether its uploader may have seen the verdicts of another scorer."""
        return bool(self.upload.scorers() - {SCORER})

    def on_the_map(self, selected: str = "") -> str:
        which = {"map": self.placed.placement.main_map} if self.placed.placement else {}
        view = {"atlas": self.address.atlas, **which, "uploads": self.upload.id, "select": selected or self.upload.id}
        return f"../?{urlencode(view)}"

    @property
    def surroundings(self) -> str:
        return surroundings(self.placed.placement, self.atlas) if self.placed.placement else ""

    @property
    def nearest(self) -> list[Entry]:
        neighbours = self.placed.placement.main_position.neighbours if self.placed.placement else ()
        return [self.atlas.by_id[neighbour.id] for neighbour in neighbours[:_NEAREST]]

    @property
    def portrait_caveat(self) -> str:
        portrait, placement = self.placed.portrait, self.placed.placement
        return portrait_caveat(portrait, placement.profile) if portrait and placement else ""

    @property
    def headline(self) -> str:
        """What follows the number of flagged rows."""
        assert self.checked
        verb = "is" if 1 in (self.checked.count, self.checked.scored) else "are"
        return f"of {counted(self.checked.scored, 'row')} {verb} suspect"

    @property
    def basis(self) -> str:
        """What the flags rest on, and so what they mean."""
        assert self.checked
        said = f" Your {counted(len(self.verdicts), 'answer')} {'is' if len(self.verdicts) == 1 else 'are'} taken in."
        if self.by_model and self.structure["log"]:
            text = "On a log the false-alarm rate is only an aim, so go by the episodes."
        elif self.by_model:
            by_chance = self.checked.rate * self.checked.scored
            text = f"Even if all were normal, about {by_chance:,.0f} would be flagged by chance."
        else:
            others = "the others, and with what was expected at its time" if self.structure["log"] else "the others"
            label = ". Rows that are labelled as outliers are flagged, and teach the rest" if self.choices.label else ""
            text = f"Each row was compared with {others}{label}. A suspect row is unusual, which need not be wrong."
        return text + said * bool(self.verdicts)

    @property
    def stretch(self) -> str:
        """The healthy stretch in words."""
        log = self.own_checked
        ends = [log.position(number) for number in self.healthy] if log and self.healthy else []
        known = [position for position in ends if position is not None]
        return " to ".join(map(log.moment, log.rows(known))) if log and len(known) == 2 else "a healthy stretch"

    @cached_property
    def advice(self) -> Advice | None:
        """Its list of rows that stand out gives way to the page's own, and is outdated by an answer."""
        advice = self.placed.advice
        if advice and (self.judged_before or self.verdicts or (self.owned and not self.choices.label)):
            return replace(advice, findings=tuple(each for each in advice.findings if each.kind != "suspect-rows"))
        return advice

    @cached_property
    def card(self) -> ModelCard | None:
        answers = counted(len(self.verdicts), "answer")
        untested = "Nothing has measured it: answers are about the most suspect rows, so they would flatter any model."
        if self.healthy:
            headline = f"The model learns from {self.stretch}{f', and from your {answers}' * bool(self.verdicts)}."
            return ModelCard(headline, ("Nothing has measured how many faults it catches.",))
        if self.detector == REVIEWED:
            reasons = (
                "Rows count as normal unless they are gross faults, or are like one that you called an outlier.",
            )
            headline = f"The model learns from this table{f' and your {answers}' * bool(self.verdicts)}."
            return ModelCard(headline, reasons + (untested,) * bool(self.verdicts))
        if self.advice is None:
            return None
        card = ModelCard.of(self.advice, self.detector)
        since = f"It also learns from your {answers}{', which the tests did not have' * bool(card.curves)}."
        return replace(card, reasons=(*card.reasons, since)) if self.verdicts else card

    @cached_property
    def answer(self) -> ShortAnswer | None:
        """For a table with labels. It is the command's, unless another model or false-alarm rate was chosen."""
        placed = self.placed
        if not (placed.advice and placed.placement):
            return None
        names = (placed.target_names, placed.outlier_names)
        return ShortAnswer.of(placed.advice, placed.placement, self.atlas, *names, self.card, self.false_alarm)

    @property
    def ranking(self) -> list[Ranked]:
        return [ranked for ranked in (self.advice.ranking if self.advice else ()) if not ranked.failure]

    @property
    def table_warnings(self) -> list[str]:
        """The model's may quote cells, so they are for the uploader."""
        if self.start == "unknown" and self.owned and not self.by_model:
            of_rows = self.checked.warnings if self.checked else ()
        else:
            of_rows = (self.model.result or {}).get("warnings", ()) if self.owned else ()
        return worth_saying(dict.fromkeys([*self.placed.all_warnings, *of_rows]), self.structure)

    @property
    def row_warnings(self) -> list[str]:
        known = self.table_warnings
        found = worth_saying(self.checked.warnings, self.structure) if self.checked else []
        return [warning for warning in found if warning not in known]

    @property
    def stray_answers(self) -> list[int]:
        """Those for lines that an earlier release took for rows."""
        own = self.own_checked if self.verdicts and self.judged_before else None
        return [number for number in self.verdicts if number not in own.answers] if own else []

    @property
    def source_name(self) -> str:
        return str(self.files[self.source]["name"]) if self.source in self.files else self.upload.name

    @property
    def model_name(self) -> str:
        return download_name(self.upload.name, "").strip("-") + ".model"

    @property
    def command(self) -> str:
        new = self.source_name if self.source in self.files or (self.source == OWN and self.healthy) else "NEW-ROWS.csv"
        model, new = self.model_name, f"./{new}" if new.startswith("-") else new
        return shlex.join(["occdash", "score", "--model", model, new, "--false-alarm", f"{self.false_alarm:g}"])

    @property
    def earlier_scorings(self) -> list[tuple[str, str, Json]]:
        """What the `score` route has stored, as the first release's page did: the job, the file and the summary."""
        jobs = StoredJob.all_in(self.upload.folder, "score") if self.owned else []
        return [
            (job.id, (job.question()["table"] or {"name": "The rows without a label"})["name"], summary)
            for job in jobs
            if (summary := (job.result() or {}).get("summary"))
        ]
