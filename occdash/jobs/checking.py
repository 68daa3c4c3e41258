"""The tasks behind an upload's page: fitting its model, and storing rows with their verdicts.

Rows are judged once, at the highest rate on offer, so that the page can flag at any lower one without a job.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from occdash.api.scoring import fit
from occdash.arrays import Floats, Ints, Json
from occdash.jobs.columns import ColumnSurvey, leading_columns, odd_cells, usual_values
from occdash.jobs.context import Work
from occdash.jobs.parts import Part, rows_like
from occdash.jobs.reviewing import review_of
from occdash.jobs.state import JobProgress
from occdash.scoring.batch import Batch
from occdash.scoring.flagging import DEFAULT_FALSE_ALARM
from occdash.scoring.model import flag, load_model
from occdash.scoring.reasons import Reason
from occdash.scoring.survey import EXPLAINED_ROWS, Survey
from occdash.scoring.verdicts import Judged
from occdash.store.rows import Row, RowStore
from occdash.tables.cells import Cells
from occdash.tables.reading import Chunk, read_chunks
from occdash.tables.structure import Structure
from occdash.tables.table import ReadOptions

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
    times: Floats

    @classmethod
    def of(cls, part: Part, judged: Judged, levels: Floats, notes: Cells, reasons: Mapping[int, Reason]) -> Self:
        rows = judged.table.row_numbers.searchsorted(part.table.row_numbers)
        own = {row: reasons[row] for row in rows.tolist() if row in reasons}
        by_place = {place: own[row] for place, row in enumerate(rows.tolist()) if row in own}
        alike = judged.similar_rows(rows, own)
        return cls(part, levels[rows], judged.scores[rows], notes[rows], by_place, alike, judged.times[rows])


def _against_each_other(work: Work) -> Json:
    """As `find` does. A row's level is its rank, as a share of the rows."""
    table, choices = work.table(work.options), work.choices
    work.report(JobProgress("Comparing the rows with each other"))
    survey = Survey(table, choices)
    count, standing_out = int(survey.usable.sum()), int(survey.stands_out.sum())
    levels = np.where(survey.usable, (np.argsort(survey.order) + 1) / count, np.nan)
    rates = list(dict.fromkeys([standing_out / count, *rates_from(1 / count)]))
    explained = levels <= max(*rates, EXPLAINED_ROWS / count)
    judged = survey.judged
    reasons = survey.reasons(np.flatnonzero(explained))
    notes = judged.notes(reasons)

    def stored(part: Part) -> _Judged:
        return _Judged.of(part, judged, levels, notes, reasons)

    about = _store(work, map(stored, map(Part.of, _own_chunks(work))), judged.intake.structure)
    return about | {
        "p_values": False,
        "standing_out": standing_out,
        "rates": rates,
        "default_rate": rates[0],
        "warnings": [survey.warnings] * len(rates),
        "rules": survey.rules,
        "usual": usual_values(judged),
        "leading": leading_columns(table, judged.intake.encoder, work.choices),
    }


def _against_the_model(work: Work) -> Json:
    """As `score --model` does. A row's level is its p-value."""
    asked, model = work.question, load_model(work.job.folder.parent / work.question["model"] / MODEL_FILE)
    rates, batch, about = rates_from(model.lowest_false_alarm), Batch(model.fitted), Json()
    own: list[Part] = []
    if asked["rows"] == UNLABELLED:
        numbers = work.prepared().unlabelled.row_numbers
        own = [part for chunk in _own_chunks(work) if len((part := Part.of(chunk).only(numbers)).table)]
    as_written = {id(part.table): part for part in own}

    def chunks() -> Iterator[Chunk]:
        if asked["rows"] == UNLABELLED:
            return (Chunk(part.table) for part in own)
        return model.read(work.upload.table(asked["rows"]), ReadOptions.from_json(asked["options"]))

    def stored() -> Iterator[_Judged]:
        for together, judged in model.judge(chunks):
            batch.add(verdicts := flag(judged, rates[-1]))
            notes, encoder = judged.notes(verdicts.reasons), judged.intake.encoder
            about.update(usual=usual_values(judged), leading=leading_columns(judged.table, encoder, work.choices))
            yield from (
                _Judged.of(
                    as_written.get(id(chunk.table)) or Part.of(chunk), judged, judged.p_values, notes, verdicts.reasons
                )
                for chunk in together
            )

    sheets = next(chunks()).table.sheets
    work.job.save_result({"sheets": sheets})  # If this is the wrong sheet, the page can offer the others.
    return (
        _store(work, stored(), model.fitted.intake.structure)
        | about
        | {
            "p_values": True,
            "rates": rates,
            "default_rate": max(DEFAULT_FALSE_ALARM, rates[0]),
            "warnings": [batch.summary(rate).warnings for rate in rates],
            "rules": model.rules,
            "sheets": sheets,
        }
    )


def _own_chunks(work: Work) -> Iterator[Chunk]:
    return read_chunks(work.upload.path, work.options, work.limits)


def _store(work: Work, batches: Iterator[_Judged], structure: Structure) -> Json:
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
            times.append(batch.times)
            alike.update(np.unique(batch.alike).tolist())
            work.report(JobProgress(f"{(done := done + len(rows)):,} rows are checked"))
        store.add_normal(rows_like(table, _own_chunks(work), np.array(sorted(alike - {0}))))

        values, time = columns.values(), None
        if structure.clock and (name := table.lookup(structure.clock.column)):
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
