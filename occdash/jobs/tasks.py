"""What a worker does for each kind of job. A task saves its result as it goes, and raises InputError to refuse."""

import time
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

from occdash.advice.advising import advise
from occdash.api.scoring import score_file
from occdash.api.tracing import trace
from occdash.arrays import Json
from occdash.atlas.placement import FoldProgress, Placement, locate, validate
from occdash.atlas.portraits import portrait_of
from occdash.atlas.profile import Profile
from occdash.atlas.sources import problem_of
from occdash.atlas.trace import Trace
from occdash.jobs.checking import check_rows
from occdash.jobs.context import Work
from occdash.jobs.modelling import fit_upload
from occdash.jobs.plane import plane_of
from occdash.jobs.previewing import mixed_classes, preview_upload
from occdash.jobs.reviewing import next_question, rerank
from occdash.jobs.state import JobProgress
from occdash.scoring.inputs import to_prepared
from occdash.store.kinds import STORED
from occdash.store.writing import replacing_text
from occdash.tables.preparation import Prepared
from occdash.tables.problem import Problem
from occdash.tables.table import ReadOptions

_FOLDS_FOR_A_POSITION = 3
_REFINE_SECONDS = 1.0


def place_upload(work: Work) -> None:
    atlas = work.atlas
    prepared = to_prepared(work.prepared(), atlas.protocol.missing)  # The paper's atlas takes no row with a blank.
    if work.upload.start() == "normal" and (mixed := mixed_classes(prepared.table)):
        prepared = replace(prepared, warnings=(mixed, *prepared.warnings))
    work.report(JobProgress("Cross-validating the detectors", 0))
    refined = -_REFINE_SECONDS
    known = _about(prepared) | {"portrait": portrait_of(prepared.problem, work.atlas.protocol.scaling).to_text()}

    def save(placement: Placement, *, provisional: bool = False, **more: Json | None) -> None:
        work.job.save_result(known | {"placement": placement.to_json(), "provisional": provisional} | more)

    def on_progress(folds: FoldProgress) -> None:
        nonlocal refined
        if _FOLDS_FOR_A_POSITION <= folds.done < folds.total and time.monotonic() - refined >= _REFINE_SECONDS:
            save(folds.provisional(), provisional=True)
            refined = time.monotonic()
        if folds.done < folds.total:
            message = f"Cross-validating: fold {folds.done} of {folds.total}"
            work.report(JobProgress(message, 0.9 * folds.done / folds.total))
        else:
            save(folds.provisional())
            work.report(JobProgress("Working out the advice", 0.9))

    # Not by `place`, whose cache would keep the names in the advice after the upload is deleted.
    held = validate(prepared.problem, atlas, plugins=work.plugins, jobs=work.context.jobs, on_progress=on_progress)
    advice = advise(prepared, atlas, held, plugins=work.plugins, jobs=work.context.jobs)
    placement = locate(Profile.of(prepared.problem, held), atlas)
    save(placement, advice=advice.to_json(), plane=plane_of(prepared, atlas.protocol))


def score_rows(work: Work) -> None:
    asked = work.question
    path = asked["table"] and work.upload.table(asked["table"]["file"])
    work.report(JobProgress(f"Fitting and calibrating {asked['detector']}"))
    with replacing_text(work.job.output, STORED) as out:
        summary = score_file(
            work.prepared(),
            path or None,
            out,
            options=ReadOptions.from_json(asked["options"]),
            detector=asked["detector"],
            false_alarm=asked["false_alarm"],
            atlas=work.atlas,
            on_progress=lambda rows: work.report(JobProgress(f"{rows:,} rows are scored")),
        )
    work.job.save_result({"summary": asdict(summary)})


def trace_problem(work: Work) -> None:
    problem: Problem | Prepared
    if "problem" in work.question:
        work.report(JobProgress("Fetching the problem's table"))
        data_dir = work.context.data_dir
        problem = problem_of(work.atlas.by_id[work.question["problem"]], Path(data_dir) if data_dir else None)
    else:
        problem = work.prepared()
    work.report(JobProgress("Working on the first step", 0))

    def on_step(so_far: Trace) -> None:
        work.job.save_result(so_far.to_json())
        done, total = len(so_far.steps), len(so_far.values)
        work.report(JobProgress(f"{done} of {total} steps done", done / total))

    trace(
        problem, work.question["vary"], atlas=work.atlas, plugins=work.plugins, jobs=work.context.jobs, on_step=on_step
    )


def _about(prepared: Prepared) -> Json:
    return {
        "warnings": prepared.warnings,
        "target_names": prepared.target_names,
        "outlier_names": prepared.outlier_names,
        "unlabelled": len(prepared.unlabelled),
        "structure": prepared.structure.named(prepared.encoder),
    }


TASKS: dict[str, Callable[[Work], None]] = {
    "preview": preview_upload,
    "place": place_upload,
    "model": fit_upload,
    "rows": check_rows,
    "review": next_question,
    "rerank": rerank,
    "score": score_rows,
    "trace": trace_problem,
}
