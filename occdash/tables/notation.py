"""How a column of text writes its numbers: the decimal mark, a unit, durations and detection limits."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats
from occdash.tables.cells import CURRENCY_SIGNS, MISSING, OTHER_MARK, SAMPLE_ROWS, Cells, parse_number
from occdash.tables.frames import NUMBER
from occdash.tables.units import FOOTNOTE_MARKS, LIMIT, is_currency, split_unit

DURATION = re.compile(r"(-?)(?:(\d+) days?,? )?(\d+):([0-5]\d):([0-5]\d(?:[.,]\d+)?)")

_DURATION_NAME = re.compile(r"(?i)duration|elapsed|took|length|(run|lap|cycle|wait|response)[ _]?time")
# Ids and dates are most of a large table's distinct texts, and are told at a glance.
_NO_NUMBER = re.compile(r"(?i)(?!true|false|inf)[a-z]|\d+[-/]\d+[-/]\d|\d\d?\.\d\d?\.\d{4}")
_CURRENCY_SIGN = re.compile(f"[{CURRENCY_SIGNS}]")
_MULTIPLIERS = ("k", "K", "M", "G", "B", "bn", "mn")
_MOST_VERSIONS = 7
_TRUTH = {"true": 1.0, "false": 0.0}


@dataclass(frozen=True)
class Notation:
    """A number in another unit than `unit` is not read, so that units are never merged.

    Where a column is not `mixed` and has no unit, a stray currency sign does no harm.
    """

    decimal: str
    unit: str = ""
    mixed: bool = False

    @classmethod
    def of(cls, texts: Sequence[str], decimal: str) -> Self:
        """From a column's first cells. It may have been pasted in from a source with the other decimal mark."""
        counts = Counter(text for text in texts if text.strip().lower() not in MISSING)
        parts = {text: split_unit(text, any_prefix=True) for text in counts}
        if not _are_amounts([number for number, unit in parts.values() if unit], counts.total()):
            parts = {text: split_unit(text) for text in counts}
        marks = [
            [not math.isnan(parse_number(number, mark)) for mark in (decimal, OTHER_MARK[decimal])]
            for number, _ in parts.values()
            if "." in number or "," in number
        ]
        foreign = [False, True] in marks and [True, False] not in marks
        units = Counter(parts[text][1] for text in counts.elements() if parts[text][1])
        unit, count = max(units.items(), key=lambda pair: pair[1], default=("", 0))
        # 1.2k beside 900 is no unit that the 900 has lost.
        scaled = unit in _MULTIPLIERS and any(not unit and number[:1].isdigit() for number, unit in parts.values())
        agreed = count > counts.total() / 10 and count >= 0.85 * units.total() and not scaled
        return cls(OTHER_MARK[decimal] if foreign else decimal, unit if agreed else "", len(units) > 1)

    def read(self, text: str) -> float:
        """The number in `text`, or NaN. A duration is in seconds, and a reading at a limit is that limit."""
        if not self.unit and _NO_NUMBER.match(text):
            return math.nan
        if not _CURRENCY_SIGN.search(text) and not math.isnan(value := parse_number(text, self.decimal)):
            return value
        if duration := DURATION.fullmatch(text.strip()):
            days, hours, minutes, seconds = (float(part.replace(",", ".")) for part in duration.groups("0")[1:])
            return (((days * 24 + hours) * 60 + minutes) * 60 + seconds) * (-1 if duration[1] else 1)
        number, unit = split_unit(text, any_prefix=True)
        if unit not in ("", self.unit) and (self.unit or self.mixed or not is_currency(unit)):
            return math.nan
        values = (parse_number(number, mark) for mark in (self.decimal, OTHER_MARK[self.decimal]))
        return next((value for value in values if not math.isnan(value)), _TRUTH.get(number.lower(), math.nan))


def _are_amounts(numbers: Sequence[str], cells: int) -> bool:
    """Whether numbers behind a shared prefix are amounts, such as R12.50, and not codes, such as R1250 or v1.2."""
    marked = {number for number in numbers if "." in number or "," in number}
    return len(marked) > max(len(numbers) / 4, min(_MOST_VERSIONS, cells / 2))


def are_durations(texts: Sequence[str], name: str) -> bool:
    """Whether cells like 0:01:30 say how long, not when. Times of day run in order, or reach into the afternoon."""
    timed = [text.strip() for text in texts if DURATION.fullmatch(text.strip())]
    if 2 * len(timed) <= len(texts):
        return False
    hours = np.array([Notation(".").read(text) for text in timed]) / 3600
    if hours.max() > 24 or hours.min() < 0 or "day" in timed[0] or _DURATION_NAME.search(name):
        return True
    steps = np.diff(hours)
    in_order = len(steps) > 2 and max(np.mean(steps >= 0), np.mean(steps <= 0)) > 0.9
    unpadded = any(text[1] == ":" for text in timed)
    return not in_order and bool(np.median(hours) < 1 or (unpadded and hours.max() < 12))


def reading_of(texts: Sequence[str], notation: Notation, name: str) -> list[str]:
    """What a user should know of how a column's distinct texts become numbers, as notes with {} for its name."""
    if only_limits(texts):
        return []
    parts = [(split_unit(text)[1], LIMIT.match(text.strip())) for text in texts if re.search(r"\d", text)]
    units, notes = sorted({unit for unit, _ in parts if unit}), []
    if others := " and ".join(unit for unit in units if unit != notation.unit):
        if notation.unit:
            notes.append(
                f"In {{}}, values in {others} are not read, since the rest are in {notation.unit}. Use one unit."
            )
        elif 1 < len(units) < 5 and len(texts) > 10:
            notes.append(f"{{}} mixes the units {others}, so its values are not read as numbers. Use one unit.")
    elif notation.unit and not _CURRENCY_SIGN.fullmatch(notation.unit):
        notes.append(f"Read {{}} as numbers in {notation.unit}.")
    if any(limit for _, limit in parts):
        notes.append("In {}, a reading at a limit, such as <0.05, counts as that limit.")
    if any(text.rstrip().endswith(tuple(FOOTNOTE_MARKS)) for text in texts):
        notes.append("In {}, a number with a mark, such as 4.1*, counts as that number.")
    if are_durations(texts[:SAMPLE_ROWS], name):
        notes.append("Read the durations in {} as seconds.")
    return notes


def only_limits(texts: Sequence[str]) -> bool:
    """Whether values such as <30, 30-60 and >60 name ranges, since no exact reading stands among them."""
    limits = [text for text in texts if LIMIT.match(text.strip())]
    exact = (split_unit(text)[0] for text in texts if not LIMIT.match(text.strip()))
    has_reading = (not math.isnan(parse_number(text, mark)) for text in exact for mark in ".,")
    return bool(limits) and len(texts) > 1 and not any(has_reading)


def has_na_code(texts: Iterable[str]) -> bool:
    """Whether NA stands among other short codes in capitals, as a region does beside EU and APAC."""
    distinct = {text.strip() for text in texts} - {""}
    others = distinct - {"NA", "YES", "NO", "OK", "NOK", "NG", "ON", "OFF", "TRUE", "PASS", "FAIL", "LOW", "HIGH"}
    return "NA" in distinct and bool(others) and all(re.fullmatch(r"[A-Z]{2,5}", text) for text in distinct)


def marked_numbers(markers: Iterable[str]) -> list[float]:
    return [value for marker in markers if not math.isnan(value := parse_number(marker, "."))]


def to_numbers(cells: Cells, notation: Notation, markers: Sequence[str]) -> tuple[Floats, Bools]:
    """For cells (rows, columns) of any type: their values, NaN for a word, and which of them are missing."""
    codes, distinct = pd.factorize(cells.ravel())
    codes = codes.reshape(cells.shape)
    # Code -1, for an empty cell, picks the last entry.
    values = np.array([*(_value(cell, notation) for cell in distinct), math.nan])
    words = [*(cell.strip().lower() if isinstance(cell, str) else None for cell in distinct), ""]
    marked = {"", *map(str.lower, markers)}
    missing = np.array([word in marked for word in words]) | np.isin(values, marked_numbers(markers))
    numbers = np.where(missing, np.nan, values)[codes]
    # Among numbers, NA is missing even where it is a region in another column.
    usual = np.array([word in MISSING for word in words])[codes] & ~np.isnan(numbers).all(axis=0)
    return numbers, missing[codes] | usual


def _value(cell: object, notation: Notation) -> float:
    if isinstance(cell, str):
        return notation.read(cell)
    return float(cell) if isinstance(cell, NUMBER) else math.nan
