"""Columns that name things and measure nothing: codes such as postcodes, and the ids that several rows share.

Neither gives features, but both are checked. A new code is suspect, and a new id is not.
"""

import re
from typing import Literal

import numpy as np

from occdash.tables.columns.counters import ID, name_words
from occdash.tables.table import Table

MAX_CATEGORIES = 100

_CODE_NAME = re.compile(
    r"(.* )?((post(al)?|zip|area|pin) ?code|zip|plz|cep|(tele)?phone|tel|fax|mobile|iban|ean|isbn|barcode|sku)"
    r"( (code|no|nr|num|number))?"
)
_OWNER_NAME = re.compile(
    r"(patient|subject|participant|person|customer|client|user|member|student|employee|animal|account|session)"
    r"( (code|no|nr|num|number|name))?"
)
_ID_VALUE = re.compile(r"[A-Za-z]{1,4}[-_ ]?\d{3,}")
_FEWEST_OWNERS = 10


def naming_role(
    table: Table, name: str, is_text: bool, reason: str
) -> tuple[Literal["code", "id", "left out"], str] | None:
    """The column's role, and why if it is left out. `reason` is what already speaks against it as a feature."""
    words = " ".join(name_words(name))
    is_code, is_owner = _CODE_NAME.fullmatch(words), _OWNER_NAME.fullmatch(words)
    if not (is_text or is_code or is_owner or reason == ID) or reason == "mixed units":
        return None
    if not is_text and ((numbers := table.numbers[:, table.position(name)]) % 1 > 0).any():
        return None
    if not is_text and is_code and np.nanmedian(np.append(numbers, 1000)) < 1000:  # a count of phones is no number
        return None
    if reason and table.frame[name].head(20_000).is_unique:
        return None
    categories = table.categories(name)
    distinct, filled = len(categories.keys), np.count_nonzero(categories.codes >= 0)
    if distinct > filled / 2:
        return ("left out", reason or ID) if reason or (not is_text and is_code) else None
    like_ids = distinct >= 2 * _FEWEST_OWNERS and all(map(_ID_VALUE.fullmatch, categories.names[:100]))
    if not is_code and (reason == ID or like_ids or (is_owner and distinct >= _FEWEST_OWNERS)):
        return "id", ""
    return ("code", "") if distinct > MAX_CATEGORIES or (is_code and not is_text) else None
