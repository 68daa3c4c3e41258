"""Parquet, which needs the optional pyarrow."""

from collections.abc import Iterator
from typing import IO, Any

import pandas as pd

from occdash.errors import InputError
from occdash.limits import Limits
from occdash.tables.frames import to_pandas

_NUMBER_BYTES = 8
_MEASURED_ROWS = 4096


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
    groups = [file.metadata.row_group(group) for group in range(file.num_row_groups)]
    limits.check_unpacked(sum(group.total_byte_size for group in groups))
    _check_decoded(stream, file, groups, limits)
    return file


def _check_decoded(stream: IO[bytes], file: Any, groups: list[Any], limits: Limits) -> None:
    """Parquet stores a repeated value once, so a small file may hold long texts or lists by the gigabyte."""
    from pyarrow.parquet import ParquetFile

    size, texts = 0, []
    for position, column in enumerate(file.schema):
        chunks = [group.column(position) for group in groups]
        values = sum(chunk.num_values for chunk in chunks)
        size += values * (column.length or _NUMBER_BYTES * bool(column.max_repetition_level))
        if column.physical_type == "BYTE_ARRAY":
            texts.append((column.path, not any("DELTA" in name for chunk in chunks for name in chunk.encodings)))
    limits.check_unpacked(size)
    if not texts:
        return
    # As a dictionary, texts are measured without being laid out. Arrow cannot read the delta encodings in that way.
    coded = ParquetFile(stream, read_dictionary=[path for path, is_codable in texts if is_codable])
    for batch in coded.iter_batches(_MEASURED_ROWS, columns=[path for path, _ in texts]):
        size += sum(map(_text_bytes, batch.columns))
        limits.check_unpacked(size)


def _text_bytes(array: Any) -> int:
    from pyarrow import compute, types

    if types.is_dictionary(array.type):
        return int(compute.sum(compute.binary_length(array.dictionary).take(array.indices)).as_py() or 0)
    if types.is_struct(array.type):
        return sum(map(_text_bytes, array.flatten()))
    return _text_bytes(array.values) if types.is_nested(array.type) else int(array.nbytes)
