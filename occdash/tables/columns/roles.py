"""What each column is for: a feature of some kind, the label, or nothing, and why."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from occdash.arrays import Bools, Floats
from occdash.errors import InputError
from occdash.tables.choices import Choices
from occdash.tables.columns.codes import naming_role
from occdash.tables.columns.counters import CLOCK, ID, clock_reason, is_id_name, worth_a_look
from occdash.tables.notation import only_limits
from occdash.tables.table import Table
from occdash.tables.units import split_unit

Role = Literal["number", "category", "code", "id", "date", "label", "time", "group", "left out"]
FEATURE_ROLES = ("number", "category", "date")
WORD_ROLES = ("category", "code", "id", "group")
DROPPED = "dropped on request"
INDEX = "the index"


@dataclass(frozen=True)
class ColumnRole:
    """`reason` says why a column is left out."""

    name: str
    role: Role
    reason: str = ""


def assign_roles(table: Table, choices: Choices, labelled: Bools) -> tuple[ColumnRole, ...]:
    """A role for every column. `labelled` marks the rows that the problem will be made of."""
    given = _given_roles(table, choices)
    kept = {table.find(name) for name in choices.keep}
    if both := sorted(kept & given.keys()):
        raise InputError(f"“{both[0]}” cannot be kept as a feature: it is dropped, or is the label, time or group.")

    numbers = np.count_nonzero(~np.isnan(table.numbers), axis=0)
    words = len(table) - np.count_nonzero(table.missing, axis=0) - numbers
    is_text = [dtype.kind not in "biuf" for dtype in table.frame.dtypes]
    # However a table's only column runs, it is the data.
    suspects = worth_a_look(table.numbers, table.columns) & (len(table.columns) - len(given) > 1)
    columns = []
    for position, name in enumerate(table.columns):
        if name in given:
            columns.append(given[name])
            continue
        values = table.numbers[:, position]
        role: Role = "number"
        if is_text[position] and table.holds_dates(name):
            role, reason = "date", CLOCK
        elif not _is_numeric(values, numbers[position], words[position]) or (
            is_text[position] and only_limits(table.texts(name))
        ):
            role, reason = "category", _text_reason(table, name)
        else:
            reason = clock_reason(name, values) if suspects[position] else ""
        if role != "date" and name not in kept and (naming := naming_role(table, name, role == "category", reason)):
            role, reason = naming
        if name in table.index_columns:
            reason = reason or INDEX
        columns.append(ColumnRole(name, "left out", reason) if reason and name not in kept else ColumnRole(name, role))
    return _without_sparse(table, columns, labelled, kept, choices.missing == "drop")


def find_gaps(table: Table, columns: Sequence[ColumnRole]) -> Bools:
    """The cells (rows, columns) of features that hold no usable value."""
    is_feature = np.array([column.role in FEATURE_ROLES for column in columns])
    is_number = np.array([column.role == "number" for column in columns])
    gaps = ~np.isfinite(table.numbers)
    gaps[:, ~is_number] = table.missing[:, ~is_number] & is_feature[~is_number]
    return gaps


def _given_roles(table: Table, choices: Choices) -> dict[str, ColumnRole]:
    given: dict[str, ColumnRole] = {}
    special: list[tuple[Role, str | None]] = [
        ("label", choices.label),
        ("time", choices.time),
        ("group", choices.group),
    ]
    for role, name in special:
        if name is not None:
            if (column := table.find(name)) in given:
                raise InputError(f"“{column}” cannot be both the {given[column].role} and the {role} column.")
            given[column] = ColumnRole(column, role)
    return {column: ColumnRole(column, "left out", DROPPED) for column in map(table.find, choices.drop)} | given


def _is_numeric(values: Floats, numbers: int, words: int) -> bool:
    """Words among numbers are stray, unless they are common in a column of few values, as in 2, 4 and “more”."""
    if words <= 0.15 * (numbers + words):
        return True
    return numbers >= words / 4 and len(np.unique(values[~np.isnan(values)])) > min(10, max(numbers / 2, 3))


def _text_reason(table: Table, name: str) -> str:
    categories = table.categories(name)
    distinct, filled = len(categories.keys), int(np.count_nonzero(categories.codes >= 0))
    sample = categories.names[:: max(distinct // 50, 1)]
    if is_id_name(name):
        return ID
    units = [split_unit(text)[1] for text in sample]
    if distinct > 10 and all(units) and 1 < len(set(units)) < 5:
        return "mixed units"
    if distinct > max(filled / 2, 5):
        return "free text" if sum(" " in text for text in sample) > len(sample) / 2 else ID
    return ""


def _without_sparse(
    table: Table, columns: list[ColumnRole], labelled: Bools, kept: set[str], dropping: bool
) -> tuple[ColumnRole, ...]:
    """Leave out the empty columns.

    When `dropping` incomplete rows, the mostly empty columns go too, and then others until half of the rows are whole.
    """
    if not (gaps := find_gaps(table, columns)).any() or not labelled.any():
        return tuple(columns)
    gaps = gaps[labelled]
    shares, gaps_in_row = gaps.mean(axis=0), gaps.sum(axis=1)
    for position in np.argsort(-shares, kind="stable"):
        share, name = shares[position], columns[position].name
        costly = share > 0.5 or np.mean(gaps_in_row == 0) < 0.5
        if share <= 0.1:
            break
        # A few cells with no name above them are remarks beside the table.
        remarks = share > 0.5 and name.startswith("unnamed ")
        if (share == 1 or remarks or (dropping and costly)) and name not in kept:
            columns[position] = ColumnRole(name, "left out", "empty" if share == 1 else f"{share:.0%} empty")
            gaps_in_row -= gaps[:, position]
    return tuple(columns)
