"""Rows as checks see them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from occdash.arrays import Bools, Floats, Ints
from occdash.checks import phrases, tuning
from occdash.checks.series.past import Past
from occdash.checks.statistics.hashing import row_hashes, shuffled_by_content
from occdash.checks.statistics.quantiles import SQUARABLE
from occdash.tables.cells import cell_text
from occdash.tables.columns.encoder import UNREAD, Encoder
from occdash.tables.table import Table

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of one table.

    Attributes
    ----------
    values, gaps, names : as in `Encoded`.
    positions : where the rows lie in their `table`, from 0.
    past, lines : in a log, the series that the rows belong to, and where they lie in it.
    are_counted : whether they are among the rows in which the checks have counted, as in `find`.
    moving : in a log, the columns of numbers that follow a cycle or a trend.
    """

    encoder: Encoder
    values: Floats
    gaps: NDArray[np.int8]
    names: tuple[tuple[str, ...], ...]
    positions: Ints
    table: Table | None = None
    past: Past | None = None
    lines: Ints | None = None
    are_counted: bool = False
    moving: tuple[int, ...] = ()
    _shared: dict[object, Any] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Bools | Ints | slice) -> Self:
        is_whole = isinstance(rows, np.ndarray) and rows.dtype != bool and len(rows) == len(self)
        if is_whole and np.array_equal(np.asarray(rows), np.arange(len(self))):
            rows = slice(None)  # A view spares a copy of the whole table.
        lines = None if self.lines is None else self.lines[rows]
        return replace(
            self, values=self.values[rows], gaps=self.gaps[rows], positions=self.positions[rows], lines=lines
        )

    def at(self, positions: Ints) -> Self:
        """Those of the rows that lie at these positions of their table. They keep their order."""
        wanted = np.isin(self.positions, positions)
        return self if wanted.all() else self.take(wanted)

    def within(self, past: Past, lines: Ints) -> Self:
        """The rows as these lines of a series."""
        return replace(self, past=past, lines=lines, moving=tuple(past.rhythm.columns[past.rhythm.moving].tolist()))

    def affordable(self, count: int) -> int:
        """How many such rows to learn from: `count`, or fewer if they are very wide."""
        return min(count, max(tuning.LEARNT_CELLS // self.encoder.features, tuning.FEWEST_LEARNT_ROWS))

    def shared(self, work: Callable[..., Result], *arguments: Hashable) -> Result:
        """`work(rows, *arguments)`, which is worked out once however many checks, folds or reasons ask for it."""
        key = (work, *arguments)
        if key not in self._shared:
            self._shared[key] = work(self, *arguments)
        return self._shared[key]  # type: ignore[no-any-return]

    @property
    def uncounted(self) -> int:
        """What to add to a check's count of rows like one of these, so that it includes that row: 1 or 0."""
        return 0 if self.are_counted else 1

    @cached_property
    def hashes(self) -> Ints:
        """A number for each row that only its copies share. In a log, a copy has the same rows before it too."""
        hashes = row_hashes(self.values)
        if self.past is None:
            return hashes
        past, lines = self.stretch
        return hashes ^ past.hashes()[lines]

    @cached_property
    def shuffled(self) -> Ints:
        """The rows' places in an order that looks random, and depends on their content alone."""
        return shuffled_by_content(self.hashes)

    @cached_property
    def stretch(self) -> tuple[Past, Ints]:
        """The part of a log that it takes to judge these rows, and their lines in it."""
        assert self.past is not None and self.lines is not None
        return self.past.around(self.lines)

    @property
    def is_steady_number(self) -> Bools:
        """The columns of numbers whose range the reference rows show."""
        return np.asarray(self.encoder.is_number & ~np.isin(np.arange(self.values.shape[1]), self.moving))

    @cached_property
    def features(self) -> Floats:
        """What detectors see. Of a moving column that is its departure, and without a past it is nothing."""
        if self.past is not None and self.lines is not None:
            values = self.values.clip(-SQUARABLE, SQUARABLE)
            values[:, self.past.rhythm.columns] = self.past.features(self.lines)
            return self.encoder.expand(values)
        is_moving = np.isin(np.arange(self.values.shape[1]), self.moving)
        return self.encoder.expand(np.where(is_moving, 0, self.values) if self.moving else self.values)

    def places_in(self, others: "Rows") -> Ints:
        """Each row's place among `others` of the same table, or -1. Only counted rows are looked for."""
        if not self.are_counted:
            return np.full(len(self), -1)
        order = np.argsort(others.positions)
        places = order[others.positions.searchsorted(self.positions, sorter=order).clip(max=len(order) - 1)]
        return np.where(others.positions[places] == self.positions, places, -1)

    def name(self, column: int) -> str:
        return self.encoder.named[column].name

    def show(self, column: int, value: float | np.integer) -> str:
        """A value of that column, as a person would write it."""
        if self.encoder.has_words[column]:
            return self.names[column][int(value)]
        return phrases.moment(float(value)) if self.encoder.is_date[column] else phrases.number(float(value))

    def cell(self, row: int, column: int) -> str:
        if column >= self.values.shape[1]:
            assert self.table is not None
            return cell_text(self.table.frame[self.name(column)].iat[self.positions[row]])
        value = self.values[row, column]
        if not np.isnan(value):
            return self.show(column, value)
        name = None if self.table is None else self.table.lookup(self.name(column))
        if self.table is None or name is None:
            return "blank"
        place = self.positions[row], self.table.position(name)
        if self.gaps[row, column] == UNREAD:
            return cell_text(self.table.frame.iat[place])
        code = self.table.numbers[place]
        return "blank" if np.isnan(code) else f"{phrases.number(code)}, a missing-value code"

    def statement(self, row: int, column: int) -> str:
        """How most reasons begin: “temp is 80”."""
        return f"{self.name(column)} is {self.cell(row, column)}"
