"""The tasks of a review: the row to ask about next, and all the verdicts after the answers so far."""

from dataclasses import asdict
from pathlib import Path

import numpy as np

from occdash.arrays import Json
from occdash.jobs.checking import rank_shares
from occdash.jobs.columns import odd_cells, usual_values
from occdash.jobs.context import Work
from occdash.jobs.questions import as_keywords
from occdash.jobs.state import JobProgress
from occdash.jobs.storing import episodes_json
from occdash.scoring.finding.review import SKIPPED, Review
from occdash.store.rows import Row, RowStore
from occdash.tables.cells import cell_text
from occdash.tables.choices import Choices

_EXPLAINED_ROWS = 200
_KEPT = 3

_last_review: dict[tuple[Path, Choices], Review] = {}


def review_of(work: Work) -> Review:
    """After the question's `answers`, which go by row number. It is kept, since each answer asks for it again."""
    key = (work.upload.path, work.choices)
    if key not in _last_review:
        _last_review.clear()
        table = work.table(work.options)
        work.report(JobProgress("Comparing the rows with each other"))
        _last_review[key] = Review(table, **as_keywords(work.choices))
    review = _last_review[key]
    review.steps = [
        (number - 1, SKIPPED if answer == "skip" else answer)
        for number, answer in work.question["answers"]
        if number <= len(review.table)  # An earlier release may have taken the lines below a table for rows.
    ]
    return review


def next_question(work: Work) -> None:
    review = review_of(work)
    judged = review.first_survey.judged
    table = review.table

    def row(position: int) -> Json:
        cells = [cell_text(cell) for cell in table.frame.iloc[[position]].to_numpy(dtype=object)[0]]
        return asdict(Row(position + 1, cells))

    result: Json = {"answers": work.question["answers"], "hint": review.hint, "rows": len(table), "row": None}
    if (position := review.next_row()) is not None:
        reason = review.reason(position)
        alike = judged.similar_rows(np.array([position]), {position: reason})[0]
        result |= {
            "row": row(position) | {"note": reason.text, "odd": odd_cells(judged.table, reason)},
            "why": _why_asked(review, position),
            "alike": [row(number - 1) for number in alike.tolist() if number],
            "columns": table.columns,
            "usual": usual_values(judged),
        }
    work.job.save_result(result)


def _why_asked(review: Review, position: int) -> str:
    """For a row that does not stand out."""
    survey = review.first_survey
    if survey.stands_out[position]:
        return ""
    ahead = np.flatnonzero(survey.scores > survey.scores[position])
    if not len(np.setdiff1d(ahead, [*review.answers, *(row for row, _ in review.steps)])):
        return "No row that is left stands out. This one is asked about because it is the most unusual of them."
    has_labels = bool(review.surveyed.choices.label)
    said = " and ".join(["the table's labels"] * has_labels + ["your answers"] * bool(review.steps))
    return (
        f"By itself this row does not stand out: it ranks {len(ahead) + 1:,} of {review.surveyed.usable.sum():,}. "
        f"It is asked about because, going by {said}, it is the likeliest outlier among those left."
    )


def rerank(work: Work) -> None:
    """Arrays and a result that take the place of those of the stored `rows`, which were judged without the answers."""
    survey = review_of(work).survey()
    verdicts = survey.verdicts(_EXPLAINED_ROWS)
    before = RowStore(work.job.folder.parent / work.question["rows"])
    scores = verdicts.judged.scores
    blamed = before.array("blamed").copy()
    notes = {}
    for row, reason in verdicts.reasons.items():
        if blamed[row] < 0 and (odd := odd_cells(verdicts.judged.table, reason)):
            notes[row], blamed[row] = (reason.text, odd), odd[0][0]
    RowStore(work.job.folder).save_arrays(
        {"score": scores, "level": rank_shares(scores), "stands_out": verdicts.flagged, "blamed": blamed}
    )
    work.job.save_result({"notes": notes, "episodes": episodes_json(survey.episodes(verdicts))})
    work.job.forget_alike(_KEPT)
