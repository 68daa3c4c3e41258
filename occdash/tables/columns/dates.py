"""Columns of dates and times, as seconds since 1970."""

import re

import numpy as np
import pandas as pd

from occdash.arrays import Floats
from occdash.errors import InputError
from occdash.tables.cells import cell_text, is_date

# Hours east of Greenwich. Any other name is taken for a steady local time.
_ZONES = {
    **{"WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3},
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "JST": 9, "KST": 9},
    **{"AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
}
_ZONE = re.compile(r"\s*(?:GMT|UTC)(?P<offset>[+-][\d:]+)(?: \(.*\))?|\s+(?!AM|PM)(?P<name>[A-Z]{2,5})\b")
_NUMBERS = re.compile(r"\d\d?([-/.])\d\d?\1(\d{4}|\d\d)\b")


def date_format(cells: pd.Series) -> str:
    """For `to_seconds`: the format of a column's dates where they are like 31/01/2024, and otherwise empty.

    It is the reading under which most dates exist, then the one that has the rows in order and closest together.
    """
    if not (formats := _formats(cells)):
        return ""
    readings = [seconds[~np.isnan(seconds)] for seconds in (_read(cells, format) for format in formats)]
    merits = [(len(seconds), bool((np.diff(seconds) >= 0).all())) for seconds in readings]
    best = [at for at, merit in enumerate(merits) if merit == max(merits)]
    if max(merits)[1]:
        spans = [np.ptp(readings[at]) if len(readings[at]) else 0 for at in best]
        return formats[best[spans.index(min(spans))]]
    if "." not in formats[0] and best[:2] == [0, 1] and _order(readings[0]) != _order(readings[1]):
        raise InputError(
            f"The dates in “{cells.name}”, such as {cells.iloc[0]}, could have the day or the month first. "
            "Write them as year-month-day."
        )
    return formats[best[0]]


def best_format(cells: pd.Series, like: str) -> str:
    """That under which most dates exist. Among equals, it is the one with the order of the format `like`."""
    formats = sorted(_formats(cells), key=lambda format: format[:2] != like[:2])
    days = pd.Series(_days(cells.astype(str)).unique()) if formats else cells
    return min(formats, key=lambda format: np.isnan(_seconds(days, format)).sum(), default="")


def to_seconds(cells: pd.Series, like: str) -> Floats:
    """NaN where a cell is not a date. `like` is the format of an earlier table's dates, if they had one."""
    if cells.dtype.kind == "M":
        return _seconds(cells, None)
    return _read(cells, best_format(cells, like) if like else date_format(cells))


def _formats(cells: pd.Series) -> list[str]:
    first = next((text for cell in cells if is_date(text := cell_text(cell))), "")
    if not (numbers := _NUMBERS.match(first)):
        return []
    year = "Y" if len(numbers[2]) == 4 else "y"
    orders = [f"dm{year}", f"md{year}", *(["ymd"] if year == "y" else [])]
    return [numbers[1].join(f"%{letter}" for letter in order) for order in orders]


def _order(seconds: Floats) -> list[int]:
    return list(np.argsort(seconds, kind="stable"))


def _read(cells: pd.Series, format: str) -> Floats:
    texts = cells.astype(str)
    if not format and not np.isnan(seconds := _seconds(texts, "ISO8601")).any():
        return seconds
    texts = texts.str.strip().str.replace(_ZONE, _offset, regex=True)
    if format:
        clocks = texts.str.replace(r"^[^\s]*", "1970-01-01", regex=True)
        return _seconds(_days(texts), format) + _seconds(clocks, "mixed")
    # A time without a date would otherwise be taken as today's.
    return _seconds(texts.str.replace(r"^(\d\d?:)", r"1970-01-01 \1", regex=True), "mixed")


def _days(texts: pd.Series) -> pd.Series:
    return texts.str.strip().str.replace(r",?\s.*", "", regex=True)


def _offset(zone: re.Match[str]) -> str:
    """pandas knows few zones by name, and reads GMT+1 as POSIX does: an hour to the west."""
    return f" {zone['offset']}" if zone["offset"] else f" {_ZONES.get(zone['name'], 0):+03}00"


def _seconds(cells: pd.Series, format: str | None) -> Floats:
    moments = pd.to_datetime(cells, format=format, errors="coerce", utc=True)
    return np.asarray((moments - pd.Timestamp(0, tz="UTC").as_unit("s")).dt.total_seconds(), dtype=float)
