"""What has happened to a batch's columns as a whole: a shift, a range left behind, a sensor gone blank or frozen."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.scoring.signs import FittedDetector
from occdash.tables.columns.encoder import Encoder
from occdash.tables.columns.wild_values import without_fillers
from occdash.tables.table import listed

_FEWEST_ROWS = 10
_MOST_ROWS = 100_000
_NEARLY_ALL = 0.9


class Runs:
    """The longest run of true values in each column, over rows that come a chunk at a time."""

    def __init__(self, columns: int) -> None:
        self.longest: Ints = np.zeros(columns, dtype=int)
        self._current: Ints = np.zeros(columns, dtype=int)

    def add(self, marks: Bools) -> Self:
        seen = marks.any(axis=0)
        line = np.arange(1, len(marks) + 1)[:, None]
        lengths = line - np.maximum.accumulate(np.where(marks[:, seen], -self._current[seen], line), axis=0)
        self.longest[seen] = np.maximum(self.longest[seen], lengths.max(axis=0, initial=0))
        if len(marks):
            self._current = np.zeros_like(self._current)
            self._current[seen] = lengths[-1]
        return self


@dataclass(frozen=True, eq=False)
class Habits:
    """Of so many normal `rows` in their order: each feature's longest run of repeats and of blanks."""

    rows: int
    repeats: Ints
    blanks: Ints

    @classmethod
    def of(cls, rows: Floats, fitted: FittedDetector) -> Self:
        rows = without_fillers(rows[:_MOST_ROWS], fitted.robust.fillers)
        repeats, blanks = (Runs(rows.shape[1]).add(marks).longest for marks in (rows[1:] == rows[:-1], np.isnan(rows)))
        return cls(len(rows), repeats, blanks)


class ColumnWatch:
    """Keeps a few counts for each column of the new rows, however many there are."""

    def __init__(self, encoder: Encoder, fitted: FittedDetector, habits: Habits) -> None:
        self._encoder, self._fitted, self._habits = encoder, fitted, habits
        self._rows, self._last = 0, np.full((1, encoder.features), np.nan)
        self._known, self._below, self._above, self._shift = np.zeros((4, encoder.features))
        self._repeats, self._blanks = Runs(encoder.features), Runs(encoder.features)

    def add(self, rows: Floats) -> None:
        scaling, bounds = self._fitted.robust, self._fitted.bounds
        rows = without_fillers(rows, scaling.fillers)
        blank, chained = np.isnan(rows), np.vstack([self._last, rows])
        self._rows, self._last = self._rows + len(rows), chained[-1:]
        self._known += len(rows) - blank.sum(axis=0)
        self._below += (rows < bounds.low).sum(axis=0)
        self._above += (rows > bounds.high).sum(axis=0)
        with np.errstate(over="ignore"):
            shifts = (rows - scaling.standardiser.mean) / np.abs(scaling.standardiser.scale)
        self._shift += np.nansum(shifts.clip(-10, 10), axis=0)
        self._repeats.add(chained[1:] == chained[:-1])
        self._blanks.add(blank)

    def moved(self) -> list[str]:
        """The columns whose mean has moved by half a standard deviation and beyond chance, the farthest first."""
        shift = self._shift / self._known.clip(1)
        chance = 4 * np.sqrt(1 / self._known.clip(1) + 1 / self._habits.rows)
        names = np.repeat([column.name for column in self._encoder.columns], np.diff(self._encoder.starts)).tolist()
        found = {
            names[at]: f"“{names[at]}”"
            + (" (up)" if shift[at] > 0 else " (down)") * bool(self._fitted.robust.is_number[at])
            for at in np.argsort(-np.abs(shift), kind="stable").tolist()
            if abs(shift[at]) > max(chance[at], 0.5)
        }
        return list(found.values())

    def warnings(self) -> Iterator[str]:
        scaling, habits = self._fitted.robust, self._habits
        varied = scaling.is_number & ~scaling.standardiser.constant
        # More rows hold longer runs by chance.
        allowed = max(3, 2 * np.log(self._rows + 1) / np.log(habits.rows))
        blank = self._blanks.longest >= np.maximum(allowed * habits.blanks, _FEWEST_ROWS)
        blank |= (self._known <= self._rows / 2) & ~scaling.often_blank & (self._rows >= _FEWEST_ROWS / 2)
        if names := self._names(blank):
            yield (
                f"{names} gone blank, in up to {self._rows - self._known[blank].min():,.0f} of the {self._rows:,} "
                "rows. Those rows are judged on their other columns."
            )
        frozen = varied & (self._repeats.longest + 1 >= np.maximum(allowed * (habits.repeats + 1), _FEWEST_ROWS))
        if names := self._names(frozen):
            rows = self._repeats.longest[frozen].max() + 1
            yield f"{names} stopped changing, for up to {rows:,} rows on end. A sensor may be stuck."
        for side, count in (("above", self._above), ("below", self._below)):
            if names := self._names(scaling.is_number & (count >= np.maximum(_NEARLY_ALL * self._known, _FEWEST_ROWS))):
                yield (
                    f"{names} nearly all new values {side} any in the normal rows. "
                    "If that is a clock, a counter or an id, leave it out (--drop)."
                )

    def _names(self, features: Bools) -> str:
        """The subject and verb of a sentence, or nothing."""
        columns = zip(self._encoder.columns, features[self._encoder.starts[:-1]], strict=True)
        names = [column.name for column, chosen in columns if chosen]
        return f"{listed(names)} {'have' if len(names) > 1 else 'has'}" if names else ""
