"""Numbers, moments and shares, as a person would write them in a reason."""

import math
import re
from collections.abc import Sequence
from datetime import datetime, timedelta

DAY = 86_400  # seconds
TWIN = re.compile(r"(?<=the same as in )row (\d+(?:,\d{3})*)")  # finds what `twin` writes, to make a link of it

_EPOCH = datetime(1970, 1, 1)
_CALENDAR = (-6e10, 2e11)  # the seconds since then that a date can be written for
_MOST_DIGITS = 12


def number(value: float) -> str:
    """Cents are kept however large the amount, and the digits that arithmetic leaves behind are not."""
    if 1e4 <= abs(value) < 1e15:
        return f"{value:.2f}".removesuffix(".00")
    return f"{value + 0:.6g}"


def moment(seconds: float) -> str:
    """A date, a time of day, or both."""
    if not _CALENDAR[0] < seconds < _CALENDAR[1]:
        return number(seconds)
    date, time = (_EPOCH + timedelta(seconds=round(seconds))).isoformat(" ").removesuffix(":00").split()
    if 0 <= seconds < DAY:
        return time
    return date if time == "00:00" else f"{date} {time}"


def duration(seconds: float) -> str:
    """In the largest unit of which it has two."""
    units = (("days", DAY), ("hours", 3600), ("minutes", 60))
    name, unit = next((each for each in units if seconds >= 2 * each[1]), ("seconds", 1))
    return f"{roughly(seconds / unit, 3 if seconds >= 100 * unit else 2)} {name}"


def span(low: float, high: float, excluded: float = math.nan) -> str | None:
    """A range, rounded outward, with the digits that it takes to tell its ends apart and two more.

    It gets further digits until it leaves out the `excluded` value as that is written, and is None if it never does.
    """
    excluded = float(number(excluded))
    if not (math.isfinite(high - low) and high - low > 10.0**-_MOST_DIGITS * max(abs(low), abs(high), 1e-280)):
        ends = dict.fromkeys([number(low), number(high)])
        return None if float(number(low)) <= excluded <= float(number(high)) else " to ".join(ends)
    # A range such as 3 to 2,000 needs the digits of its low end.
    width = max(min(high - low, low), (high - low) / 100) if low > 0 else high - low
    fewest = 2 - math.floor(math.log10(width))
    for digits in range(fewest, fewest + _MOST_DIGITS // 2):
        unit = 10.0**digits
        start = f"{math.floor(round(low * unit, 3)) / unit:.{_MOST_DIGITS}g}"
        end = f"{math.ceil(round(high * unit, 3)) / unit:.{_MOST_DIGITS}g}"
        if not float(start) <= excluded <= float(end):
            return f"{start} to {end}"
    return None


def roughly(value: float, digits: int = 2) -> str:
    return number(float(f"{value:.{digits}g}"))


def rounded_for(value: float, spread: float) -> float:
    """With the digits that matter in a column of that spread."""
    return round(float(value), 1 - math.floor(math.log10(spread))) if 0 < spread < math.inf else value


def share(part: int, whole: int, of_table: bool) -> str:
    """Rounded down, so that only all rows are all. A model has counted only the rows that it learnt, and says so."""
    if part < whole:
        return f"{math.floor(1000 * part / whole) / 10:g}% of rows"
    return f"all {whole:,} rows" if of_table else f"all {whole:,} learnt rows"


def rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"


def twin(number: int) -> str:
    return f"the same as in row {number:,}"


def enumeration(names: Sequence[str]) -> str:
    """As in “a, b and c”."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
