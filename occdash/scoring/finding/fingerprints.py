"""Telling whether a saved review is of this table, without keeping any of its cells."""

import hashlib
import json
import os
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from occdash.scoring.inputs import TableLike
from occdash.tables.earlier import earlier_readings
from occdash.tables.table import Table

_LARGEST_SINGLE = 1e38
_MOST_UNITS = 6


def fingerprint(table: Table, unread: tuple[str, ...] = ()) -> str:
    """Of the cells, whatever their roles, and to six digits, since programs write the last ones differently.

    The `unread` columns count as text, as they did for a release that did not know their unit.
    """
    table = replace(table, aside=())
    numbers = np.where(np.isnan(table.numbers), np.nan, table.numbers.clip(-_LARGEST_SINGLE, _LARGEST_SINGLE) + 0)
    numbers[:, [table.position(name) for name in unread]] = np.nan
    digest = hashlib.sha256(numbers.astype("<f4").tobytes())
    for position in np.flatnonzero((np.isnan(numbers) & ~table.missing).any(axis=0)):
        name = table.columns[position]
        if name in unread:
            texts = table.frame[name].mask(table.missing[:, position]).str.normalize("NFKC").str.casefold()
            codes, keys = pd.factorize(texts.str.split().str.join(" "), sort=True)
        else:
            categories = table.categories(name)
            codes = categories.codes
            keys = pd.Index(categories.keys)
        digest.update(json.dumps(keys.tolist()).encode() + codes.astype("<i8").tobytes())
    return f"{len(table)}-{digest.hexdigest()}"


def is_table_of(saved: str, table: Table, data: TableLike) -> bool:
    """Whether a `saved` fingerprint is of the `table` that was read from `data`, by this release or an earlier one."""
    for reading in earlier_readings(table, Path(data) if isinstance(data, str | os.PathLike) else None):
        with_units = [name for name, notation in reading.notations.items() if notation.unit][:_MOST_UNITS]
        choices = (names for count in range(len(with_units) + 1) for names in combinations(with_units, count))
        if any(fingerprint(reading, unread) == saved for unread in choices):
            return True
    return False
