"""What has happened to a batch's columns as a whole: a shift, a range left behind, a sensor gone blank or frozen."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.checks.rows import Rows
from occdash.method.scaling import COMMON_BLANKS
from occdash.method.standardiser import Standardiser
from occdash.notices import Notice
from occdash.tables.table import listed

_FEWEST_ROWS = 10
_MOST_ROWS = 100_000
_BLOCK_CELLS = 2**22
_NEARLY_ALL = 0.9


class Runs:
    """The longest run of true values in each column, over rows that come a chunk at a time."""

    def __init__(self, columns: int) -> None:
        self.longest: Ints = np.zeros(columns, dtype=int)
        self._current: Ints = np.zeros(columns, dtype=int)

    def add(self, marks: Bools) -> Self:
        if marks.size > _BLOCK_CELLS and len(marks) > 1:
            return self.add(marks[: len(marks) // 2]).add(marks[len(marks) // 2 :])
        seen = marks.any(axis=0)
        line = np.arange(1, len(marks) + 1)[:, None]
        lengths = line - np.maximum.accumulate(np.where(marks[:, seen], -self._current[seen], line), axis=0)
        self.longest[seen] = np.maximum(self.longest[seen], lengths.max(axis=0, initial=0))
        if len(marks):
            self._current = np.zeros_like(self._current)
            self._current[seen] = lengths[-1]
        return self


@dataclass(frozen=True, eq=False)
class LongestRuns:
    """Of so many normal `rows` in their order: each column's longest run of repeats and of blanks."""

    rows: int
    repeats: Ints
    blanks: Ints

    @classmethod
    def of(cls, rows: Rows) -> Self:
        values = rows.values[:_MOST_ROWS, : len(rows.encoder.columns)]
        runs = (Runs(values.shape[1]).add(marks).longest for marks in (values[1:] == values[:-1], np.isnan(values)))
        return cls(len(values), *runs)


class ColumnWatch:
    """Keeps a few counts for each column of the new rows, however many there are, to set against `normal` ones."""

    def __init__(self, normal: Rows, runs: LongestRuns) -> None:
        self._names = np.array([column.name for column in normal.encoder.columns], dtype=object)
        self._runs = runs
        values = normal.values[:, : len(self._names)]
        count = len(self._names)
        self._is_number = normal.encoder.is_number[:count]
        self._is_steady = normal.is_steady_number[:count]
        self._units = Standardiser.fit(values)
        self._often_blank = np.isnan(values).mean(axis=0) >= COMMON_BLANKS
        self._low = np.fmin.reduce(values)
        self._high = np.fmax.reduce(values)
        self._is_log = normal.past is not None
        self._rows = 0
        self._last = np.full((1, count), np.nan)
        self._known, self._below, self._above, self._shift = np.zeros((4, count))
        self._repeats = Runs(count)
        self._blanks = Runs(count)

    def add(self, values: Floats) -> None:
        rows = values[:, : len(self._names)]
        blank = np.isnan(rows)
        chained = np.vstack([self._last, rows])
        self._rows = self._rows + len(rows)
        self._last = chained[-1:].copy()
        self._known += len(rows) - blank.sum(axis=0)
        self._below += (rows < self._low - 1e-6 * np.abs(self._low)).sum(axis=0)
        self._above += (rows > self._high + 1e-6 * np.abs(self._high)).sum(axis=0)
        with np.errstate(over="ignore"):
            shifts = (rows - self._units.mean) / np.abs(self._units.scale)
        self._shift += np.nansum(shifts.clip(-10, 10), axis=0)
        self._repeats.add(chained[1:] == chained[:-1])
        self._blanks.add(blank)

    def moved(self) -> list[str]:
        """The numbers whose mean has moved by half a standard deviation and beyond chance, the farthest first."""
        shift = self._is_steady * self._shift / self._known.clip(1)
        chance = 4 * np.sqrt(1 / self._known.clip(1) + 1 / self._runs.rows)
        far = (at for at in np.argsort(-np.abs(shift), kind="stable").tolist() if abs(shift[at]) > max(chance[at], 0.5))
        return [f"“{self._names[at]}” ({'up' if shift[at] > 0 else 'down'})" for at in far]

    def warnings(self) -> Iterator[Notice]:
        # More rows hold longer runs by chance.
        runs = self._runs
        allowed = max(3, 2 * np.log(self._rows + 1) / np.log(self._runs.rows))
        blank = self._blanks.longest >= np.maximum(allowed * runs.blanks, _FEWEST_ROWS)
        blank |= (self._known <= self._rows / 2) & ~self._often_blank & (self._rows >= _FEWEST_ROWS / 2)
        if blank.any():
            rows = self._rows - self._known[blank].min()
            yield self._notice(blank, f"gone blank, in up to {rows:,.0f} of the {self._rows:,} rows.")
        frozen = self._repeats.longest + 1 >= np.maximum(allowed * (runs.repeats + 1), _FEWEST_ROWS)
        # In a log, a check flags the very rows.
        if (frozen := frozen & self._is_number & ~self._units.constant).any() and not self._is_log:
            rows = self._repeats.longest[frozen].max() + 1
            yield self._notice(frozen, f"stopped changing, for up to {rows:,} rows on end. A sensor may be stuck.")
        for side, count in (("above", self._above), ("below", self._below)):
            if (left := self._is_steady & (count >= np.maximum(_NEARLY_ALL * self._known, _FEWEST_ROWS))).any():
                remedy = "If that is a clock, a counter or an id, leave it out."
                yield self._notice(left, f"nearly all new values {side} any in the normal rows. {remedy}", "drop")

    def _notice(self, columns: Bools, text: str, *options: str) -> Notice:
        names = self._names[columns].tolist()
        return Notice(f"{listed(names)} {'have' if len(names) > 1 else 'has'} {text}", *options, columns=names)
