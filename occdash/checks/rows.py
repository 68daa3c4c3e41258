"""Rows as checks see them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from occdash.arrays import Bools, Floats, Ints
from occdash.checks.past import Past
from occdash.checks.phrases import moment, number, span
from occdash.tables.cells import cell_text
from occdash.tables.columns.encoder import UNREAD, Encoder
from occdash.tables.table import Table

Result = TypeVar("Result")

_LEARNT_CELLS, _FEWEST_LEARNT = 6 * 10**6, 300


@dataclass(frozen=True, eq=False)
class Rows:
    """`values`, `gaps` and `names` are as in `Encoded`. The rows lie at `positions` of their `table`.

    They are `counted` if they are among the rows that the checks learnt from. A log's rows also have a `past`, in
    which they lie at `lines`.
    """

    encoder: Encoder
    values: Floats
    gaps: NDArray[np.int8]
    names: tuple[tuple[str, ...], ...]
    positions: Ints
    table: Table | None = None
    past: Past | None = None
    lines: Ints | None = None
    counted: bool = False
    _shared: dict[object, Any] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Bools | Ints | slice) -> Self:
        taken = (
            self.values[rows],
            self.gaps[rows],
            self.positions[rows],
            None if self.lines is None else self.lines[rows],
        )
        return replace(self, values=taken[0], gaps=taken[1], positions=taken[2], lines=taken[3])

    def affordable(self, count: int) -> int:
        """How many such rows to learn from: `count`, or fewer if they are very wide."""
        return min(count, max(_LEARNT_CELLS // self.encoder.features, _FEWEST_LEARNT))

    def shared(self, work: Callable[["Rows"], Result]) -> Result:
        """What is asked for again, as by each row's explanation, is worked out once."""
        if work not in self._shared:
            self._shared[work] = work(self)
        return self._shared[work]  # type: ignore[no-any-return]

    @cached_property
    def stretch(self) -> tuple[Past, Ints]:
        """As `Past.around`."""
        assert self.past is not None and self.lines is not None
        return self.past.around(self.lines)

    @cached_property
    def steadied(self) -> Floats:
        """The stretch's values, as `Past.steadied` gives them."""
        return self.stretch[0].steadied()

    @property
    def is_steady_number(self) -> Bools:
        """The columns of numbers whose range the reference rows show."""
        wandering = self.past.rhythm.wandering if self.past else ()
        return np.asarray(self.encoder.is_number & ~np.isin(np.arange(self.values.shape[1]), wandering))

    def places_in(self, others: "Rows") -> Ints:
        """Each row's place among the `others`, or -1. Only counted rows are looked for."""
        if not self.counted:
            return np.full(len(self), -1)
        order = np.argsort(others.positions)
        places = order[others.positions.searchsorted(self.positions, sorter=order).clip(max=len(order) - 1)]
        return np.where(others.positions[places] == self.positions, places, -1)

    @cached_property
    def features(self) -> Floats:
        """What detectors see."""
        wanders = self.past is not None and self.past.rhythm.wandering
        return self.encoder.expand(self.steadied[self.stretch[1]] if wanders else self.values)

    def name(self, column: int) -> str:
        return self.encoder.checked[column].name

    def show(self, column: int, value: float | np.integer) -> str:
        """A value of that column, as a person would write it."""
        about, value = self.encoder.checked[column], float(value)
        if about.has_words:
            return self.names[column][int(value)]
        return moment(value) if about.role == "date" else number(value)

    def span(self, column: int, low: float, high: float) -> str:
        return f"{moment(low)} to {moment(high)}" if self.encoder.is_date[column] else span(low, high)

    def cell(self, row: int, column: int) -> str:
        if not np.isnan(value := self.values[row, column]):
            return self.show(column, value)
        if self.table is None or (name := self.table.lookup(self.name(column))) is None:
            return "blank"
        at = self.positions[row], self.table.position(name)
        if self.gaps[row, column] == UNREAD:
            return cell_text(self.table.frame.iat[at])
        return "blank" if np.isnan(filler := self.table.numbers[at]) else f"{number(filler)}, a filler"
