"""Warnings about data that would mislead the detectors, or flatter them."""

import math
from collections.abc import Iterator

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.notices import Notice
from occdash.tables.columns.encoder import Encoder
from occdash.tables.problem import Problem
from occdash.tables.table import counted, listed

_MANY_DUPLICATES = 0.1
MAX_CHECKED_ROWS = 20_000
_MAX_NAMED = 5


def data_warnings(problem: Problem, encoder: Encoder) -> list[str]:
    warnings: list[str] = []
    checked = problem.targets[:MAX_CHECKED_ROWS]
    if (share := 1 - len({hash(row.tobytes()) for row in checked}) / len(checked)) > _MANY_DUPLICATES:
        text = (
            f"{share:.0%} of the normal rows are duplicates of another. A copy in the training rows makes a held-out "
            "row look familiar, so detectors may seem better than they are."
        )
        warnings.append(Notice(text, kind="duplicates"))
    if names := _giveaways(problem, encoder):
        warnings.append(
            Notice(
                f"{listed(names)} {'each tell' if len(names) > 1 else 'tells'} the targets from the outliers without "
                "any other column. If such a column gives the label away and is not a real measurement, "
                "drop it.",
                "drop",
                columns=names,
                kind="giveaway",
            )
        )
    return warnings


def missing_code_warnings(
    missing_codes: list[tuple[int, float]], values: Floats, encoder: Encoder, row_numbers: Ints
) -> Iterator[Notice]:
    """One for each value. `values` are those of the rows with these numbers."""
    for value in list(dict.fromkeys(value for _, value in missing_codes))[:_MAX_NAMED]:
        columns = [column for column, code in missing_codes if code == value]
        names, rows = [encoder.checked[c].name for c in columns], row_numbers[(values[:, columns] == value).any(axis=1)]
        yield Notice(
            f"{listed(names)} {'are' if len(names) > 1 else 'is'} {value:.10g} in {named_rows(rows)}, far from all "
            "other values. That is taken for a missing-value code, and counts as a blank.",
            columns=names,
            kind="filler",
        )


def named_rows(numbers: Ints) -> str:
    shown = ", ".join(map(str, numbers[: 2 * _MAX_NAMED]))
    if len(numbers) > 2 * _MAX_NAMED:
        return f"{counted(len(numbers), 'row')} ({shown} and more)"
    return f"row{'s' * (len(numbers) > 1)} {shown}"


def totals_row(numbers: Floats, rows: Ints) -> int | None:
    """The first or the last of `rows`, if in most columns it is the sum of the others and larger than any."""
    if len(rows) < 5:
        return None
    for row, others in ((rows[-1], rows[:-1]), (rows[0], rows[1:])):
        # A glance at a few rows rules out nearly every table.
        if (np.abs(numbers[row]) > np.fmax.reduce(np.abs(numbers[others[:100]]))).sum() * 2 <= numbers.shape[1]:
            continue
        with np.errstate(invalid="ignore", over="ignore"):
            is_sum = np.isclose(numbers[row], np.nansum(numbers[others], axis=0), rtol=0.002, atol=0)
        if 2 * is_sum.sum() > np.count_nonzero(~np.isnan(numbers[row])):
            return int(row)
    return None


def _giveaways(problem: Problem, encoder: Encoder) -> list[str]:
    """Columns in which nearly every outlier lies outside the targets' range or categories, beyond chance."""
    targets, outliers = len(problem.targets), len(problem.outliers)
    log_orders = math.lgamma(targets + outliers + 1) - math.lgamma(targets + 1) - math.lgamma(outliers + 1)
    if outliers < 2 or math.log((outliers + 1) * problem.features) - log_orders > math.log(0.01):
        return []
    low, high = np.fmin.reduce(problem.targets), np.fmax.reduce(problem.targets)
    only_outliers_blank = np.isnan(problem.outliers) & ~np.isnan(problem.targets).any(axis=0)
    outside = (problem.outliers < low) | (problem.outliers > high) | only_outliers_blank
    shares = np.logical_or.reduceat(outside, encoder.starts[:-1], axis=1).mean(axis=0)
    return [encoder.columns[index].name for index in np.flatnonzero(shares >= 0.99)]
