"""The tasks behind an upload's page: fitting its model, and storing rows with their verdicts.

Rows are judged once, at the highest rate on offer, so that the page can flag at any lower one without a job.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import numpy as np

from occdash.api.scoring import fit
from occdash.arrays import Floats, Ints, Json
from occdash.errors import InputError
from occdash.jobs.columns import ColumnSurvey, leading_columns, odd_cells, usual_values
from occdash.jobs.context import Work
from occdash.jobs.parts import Part, rows_like
from occdash.jobs.reviewing import review_of
from occdash.jobs.state import JobProgress
from occdash.scoring.batch import Batch
from occdash.scoring.file import load_model
from occdash.scoring.flagging import DEFAULT_FALSE_ALARM
from occdash.scoring.reasons import Reason
from occdash.scoring.survey import EXPLAINED_ROWS, Survey
from occdash.scoring.verdicts import unscored_notes
from occdash.store.rows import Row, RowStore
from occdash.tables.cells import Cells
from occdash.tables.columns.time_column import Clock
from occdash.tables.reading import Chunk, read_chunks
from occdash.tables.table import ReadOptions, Table

OWN, UNLABELLED, REVIEWED = "own", "unlabelled", "review"
MODEL_FILE = "fitted.model"

_RATES = (0.001, 0.005, 0.01, 0.02, 0.05, 0.1)


def rates_from(lowest: float) -> list[float]:
    """The rates on offer where none below `lowest` could flag a row."""
    return [rate for rate in _RATES if rate >= lowest] or [next((rate for rate in (0.2, 0.5) if rate >= lowest), 0.5)]


def fit_upload(work: Work) -> None:
    asked = work.question
    work.report(JobProgress("Fitting the model"))
    if asked["detector"] == REVIEWED:
        model = review_of(work, asked["answers"]).model()
    else:
        model = fit(work.prepared(), detector=asked["detector"], atlas=work.atlas, jobs=work.context.jobs)
    model.save(work.job.folder / MODEL_FILE)
    work.job.save_result({"lowest_rate": model.lowest_false_alarm, "warnings": model.warnings})


def check_rows(work: Work) -> None:
    """The result says how to show the stored rows: see `_store`, and `ColumnSurvey.to_json`."""
    work.job.save_result((_against_each_other if work.question["rows"] == OWN else _against_the_model)(work))


@dataclass(frozen=True, eq=False)
class _Judged:
    """Some rows. One is flagged at any rate from its `level` up. `reasons` go by position, and `alike` are numbers."""

    part: Part
    levels: Floats
    scores: Floats
    notes: Cells
    reasons: Mapping[int, Reason]
    alike: Ints
    times: Floats | None


def _against_each_other(work: Work) -> Json:
    """As `find` does. A row's level is its rank, as a share of the rows."""
    table, choices = work.table(work.options), work.choices
    work.report(JobProgress("Comparing the rows with each other"))
    survey = Survey(table, choices)
    count, standing_out = int(survey.usable.sum()), int(survey.stands_out.sum())
    levels = np.where(survey.usable, (np.argsort(survey.order) + 1) / count, np.nan)
    rates = list(dict.fromkeys([standing_out / count, *rates_from(1 / count)]))
    explained = levels <= max(*rates, EXPLAINED_ROWS / count)
    notes = unscored_notes(table, survey.encoded, survey.encoder, ~survey.usable)
    times = Clock.of(table, table.find(choices.time)).times(table) if choices.time else None

    def judged(part: Part) -> _Judged:
        rows = np.searchsorted(table.row_numbers, part.table.row_numbers)
        wanted = np.flatnonzero(explained[rows])
        reasons = dict(zip(wanted.tolist(), survey.reasons(rows[wanted]), strict=True)) if len(wanted) else {}
        own_times = None if times is None else times[rows]
        alike = survey.similar_rows(rows, reasons)
        return _Judged(part, levels[rows], survey.scores[rows], notes[rows], reasons, alike, own_times)

    about = _store(work, map(judged, map(Part.of, _own_chunks(work))))
    return about | {
        "p_values": False,
        "standing_out": standing_out,
        "rates": rates,
        "default_rate": rates[0],
        "warnings": [survey.warnings] * len(rates),
        "usual": usual_values(table, survey.encoder, survey.explainer),
        "leading": leading_columns(table, survey.encoder, work.choices),
    }


def _against_the_model(work: Work) -> Json:
    """As `score --model` does. A row's level is its p-value."""
    asked, model = work.question, load_model(work.job.folder.parent / work.question["model"] / MODEL_FILE)
    rates, batch = rates_from(model.lowest_false_alarm), Batch(model)
    if asked["rows"] == UNLABELLED:
        numbers = work.prepared().unlabelled.row_numbers
        chunks = (chunk for chunk in _own_chunks(work) if np.isin(chunk.table.row_numbers, numbers).any())
        parts: Iterator[Part] = (Part.of(chunk).only(numbers) for chunk in chunks)
    else:
        parts = map(Part.of, model.read(work.upload.table(asked["rows"]), ReadOptions.from_json(asked["options"])))
    first = next(parts)
    work.job.save_result({"sheets": first.table.sheets})  # If this is the wrong sheet, the page can offer the others.

    def judged(part: Part) -> _Judged:
        batch.add(found := model.judge(Chunk(part.table), rates[-1]))
        alike = model.explainer.similar_rows(part.table, found.encoded, found.reasons)
        return _Judged(
            part, found.p_values, found.scores, found.notes, found.reasons, alike, _times(model.clock, part.table)
        )

    about = _store(work, map(judged, chain([first], parts)))
    return about | {
        "p_values": True,
        "rates": rates,
        "default_rate": max(DEFAULT_FALSE_ALARM, rates[0]),
        "warnings": [batch.summary(rate).warnings for rate in rates],
        "usual": usual_values(first.table, model.encoder, model.explainer),
        "leading": leading_columns(first.table, model.encoder, work.choices),
        "sheets": first.table.sheets,
    }


def _times(clock: Clock | None, table: Table) -> Floats | None:
    with suppress(InputError):  # The batch's warnings say why.
        return clock.times(table) if clock else None
    return None


def _own_chunks(work: Work) -> Iterator[Chunk]:
    return read_chunks(work.upload.path, work.options, work.limits)


def _store(work: Work, batches: Iterator[_Judged]) -> Json:
    """Fill the job's RowStore. Its arrays are number, level, score, blamed (a column's position, or -1) and values."""
    first = next(batches)
    table, columns = first.part.table, ColumnSurvey(first.part.table)
    arrays, times, alike, done = [], list[Floats](), set[int](), 0
    with RowStore(work.job.folder).writing() as store:
        for batch in chain([first], batches):
            store.add(rows := _rows(batch))
            columns.add(batch.part)
            blamed = np.array([row.odd[0][0] if row.odd else -1 for row in rows])
            arrays.append((batch.part.table.row_numbers, batch.levels, batch.scores, blamed))
            times += [] if batch.times is None else [batch.times]
            alike.update(np.unique(batch.alike).tolist())
            work.report(JobProgress(f"{(done := done + len(rows)):,} rows are checked"))
        store.add_normal(rows_like(table, _own_chunks(work), np.array(sorted(alike))))

        values, time = columns.values(), None
        if work.choices.time and (name := table.lookup(work.choices.time)) and len(times) == len(arrays):
            values[time := table.position(name)] = np.concatenate(times)
        joined = map(np.concatenate, zip(*arrays, strict=True))
        store.save_arrays(dict(zip(("number", "level", "score", "blamed"), joined, strict=True), values=values))
    return columns.to_json() | {"time": time}


def _rows(batch: _Judged) -> Sequence[Row]:
    table, rows = batch.part.table, []
    each = zip(table.row_numbers.tolist(), batch.part.cells, batch.notes, batch.alike.tolist(), strict=True)
    for position, (number, cells, note, alike) in enumerate(each):
        if reason := batch.reasons.get(position):
            rows.append(Row(number, cells, reason.text, odd_cells(table, reason), alike))
        else:
            rows.append(Row(number, cells, note, (), alike if not note else ()))
    return rows
