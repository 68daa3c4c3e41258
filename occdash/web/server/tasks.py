"""What a worker does for each kind of job. A task saves its result as it goes, and raises InputError to refuse."""

import io
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

from occdash.advice.advising import advise
from occdash.advice.scoring import fit_scorer, write_scores
from occdash.arrays import Json
from occdash.atlas import placement
from occdash.atlas.placement import Placement
from occdash.atlas.sources import problem_of
from occdash.atlas.trace import run_trace
from occdash.data.preparation import Prepared
from occdash.data.reading import Chunk, chunks_of, read_chunks
from occdash.data.table import ReadOptions
from occdash.store.documents import replacing
from occdash.web.server.previewing import preview_upload
from occdash.web.server.state import Progress
from occdash.web.server.work import Work

_FOLDS_FOR_A_POSITION = 3
_REFINE_SECONDS = 1.0


def place_upload(work: Work) -> None:
    prepared = work.prepared()
    work.report(Progress("Cross-validating the detectors", 0))
    refined = -_REFINE_SECONDS

    def on_progress(folds: placement.Progress) -> None:
        nonlocal refined
        if _FOLDS_FOR_A_POSITION <= folds.done < folds.total and time.monotonic() - refined >= _REFINE_SECONDS:
            work.job.save_result(_placed(prepared, folds.provisional(), provisional=True))
            refined = time.monotonic()
        work.report(Progress(f"Cross-validating: fold {folds.done} of {folds.total}", 0.9 * folds.done / folds.total))

    final = placement.place(prepared.problem, work.atlas, plugins=work.plugins, on_progress=on_progress)
    result = _placed(prepared, final, provisional=False)
    work.job.save_result(result)
    work.report(Progress("Working out the advice", 0.9))
    work.job.save_result(result | {"advice": advise(prepared, work.atlas, plugins=work.plugins).to_json()})


def score_rows(work: Work) -> None:
    asked, prepared = work.question, work.prepared()
    chunks, result = chunks_of(prepared.unlabelled), {}
    if asked["table"]:
        path = work.upload.table(asked["table"]["file"])
        rest = read_chunks(path, ReadOptions.from_json(asked["options"]), work.limits)
        first = next(rest)
        chunks, result = chain([first], rest), {"sheets": first.table.sheets, "notes": first.table.notes}
        work.job.save_result(result)  # If this is the wrong sheet, the page can offer the others.
    work.report(Progress(f"Fitting and calibrating {asked['detector']}"))
    scorer = fit_scorer(prepared, asked["detector"], work.atlas.protocol)
    with replacing(work.job.output) as file:
        text = io.TextIOWrapper(file, encoding="utf-8", newline="")
        summary = write_scores(scorer, _reported(chunks, work), asked["false_alarm"], text)
        text.detach()
    work.job.save_result(result | {"summary": summary.to_json()})


def trace_problem(work: Work) -> None:
    if "problem" in work.question:
        work.report(Progress("Fetching the problem's table"))
        data_dir = work.context.data_dir
        problem = problem_of(work.atlas.by_id[work.question["problem"]], Path(data_dir) if data_dir else None)
    else:
        problem = work.prepared().problem
    work.report(Progress("Working on the first step", 0))
    for trace in run_trace(problem, work.atlas, work.question["vary"], plugins=work.plugins):
        work.job.save_result(trace.to_json())
        done, total = len(trace.steps), len(trace.values)
        work.report(Progress(f"{done} of {total} steps done", done / total))


def _reported(chunks: Iterable[Chunk], work: Work) -> Iterator[Chunk]:
    rows = 0
    for chunk in chunks:
        work.report(Progress(f"Scoring from row {rows + 1:,}"))
        yield chunk
        rows += len(chunk.table)


def _placed(prepared: Prepared, placed: Placement, provisional: bool) -> Json:
    return {
        "placement": placed.to_json(),
        "provisional": provisional,
        "warnings": prepared.warnings,
        "target_names": prepared.target_names,
        "outlier_names": prepared.outlier_names,
        "unlabelled": len(prepared.unlabelled),
    }


TASKS: dict[str, Callable[[Work], None]] = {
    "preview": preview_upload,
    "place": place_upload,
    "score": score_rows,
    "trace": trace_problem,
}
