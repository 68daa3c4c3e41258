"""From a table's columns to a matrix of numbers, in the same way for every later table."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Self

import numpy as np

from occdash.arrays import Bools, Floats, Ints, Json
from occdash.errors import InputError
from occdash.notices import joined
from occdash.tables.cells import date_format, to_seconds
from occdash.tables.columns.roles import FEATURE_ROLES, ColumnRole, Role
from occdash.tables.table import Table, counted, listed


@dataclass(frozen=True)
class EncodedColumn:
    """A column that gives features. A category has its values' `keys` and `names`, and a date its `format`."""

    name: str
    role: Role
    keys: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    format: str = ""
    unit: str = ""

    @property
    def width(self) -> int:
        """One 0/1 feature for each value of a category, and a single one where there are two."""
        return len(self.keys) if len(self.keys) > 2 else 1


@dataclass(frozen=True, eq=False)
class Encoded:
    """`features` (rows, features) is NaN for a blank. `unseen` (rows, columns) marks new categories."""

    features: Floats
    unseen: Bools

    def __len__(self) -> int:
        return len(self.features)

    def usable(self, missing: str | None) -> Bools:
        """The rows with any value or, where `missing` is "drop", with nothing but finite values."""
        if missing == "drop":
            return np.asarray(np.isfinite(self.features).all(axis=1))
        return np.asarray(~np.isnan(self.features).all(axis=1))

    def take(self, rows: Bools | Ints | slice) -> "Encoded":
        return Encoded(self.features[rows], self.unseen[rows])


@dataclass(frozen=True, eq=False)
class Encoder:
    """Where the first table did not name its columns, `unnamed` is how many it had, with or without a role."""

    columns: tuple[EncodedColumn, ...]
    unnamed: int = 0

    @cached_property
    def starts(self) -> list[int]:
        """Each column's first feature, and then the number of features."""
        return [0, *np.cumsum([column.width for column in self.columns]).tolist()]

    @property
    def features(self) -> int:
        return self.starts[-1]

    @cached_property
    def categories(self) -> Ints:
        """As in a `Problem`."""
        numbers = [number if column.role == "category" else -1 for number, column in enumerate(self.columns)]
        return np.repeat(numbers, np.diff(self.starts))

    def match(self, table: Table) -> list[str]:
        """The table's name for each of our columns, in whatever order it has them."""
        names = {column.name: table.lookup(column.name) for column in self.columns}
        # Without names, columns match by position. Only a last column that is no feature, a label, may be lacking.
        lacking = self.unnamed - (unnamed := _unnamed(table))
        if self.unnamed and unnamed and lacking and (lacking != 1 or None in names.values()):
            raise InputError(
                f"The first table has {counted(self.unnamed, 'column')} and the new rows have "
                f"{unnamed:,}. Neither names its columns, so they cannot be matched."
            )
        if absent := [name for name, found in names.items() if found is None]:
            lack = f"The new rows lack the column{'s' if len(absent) > 1 else ''} {listed(absent)}."
            raise InputError(joined(lack, *table.notes))
        return [found for found in names.values() if found is not None]

    def encode(self, table: Table) -> Encoded:
        names = self.match(table)
        widths = np.diff(self.starts)
        features = np.ascontiguousarray(table.numbers[:, np.repeat([table.position(name) for name in names], widths)])
        unseen = np.zeros((len(table), len(names)), dtype=bool)
        for index, (column, name) in enumerate(zip(self.columns, names, strict=True)):
            start = self.starts[index]
            if column.role == "date":
                cells = table.cells(name)
                features[:, start] = to_seconds(cells, date_format(cells, name, like=column.format))
            elif column.role == "category":
                features[:, start : start + column.width], unseen[:, index] = _indicators(column, table, name)
            elif column.unit and (unit := table.units.get(name)) and _symbol(unit) != _symbol(column.unit):
                raise InputError(f"“{name}” is in {unit} in the new rows, and in {column.unit} in the first table.")
        return Encoded(features, unseen)

    def to_json(self) -> Json:
        return asdict(self)

    @classmethod
    def from_json(cls, document: Json) -> Self:
        columns = (
            EncodedColumn(**column | {"keys": tuple(column["keys"]), "names": tuple(column["names"])})
            for column in document["columns"]
        )
        return cls(tuple(columns), document["unnamed"])


def fit_encoder(table: Table, columns: tuple[ColumnRole, ...], rows: Bools) -> Encoder:
    """An encoder that knows the categories that occur in `rows`."""
    encoded = []
    for column in columns:
        if column.role == "category":
            categories = table.categories(column.name)
            codes = [code for code in np.unique(categories.codes[rows]).tolist() if code >= 0]
            keys, names = (tuple(texts[code] for code in codes) for texts in (categories.keys, categories.names))
            encoded.append(EncodedColumn(column.name, column.role, keys, names))
        elif column.role in FEATURE_ROLES:
            format = date_format(table.cells(column.name), column.name) if column.role == "date" else ""
            unit = table.units.get(column.name, "")
            encoded.append(EncodedColumn(column.name, column.role, format=format, unit=unit))
    return Encoder(tuple(encoded), _unnamed(table))


def _unnamed(table: Table) -> int:
    """A label that came as an array of its own has a name, and does not count."""
    return 0 if table.named else sum(name.removeprefix("column ").isdecimal() for name in table.columns)


def _symbol(unit: str) -> str:
    """The same for °C, deg C and [C]."""
    return unit.replace("deg", "").strip("°º[]() ")


def _indicators(column: EncodedColumn, table: Table, name: str) -> tuple[Floats, Bools]:
    categories = table.categories(name)
    known = {key: position for position, key in enumerate(column.keys)}
    positions = np.array([*(known.get(key, -1) for key in categories.keys), -1])[categories.codes]
    indicators = (positions[:, None] == np.arange(len(known) - column.width, len(known))).astype(float)
    missing = categories.codes < 0
    indicators[missing] = np.nan
    return indicators, (positions < 0) & ~missing
