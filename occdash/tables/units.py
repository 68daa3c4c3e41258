"""What stands before or after a number: a currency, a unit, a mark or the sign of a detection limit.

No library does this for us: price-parser, for one, drops signs and exponents, and reads the code A12 as 12.
"""

import re

from occdash.tables.cells import CURRENCY_SIGNS, is_date

FOOTNOTE_MARKS = "*†‡"
LIMIT = re.compile(r"(?:[<>]=?|[≤≥])\s*")

_LONGEST = 60  # The pattern would take long to give up on a long text.
_AFFIX = r"""[^\s\d.,:;()\[\]{}<>=≤≥+\-−–%_'"’]"""
_AROUND = re.compile(
    rf"""(?x)
    (?P<before>[-+−(]*) \s* (?:(?P<prefix>{_AFFIX}{{1,4}}(?:\.(?=\s)|(?<=[^\W\d_]{{2}})\.)?)\s*)?
    (?P<number>[-+−(]*[\d.,' ]*\d(?:[eE][-+]?\d+)?\)?)
    \s* (?P<suffix>{_AFFIX}(?:[^\s\d]|\ (?=\D)){{0,11}}?[23]?)?? (?P<after>(?(before)\)?)-?)"""
)
_CURRENCY = re.compile(
    rf"[A-Z]{{0,3}}[{CURRENCY_SIGNS}]|USD|EUR|GBP|CHF|JPY|CNY|INR|AUD|CAD|BRL|SEK|NOK|DKK|PLN|ZAR|R[spM]\.?|kr\.?"
)


def split_unit(text: str, any_prefix: bool = False) -> tuple[str, str]:
    """“<0.05 mg/l” as “0.05” and “mg/l”, and “-₦5” as “-5” and “₦”. Any other text has no unit.

    Seen alone, “PM2.5” is a name. So only a currency may stand before a number, unless its column shows otherwise.
    """
    text = text.strip()
    if text.replace(".", "", 1).isdecimal():  # Most cells are, and the patterns take far longer to say so.
        return text, ""
    bare = text[limit.end() :] if (limit := LIMIT.match(text)) else text
    bare = bare.rstrip(FOOTNOTE_MARKS) or bare
    if len(bare) > _LONGEST or not (parts := _AROUND.fullmatch(bare)) or is_date(bare):
        return bare, ""
    prefix, suffix = parts["prefix"] or "", parts["suffix"] or ""
    if prefix and not (any_prefix or is_currency(prefix)):
        return bare, ""
    return parts["before"] + parts["number"] + parts["after"], f"{prefix} {suffix}".strip()


def is_currency(unit: str) -> bool:
    return _CURRENCY.fullmatch(unit) is not None
