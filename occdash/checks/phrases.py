"""Numbers, moments and shares, as a person would write them in a reason."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta

_DAY = 86_400


def number(value: float) -> str:
    """Cents are kept however large the amount, and the digits that arithmetic leaves behind are not."""
    if 1e4 <= abs(value) < 1e15:
        return f"{value:.2f}".removesuffix(".00")
    return f"{value + 0:.6g}"


def moment(seconds: float) -> str:
    if not -6e10 < seconds < 2e11:
        return number(seconds)
    written = (datetime(1970, 1, 1) + timedelta(seconds=round(seconds))).isoformat(" ").removesuffix(":00")
    return written[11:] if 0 <= seconds < _DAY else written.removesuffix(" 00:00")


def span(low: float, high: float) -> str:
    """With as many digits as it takes to tell the two apart, and two more. It is rounded outward."""
    if not 1e-9 * max(abs(low), abs(high)) + 1e-290 < high - low < 1e15:
        return number(low) if number(low) == number(high) else f"{number(low)} to {number(high)}"
    width = min(high - low, low) if low > 0 else high - low
    digits = 2 - math.floor(math.log10(max(width, (high - low) / 100)))
    ends = math.floor(round(low * 10.0**digits, 3)), math.ceil(round(high * 10.0**digits, 3))
    return " to ".join(f"{end / 10.0**digits:.11g}" for end in ends)


def roughly(value: float, digits: int = 3) -> str:
    return number(float(f"{value:.{digits}g}"))


def share(part: int, whole: int) -> str:
    """Rounded down, so that only all rows are all."""
    return f"all {whole:,} rows" if part == whole else f"{math.floor(1000 * part / whole) / 10:g}% of rows"


def rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"


def series(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def like(value: float, spread: float) -> str:
    """With the digits that matter in a column of that spread."""
    return number(round(float(value), 1 - math.floor(math.log10(spread)))) if 0 < spread < math.inf else number(value)
