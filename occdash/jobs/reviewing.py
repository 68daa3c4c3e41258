"""The review task: the row to ask about after the answers so far."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from occdash.arrays import Json
from occdash.jobs.columns import odd_cells, usual_values
from occdash.jobs.context import Work
from occdash.jobs.state import JobProgress
from occdash.scoring.review import SKIPPED, Review
from occdash.store.rows import Row
from occdash.tables.cells import cell_text

_last_review: dict[Path, Review] = {}


def review_of(work: Work, answers: Sequence[tuple[int, str]]) -> Review:
    """`answers` go by row number. The last review is kept, since each answer asks for it again."""
    if work.upload.path not in _last_review:
        _last_review.clear()
        table, columns = work.table(work.options), work.choices.to_json()
        work.report(JobProgress("Comparing the rows with each other"))
        _last_review[work.upload.path] = Review(table, target=columns.pop("targets"), **columns)
    review = _last_review[work.upload.path]
    review.steps = [(number - 1, SKIPPED if answer == "skip" else answer) for number, answer in answers]
    # An earlier release may have taken the lines below a table for its rows.
    review.steps = [step for step in review.steps if step[0] < len(review.survey.table)]
    return review


def next_question(work: Work) -> None:
    review = review_of(work, work.question["answers"])
    survey, table = review.survey, review.survey.table

    def row(position: int) -> Json:
        cells = [cell_text(cell) for cell in table.frame.iloc[[position]].to_numpy(dtype=object)[0]]
        return asdict(Row(position + 1, cells))

    result: Json = {"answers": work.question["answers"], "hint": review.hint, "rows": len(table), "row": None}
    if (position := review.next_row()) is not None:
        reason = review.reason(position)
        alike = survey.judged.similar_rows(np.array([position]), {position: reason})[0]
        result |= {
            "row": row(position) | {"note": reason.text, "odd": odd_cells(table, reason)},
            "alike": [row(number - 1) for number in alike.tolist()],
            "columns": table.columns,
            "usual": usual_values(survey.judged),
        }
    work.job.save_result(result)
