"""Text in which each row names its own values: JSON lines, and LIBSVM's numbered features."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TextIO

import numpy as np
import pandas as pd

from occdash.errors import InputError
from occdash.limits import Limits
from occdash.tables.table import Table, unsettled_table

_LIBSVM = re.compile(r"[-+]?[\d.]+(?:\s+qid:\d+)?(?:\s+\d+:[-+]?[\d.]+(?:[eE][-+]?\d+)?)*\s*(?:#.*)?")
_PAIR = re.compile(r"\s(\d+):(\S+)")


def looks_like_json_lines(lines: list[str]) -> bool:
    first = next(filter(None, map(str.strip, lines)), "")
    return re.fullmatch(r'\{\s*".*\}', first) is not None


def parse_json_lines(stream: TextIO, limits: Limits) -> Table:
    """A column for each key. Key `b` within key `a` is named `a.b`."""
    columns: dict[str, list[Any]] = {}
    rows = 0
    for row, line in enumerate(stream):
        if not line.strip():
            continue
        try:
            cells = dict(_flattened(json.loads(line)))
        except (ValueError, AttributeError, RecursionError) as error:
            raise InputError(f"Line {row + 1} is not one JSON object. The file may have been cut short.") from error
        for name, cell in cells.items():
            column = columns.setdefault(name, [])
            column += [*[None] * (row - len(column)), cell]
        limits.check_cells(rows := row + 1, len(columns))
    if rows == 1 and any(isinstance(cells[0], list) for cells in columns.values()):
        raise InputError("The file is one JSON document. Save the table as CSV, or as JSON lines with a row on each.")
    return unsettled_table({name: cells + [None] * (rows - len(cells)) for name, cells in columns.items()})


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        yield from _flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


def looks_like_libsvm(lines: list[str]) -> bool:
    """A number and a time of day, as in “7 12:30”, look the same, but have no feature numbers that rise."""
    rows = [line for line in map(str.strip, lines) if line and not line.startswith("#")]
    if not all(map(_LIBSVM.fullmatch, rows)):
        return False
    pairs = [_PAIR.findall(row.partition("#")[0]) for row in rows]
    return any(not re.fullmatch(r"[0-5]\d", value) or int(index) > 24 for row in pairs for index, value in row)


def parse_libsvm(stream: TextIO, limits: Limits) -> Table:
    """The features as `column 1` and so on, 0 where a row leaves one out, and then `label`."""
    from sklearn.datasets import load_svmlight_file

    try:
        matrix, labels = load_svmlight_file(stream.buffer, zero_based=True)
    except ValueError as error:
        raise InputError(f"The file looks like LIBSVM text, but cannot be read as such ({error}).") from error
    limits.check_cells(*matrix.shape)
    first = 0 if np.any(matrix.indices == 0) else 1
    names = [f"column {index}" for index in range(first, matrix.shape[1])]
    table = unsettled_table(pd.DataFrame(matrix[:, first:].toarray(), columns=names).assign(label=labels))
    return replace(table, notes=("Read as LIBSVM text: each line's first number is the column “label”.",))
