"""From a table's columns to a matrix of numbers, in the same way for every later table."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from occdash.arrays import Bools, Floats, Ints, Json
from occdash.errors import InputError
from occdash.notices import joined
from occdash.tables.cells import Categories
from occdash.tables.columns.counters import CLOCK, COUNTER, ID
from occdash.tables.columns.dates import date_format, to_seconds
from occdash.tables.columns.roles import DROPPED, FEATURE_ROLES, INDEX, WORD_ROLES, ColumnRole, Role
from occdash.tables.table import Table, counted, listed

BLANK, UNREAD = 1, 2


@dataclass(frozen=True)
class EncodedColumn:
    """A category or a code has its values' `keys` and `names`, and a date its `format`."""

    name: str
    role: Role
    keys: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    format: str = ""
    unit: str = ""

    @property
    def has_words(self) -> bool:
        return self.role in WORD_ROLES

    @property
    def width(self) -> int:
        """One 0/1 feature for each value of a category, and a single one where there are two."""
        return len(self.keys) if len(self.keys) > 2 else 1

    @cached_property
    def places(self) -> dict[str, int]:
        return {key: place for place, key in enumerate(self.keys)}


@dataclass(frozen=True, eq=False)
class Encoded:
    """A table's `values` (rows, checked columns): numbers, dates as seconds, and words as their place in `names`.

    A cell without a value is NaN, and `gaps` tell a BLANK from one that is UNREAD. A column's `names` are the
    encoder's, and then the words that are new in this table.
    """

    values: Floats
    gaps: NDArray[np.int8]
    names: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, eq=False)
class Encoder:
    """The `columns` give features. The `extras`, codes and dates, are only checked, and a later table may lack them.

    The `unencoded` ids and texts serve only to tell that table's own rows apart, and are not stored.
    Where the first table did not name its columns, `unnamed` is how many it had, with or without a role.
    """

    columns: tuple[EncodedColumn, ...]
    unnamed: int = 0
    extras: tuple[EncodedColumn, ...] = ()
    unencoded: tuple[EncodedColumn, ...] = ()

    @cached_property
    def checked(self) -> tuple[EncodedColumn, ...]:
        return self.columns + self.extras

    @cached_property
    def named(self) -> tuple[EncodedColumn, ...]:
        """The columns that a reason may name."""
        return self.checked + self.unencoded

    @cached_property
    def is_number(self) -> Bools:
        """For each checked column, whether it is a quantity."""
        return np.array([not column.has_words for column in self.columns] + [False] * len(self.extras))

    @cached_property
    def is_id(self) -> Bools:
        """New values are to be expected there."""
        return np.array([column.role in ("id", "group") for column in self.checked])

    @cached_property
    def is_date(self) -> Bools:
        return np.array([column.role == "date" for column in self.checked])

    @cached_property
    def has_words(self) -> Bools:
        return np.array([column.has_words for column in self.checked])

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
        found = [*self.match(table), *(table.lookup(column.name) for column in self.extras)]
        positions = [table.position(name) if name else 0 for name in found]
        values, names = np.empty((len(table), len(positions))), [column.names for column in self.checked]
        for start in range(0, len(table), step := 2**20 // len(positions) + 1):  # or the table is copied twice
            values[start : start + step] = table.numbers[start : start + step, positions]
        gaps = np.isnan(values).astype(np.int8) + table.unread[:, positions]
        for at, (column, name) in enumerate(zip(self.checked, found, strict=True)):
            if name is None:
                values[:, at], gaps[:, at] = np.nan, 0
            elif column.role == "date":
                values[:, at] = to_seconds(table.frame[name], column.format)
                gaps[:, at] = np.isnan(values[:, at]) * np.where(table.missing[:, positions[at]], BLANK, UNREAD)
            elif column.has_words:
                values[:, at], names[at] = _words(column, table.categories(name))
                gaps[:, at] = np.isnan(values[:, at])
            elif column.unit and (unit := table.units.get(name)) and _symbol(unit) != _symbol(column.unit):
                raise InputError(f"“{name}” is in {unit} in the new rows, and in {column.unit} in the first table.")
        return Encoded(values, gaps, tuple(names))

    def expand(self, values: Floats) -> Floats:
        """The features (rows, features) that detectors see. A new word is 0 in all of its column's."""
        if not self.has_words[: len(self.columns)].any():
            return values[:, : len(self.columns)]
        features = np.repeat(values[:, : len(self.columns)], np.diff(self.starts), axis=1)
        for start, column in zip(self.starts, self.columns, strict=False):
            if column.has_words:
                own = features[:, start : start + column.width]
                own[:] = np.where(np.isnan(own), np.nan, own == np.arange(-column.width, 0) + len(column.keys))
        return features

    def usable(self, values: Floats, missing: str | None) -> Bools:
        """The rows with any feature or, where `missing` is "drop", with nothing but finite ones."""
        own = values[:, : len(self.columns)]
        return np.asarray(np.isfinite(own).all(axis=1) if missing == "drop" else ~np.isnan(own).all(axis=1))

    def to_json(self) -> Json:
        return {name: value for name, value in asdict(self).items() if name != "unencoded"}

    @classmethod
    def from_json(cls, document: Json) -> Self:
        def column(stored: Json) -> EncodedColumn:
            fields: Json = stored | {"keys": tuple(stored["keys"]), "names": tuple(stored["names"])}
            return EncodedColumn(**fields)

        return cls(tuple(map(column, document["columns"])), document["unnamed"], tuple(map(column, document["extras"])))


def fit_encoder(table: Table, columns: tuple[ColumnRole, ...], rows: Bools) -> Encoder:
    """An encoder that knows the words that occur in `rows`."""
    features, extras = list[EncodedColumn](), list[EncodedColumn]()
    unencoded = list[EncodedColumn]()
    for column in columns:
        name, role = column.name, column.role
        if role in WORD_ROLES:
            categories = table.categories(name)
            codes = [code for code in np.unique(categories.codes[rows]).tolist() if code >= 0]
            keys, names = (tuple(texts[code] for code in codes) for texts in (categories.keys, categories.names))
            (features if role == "category" else extras).append(EncodedColumn(name, role, keys, names))
        elif role in FEATURE_ROLES:
            format = date_format(table.frame[name]) if role == "date" else ""
            features.append(EncodedColumn(name, role, format=format, unit=table.units.get(name, "")))
        elif (role == "time" or column.reason == CLOCK) and table.holds_dates(name):
            with suppress(InputError):  # Dates that can be read in two ways are not worth a question here.
                extras.append(EncodedColumn(name, "date", format=date_format(table.frame[name])))
        is_encoded = any(kind and kind[-1].name == name for kind in (features, extras))
        if not is_encoded and role != "label" and column.reason != DROPPED:
            unencoded.append(EncodedColumn(name, "id" if column.reason in (ID, COUNTER, INDEX) else "left out"))
    return Encoder(tuple(features), _unnamed(table), tuple(extras), tuple(unencoded))


def _unnamed(table: Table) -> int:
    """A label that came as an array of its own has a name, and does not count."""
    return 0 if table.named else sum(name.removeprefix("column ").isdecimal() for name in table.columns)


def _symbol(unit: str) -> str:
    """The same for °C, deg C and [C]."""
    return unit.replace("deg", "").strip("°º[]() ")


def _words(column: EncodedColumn, found: Categories) -> tuple[Floats, tuple[str, ...]]:
    places = np.array([*(column.places.get(key, -1) for key in found.keys), np.nan])
    new = np.flatnonzero(places < 0)
    places[new] = len(column.keys) + np.arange(len(new))
    return places[found.codes], (*column.names, *(found.names[code] for code in new.tolist()))
