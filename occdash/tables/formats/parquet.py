"""Parquet, which needs the optional pyarrow."""

from collections.abc import Iterator
from typing import IO, Any

import pandas as pd

from occdash.errors import InputError
from occdash.limits import Limits


def read_parquet(stream: IO[bytes], limits: Limits) -> pd.DataFrame:
    with _open(stream, limits) as file:
        limits.check_cells(file.metadata.num_rows, file.metadata.num_columns)
        return file.read().to_pandas()


def parquet_chunks(stream: IO[bytes], cells: int, limits: Limits) -> Iterator[pd.DataFrame]:
    with _open(stream, limits) as file:
        for batch in file.iter_batches(max(cells // file.metadata.num_columns, 1)):
            yield batch.to_pandas()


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
