"""Noticing labels that were made by checking a detector's most suspect rows. An AUC on those estimates nothing."""

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.detectors.auc import auc
from occdash.detectors.blend import Blend
from occdash.detectors.rows import TrainingSet
from occdash.method.scaling import Scaling
from occdash.method.validation import HeldOut
from occdash.tables.preparation import Prepared

_FEWEST_OUTLIERS = 5
_SAMPLE = 500


def selection_warnings(prepared: Prepared, held: HeldOut) -> list[str]:
    """`held` has the detectors that do not learn from outliers."""
    if not held.is_outlier.any() or not (_outliers_top_a_ranking(held) or _only_odd_rows_are_labelled(prepared)):
        return []
    return [
        "The labelled outliers look as if they were found by checking a detector's most suspect rows. If so, these "
        "AUCs estimate nothing, because outliers that look ordinary were never labelled. To measure a detector, "
        "label a random sample of rows, or use outliers that were found in another way."
    ]


def _outliers_top_a_ranking(held: HeldOut) -> bool:
    """For some detector all outliers are among the top few rows, yet no detector parts them from the normal rows."""
    is_outlier, on_top, parted = held.is_outlier, False, False
    if len(np.unique(held.row[is_outlier])) < _FEWEST_OUTLIERS:
        return False
    for scores in held.scores.values():
        normal, outliers = (-_mean_by_row(held.row[side], scores[side]) for side in (~is_outlier, is_outlier))
        centre = np.median(normal)
        edge = np.quantile(normal, 0.99)
        on_top |= bool(np.quantile(outliers, 0.05, method="lower") > np.quantile(normal, 0.93))
        parted |= bool(np.quantile(outliers, 0.25) > max(normal.max(), edge + (edge - centre) / 2))
    return on_top and not parted


def _mean_by_row(rows: Ints, scores: Floats) -> Floats:
    _, inverse, times = np.unique(rows, return_inverse=True, return_counts=True)
    return np.bincount(inverse, scores) / times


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
