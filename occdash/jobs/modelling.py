"""The model task. Whichever model is chosen, the uploader's answers count as labels."""

from dataclasses import replace

import numpy as np

from occdash.api.scoring import fit
from occdash.jobs.context import Work
from occdash.jobs.questions import MODEL_FILE, REVIEWED, as_keywords, healthy_stretch, without_label
from occdash.jobs.reviewing import review_of
from occdash.jobs.state import JobProgress
from occdash.notices import as_notice
from occdash.scoring.finding.review import NORMAL, OUTLIER
from occdash.scoring.inputs import to_prepared
from occdash.store.jobs import StoredJob
from occdash.tables.columns.labels import read_labels
from occdash.tables.preparation import Prepared

_KEPT = 12


def fit_upload(work: Work) -> None:
    """The question has a `detector` or else "", the `answers`, and any `healthy` stretch of the stored `log`."""
    asked = work.question
    work.report(JobProgress("Fitting the model"))
    if asked["detector"] == REVIEWED:
        model = review_of(work).model()
    else:
        prepared = _relabelled(work) if asked["answers"] or "healthy" in asked else work.prepared()
        model = fit(prepared, detector=asked["detector"] or None, atlas=work.atlas, jobs=work.context.jobs)
    model.save(work.job.folder / MODEL_FILE)
    work.job.save_result({"lowest_rate": model.lowest_false_alarm, "warnings": model.warnings})
    work.job.forget_alike(_KEPT)


def _relabelled(work: Work) -> Prepared:
    asked, table, choices = work.question, work.table(work.options), work.choices
    labels = read_labels(table, choices)
    known = np.where(labels.is_outlier, OUTLIER, NORMAL).astype(object)
    if "healthy" in asked:
        known[~healthy_stretch(StoredJob(work.job.folder.parent / asked["log"]), *asked["healthy"])] = None
        choices = replace(choices, log=True)
    elif choices.label:
        known[~labels.labelled] = None
    for number, answer in asked["answers"]:
        known[number - 1 : number] = answer
    prepared = to_prepared(table, label=known, target=NORMAL, **as_keywords(without_label(choices)))
    if "healthy" not in asked:
        return prepared
    # The rows outside the stretch lack no label of the uploader's.
    return replace(prepared, warnings=tuple(each for each in prepared.warnings if as_notice(each).kind != "unlabelled"))
