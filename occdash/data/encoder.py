"""From a table's columns to a matrix of features, in the same way for every later table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.data.cells import date_format, to_seconds
from occdash.data.roles import FEATURE_ROLES, ColumnRole, Role
from occdash.data.table import Table, listed
from occdash.errors import InputError


@dataclass(frozen=True)
class EncodedColumn:
    """A column that gives features. A category has its values' `keys`, and a date its `format`."""

    name: str
    role: Role
    keys: tuple[str, ...] = ()
    format: str = ""

    @property
    def width(self) -> int:
        """One 0/1 feature for each value of a category, and a single one where there are two."""
        return len(self.keys) if len(self.keys) > 2 else 1


@dataclass(frozen=True, eq=False)
class Encoded:
    """`features` (rows, features) is not finite for a missing value. `unseen` (rows, columns) marks new categories."""

    features: Floats
    unseen: Bools

    @cached_property
    def complete(self) -> Bools:
        return np.asarray(np.isfinite(self.features).all(axis=1))

    def take(self, rows: Bools | Ints) -> "Encoded":
        return Encoded(self.features[rows], self.unseen[rows])


@dataclass(frozen=True, eq=False)
class Encoder:
    columns: tuple[EncodedColumn, ...]

    @cached_property
    def starts(self) -> list[int]:
        """Each column's first feature, and then the number of features."""
        return [0, *np.cumsum([column.width for column in self.columns]).tolist()]

    @property
    def features(self) -> int:
        return self.starts[-1]

    def match(self, table: Table) -> list[str]:
        """The table's name for each of our columns, in whatever order it has them."""
        names = {column.name: table.lookup(column.name) for column in self.columns}
        if absent := [name for name, found in names.items() if found is None]:
            lack = f"The new rows lack the column{'s' if len(absent) > 1 else ''} {listed(absent)}."
            raise InputError(" ".join([lack, *table.notes]))
        return [found for found in names.values() if found is not None]

    def encode(self, table: Table) -> Encoded:
        names = self.match(table)
        widths = np.diff(self.starts)
        features = table.numbers[:, np.repeat([table.position(name) for name in names], widths)]
        unseen = np.zeros((len(table), len(names)), dtype=bool)
        for index, (column, name) in enumerate(zip(self.columns, names, strict=True)):
            start = self.starts[index]
            if column.role == "date":
                features[:, start] = to_seconds(table.cells(name), column.format)
            elif column.role == "category":
                features[:, start : start + column.width], unseen[:, index] = _indicators(column, table, name)
        return Encoded(features, unseen)


def fit_encoder(table: Table, columns: tuple[ColumnRole, ...], rows: Bools) -> Encoder:
    """An encoder that knows the categories that occur in `rows`."""
    encoded = []
    for column in columns:
        if column.role == "category":
            categories = table.categories(column.name)
            keys = tuple(categories.keys[code] for code in np.unique(categories.codes[rows]) if code >= 0)
            encoded.append(EncodedColumn(column.name, column.role, keys=keys))
        elif column.role in FEATURE_ROLES:
            format = date_format(table.cells(column.name), column.name) if column.role == "date" else ""
            encoded.append(EncodedColumn(column.name, column.role, format=format))
    return Encoder(tuple(encoded))


def _indicators(column: EncodedColumn, table: Table, name: str) -> tuple[Floats, Bools]:
    categories = table.categories(name)
    known = {key: position for position, key in enumerate(column.keys)}
    positions = np.array([*(known.get(key, -1) for key in categories.keys), -1])[categories.codes]
    indicators = (positions[:, None] == np.arange(len(known) - column.width, len(known))).astype(float)
    missing = categories.codes < 0
    indicators[missing] = np.nan
    return indicators, (positions < 0) & ~missing
