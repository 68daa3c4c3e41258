"""What a cell means: a number, a category, a moment, or nothing."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from occdash.arrays import Ints

Cells = NDArray[Any]

# "None" and "-" are not here: both are common names of classes.
MISSING_MARKERS = (
    *("?", "NA", "N/A", "n.a.", "NaN", "null", "<null>", "(null)", "<NA>", "\\N"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!"),
)
MISSING = frozenset({"", *map(str.lower, MISSING_MARKERS)})
NO_NUMBER = frozenset({"none", "-", "--", "–", "—", "."})  # blanks, but only among numbers
SAMPLE_ROWS = 200
LABEL_NAMES = ("label", "labels", "class", "target", "y", "outlier", "anomaly")
CURRENCY_SIGNS = "$¢-¥֏؋৳฿៛\u20a0-\u20cf﷼"  # for a class of characters in a pattern
# What a spreadsheet would run. A sign is harmless before a plain number, and alone.
FORMULA = re.compile(r"[\t\r]|\s*(?:[=@]|[+-](?![\d.,]*(?:[eE][+-]?\d+)?%?\Z|inf\Z))")
OTHER_MARK = {".": ",", ",": "."}

_DECORATION = str.maketrans({"−": "-", "–": "-", "\xa0": " ", "\u202f": " ", "\u2009": " ", "’": "'"})
_DECORATION |= {wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}  # full-width digits and signs
_INVISIBLE = str.maketrans("", "", "\u200b\u200e\u200f\ufeff")
_NUMBER = r"""(?x)
    (?P<open>\()? (?P<sign>[+-]?) \s*[CURRENCY]?\s* (?P<late_sign>-?)
    (?P<whole> [1-9]\d{0,2} (?:[THOUSANDS '\ ]\d{2,3})* [THOUSANDS '\ ]\d{3} | \d+ | (?=[DECIMAL]\d) )
    (?:[DECIMAL](?P<fraction>\d*))? (?P<exponent>[eE][+-]?\d+)?
    \s*(?P<unit>[CURRENCY%]?) (?P<last_sign>-?) (?(open)\))
"""
_NUMBER = _NUMBER.replace("CURRENCY", CURRENCY_SIGNS)
_NUMBERS = {mark: re.compile(_NUMBER.replace("DECIMAL", mark).replace("THOUSANDS", OTHER_MARK[mark])) for mark in ".,"}
_PLAIN = {mark: re.compile(rf"-?[0-9]+(?:[{mark}][0-9]+)?") for mark in ".,"}  # most cells, and far quicker to read
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEAR = r"(?:1[6-9]|2[01])\d\d"
QUARTER = rf"{_YEAR}[- :/]?Q[1-4]|Q[1-4][- /]{_YEAR}"
_MONTH_NAME = (
    r"(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?)"
)
_DATE = re.compile(
    rf"\d{{4}}-\d\d$|\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}\b|\d{{4}}-\d\d-\d\dT|\d\d?:\d\d"
    rf"|([a-z]+,? )?(\d\d?[- ]{_MONTH}[-, ]+\d\d|{_MONTH} \d\d?,? \d{{4}})"
    rf"|({QUARTER}|{_YEAR}M(0[1-9]|1[0-2])|{_YEAR}[- ]{_MONTH_NAME}([- ]\d\d?\b.*)?|{_MONTH_NAME}[- ]{_YEAR})$",
    re.IGNORECASE,
)


def is_missing(text: str) -> bool:
    return text.strip().lower() in MISSING


def unguarded(text: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running the text, as in the files that occdash writes."""
    return text[1:] if text[:1] == "'" and text[-1] != "'" and FORMULA.match(text, 1) else text


def is_date(cell: object) -> bool:
    return _DATE.match(str(cell).strip()) is not None


def parse_number(text: str, decimal: str) -> float:
    """The value of `text` as people write numbers (1,234.5, $12, (3), 5%), or NaN."""
    if _PLAIN[decimal].fullmatch(text):
        return float(text.replace(",", "."))
    text = text.translate(_DECORATION).strip()
    match = _NUMBERS[decimal].fullmatch(text)
    if match is None:
        return math.inf if text.lower().lstrip("+-") in ("inf", "infinity", "∞") else math.nan
    whole = re.sub(r"\D", "", match["whole"])
    value = float(f"0{whole}.{match['fraction'] or 0}{match['exponent'] or ''}")
    negative = match["open"] or "-" in (match["sign"], match["late_sign"], match["last_sign"])
    return (-value if negative else value) / (100 if match["unit"] == "%" else 1)


@dataclass(frozen=True, eq=False)
class Categories:
    """A column's distinct values, sorted by key, and each row's index among them (-1 where it is missing)."""

    codes: Ints
    keys: list[str]
    names: list[str]


def to_categories(cells: Cells, decimal: str = ".", markers: Iterable[str] = MISSING) -> Categories:
    """Values with the same key are one category, named by its most frequent spelling."""
    codes, distinct = pd.factorize(cells)
    spellings = [cell_text(cell) for cell in distinct]
    # A typed number prints with a point, whatever mark its table's text has.
    marks = [decimal if isinstance(cell, str) else "." for cell in distinct]
    keys = list(map(category_key, spellings, marks))
    missing = {"", *map(category_key, markers)}
    by_frequency = np.argsort(-np.bincount(codes + 1)[1:], kind="stable")
    names = {keys[index]: spellings[index] for index in by_frequency[::-1] if keys[index] not in missing}
    positions = {key: position for position, key in enumerate(sorted(names))}
    recoded = np.array([*(positions.get(key, -1) for key in keys), -1])[codes]
    return Categories(recoded, list(positions), [names[key] for key in positions])


@lru_cache(maxsize=4096)
def category_key(text: str, decimal: str = ".") -> str:
    """The same for texts that differ in letter case, spacing, single quotes or how a number is written."""
    key = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    if len(key) > 1 and key[0] == key[-1] == "'":
        key = key[1:-1].strip()
    if key.isdecimal():
        return key.lstrip("0") or "0"
    for mark in (decimal, OTHER_MARK[decimal]):
        if math.isfinite(number := parse_number(key, mark)):
            return cell_text(number)
    return key


def cell_text(cell: object) -> str:
    if isinstance(cell, float | np.floating) and cell.is_integer() and abs(float(cell)) < 2**53:
        return str(int(cell))
    return "" if pd.isna(cell) else " ".join(str(cell).translate(_INVISIBLE).split())
