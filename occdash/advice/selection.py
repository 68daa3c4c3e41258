"""Noticing labels that were made by checking a detector's most suspect rows. An AUC on those estimates nothing."""

from occdash.detectors.auc import auc
from occdash.detectors.blend import Blend
from occdash.detectors.rows import TrainingSet
from occdash.method.scaling import Scaling
from occdash.tables.preparation import Prepared

_SAMPLE = 500


def selection_warnings(prepared: Prepared) -> list[str]:
    """Only unlabelled rows can show it. Outliers that merely top a ranking are those of any easy problem."""
    if not len(prepared.problem.outliers) or not _only_odd_rows_are_labelled(prepared):
        return []
    return [
        "The labelled outliers look as if they were found by checking a detector's most suspect rows. If so, these "
        "AUCs estimate nothing, because outliers that look ordinary were never labelled. To measure a detector, "
        "label a random sample of rows, or use outliers that were found in another way."
    ]


def _only_odd_rows_are_labelled(prepared: Prepared) -> bool:
    """Most rows have no label, and even those labelled normal are odd among them."""
    problem, others = prepared.problem, prepared.unlabelled
    if len(others) < max(3 * len(problem.targets), 50):
        return False
    values = prepared.encoder.encode(others.take(slice(None, None, len(others) // _SAMPLE + 1))).values
    if len(rows := prepared.encoder.expand(values[prepared.encoder.usable(values, None)])) < 20:
        return False
    scaling = Scaling(rows, problem.categories)
    blend = Blend().fit(train := TrainingSet(scaling.training))
    return auc(blend.score(train), blend.score(train.query(scaling(problem.targets[:_SAMPLE])))) > 0.8
