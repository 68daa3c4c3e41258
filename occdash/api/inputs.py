"""What callers pass for a table and its labels."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TypedDict, Unpack

import numpy as np

from occdash.data.choices import Choices
from occdash.data.preparation import Prepared, prepare
from occdash.data.reading import read_table
from occdash.data.table import Table, as_table, distinct_names
from occdash.errors import InputError


class ColumnOptions(TypedDict, total=False):
    """The roles of a table's columns.

    `label` is a column's name, or an array with a label for each row; without it, every row is a target. `target` is
    the label of the normal rows, or several. `keep` puts back columns that would be left out, and `drop` leaves out
    others. A `time` or `group` column keeps related rows in one fold, for advice and calibration.
    """

    label: Any
    target: Any
    keep: Any
    drop: Any
    time: Any
    group: Any


def to_table(data: Any) -> Table:
    """From a file's path, a DataFrame, an array (rows, features), or what `read_table` returned."""
    return read_table(data) if isinstance(data, str | os.PathLike) else as_table(data)


def to_choices(**columns: Unpack[ColumnOptions]) -> Choices:
    if unknown := set(columns) - set(ColumnOptions.__annotations__):
        raise TypeError(f"Unexpected keyword argument {min(unknown)!r}.")
    label, time, group = (
        None if (name := columns.get(key)) is None else str(name) for key in ("label", "time", "group")
    )
    targets, keep, drop = (_texts(columns.get(key)) for key in ("target", "keep", "drop"))
    return Choices(label, targets, keep, drop, time, group)


def to_prepared(data: Any, **columns: Unpack[ColumnOptions]) -> Prepared:
    if isinstance(data, Prepared):  # the page's jobs keep a table prepared between their steps
        return data
    table = to_table(data)
    for key in ("label", "time", "group"):
        if np.ndim(values := columns.get(key)) > 0:  # type: ignore[arg-type]
            table = _with_column(table, key, values)
            columns[key] = table.columns[-1]
    return prepare(table, to_choices(**columns))


def _with_column(table: Table, name: str, values: Any) -> Table:
    if np.shape(values) != (len(table),):
        raise InputError(f"{name} needs one value for each of the {len(table)} rows, and has shape {np.shape(values)}.")
    column = as_table(values).frame.iloc[:, -1].set_axis(table.frame.index)
    return replace(table, frame=table.frame.assign(**{distinct_names([*table.columns, name])[-1]: column}))


def _texts(values: Any) -> tuple[str, ...]:
    if values is None:
        return ()
    return tuple(map(str, values)) if isinstance(values, Iterable) and not isinstance(values, str) else (str(values),)
