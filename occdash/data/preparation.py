"""From a table and the user's choices to a problem."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats, Ints
from occdash.data.cells import date_format, to_seconds
from occdash.data.checks import data_warnings
from occdash.data.choices import Choices
from occdash.data.encoder import Encoder, fit_encoder
from occdash.data.labels import Labels, check_targets, is_label_name, misspelt_targets, read_labels, suggest_label
from occdash.data.problem import Problem
from occdash.data.roles import DROPPED, FEATURE_ROLES, ColumnRole, assign_roles, find_gaps
from occdash.data.table import Table, counted, listed
from occdash.errors import InputError
from occdash.limits import Limits


@dataclass(frozen=True, eq=False)
class Prepared:
    """A problem, and what ties it to its table.

    `target_rows` and `outlier_rows` are row numbers. `times` and `groups` hold the targets' values and then the
    outliers', where such a column was chosen.
    """

    problem: Problem
    choices: Choices
    columns: tuple[ColumnRole, ...]
    encoder: Encoder
    target_names: tuple[str, ...]
    outlier_names: tuple[str, ...]
    target_rows: Ints
    outlier_rows: Ints
    times: Floats | None
    groups: Ints | None
    unlabelled: Table
    warnings: tuple[str, ...]


def prepare(table: Table, choices: Choices, limits: Limits | None = None) -> Prepared:
    limits = limits or Limits.from_environment()
    labels = read_labels(table, choices)
    check_targets(labels, choices)
    _check_targets_left(int(labels.is_target.sum()), "", limits)
    columns = assign_roles(table, choices, labels.labelled)
    if not any(column.role in FEATURE_ROLES for column in columns):
        raise InputError(" ".join(["No column is left to use as a feature.", *_left_out(columns)]))

    gaps = find_gaps(table, columns)
    encoder = fit_encoder(table, columns, labels.labelled & ~gaps.any(axis=1))
    limits.check_features(encoder.features)
    limits.check_cells(len(table), encoder.features)
    encoded = encoder.encode(table)
    targets, outliers = (np.flatnonzero(rows & encoded.complete) for rows in (labels.is_target, labels.is_outlier))
    removal = _removal(table, labels, gaps, encoded.complete)
    _check_targets_left(len(targets), removal, limits)

    problem = Problem(encoded.features[targets], encoded.features[outliers], table.name)
    order = np.concatenate([targets, outliers])
    warnings = [*table.notes, *_left_out(columns), removal, *_label_warnings(table, choices, labels, columns)]
    return Prepared(
        problem=problem,
        choices=choices,
        columns=columns,
        encoder=encoder,
        target_names=labels.names(target=True),
        outlier_names=labels.names(target=False),
        target_rows=table.row_numbers[targets],
        outlier_rows=table.row_numbers[outliers],
        times=None if choices.time is None else read_times(table, table.find(choices.time))[0][order],
        groups=None if choices.group is None else _groups(table, table.find(choices.group))[order],
        unlabelled=table.take(~labels.labelled),
        warnings=(*filter(None, warnings), *data_warnings(problem, encoder)),
    )


def _check_targets_left(count: int, cause: str, limits: Limits) -> None:
    if count < limits.min_targets:
        raise InputError(
            f"At least {limits.min_targets} target rows are needed, and there are {count}. {cause}".strip()
        )


def _left_out(columns: tuple[ColumnRole, ...]) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for column in columns:
        if column.role == "left out" and column.reason != DROPPED:
            by_reason.setdefault("too empty" if "% empty" in column.reason else column.reason, []).append(column.name)
    parts = [f"{listed(names)} ({reason})" for reason, names in by_reason.items()]
    return [f"Left out: {'; '.join(parts)}. To use such a column, keep it (--keep)."] if parts else []


def _removal(table: Table, labels: Labels, gaps: Bools, complete: Bools) -> str:
    removed = labels.labelled & ~complete
    if not removed.any():
        return ""
    counts = gaps[removed].sum(axis=0)
    worst = [table.columns[position] for position in np.argsort(-counts, kind="stable") if counts[position]]
    outliers = int((removed & labels.is_outlier).sum())
    among = f" ({counted(outliers, 'outlier')} among them)" if outliers else ""
    where = f" in {listed(worst, most=3)}" if worst else ""
    return f"Removed {counted(int(removed.sum()), 'row')}{among} with a missing, infinite or unreadable value{where}."


def _label_warnings(table: Table, choices: Choices, labels: Labels, columns: tuple[ColumnRole, ...]) -> Iterator[str]:
    if unlabelled := int((~labels.labelled).sum()):
        yield f"Set aside {counted(unlabelled, 'row')} with an empty label, as neither targets nor outliers."
    if names := misspelt_targets(labels):
        yield f"Rows labelled {listed(names)} count as outliers. If that is a misspelt target, add it (--target)."
    label = suggest_label(table) if choices.label is None else None
    if label is not None and is_label_name(label) and columns[table.position(label)].role in FEATURE_ROLES:
        yield f"“{label}” looks like a label, but no label was chosen (--label): every row counts as a target."


def read_times(table: Table, name: str) -> tuple[Floats, bool]:
    """A time column as numbers, and whether they are the seconds of dates."""
    times = table.numbers[:, table.position(name)]
    times = np.where(np.isfinite(times), times, np.nan)
    if are_dates := bool(np.isnan(times).mean() > 0.5):
        times = to_seconds(table.cells(name), date_format(table.cells(name), name))
    if np.isnan(times).mean() > 0.5:
        raise InputError(f"The time column “{name}” must hold numbers or dates, such as 2024-03-31 14:05.")
    # A row without a time stays beside the row before it.
    return np.asarray(pd.Series(times).ffill().bfill()), are_dates


def _groups(table: Table, name: str) -> Ints:
    codes = table.categories(name).codes
    # A row without a group is a group of its own.
    return np.where(codes < 0, codes.max() + 1 + np.arange(len(codes)), codes)
