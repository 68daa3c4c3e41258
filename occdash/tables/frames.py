"""pandas, polars and Arrow tables as one kind of frame, in which no typed value has passed through text or a float."""

from collections import Counter
from datetime import timedelta
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

NUMBER = Real | Decimal | np.bool_

_EXACT = 2**53  # A float holds every whole number below this.
_FEWEST_ALIKE = 0.9  # of a column's lists, for it to hold vectors


def to_pandas(data: Any) -> pd.DataFrame:
    if hasattr(data, "toarray"):
        return pd.DataFrame(data.toarray())
    if hasattr(data, "collect_schema") and hasattr(data, "lazy"):
        # Polars' own conversion needs pyarrow.
        return pd.DataFrame({column.name: _from_polars(column) for column in data.lazy().collect()})
    if hasattr(type(data), "schema") and hasattr(data, "to_pandas"):
        return data.to_pandas(integer_object_nulls=True)
    return pd.DataFrame(data)


def _from_polars(column: Any) -> Any:
    if zone := getattr(column.dtype, "time_zone", None):
        return pd.Series(column.to_numpy()).dt.tz_localize("UTC").dt.tz_convert(zone)
    is_long = column.dtype.is_integer() and (column.has_nulls() or str(column.dtype).endswith("128"))
    return pd.Series(column.to_list(), dtype=object) if is_long or column.dtype.is_nested() else column.to_numpy()


def with_plain_cells(frame: pd.DataFrame) -> pd.DataFrame:
    """Cells are numbers, dates or text. A column of vectors becomes one for each place: `v[0]`, `v[1]` and so on."""
    vectors = {}
    for position, dtype in enumerate(frame.dtypes):
        if dtype.kind == "m":
            frame.isetitem(position, frame.iloc[:, position].dt.total_seconds())
        elif dtype.kind in "iu" and not isinstance(dtype, np.dtype) and frame.iloc[:, position].hasnans:
            frame.isetitem(position, _plain_column(frame.iloc[:, position].astype(object)))
        elif dtype.kind in "Oc" and dtype != "str":
            column = frame.iloc[:, position].astype(object)
            if (places := _places(column)) is None:
                frame.isetitem(position, _plain_column(column))
            else:
                vectors[position] = with_plain_cells(places)
    if not vectors:
        return frame
    return pd.concat([vectors.get(at, frame.iloc[:, [at]]) for at in range(frame.shape[1])], axis=1)


def _plain_column(column: pd.Series) -> pd.Series:
    if pd.api.types.infer_dtype(column) == "integer" and column.dropna().abs().max() >= _EXACT:
        return column.where(column.notna(), None)  # long ids, which a blank would turn into floats
    return column.where(column.notna(), np.nan).map(_plain, na_action="ignore")


def _plain(cell: object) -> object:
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    return cell if isinstance(cell, str | NUMBER) else str(cell)


def _places(column: pd.Series) -> pd.DataFrame | None:
    """A list of another length stays whole in the first place, as a cell that cannot be read."""
    filled = column.dropna()
    if not any(map(_is_vector, filled.head(20))):
        return None
    [(length, rows)] = Counter(len(cell) for cell in filled if _is_vector(cell)).most_common(1)
    if rows < _FEWEST_ALIKE * len(filled):
        return None
    cells = [cell if _is_vector(cell) and len(cell) == length else [cell] for cell in column]
    return pd.DataFrame(map(list, cells), column.index).rename(columns=lambda place: f"{column.name}[{place}]")


def _is_vector(cell: Any) -> bool:
    if isinstance(cell, np.ndarray):
        return cell.ndim == 1 and cell.size > 0 and cell.dtype.kind in "biuf"
    return isinstance(cell, list | tuple) and bool(cell) and all(isinstance(each, NUMBER | None) for each in cell)
