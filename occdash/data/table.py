"""A table as it was read, before any column has a role."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats, Ints, Json
from occdash.data.cells import Categories, Cells, cell_text, to_categories, to_numbers
from occdash.errors import InputError

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "spaces": " ", "aligned": "  "}


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. Whatever is None is detected.

    `separator` is a character or a name in SEPARATORS: "spaces" is any run of blanks, "aligned" a run of two or more.
    `skip_rows` counts the lines above the header, or above the first row where there is no header.
    """

    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    skip_rows: int | None = None
    encoding: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        if self.separator is not None:
            separator = (SEPARATORS | {"\\t": "\t"}).get(self.separator, self.separator)
            if separator not in SEPARATORS.values() and (len(separator) != 1 or separator in '"\r\n'):
                raise InputError(f"The separator must be one character, or one of: {', '.join(SEPARATORS)}.")
            object.__setattr__(self, "separator", separator)
        if self.decimal not in (None, ".", ","):
            raise InputError("The decimal mark must be “.” or “,”.")
        if self.skip_rows is not None and self.skip_rows < 0:
            raise InputError("The number of rows to skip cannot be negative.")

    def to_json(self) -> Json:
        return asdict(self)

    @classmethod
    def from_json(cls, document: Json) -> Self:
        return cls(**document)


@dataclass(frozen=True, eq=False)
class Table:
    """`frame` has distinct column names, and its index numbers the rows from 1, not counting the header or empty rows.

    `notes` say what the reader skipped or assumed.
    """

    frame: pd.DataFrame
    name: str = ""
    detected: ReadOptions = field(default_factory=ReadOptions)
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.frame)

    @cached_property
    def columns(self) -> list[str]:
        return list(self.frame.columns.tolist())

    @property
    def decimal(self) -> str:
        return self.detected.decimal or "."

    @property
    def row_numbers(self) -> Ints:
        return np.asarray(self.frame.index)

    @property
    def numbers(self) -> Floats:
        """Every cell as a number (rows, columns): NaN for a word or a missing value."""
        return self._parsed[0]

    @property
    def missing(self) -> Bools:
        return self._parsed[1]

    def position(self, name: str) -> int:
        return self._positions[name]

    def cells(self, name: str) -> Cells:
        return np.asarray(self.frame[name])

    def categories(self, name: str) -> Categories:
        return to_categories(self.cells(name), self.decimal)

    def take(self, rows: Bools | slice) -> Self:
        return replace(self, frame=self.frame.iloc[rows])

    def lookup(self, name: str) -> str | None:
        """The column that `name` means, forgiving letter case and spacing."""
        return name if name in self._positions else self._loose_names.get(_loosely(name))

    def find(self, name: str) -> str:
        if (column := self.lookup(name)) is not None:
            return column
        close = get_close_matches(name, self.columns, n=1)
        hint = f"Did you mean “{close[0]}”?" if close else f"The columns are {listed(self.columns)}."
        raise InputError(" ".join([f"There is no column “{name}”.", hint, *self.notes]))

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.columns)}

    @cached_property
    def _loose_names(self) -> dict[str, str]:
        return {_loosely(name): name for name in reversed(self.columns)}

    @cached_property
    def _parsed(self) -> tuple[Floats, Bools]:
        # All columns at once: a table may have tens of thousands.
        typed = np.array([dtype.kind in "biuf" for dtype in self.frame.dtypes], dtype=bool)
        numbers = np.empty(self.frame.shape, order="F")
        numbers[:, typed] = self.frame.loc[:, typed].to_numpy(dtype=float, na_value=np.nan)
        missing = np.empty(self.frame.shape, dtype=bool, order="F")
        np.isnan(numbers, out=missing)
        if not typed.all():
            text = self.frame.loc[:, ~typed].to_numpy(dtype=object)
            numbers[:, ~typed], missing[:, ~typed] = to_numbers(text, self.decimal)
        return numbers, missing


def as_table(data: Any, name: str = "") -> Table:
    """A table from a DataFrame, a Series, or an array (rows, features)."""
    if isinstance(data, Table):
        return data
    if hasattr(data, "toarray"):
        data = data.toarray()
    try:
        frame = pd.DataFrame(data)
    except (TypeError, ValueError) as error:
        raise InputError(f"Expected a DataFrame or an array of rows by features: {error}") from error
    if any(frame.index.names) or isinstance(frame.index, pd.DatetimeIndex):
        frame = frame.reset_index(allow_duplicates=True)
    for position in np.flatnonzero([dtype.kind in "Oc" and dtype != "str" for dtype in frame.dtypes]):
        # Lists, decimals and other objects are read by how they print.
        frame.isetitem(position, frame.iloc[:, position].astype(object).map(_plain, na_action="ignore"))
    return Table(numbered(frame.set_axis(distinct_names(frame.columns), axis=1)), name)


def numbered(frame: pd.DataFrame, first: int = 1) -> pd.DataFrame:
    return frame.set_axis(pd.RangeIndex(first, first + len(frame)))


def distinct_names(names: Iterable[object]) -> list[str]:
    """Column names as text. The second “x” becomes “x.1”, as in pandas, and a blank one “unnamed 3” by its position."""
    texts = [cell_text(name) or f"unnamed {position}" for position, name in enumerate(names, 1)]
    taken, repeats, distinct = set(texts), dict[str, int](), []
    for text in texts:
        name = text
        while text in repeats and name in taken:
            repeats[text] += 1
            name = f"{text}.{repeats[text]}"
        repeats.setdefault(text, 0)
        taken.add(name)
        distinct.append(name)
    return distinct


def listed(names: Sequence[str], most: int = 8) -> str:
    """Names for a message, quoted, and cut short where there are many."""
    shown = [f"“{name if len(name) <= 60 else name[:59] + '…'}”" for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def _plain(cell: object) -> object:
    return cell if isinstance(cell, str | int | float) else str(cell)


def _loosely(name: str) -> str:
    return " ".join(name.casefold().split())
