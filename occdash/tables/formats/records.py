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
from occdash.tables.table import ReadOptions, Table, unsettled_table

_NUMBER = r"[-+]?[\d.]+(?:[eE][-+]?\d+)?"
_LIBSVM = re.compile(rf"{_NUMBER}(?:\s+qid:\d+)?(?:\s+\d+:{_NUMBER})*\s*(?:#.*)?")
_OBJECT = re.compile(r'\{\s*".*\}')
_FEWEST_ROWS = 10
_PAIR = re.compile(r"\s(\d+):(\S+)")


def looks_like_json_lines(lines: list[str]) -> bool:
    """By its first line or by most, so that a remark above the objects does not make a table of their commas."""
    is_object = [_OBJECT.fullmatch(line) is not None for line in map(str.strip, lines) if line]
    return any(is_object[:1]) or 2 * sum(is_object) > len(is_object)


def parse_json_lines(stream: TextIO, limits: Limits) -> Table:
    """A column for each key. Key `b` within key `a` is named `a.b`."""
    columns: dict[str, list[Any]] = {}
    rows = 0
    for row, line in enumerate(stream):
        if not line.strip():
            continue
        try:
            cells = dict(_flattened(record := json.loads(line)))
        except (ValueError, AttributeError, RecursionError) as error:
            remedy = "Mend or remove it." if line.endswith("\n") else "The file may have been cut short."
            raise InputError(f"Line {row + 1} is not one JSON object. {remedy}") from error
        for name, cell in cells.items():
            column = columns.setdefault(name, [])
            column += [*[None] * (row - len(column)), cell]
        limits.check_cells(rows := row + 1, len(columns))
    if rows == 1 and (frame := _whole_table(record)) is not None:
        return unsettled_table(frame)
    return unsettled_table(
        {name: pd.Series(cells + [None] * (rows - len(cells)), dtype=object) for name, cells in columns.items()}
    )


def _whole_table(record: dict[str, Any]) -> pd.DataFrame | None:
    """A file's only object may be no row but all of them, as pandas' `to_json` writes it."""
    parts = list(record.values())
    if all(isinstance(part, dict) and part.keys() == parts[0].keys() for part in parts):
        outer, inner = (all(key.isdecimal() for key in keys) for keys in (record, parts[0]))
        if outer or inner or len(parts[0]) >= _FEWEST_ROWS:
            frame = pd.DataFrame(record, dtype=object)
            return frame.T if outer and not inner else frame if inner else frame.rename_axis("index")
    lists = [part for part in parts if isinstance(part, list)]
    if len(lists) == len(parts) or any(isinstance(item, list | dict) for part in lists for item in part):
        raise InputError("The file is one JSON document. Save the table as CSV, or as JSON lines with a row on each.")
    return None


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        yield from _flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


def looks_like_libsvm(lines: list[str]) -> bool:
    """A number and times of day, as in “7 12:30”, look the same, but are often padded and have no rising numbers."""
    rows = [line for line in map(str.strip, lines) if line and not line.startswith("#")]
    if not all(map(_LIBSVM.fullmatch, rows)):
        return False
    pairs = [_PAIR.findall(row.partition("#")[0]) for row in rows]
    if any(not re.fullmatch(r"[0-5]\d", value) or int(index) > 24 for row in pairs for index, value in row):
        return True
    numbers = [[int(index) for index, _ in row] for row in pairs]
    is_padded = any(len(part) > 1 and part[0] == "0" for row in pairs for pair in row for part in pair)
    return not is_padded and all(row == sorted(set(row)) for row in numbers) and any(len(row) > 1 for row in numbers)


def parse_libsvm(stream: TextIO, limits: Limits, features: tuple[int, int] | None = None) -> Table:
    """The features as `column 1` and so on, 0 where a row leaves one out, and then `label`. Of `features`, too."""
    from sklearn.datasets import load_svmlight_file

    try:
        matrix, labels = load_svmlight_file(stream.buffer, zero_based=True)
    except ValueError as error:
        raise InputError(f"The file looks like LIBSVM text, but cannot be read as such ({error}).") from error
    first, last = features or (1, 0)
    first, last = 0 if np.any(matrix.indices == 0) else first, max(matrix.shape[1] - 1, last)
    limits.check_cells(matrix.shape[0], last + 1)
    matrix.resize(matrix.shape[0], last + 1)
    names = [f"column {index}" for index in range(first, matrix.shape[1])]
    table = unsettled_table(pd.DataFrame(matrix[:, first:].toarray(), columns=names).assign(label=labels))
    note = "Read as LIBSVM text: each line's first number is the column “label”."
    return replace(table, detected=ReadOptions(features=(first, last)), notes=(note,))
