"""ARFF, Weka's format."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import TextIO

import numpy as np
import pandas as pd

from occdash.errors import InputError
from occdash.limits import Limits
from occdash.tables.cells import Cells
from occdash.tables.table import Table, unsettled_table

_BATCH_CELLS = 2_000_000  # A cell takes eight times the memory as text that it does as a number.
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_VALUE = re.compile(rf"\s*({_QUOTED}|[^,]*)\s*,")
_WORD = re.compile(rf"{_QUOTED}|[^\s,]+")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%]|(?<=\d)%(?=,))*")
_WEIGHT = re.compile(r"(?<=.)[\s,]*\{\s*[\d.eE+-]+\s*\}$")


def looks_like_arff(lines: list[str]) -> bool:
    """Whether a text that starts with `lines` is ARFF, whose opening comment may be longer than they are."""
    first = next((line for line in map(str.strip, lines) if line and not line.startswith("%")), "@relation ")
    return re.match(r"@(relation|attribute)\s", first, re.IGNORECASE) is not None


def parse_arff(stream: TextIO, limits: Limits) -> Table:
    """Values decide a column's type, not its declaration, which is often wrong."""
    lines = [(number, line) for number, raw in enumerate(stream, 1) if (line := _without_comment(raw))]
    start = next((index for index, (_, line) in enumerate(lines) if line.lower().startswith("@data")), None)
    attributes = [match for _, line in lines[:start] if (match := _ATTRIBUTE.match(line))]
    if start is None or not attributes:
        raise InputError("This ARFF file lacks its @attribute lines or its @data line. It may have been cut short.")
    if any(match[2].lower().startswith("relational") for match in attributes):
        raise InputError("This ARFF file has a relational attribute, which holds a table in each cell. Flatten it.")
    body = lines[start + 1 :]
    limits.check_cells(len(body), len(attributes))

    # A sparse row leaves out zeros, and the zero of a nominal attribute is its first value.
    zeros = [_split(match[2].strip("{} "))[0] if match[2].startswith("{") else "0" for match in attributes]
    step = max(_BATCH_CELLS // len(attributes), 1)
    frame = pd.concat(_parse_rows(body[start : start + step], zeros) for start in range(0, len(body) or 1, step))
    weighted = any(line.endswith("}") and _WEIGHT.search(line) for _, line in body)
    table = unsettled_table(frame.set_axis([_unquote(match[1]) for match in attributes], axis=1))
    return replace(table, notes=("The rows have weights, which are not used: each counts once.",) if weighted else ())


def _parse_rows(lines: list[tuple[int, str]], zeros: list[str]) -> pd.DataFrame:
    cells = np.empty((len(lines), len(zeros)), dtype=object)
    for row, (number, line) in enumerate(lines):
        line = _WEIGHT.sub("", line) if line.endswith("}") else line
        values = _expand(line, zeros) if line.startswith("{") else _split(line)
        if len(values) < len(zeros):
            # Tabs and spaces separate values too.
            values = [_unquote(word) for word in _WORD.findall(line)]
        if len(values) != len(zeros):
            raise InputError(f"Line {number} has {len(values)} values, but there are {len(zeros)} attributes.")
        cells[row] = values
    cells[cells == "?"] = None
    return pd.DataFrame(dict(enumerate(map(_typed, cells.T))))


def _without_comment(line: str) -> str:
    return (match[0] if "%" in line and (match := _BEFORE_COMMENT.match(line)) else line).strip()


def _typed(cells: Cells) -> Cells:
    # Python would read 1_1 as 11, and round a long id.
    if not re.search(r"_|(?<![\d.])\d{16,} ", " ".join(filter(None, cells)) + " "):
        with suppress(ValueError):
            return cells.astype(float)
    return cells


def _split(line: str) -> list[str]:
    if "'" in line or '"' in line:
        return [_unquote(value.strip()) for value in _VALUE.findall(line + ",")]
    return [value.strip() for value in line.split(",")]


def _expand(line: str, zeros: list[str]) -> list[str]:
    values = zeros.copy()
    for index, value in re.findall(rf"(\d+)\s+({_QUOTED}|[^,}}]+)", line):
        values[int(index)] = _unquote(value.strip())
    return values


def _unquote(value: str) -> str:
    return re.sub(r"\\(.)", r"\1", value[1:-1]) if re.fullmatch(_QUOTED, value) else value
