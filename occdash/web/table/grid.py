"""A page of rows, filtered and sorted as the address says."""

from dataclasses import dataclass

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.store.rows import Row
from occdash.web.table.address import Address
from occdash.web.table.checked import Checked
from occdash.web.table.search import Found, search

PAGE_ROWS = 50

_MOST_COLUMNS = 40


@dataclass(frozen=True)
class Grid:
    """`rows` pairs positions with rows. The `leading` columns are the ids and the time, and come before the verdict."""

    total: int
    page: int
    pages: int
    rows: list[tuple[int, Row]]
    leading: list[int]
    columns: list[int]
    searched: str


def grid_of(checked: Checked, address: Address) -> Grid:
    found = search(checked, text) if (text := address.find.strip()) else Found(np.ones(len(checked.numbers), bool))
    passing = np.flatnonzero(_passing(checked, address) & found.rows)
    keys = _sort_keys(checked, address.sort.removeprefix("-"))[passing]
    ordered: Ints = passing[np.argsort(-keys if address.sort.startswith("-") else keys, kind="stable")]
    pages = max(-(-len(ordered) // PAGE_ROWS), 1)
    of_row = np.flatnonzero(checked.numbers[ordered] == address.row)[:1] // PAGE_ROWS + 1 if address.row else ()
    page = min(max(address.page or int(next(iter(of_row), 1)), 1), pages)
    shown = ordered[(page - 1) * PAGE_ROWS : page * PAGE_ROWS]
    rows = list(zip(shown.tolist(), checked.rows(shown), strict=True))

    # Of a wide table, the columns that are odd on this page come first in line.
    leading = checked.about["leading"]
    odd = [column for _, row in rows for column, _ in row.odd]
    others = [column for column in dict.fromkeys([*odd, *range(len(checked.columns))]) if column not in leading]
    return Grid(len(ordered), page, pages, rows, leading, sorted(others[:_MOST_COLUMNS]), found.said)


def _passing(checked: Checked, address: Address) -> Bools:
    passing = checked.flagged.copy() if address.show == "flagged" else np.ones(len(checked.numbers), dtype=bool)
    if address.odd >= 0:
        passing &= checked.blamed == address.odd
    if episode := checked.episodes.get(address.episode):
        passing &= checked.within(episode)
    return passing


def _sort_keys(checked: Checked, key: str) -> Floats:
    if key.isdecimal() and int(key) < len(checked.columns):
        return checked.values(int(key))
    return checked.numbers.astype(float) if key == "row" else checked.scores
