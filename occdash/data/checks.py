"""Warnings about data that would make detectors look better than they are."""

import math

import numpy as np

from occdash.data.encoder import Encoder
from occdash.data.problem import Problem
from occdash.data.table import listed

_MANY_DUPLICATES = 0.1
_MAX_CHECKED_ROWS = 20_000


def data_warnings(problem: Problem, encoder: Encoder) -> list[str]:
    warnings = []
    checked = problem.targets[:_MAX_CHECKED_ROWS]
    if (share := 1 - len({row.tobytes() for row in checked}) / len(checked)) > _MANY_DUPLICATES:
        warnings.append(
            f"{share:.0%} of the targets are duplicates of another. A copy in the training rows makes a held-out row "
            "look familiar, so detectors may seem better than they are."
        )
    if names := _giveaways(problem, encoder):
        warnings.append(
            f"{listed(names)} {'each tell' if len(names) > 1 else 'tells'} the targets from the outliers without any "
            "other column. If such a column gives the label away and is not a real measurement, drop it (--drop)."
        )
    return warnings


def _giveaways(problem: Problem, encoder: Encoder) -> list[str]:
    """Columns in which nearly every outlier lies outside the targets' range or categories, beyond chance."""
    targets, outliers = len(problem.targets), len(problem.outliers)
    log_orders = math.lgamma(targets + outliers + 1) - math.lgamma(targets + 1) - math.lgamma(outliers + 1)
    if outliers < 2 or math.log((outliers + 1) * problem.features) - log_orders > math.log(0.01):
        return []
    outside = (problem.outliers < problem.targets.min(axis=0)) | (problem.outliers > problem.targets.max(axis=0))
    shares = np.logical_or.reduceat(outside, encoder.starts[:-1], axis=1).mean(axis=0)
    return [encoder.columns[index].name for index in np.flatnonzero(shares >= 0.99)]
