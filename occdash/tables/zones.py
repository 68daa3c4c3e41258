"""Time zones as files name them: pandas knows few of the names, and reads GMT+1 as POSIX does, an hour to the west."""

import re

import numpy as np
import pandas as pd

from occdash.arrays import Floats
from occdash.errors import InputError

HOUR = 3600  # seconds

# Hours east of Greenwich. Names with several common meanings, such as IST and AST, are left out.
_OFFSETS = {
    **{"UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2},
    **{"EEST": 3, "MSK": 3, "SAST": 2, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AWST": 8, "ACST": 9.5, "ACDT": 10.5},
    **{"AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7},
    **{"MDT": -6, "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8, "HST": -10},
}
_PART_OF_A_DATE = r"(?:AM|PM|AT|JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC|MON|TUE|WED|THU|FRI|SAT|SUN)"
_ZONE = re.compile(
    rf"\s*(?:GMT|UTC)(?P<offset>[+-][\d:]+)(?: \(.*\))?|\s+(?!{_PART_OF_A_DATE})(?P<name>[A-Z]{{2,5}})\b"
)
_OFFSET = r":\d\d(?:[.,]\d+)?(?: ?[AP]M)? ?([+-])(\d\d?):?(\d\d)?$"
_FIRST_CELLS = 20
# Clocks change in the small hours of these months, from Friday to Sunday.
_CHANGING_MONTHS = (3, 4, 9, 10, 11)
_FRIDAY = 4
_SMALL_HOURS = 4


def utc_offsets(cells: pd.Series) -> Floats:
    """How many seconds each date's zone is ahead of UTC, or 0 where dates name none."""
    if isinstance(cells.dtype, pd.DatetimeTZDtype):
        offsets = (cells.dt.tz_localize(None) - cells.dt.tz_convert(None)).dt.total_seconds()
    elif with_offsets(cells.dropna().head(_FIRST_CELLS).astype(str)).str.extract(_OFFSET)[0].notna().any():
        parts = with_offsets(cells.astype(str).str.strip()).str.extract(_OFFSET)
        offsets = (parts[0] + "1").astype(float) * (
            HOUR * parts[1].astype(float) + 60 * parts[2].astype(float).fillna(0)
        )
    else:
        return np.zeros(len(cells))
    return np.asarray(offsets.ffill().bfill().fillna(0), dtype=float)


def usual_interval(times: Floats) -> float:
    """The median time by which `times` move on from one to the next."""
    steps = np.diff(times)
    return float(np.median(steps[steps > 0])) if (steps > 0).any() else np.inf


def clock_changes(local: Floats) -> Floats:
    """By how many seconds a local clock was put forward or back just before each of its readings."""
    changes = np.zeros(len(local))
    steps = np.diff(local)
    step = usual_interval(local)
    for change in (HOUR, -HOUR) if step <= HOUR else ():
        rows = np.flatnonzero(np.abs(steps - step - change) < max(step, 2)) + 1
        moments = pd.to_datetime(local[rows], unit="s", errors="coerce")
        is_usual = (
            moments.month.isin(_CHANGING_MONTHS) & (moments.day_of_week >= _FRIDAY) & (moments.hour <= _SMALL_HOURS)
        )
        changes[rows[is_usual]] = change
    return changes


def unknown_zones(texts: pd.Series) -> list[str]:
    return sorted(_names(texts) - _OFFSETS.keys())


def with_offsets(texts: pd.Series) -> pd.Series:
    """Dates with an offset such as +0100 in place of each zone's name.

    An unknown zone that all dates share is a steady local clock. Beside another, the order of the dates is unknown.
    """
    names = _names(texts)
    if len(names) > 1 and (unknown := sorted(names - _OFFSETS.keys())):
        raise InputError(
            f"The dates in “{texts.name}” are in several time zones, and {unknown[0]} is not a known one. "
            "Write the zones as offsets, such as +05:30."
        )
    return texts.str.replace(_ZONE, _offset, regex=True)


def _names(texts: pd.Series) -> set[str]:
    timed = (text for text in texts.dropna().tolist() if ":" in text)  # Other cells may be remarks, such as NOT SET.
    return {zone["name"] for zone in _ZONE.finditer("|".join(timed)) if zone["name"]}


def _offset(zone: re.Match[str]) -> str:
    if zone["offset"]:
        return f" {zone['offset']}"
    hours = _OFFSETS.get(zone["name"], 0)
    return f" {int(hours):+03}{int(hours % 1 * 60):02}"
