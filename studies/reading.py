"""Do the catalogue's tables come out of the users' reader as their recipes say?

    python -m studies.reading DATA_DIR [SLUG ...]

Each file is read with nothing but what a user would say: its label, the columns to drop, and an unusual marker of
missing values. The recipe's side is read with its dialect given. Every difference is printed.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from occdash.errors import InputError
from occdash.tables.catalogue.listing import Source, sources
from occdash.tables.catalogue.loading import load_frame, locate
from occdash.tables.cells import MISSING, cell_text
from occdash.tables.choices import Choices
from occdash.tables.columns.roles import FEATURE_ROLES, assign_roles
from occdash.tables.reading import read_table
from occdash.tables.table import ReadOptions, Table


def differences(source: Source, data_dir: Path) -> Iterator[tuple[str, str]]:
    """The kind of each difference, and where it is."""
    frame, classes = load_frame(source, data_dir)
    markers = None if source.missing.lower() in MISSING else [source.missing]
    try:
        table = read_table(locate(source, data_dir), ReadOptions(missing_markers=markers))
    except InputError as error:
        yield "refused", str(error)
        return
    label = "label" if source.format == "prtools" else _users_name(source.label, table)
    drop = tuple(filter(None, (_users_name(name, table) for name in source.drop)))
    rows = table.categories(label).codes >= 0 if label else ~table.empty
    if rows.sum() != len(frame):
        yield "other rows", f"{rows.sum()} for {len(frame)}"
        return
    # A recipe may merge classes, as a user does by naming several targets.
    if label and pd.Series(classes).groupby(table.categories(label).codes[rows]).nunique().max() > 1:
        yield "other labels", label

    roles = {column.name: column for column in assign_roles(table, Choices(label, drop=drop), rows)}
    for name, expected in frame.items():
        if (column := roles.pop(_users_name(name, table) or "", None)) is None:
            yield "column not found", name
        elif column.role == "left out":
            yield f"left out as {column.reason.split(' (')[0]}", name
        elif (column.role == "category") != (expected.dtype == "category"):
            yield f"a {column.role} here", name
        elif not _same_values(table, column.name, rows, expected):
            yield "other values", name
    yield from (("extra feature", name) for name, column in roles.items() if column.role in FEATURE_ROLES)


def _users_name(name: str, table: Table) -> str | None:
    """Recipes count unnamed columns from 0."""
    return table.lookup(f"column {int(name) + 1}" if name.isdecimal() and not table.named else cell_text(name))


def _same_values(table: Table, name: str, rows: np.ndarray, expected: pd.Series) -> bool:
    if expected.dtype != "category":
        return np.array_equal(table.numbers[rows, table.position(name)], expected, equal_nan=True)
    pairs = set(zip(table.categories(name).codes[rows], expected.cat.codes, strict=True))
    one_to_one = len(pairs) == len(dict(pairs)) == len({theirs for _, theirs in pairs})
    return one_to_one and all((ours < 0) == (theirs < 0) for ours, theirs in pairs)


def main(data_dir: Path, slugs: list[str]) -> None:
    tables = Counter[str]()
    for slug in slugs or sources():
        found: dict[str, list[str]] = {}
        for kind, where in differences(sources()[slug], data_dir):
            found.setdefault(kind, []).append(where)
        for kind, places in found.items():
            print(f"{slug}: {kind}: {', '.join(places[:4])}{f' and {len(places) - 4} more' if places[4:] else ''}")
        tables.update(found.keys() or ["the same"])
    print(*(f"{count:4} tables: {kind}" for kind, count in tables.most_common()), sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
