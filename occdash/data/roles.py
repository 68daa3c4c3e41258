"""What each column is for: a feature of some kind, the label, or nothing, and why."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from occdash.arrays import Bools, Floats
from occdash.data.cells import is_date
from occdash.data.choices import Choices
from occdash.data.table import Table
from occdash.errors import InputError

Role = Literal["number", "category", "date", "label", "time", "group", "left out"]
FEATURE_ROLES = ("number", "category", "date")
DROPPED = "dropped on request"
MAX_CATEGORIES = 100

_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid)$|^id[\W_]|^(index|idx|row|rownames?|level_0|no\.?|nr\.?|#)$)|[a-z]I[dD]$"
)
_INDEX_NAME = re.compile(r"unnamed(: 0(\.\d+)?| 1)|__index_level_\d+__", re.IGNORECASE)
_TIME_NAME = re.compile(r"(^|[\W_])(time|timestamp|date|datetime|epoch|ts)($|[\W_])", re.IGNORECASE)
_MIN_COUNTER_ROWS = 10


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
    counters = _counters(table.numbers[~table.empty] if table.empty.any() else table.numbers)
    columns = []
    for position, name in enumerate(table.columns):
        if name in given:
            columns.append(given[name])
            continue
        values = table.numbers[:, position]
        if _is_numeric(values, numbers[position], words[position]):
            role: Role = "number"
            reason = "a row number or counter" if counters[position] else _named_reason(name, values)
        else:
            role, reason = _text_role(table, name)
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


def _counters(numbers: Floats) -> Bools:
    """Columns that count the rows: in equal steps, in any order, or upward with gaps in the first column."""
    counters = np.zeros(numbers.shape[1], dtype=bool)
    if len(numbers) < _MIN_COUNTER_ROWS:
        return counters
    head = np.sort(numbers[:200], axis=0)
    with np.errstate(invalid="ignore", over="ignore"):
        steps = np.diff(head, axis=0)
        plausible = (head == np.round(head)).all(axis=0) & (steps > 0).all(axis=0)
        for position in np.flatnonzero(plausible):
            steps = np.diff(numbers[:, position])
            ordered = np.diff(np.sort(numbers[:, position]))
            counters[position] = (ordered == ordered[0]).all() or (position == 0 and (steps > 0).all())
    return counters


def _named_reason(name: str, values: Floats) -> str:
    """Why a column of numbers is no measurement, going by its name where the values agree."""
    is_index, is_id, is_time = _INDEX_NAME.fullmatch(name), _ID_NAME.search(name), _TIME_NAME.search(name)
    if not (is_index or is_id or is_time) or not (values := values[np.isfinite(values)]).size:
        return ""
    if is_time and ((values[1:] >= values[:-1]).all() or values.min() > 1e7) and values.min() < values.max():
        return "a date or time"
    if not (is_index or is_id) or (values != np.round(values)).any():
        return ""
    return "a row number or counter" if is_index else "an id"


def _text_role(table: Table, name: str) -> tuple[Role, str]:
    categories = table.categories(name)
    distinct, filled = len(categories.keys), int(np.count_nonzero(categories.codes >= 0))
    sample = categories.names[:: max(distinct // 50, 1)]
    if sum(map(is_date, sample)) > len(sample) / 2:
        return "date", "a date or time"
    if _ID_NAME.search(name) or _INDEX_NAME.fullmatch(name):
        return "category", "an id"
    if distinct > max(filled / 2, 5):
        return "category", "free text" if sum(" " in text for text in sample) > len(sample) / 2 else "an id"
    return "category", f"too many different values ({distinct:,})" if distinct > MAX_CATEGORIES else ""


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
