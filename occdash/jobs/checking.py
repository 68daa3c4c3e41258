"""The rows task: it judges rows as `find` or `score` would, and stores them for the page.

Rows are judged once, at the highest rate on offer, so that the page can flag at any lower one without a job.
"""

from collections.abc import Iterator

import numpy as np

from occdash.arrays import Floats, Json
from occdash.errors import InputError
from occdash.jobs.context import Work
from occdash.jobs.parts import Part
from occdash.jobs.questions import MODEL_FILE, OWN, UNLABELLED, as_keywords, rates_from
from occdash.jobs.state import JobProgress
from occdash.jobs.storing import JudgedPart, episodes_json, store_rows
from occdash.scoring.finding.review import Review
from occdash.scoring.finding.survey import EXPLAINED_ROWS
from occdash.scoring.models.batch import Batch
from occdash.scoring.models.flagging import DEFAULT_FALSE_ALARM
from occdash.scoring.models.model import flag, load_model
from occdash.scoring.verdicts import Verdicts
from occdash.store.rows import RowStore
from occdash.tables.columns.labels import read_labels
from occdash.tables.reading import Chunk
from occdash.tables.table import ReadOptions

_KEPT = 6  # of one set of rows, each by another model


def check_rows(work: Work) -> None:
    """The result is that of `store_rows`, and for each of the `rates`, the `warnings` and the `episodes`."""
    if "model" in work.question:
        work.job.save_result(_against_the_model(work))
        work.job.forget_alike(_KEPT, rows=work.question["rows"], by="model")
    else:
        work.job.save_result(_against_each_other(work))


def rank_shares(scores: Floats) -> Floats:
    """Each row's rank as a share of those that have a score: its level, where there is no p-value."""
    scored, ranks = ~np.isnan(scores), np.argsort(np.argsort(-scores, kind="stable")) + 1
    return np.where(scored, ranks / scored.sum(), np.nan)


def _against_each_other(work: Work) -> Json:
    """The rate 0 stands for the rows that stand out. Two more arrays say which those are, and each row's own label."""
    table = work.table(work.options)
    work.report(JobProgress("Comparing the rows with each other"))
    survey = Review(table, **as_keywords(work.choices)).survey()
    count = int(survey.surveyed.usable.sum())
    levels = rank_shares(survey.scores)
    rates = [0, *rates_from(1 / count)]
    explained = survey.flagged | (levels <= max(rates[-1], EXPLAINED_ROWS / count))
    verdicts = Verdicts(survey.judged, survey.flagged, survey.reasons(np.flatnonzero(explained)))
    about = store_rows(work, JudgedPart.all_of(map(Part.of, work.chunks()), verdicts, levels))

    labels = read_labels(table, work.choices)
    is_outlier = np.where(labels.labelled & (work.choices.label is not None), labels.is_outlier, -1).astype(np.int8)
    RowStore(work.job.folder).save_arrays({"stands_out": survey.flagged, "label": is_outlier})
    return about | {
        "p_values": False,
        "standing_out": int(survey.flagged.sum()),
        "rates": rates,
        "default_rate": 0,
        "warnings": [survey.warnings] * len(rates),
        "episodes": [episodes_json(survey.episodes(verdicts))] * len(rates),
        "rules": survey.rules,
    }


def _against_the_model(work: Work) -> Json:
    """A row's level is its p-value."""
    asked, model = work.question, load_model(work.job.folder.parent / work.question["model"] / MODEL_FILE)
    rates, batch = rates_from(model.lowest_false_alarm), Batch(model.fitted)
    as_written = _unlabelled(work) if asked["rows"] == UNLABELLED else {}

    def chunks() -> Iterator[Chunk]:
        if asked["rows"] == UNLABELLED:
            return iter(as_written)
        if asked["rows"] == OWN:
            return work.chunks()
        return model.read(work.upload.table(asked["rows"]), ReadOptions.from_json(asked["options"]))

    def judged_parts() -> Iterator[JudgedPart]:
        for together, judged in model.judge(chunks):
            batch.add(verdicts := flag(judged, rates[-1]))
            parts = (as_written.get(chunk) or Part.of(chunk) for chunk in together)
            yield from JudgedPart.all_of(parts, verdicts, judged.p_values)

    sheets = next(chunks()).table.sheets
    work.job.save_result({"sheets": sheets})  # If this is the wrong sheet, the page can offer the others.
    about = store_rows(work, judged_parts())
    summaries = [batch.summary(rate) for rate in rates]
    return about | {
        "p_values": True,
        "rates": rates,
        "default_rate": max(DEFAULT_FALSE_ALARM, rates[0]),
        "warnings": [summary.warnings for summary in summaries],
        "episodes": [episodes_json(summary.episodes) for summary in summaries],
        "rules": model.rules,
        "sheets": sheets,
    }


def _unlabelled(work: Work) -> dict[Chunk, Part]:
    table = work.table(work.options)
    numbers = table.row_numbers[read_labels(table, work.choices).unlabelled]
    parts = (Part.of(chunk).only(numbers) for chunk in work.chunks())
    if not (found := {Chunk(part.table): part for part in parts if len(part.table)}):
        raise InputError("Every row has a label, so there is none to check.")
    return found
