"""The model task. Whichever model is chosen, the uploader's answers count as labels."""

from dataclasses import replace

import numpy as np

from occdash.api.scoring import fit
from occdash.errors import InputError
from occdash.jobs.context import Work
from occdash.jobs.questions import MODEL_FILE, REVIEWED, as_keywords, stretch_of, without_label
from occdash.jobs.reviewing import review_of
from occdash.jobs.state import JobProgress
from occdash.scoring.finding.review import NORMAL, OUTLIER
from occdash.scoring.inputs import to_prepared
from occdash.store.rows import RowStore
from occdash.tables.columns.labels import read_labels
from occdash.tables.preparation import Prepared
from occdash.tables.structure import FEWEST_IN_A_LOG
from occdash.tables.table import counted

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
        stretch = stretch_of(RowStore(work.job.folder.parent / asked["log"]), *asked["healthy"])
        if (rows := int(stretch.sum())) < FEWEST_IN_A_LOG:
            raise InputError(f"That stretch has {counted(rows, 'row')}. Choose one of {FEWEST_IN_A_LOG} or more.")
        known[~stretch], choices = None, replace(choices, log=True)
    elif choices.label:
        known[~labels.labelled] = None
    for number, answer in asked["answers"]:
        known[number - 1 : number] = answer
    return to_prepared(table, label=known, target=NORMAL, **as_keywords(without_label(choices)))
