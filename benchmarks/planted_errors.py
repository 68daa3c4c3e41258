"""Entry errors, planted in real tables: are they among the first rows that a person would read?

Each table is the normal rows of one in `real_tables.py`, with three errors of each kind that it has a column for. Some
cannot be found by any method: a tenth of a value may be an ordinary value. Each family counts once.
"""

import zlib
from collections.abc import Iterable

import numpy as np
import pandas as pd

from benchmarks.real_tables import OneTable, Table

READ = 30
EACH = 3


def plant(table: Table) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows with their errors, and each error's `row`, `column` and `kind`."""
    rng = np.random.default_rng(zlib.crc32(table.slug.encode()) + 1)
    rows = table.normal.reset_index(drop=True)
    full = [name for name in rows if rows[name].notna().all()]
    numbers = [
        name for name in full if rows[name].dtype.kind == "f" and rows[name].nunique() >= 20 and rows[name].min() > 0
    ]
    words = [name for name in full if rows[name].dtype.kind != "f" and rows[name].value_counts().min() >= 5]
    slips = {
        "ten times": (numbers, lambda value: value * 10),
        "a tenth": (numbers, lambda value: value / 10),
        "misspelt": (words, lambda value: value + value[-1] + rng.choice(list("qxz"))),
        "blank": (full, lambda value: np.nan),
    }
    places, errors = iter(rng.permutation(len(rows))), []
    for kind, (columns, slip) in slips.items():
        for column in rng.choice(columns, EACH) if columns else ():
            row = next(places)
            rows.loc[row, column] = slip(rows.loc[row, column])
            errors.append((row, column, kind))
    return rows, pd.DataFrame(errors, columns=["row", "column", "kind"])


def usable(tables: Iterable[Table]) -> list[Table]:
    return [table for table in tables if len(table.normal) >= 500 and table.normal.shape[1] <= 40]


def measure(method: OneTable, tables: Iterable[Table]) -> pd.Series:
    """For each kind, the share of its errors among the first 30 rows."""
    found = []
    for table in usable(tables):
        rows, errors = plant(table)
        scores = np.nan_to_num(np.asarray(method(rows), float), nan=-1e300)
        found.append(
            errors.assign(family=table.family, found=errors.row.isin(np.argsort(-scores, kind="stable")[:READ]))
        )
    return pd.concat(found).groupby(["kind", "family"]).found.mean().groupby("kind").mean().astype(float)
