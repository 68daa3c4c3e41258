"""A table as it was read, before any column has a role."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats, Ints, Json
from occdash.errors import InputError
from occdash.notices import Notice, joined
from occdash.tables.cells import (
    MISSING_MARKERS,
    NO_NUMBER,
    SAMPLE_ROWS,
    Categories,
    Cells,
    cell_text,
    is_date,
    to_categories,
)
from occdash.tables.frames import to_pandas, with_plain_cells
from occdash.tables.notation import Notation, are_durations, has_na_code, marked_numbers, reading_of, to_numbers
from occdash.tables.zones import unknown_zones

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "spaces": " ", "aligned": "  "}

_PARSED_CELLS = 4_000_000


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. Whatever is None is detected.

    `separator` is a character or a name in SEPARATORS: "spaces" is any run of blanks, "aligned" a run of two or more.
    `skip_rows` counts the lines above the header, or above the first row where there is no header.
    `missing_markers` replaces the texts and numbers that stand for a missing value; one text is split at its commas.
    `features` are the numbers of the first and last feature of LIBSVM text, whose lines leave out those that are 0.

    Example: `read_table("log.txt", ReadOptions(separator="tab", decimal=",", missing_markers=("?", "-9999")))`
    """

    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    skip_rows: int | None = None
    encoding: str | None = None
    sheet: str | None = None
    missing_markers: Sequence[str] | None = None
    features: tuple[int, int] | None = None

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
        if self.features is not None:
            object.__setattr__(self, "features", tuple(map(int, self.features)))
        if (markers := self.missing_markers) is not None:
            texts = map(cell_text, markers.split(",") if isinstance(markers, str) else markers)
            object.__setattr__(self, "missing_markers", tuple(filter(None, texts)))

    def to_json(self) -> Json:
        document = asdict(self)
        # Stored jobs are found by a hash of their options, so one that is not set leaves no trace.
        later = {name: document.pop(name) for name in ("missing_markers", "features")}
        return document | {name: list(value) for name, value in later.items() if value is not None}

    @classmethod
    def from_json(cls, document: Json) -> Self:
        return cls(**document)


class EmptySheet(InputError):
    """A workbook's sheet has no rows. `sheets` are all that can be picked."""

    def __init__(self, sheet: str, sheets: tuple[str, ...]) -> None:
        super().__init__(sheet, sheets)
        self.sheet, self.sheets = sheet, sheets

    def __str__(self) -> str:
        others = [sheet for sheet in self.sheets if sheet != self.sheet]
        return f"The sheet “{self.sheet}” has no rows." + (f" The others are {listed(others)}." if others else "")


@dataclass(frozen=True, eq=False)
class Table:
    """`frame` has distinct column names. Its index numbers the rows from 1, counting the empty ones.

    `notes` say what the reader skipped or assumed, and `units` what the file gives as each column's unit. `notations`
    say how the columns of text write their numbers. Columns that the file or array did not name are not `named`.
    `index_columns` were a DataFrame's index. `from_excel` is true of a workbook, and of text as Excel saves it.
    The rows with the numbers `aside` keep their cells in `frame`, and otherwise count as empty.
    `aliases` are further names for columns: stored models and choices may know only one line of a header of two.
    """

    frame: pd.DataFrame
    name: str = ""
    detected: ReadOptions = field(default_factory=ReadOptions)
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    units: Mapping[str, str] = field(default_factory=dict)
    notations: Mapping[str, Notation] = field(default_factory=dict)
    named: bool = True
    index_columns: tuple[str, ...] = ()
    from_excel: bool = False
    aside: tuple[int, ...] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.frame)

    @cached_property
    def columns(self) -> list[str]:
        return list(self.frame.columns.tolist())

    @property
    def decimal(self) -> str:
        return self.detected.decimal or "."

    @property
    def markers(self) -> Sequence[str]:
        return MISSING_MARKERS if self.detected.missing_markers is None else self.detected.missing_markers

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

    @cached_property
    def unread(self) -> Bools:
        """The cells (rows, columns) that are neither blank nor a number, which is a fault in a column of numbers."""
        unread = np.isnan(self.numbers) & ~self.missing
        for position in np.flatnonzero(unread.any(axis=0)):
            rows = np.flatnonzero(unread[:, position])
            codes, texts = pd.factorize(self.cells(self.columns[position])[rows])
            unread[rows, position] = np.array([str(text).strip().lower() not in NO_NUMBER for text in texts])[codes]
        return np.asarray(unread)

    @cached_property
    def empty(self) -> Bools:
        """The rows with no value at all. They keep their numbers, but are not data."""
        return np.asarray(self.missing.all(axis=1))

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the cells, the columns' names and the way in which they are read."""
        settings = {item.name: getattr(self, item.name) for item in fields(self) if item.name not in ("frame", "name")}
        digest = hashlib.sha256(repr((self.columns, settings)).encode())
        digest.update(np.ascontiguousarray(self.numbers.T).ravel().data)
        digest.update(self.row_numbers.tobytes())
        others = self.frame.loc[:, [dtype.kind not in "biuf" for dtype in self.frame.dtypes]]
        for start in range(0, len(others), rows := max(_PARSED_CELLS // max(others.shape[1], 1), 1)):
            cells = others.iloc[start : start + rows].to_numpy(dtype=object).ravel()
            digest.update(repr(cells.tolist()).encode())
        return digest.hexdigest()

    def position(self, name: str) -> int:
        return self._positions[name]

    def cells(self, name: str) -> Cells:
        return np.asarray(self.frame[name].mask(self.frame.index.isin(self.aside)) if self.aside else self.frame[name])

    def categories(self, name: str) -> Categories:
        return to_categories(self.cells(name), self.decimal, self.markers)

    def holds_dates(self, name: str) -> bool:
        """Whether most of a column's values are dates or times of day."""
        filled = self.cells(name)[~self.missing[:, self.position(name)]]
        sample = filled[:: max(len(filled) // 50, 1)]
        first = [cell_text(cell) for cell in filled[:SAMPLE_ROWS]]
        return sum(map(is_date, sample)) > len(sample) / 2 and not are_durations(first, name)

    def texts(self, name: str) -> list[str]:
        """A column's distinct cells of text."""
        return [cell for cell in pd.unique(self.cells(name)).tolist() if isinstance(cell, str) and cell]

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
        raise InputError(joined(f"There is no column “{name}”.", hint, *self.notes))

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.columns)}

    @cached_property
    def _loose_names(self) -> dict[str, str]:
        aliases = {_loosely(alias): name for alias, name in self.aliases.items() if name in self._positions}
        return aliases | {_loosely(name): name for name in reversed(self.columns)}

    @cached_property
    def _parsed(self) -> tuple[Floats, Bools]:
        # Many columns at once, since a table may have tens of thousands, but not so many that copies fill the memory.
        kinds: dict[Notation | None, list[int]] = {}
        for position, (name, dtype) in enumerate(self.frame.dtypes.items()):
            notation = None if dtype.kind in "biuf" else self.notations.get(name, Notation(self.decimal))
            kinds.setdefault(notation, []).append(position)
        numbers, missing = np.empty(self.frame.shape, order="F"), np.empty(self.frame.shape, dtype=bool, order="F")
        step, marked = max(_PARSED_CELLS // max(len(self), 1), 1), marked_numbers(self.markers)
        for notation, alike in kinds.items():
            for positions in (alike[start : start + step] for start in range(0, len(alike), step)):
                cells = self.frame.iloc[:, positions]
                if notation is None:
                    values = cells.to_numpy(dtype=float, na_value=np.nan)
                    values = np.where(np.isin(values, marked), np.nan, values) if marked else values
                    parsed = values, np.isnan(values)
                else:
                    parsed = to_numbers(cells.to_numpy(dtype=object), notation, self.markers)
                numbers[:, positions], missing[:, positions] = parsed
        if self.aside:
            aside = self.frame.index.isin(self.aside)
            numbers[aside], missing[aside] = np.nan, True
        return numbers, missing


def settled(table: Table, options: ReadOptions, like: ReadOptions | None) -> Table:
    """With the missing markers and notations that its first rows show. They hold for every later row and chunk."""
    head = table.frame.head(SAMPLE_ROWS)
    head = head.loc[:, [dtype.kind not in "biuf" for dtype in head.dtypes]]
    texts = {
        name: [cell for cell in cells if isinstance(cell, str)]
        for name, cells in zip(head.columns, head.to_numpy(dtype=object).T, strict=True)
    }
    markers, notes = options.missing_markers, list(table.notes)
    if markers is None and like is not None:
        markers = like.missing_markers
    elif markers is None and (coded := [name for name, cells in texts.items() if has_na_code(cells)]):
        markers = tuple(marker for marker in MISSING_MARKERS if marker != "NA")
        notes.append(
            Notice(
                f"In {listed(coded)}, NA stands among other short codes, so it is a value. "
                "If it means a missing value, say so.",
                "missing_markers",
                columns=coded,
            )
        )
    notations = {name: Notation.of(cells, table.decimal) for name, cells in texts.items()}
    return replace(
        table,
        detected=replace(table.detected, missing_markers=markers),
        notes=tuple(notes),
        units={**table.units, **{name: notation.unit for name, notation in notations.items() if notation.unit}},
        notations=notations,
    )


def described(table: Table) -> Table:
    """With notes on the columns whose numbers have a unit, are durations or stand at a limit."""
    noted: dict[str, list[str]] = {}
    for name, dtype in table.frame.dtypes.items():
        if dtype.kind != "O":
            continue
        # Only a column that starts with numbers is worth going through.
        first = table.frame[name].head(SAMPLE_ROWS).dropna().astype(str)
        if zones := unknown_zones(first[first.map(is_date).astype(bool)]):
            note = f"In {{}}, the time zone {zones[0]} is not known, so times are taken as they are written."
            noted.setdefault(note, []).append(name)
        is_numeric = name in table.units or first.str.match(r"\W{0,3}\d").mean() >= 0.5
        if is_numeric and first.map(_is_calendar_date).mean() < 0.5:
            for note in reading_of(table.texts(name), table.notations.get(name, Notation(table.decimal)), name):
                noted.setdefault(note, []).append(name)
    notes = [note.replace("{}", listed(names), 1) for note, names in noted.items()]
    return replace(table, notes=(*table.notes, *notes)) if notes else table


def _is_calendar_date(text: str) -> bool:
    return is_date(text) and ":" not in text[:3]


def as_table(data: Any, name: str = "", like: ReadOptions | None = None) -> Table:
    """A table from a pandas, polars or Arrow frame, a Series, or an array (rows, features).

    Text that can be read in two ways is read as it was with the options `like`, those of an earlier table.
    """
    if isinstance(data, Table):
        return data
    table = replace(unsettled_table(data), name=name, detected=ReadOptions(decimal=like.decimal if like else None))
    return described(settled(table, ReadOptions(), like))


def unsettled_table(data: Any) -> Table:
    try:
        frame = to_pandas(data)
    except (TypeError, ValueError) as error:
        raise InputError(f"Expected a DataFrame or an array of rows by features: {error}") from error
    named, levels = frame.columns.tolist() != list(range(frame.shape[1])), 0
    # An index is there to be chosen as the label, time or group. A level that repeats a column adds nothing.
    if any(frame.index.names) or isinstance(frame.index, pd.DatetimeIndex):
        index = frame.iloc[:, :0].reset_index(allow_duplicates=True)
        index = index.loc[:, [name not in frame.columns for name in index.columns]]
        frame, levels = pd.concat([index, frame.reset_index(drop=True)], axis=1), index.shape[1]
    frame = with_plain_cells(frame)
    names = distinct_names(frame.columns)
    return Table(numbered(frame.set_axis(names, axis=1)), named=named, index_columns=tuple(names[:levels]))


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


def _loosely(name: str) -> str:
    return " ".join(name.casefold().split())
