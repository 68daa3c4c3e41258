"""What callers pass for a table and its labels."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeAlias, TypedDict, Unpack

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from occdash.errors import InputError
from occdash.tables.choices import Choices
from occdash.tables.preparation import Prepared, prepare
from occdash.tables.reading import read_table
from occdash.tables.table import ReadOptions, Table, as_table, distinct_names

TableLike: TypeAlias = str | os.PathLike[str] | pd.DataFrame | Table | ArrayLike  # polars and Arrow tables work too
Names: TypeAlias = str | float | Sequence[str | float] | None


class ColumnOptions(TypedDict, total=False):
    """The roles of a table's columns.

    `label` is a column's name, or an array with a label for each row; without it, every row is normal. `target` is
    the label of the normal rows, or several. `keep` puts back columns that would be left out, and `drop` leaves out
    others. `time` orders a log, and `group` tells its machines or a table's patients apart; `log` says whether a row
    is also judged by its time. All three are found if they are not given. With `missing` at "drop", rows with a
    blank are neither learnt from nor scored.
    """

    label: str | ArrayLike | None
    target: Names
    keep: Names
    drop: Names
    time: str | ArrayLike | None
    group: str | ArrayLike | None
    missing: str | None
    log: bool | None


def to_table(data: TableLike, options: ReadOptions | None = None, like: ReadOptions | None = None) -> Table:
    if isinstance(data, str | os.PathLike):
        return read_table(data, options or ReadOptions(), like=like)
    return as_table(data, like=like)


def with_index_of(data: TableLike, frame: pd.DataFrame) -> pd.DataFrame:
    """Rows that are numbered from 1, with the index that they had if they came from a DataFrame."""
    return frame.set_axis(data.index[frame.index - 1]) if isinstance(data, pd.DataFrame) else frame


def to_choices(**columns: Unpack[ColumnOptions]) -> Choices:
    if unknown := set(columns) - set(ColumnOptions.__annotations__):
        raise TypeError(f"Unexpected keyword argument {min(unknown)!r}.")
    label, time, group = (
        None if (name := columns.get(key)) is None else str(name) for key in ("label", "time", "group")
    )
    targets, keep, drop = (_texts(columns.get(key)) for key in ("target", "keep", "drop"))
    return Choices(label, targets, keep, drop, time, group, columns.get("missing"), columns.get("log"))


def to_table_and_choices(data: TableLike, **columns: Unpack[ColumnOptions]) -> tuple[Table, Choices]:
    """An array that is given for a label, time or group becomes a column."""
    table = to_table(data)
    for key in ("label", "time", "group"):
        if np.ndim(values := columns.get(key)) > 0:  # type: ignore[arg-type]
            table = _with_column(table, key, values)
            columns[key] = table.columns[-1]
    return table, to_choices(**columns)


def to_prepared(data: TableLike | Prepared, blanks: str = "keep", /, **columns: Unpack[ColumnOptions]) -> Prepared:
    """`blanks` is what to do with rows that have one, unless the caller has chosen."""
    table, choices = (data.table, data.choices) if isinstance(data, Prepared) else to_table_and_choices(data, **columns)
    if choices.missing is None and blanks == "drop":
        return prepare(table, replace(choices, missing=blanks))
    return data if isinstance(data, Prepared) else prepare(table, choices)


def _with_column(table: Table, name: str, values: object) -> Table:
    shape = np.asarray(values).shape
    if shape != (len(table),):
        raise InputError(f"{name} needs one value for each of the {len(table)} rows, and has shape {shape}.")
    column = as_table(values).frame.iloc[:, -1].set_axis(table.frame.index)
    return replace(table, frame=table.frame.assign(**{distinct_names([*table.columns, name])[-1]: column}))


def _texts(values: object) -> tuple[str, ...]:
    if values is None:
        return ()
    return tuple(map(str, values)) if isinstance(values, Iterable) and not isinstance(values, str) else (str(values),)
