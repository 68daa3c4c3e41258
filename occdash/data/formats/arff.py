"""ARFF, Weka's format."""

import re

import numpy as np
import pandas as pd

from occdash.errors import InputError
from occdash.limits import Limits

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_VALUE = re.compile(rf"\s*({_QUOTED}|[^,]*)\s*,")


def looks_like_arff(lines: list[str]) -> bool:
    """Whether a text that starts with `lines` is ARFF, whose opening comment may be longer than they are."""
    first = next((line for line in map(str.strip, lines) if line and not line.startswith("%")), "@relation ")
    return re.match(r"@(relation|attribute)\s", first, re.IGNORECASE) is not None


def parse_arff(text: str, limits: Limits) -> pd.DataFrame:
    """Every cell as text, and None for a missing one. Values count, not declared types, which are often wrong."""
    lines = [(number, line) for number, raw in enumerate(re.split(r"\r\n?|\n", text), 1) if (line := raw.strip())]
    lines = [(number, line) for number, line in lines if not line.startswith("%")]
    start = next((index for index, (_, line) in enumerate(lines) if line.lower().startswith("@data")), None)
    attributes = [match for _, line in lines[:start] if (match := _ATTRIBUTE.match(line))]
    if start is None or not attributes:
        raise InputError("This ARFF file lacks its @attribute lines or its @data line. It may have been cut short.")
    body = lines[start + 1 :]
    limits.check_cells(len(body), len(attributes))

    # A sparse row leaves out zeros, and the zero of a nominal attribute is its first value.
    zeros = [_split(match[2].strip("{} "))[0] if match[2].startswith("{") else "0" for match in attributes]
    cells = np.empty((len(body), len(attributes)), dtype=object)
    for row, (number, line) in enumerate(body):
        values = _expand(line, zeros) if line.startswith("{") else _split(line)
        if len(values) != len(attributes):
            raise InputError(f"Line {number} has {len(values)} values, but there are {len(attributes)} attributes.")
        cells[row] = values
    cells[cells == "?"] = None
    return pd.DataFrame(cells, columns=[_unquote(match[1]) for match in attributes], dtype=object)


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
