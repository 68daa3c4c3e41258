"""Parquet, which needs the optional pyarrow."""

from collections.abc import Iterator
from typing import IO, Any

import pandas as pd

from occdash.errors import InputError
from occdash.limits import Limits
from occdash.tables.frames import to_pandas


def read_parquet(stream: IO[bytes], limits: Limits) -> pd.DataFrame:
    with _open(stream, limits) as file:
        limits.check_cells(file.metadata.num_rows, file.metadata.num_columns)
        return _frame(file.read(), 0)


def parquet_chunks(stream: IO[bytes], cells: int, limits: Limits) -> Iterator[pd.DataFrame]:
    with _open(stream, limits) as file:
        rows = 0
        for batch in file.iter_batches(max(cells // file.metadata.num_columns, 1)):
            yield _frame(batch, rows)
            rows += len(batch)


def _frame(rows: Any, first: int) -> pd.DataFrame:
    """With the index that pandas saved. One that counts is stored as its bounds, which fit only the whole file."""
    frame = to_pandas(rows)
    for index in (rows.schema.pandas_metadata or {}).get("index_columns", ()):
        if isinstance(index, dict) and index["name"] is not None:
            numbers = index["start"] + index["step"] * pd.RangeIndex(first, first + len(frame))
            frame.index = numbers.rename(index["name"])
    is_unnamed_text = frame.index.names == [None] and frame.index.dtype.kind == "O"
    return frame.rename_axis("index") if is_unnamed_text else frame


def _open(stream: IO[bytes], limits: Limits) -> Any:
    try:
        from pyarrow.parquet import ParquetFile
    except ImportError as error:
        raise InputError(
            'Reading Parquet needs the extra occdash[parquet]: pip install ".[parquet]" in occdash’s folder.'
        ) from error
    file = ParquetFile(stream)
    limits.check_unpacked(sum(file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups)))
    return file
