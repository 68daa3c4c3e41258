"""Columns of numbers that say which row this is, or when it was, and so are no measurement.

Every new row lies beyond their range. How the values run decides, and the name only settles what they leave open.
"""

import re

import numpy as np

from occdash.arrays import Bools, Floats

COUNTER, CLOCK, ID = "a row number or counter", "a date or time", "an id"

_MIN_ROWS = 10
_FIRST_ROWS = 200
_INDEX_NAME = re.compile(r"(?i)unnamed(: 0(\.\d+)?| 1)|__index_level_\d+__")
_ID_NAME = re.compile(r"(?i:[\W_](id|uuid|guid)$|^id[\W_])|[a-z]I[dD]$")
_BARE_ID_NAME = re.compile(r"(?i)id|uuid|guid|index|idx|row|rownames?|level_0|#")
_COUNTER_WORD = re.compile(r"no|nr|n|num(ber)?|rec(ord)?|sample|seq(uence)?|scan|serial|frame|row|line")
_CLOCK_WORD = re.compile(r"(date|up)?time|(time)?stamp|date|epoch|ts|unix|utc|elapsed|seconds|at")
_BESIDE_CLOCK_WORD = re.compile(r"t|[mun]?s|secs?|min(utes)?|h(ours)?|days|in|start|end|log|event|local|run|test|rel")
_REUSED = 0.02  # the share of a column of ids that may have been used twice by mistake
_LONG_ID = 1e7  # Measurements are hardly ever whole and unique to eight digits.
_NARROW = 1e-4  # The numbers of so narrow a range share their first four digits.
_MANY_ISSUED = 150
_UNEVEN_PACE = 0.11  # So many evenly spread numbers stay below this unevenness in 19 samples of 20.
_MANY_SUBJECTS = 100  # With fewer values, a column named ID may hold inner diameters.
_MOST_RANGES = 4
_RANGE_GAP = 20  # times the median gap. Among evenly spread numbers, one gap in a million is as wide.
_EPOCH = (6e8, 2.3e9)  # 1989 to 2042
_EPOCH_UNITS = (1, 1e3, 1e6, 1e9)
_YEARS = (1700, 2100)


def is_id_name(name: str) -> bool:
    return bool(_ID_NAME.search(name) or _BARE_ID_NAME.fullmatch(name) or _INDEX_NAME.fullmatch(name))


def name_words(name: str) -> list[str]:
    return re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def worth_a_look(numbers: Floats, names: list[str]) -> Bools:
    """A first sifting of all columns at once, since a table may have tens of thousands."""
    head = numbers[:_FIRST_ROWS]
    with np.errstate(invalid="ignore", over="ignore"):
        steps, ordered = np.diff(head, axis=0), np.diff(np.sort(head, axis=0), axis=0)
        rises, falls = (steps > 0).sum(axis=0), (steps < 0).sum(axis=0)
        one_way = 4 * np.minimum(rises, falls) <= np.maximum(rises, falls)
        distinct_whole = ((ordered == 0).sum(axis=0) <= 2 * _REUSED * len(head)) & ~(head % 1 > 0).any(axis=0)
    named = np.array([is_id_name(name) for name in names], dtype=bool)
    return np.asarray(one_way | distinct_whole | named | (head > 1e7).any(axis=0))


def clock_reason(name: str, values: Floats) -> str:
    """Why a column is no measurement, or nothing if it may be one."""
    values = values[np.isfinite(values)]
    if not values.size or np.abs(values).max() > 1e30:
        return ""
    whole, distinct = bool((values == np.round(values)).all()), np.unique(values)
    if whole and (_INDEX_NAME.fullmatch(name) or _ID_NAME.search(name)):
        return COUNTER if _INDEX_NAME.fullmatch(name) else ID
    if len(values) < _MIN_ROWS or len(distinct) == 1:
        return ""

    words = name_words(name)
    others = [word for word in words if not _CLOCK_WORD.fullmatch(word)]
    timely = len(others) < len(words)
    # Time is a clock's name, and response time is not.
    clock_name = (timely or words == ["t"]) and all(map(_BESIDE_CLOCK_WORD.fullmatch, others))
    steps = np.diff(values)
    moves = steps[steps != 0]
    one_way = max(np.mean(moves > 0), np.mean(moves < 0)) >= 0.9 and len(moves) > 1
    if epoch_unit(distinct) and (one_way or timely or (whole and _spread_over_days(values))):
        return CLOCK
    if clock_name and ((one_way and not _piles_up(values)) or distinct[0] > 1e7):
        return CLOCK
    if whole and len(distinct) == len(values) and _are_years(distinct):
        return CLOCK
    # Hours of the day come in steady steps too, but never leave their range.
    if _steady(steps) and len(distinct) > len(values) / 6:
        return COUNTER if whole and not timely else CLOCK
    if not whole:
        return ""
    if one_way and timely and _is_calendar(distinct):
        return CLOCK
    # Measurements so close together would repeat.
    unique, density = len(distinct) >= (1 - _REUSED) * len(values), len(values) / (np.ptp(values) + 1)
    if unique and (density > 0.85 or (one_way and density > 0.2) or _steady(np.diff(distinct))):
        return COUNTER
    # Documents are numbered upward with gaps, and now and then from a new range. Sorted amounts spread far wider.
    if unique and one_way and distinct[0] >= 1e5 and len(values) >= 3 * _MIN_ROWS and _in_ranges(distinct):
        return ID
    if unique and _is_issued(distinct, len(values) - len(distinct)):
        return ID
    names_subjects = name.casefold() == "id" and (name != "ID" or len(distinct) >= _MANY_SUBJECTS)
    if names_subjects or (_BARE_ID_NAME.fullmatch(name) and (one_way or len(distinct) > 0.9 * len(values))):
        return ID
    counter_name = bool(words) and _COUNTER_WORD.fullmatch(words[-1])
    return COUNTER if counter_name and one_way and len(distinct) > 0.9 * len(values) else ""


def _steady(steps: Floats) -> bool:
    """Whether most steps are alike, whatever the gaps and restarts. Sorted measurements have steps of all sizes."""
    usual = np.median(steps)
    return bool(usual != 0 and np.mean(np.abs(steps - usual) <= abs(usual) / 4) >= 0.8)


def _piles_up(values: Floats) -> bool:
    """Whether one value fills a tenth of the rows, and far more than the others do. A clock does not stand so still."""
    counts = np.unique(values, return_counts=True)[1]
    return bool(counts.max() > max(len(values) / 10, 10 * np.median(counts)))


def _in_ranges(distinct: Floats) -> bool:
    """Whether the values lie in a few narrow ranges."""
    ranges = np.split(distinct, np.flatnonzero(np.diff(distinct) > 0.02 * distinct[:-1]) + 1)
    return len(ranges) <= _MOST_RANGES and all(np.ptp(part) < 0.05 * part[-1] for part in ranges)


def _is_issued(distinct: Floats, repeats: int) -> bool:
    """Whether whole numbers were handed out from a few ranges, in whatever order their rows stand.

    Such numbers fill a range evenly, where measurements thin out toward its ends. Since a short sample may look even
    by chance, they must also be too close together for measurements, or long with the same first digits, or many.
    """
    if len(distinct) < 3 * _MIN_ROWS:
        return False
    gaps = np.diff(distinct)
    widest = np.argsort(gaps)[1 - _MOST_RANGES :]
    ranges = np.split(distinct, np.sort(widest[gaps[widest] > _RANGE_GAP * np.median(gaps)]) + 1)
    main = max(ranges, key=len)
    would_repeat = len(main) ** 2 / (2 * np.ptp(main)) > 5 * (repeats + 2)
    is_long = main[0] >= _LONG_ID
    # Kolmogorov and Smirnov's distance from a uniform distribution. A bell curve's is about 0.2.
    unevenness = np.abs((main - main[0]) / np.ptp(main) - np.linspace(0, 1, len(main))).max()
    if would_repeat or (is_long and np.ptp(main) < _NARROW * main[0]):
        return bool(unevenness < max(1.5 / np.sqrt(len(main)), _UNEVEN_PACE))
    return bool(is_long and len(main) >= _MANY_ISSUED and unevenness < _UNEVEN_PACE)


def epoch_unit(distinct: Floats) -> float:
    """How many of the values make a second, if they could count seconds or their thousandths and so on from 1970."""
    return next((unit for unit in _EPOCH_UNITS if _EPOCH[0] * unit < distinct[0] <= distinct[-1] < _EPOCH[1] * unit), 0)


def calendar_format(distinct: Floats) -> str:
    """How to read the values as dates, if they are years or like 20240131."""
    if len(distinct) < 2 or (distinct % 1).any():
        return ""
    return "%Y" if _are_years(distinct) else "%Y%m%d" * _is_calendar(distinct)


def _are_years(distinct: Floats) -> bool:
    return bool(_YEARS[0] < distinct[0] and distinct[-1] < _YEARS[1] and _steady(np.diff(distinct)))


def _spread_over_days(values: Floats) -> bool:
    """Shuffled moments cover hours to years evenly, where measurements gather about a middle."""
    span, (lower, upper) = np.ptp(values), np.quantile(values, [0.25, 0.75])
    return bool(2e-6 < span / values.max() < 0.05 and upper - lower > 0.42 * span)


def _is_calendar(distinct: Floats) -> bool:
    """Whether the values are like 20240131."""
    return bool(distinct[0] > 19e6 and distinct[-1] < 21e6 and (distinct % 10_000 <= 1231).all())
