"""Columns of dates and times, as seconds since 1970."""

import re

import numpy as np
import pandas as pd

from occdash.arrays import Floats
from occdash.errors import InputError
from occdash.tables.cells import QUARTER, cell_text, is_date
from occdash.tables.zones import with_offsets

_END_OF_DAY = re.compile(r"(?<![\d:])24(?=:00(?::00(?:\.0+)?)?(?![\d:.]))")
_TIME_ALONE = re.compile(r"(?i)^(\d\d?:\S+( [AP]M)?( [+-]\S+)?)$")
_DAY_SECONDS = 86_400
_QUARTER = re.compile(rf"(?i)^(?:{QUARTER})$")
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


def calendar_seconds(numbers: Floats, format: str) -> Floats:
    """Of dates that are whole numbers, such as 20240131."""
    return _seconds(pd.Series(numbers).map("{:.0f}".format), format)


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
    texts = with_offsets(texts.str.strip())
    # 24:00 is the midnight that ends a day.
    midnights = texts.str.replace(_END_OF_DAY, "00", regex=True)
    return np.asarray(_parsed(midnights, format) + _DAY_SECONDS * np.asarray(midnights != texts))


def _parsed(texts: pd.Series, format: str) -> Floats:
    if format:
        clocks = texts.str.replace(r"^[^\s]*", "1970-01-01", regex=True)
        return _seconds(_days(texts), format) + _seconds(clocks, "mixed")
    texts = texts.str.replace(_QUARTER, _first_month, regex=True).str.replace(r"^(\d{4})M(?=\d)", r"\1-", regex=True)
    # A time without a date would otherwise be taken as today's.
    return _seconds(texts.str.replace(_TIME_ALONE, r"1970-01-01 \1", regex=True), "mixed")


def _first_month(quarter: re.Match[str]) -> str:
    year, number = sorted(re.findall(r"\d+", quarter[0]), key=len, reverse=True)
    return f"{year}-{3 * int(number) - 2:02}"


def _days(texts: pd.Series) -> pd.Series:
    return texts.str.strip().str.replace(r",?\s.*", "", regex=True)


def _seconds(cells: pd.Series, format: str | None) -> Floats:
    moments = pd.to_datetime(cells, format=format, errors="coerce", utc=True)
    return np.asarray((moments - pd.Timestamp(0, tz="UTC").as_unit("s")).dt.total_seconds(), dtype=float)
