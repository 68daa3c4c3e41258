"""From a table to the rows that checks see, in the same way for the first table and for every later one."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.checks.past import MEMORY, Past, Rhythm
from occdash.checks.rows import Rows
from occdash.tables.cells import category_key
from occdash.tables.columns.encoder import BLANK, Encoded, Encoder
from occdash.tables.preparation import Prepared
from occdash.tables.structure import Structure
from occdash.tables.table import Table

ANY_SOURCE = ""


@dataclass(frozen=True, eq=False)
class Intake:
    """`fillers` pair a checked column with a value that stands for a blank there. `missing` is as in `Choices`."""

    encoder: Encoder
    structure: Structure
    fillers: list[tuple[int, float]]
    missing: str | None

    @classmethod
    def of(cls, prepared: Prepared) -> Self:
        return cls(prepared.encoder, prepared.structure, prepared.fillers, prepared.choices.missing)

    def rows(self, table: Table, encoded: Encoded | None = None) -> Rows:
        encoded = encoded or self.encoder.encode(table)
        return self.without_fillers(
            Rows(self.encoder, encoded.values, encoded.gaps, encoded.names, np.arange(len(table)), table)
        )

    def without_fillers(self, rows: Rows) -> Rows:
        values, gaps = (rows.values.copy(), rows.gaps.copy()) if self.fillers else (rows.values, rows.gaps)
        for column, filler in self.fillers:
            filled = values[:, column] == filler
            values[filled, column], gaps[filled, column] = np.nan, BLANK
        return replace(rows, values=values, gaps=gaps)

    def usable(self, encoded: Encoded) -> Bools:
        """A row of nothing but fillers or unread cells is judged too: they are what is wrong with it."""
        unread = (encoded.gaps[:, : len(self.encoder.columns)] > BLANK).any(axis=1) & (self.missing != "drop")
        return np.asarray(self.encoder.usable(encoded.values, self.missing) | unread)

    def times(self, table: Table) -> Floats:
        """NaN without a clock."""
        times = self.structure.clock.times(table) if self.structure.clock else None
        return np.full(len(table), np.nan) if times is None else times

    def sources(self, rows: Rows) -> dict[str, Ints]:
        """The places of each group's rows, by its key. Rows that name no group are of ANY_SOURCE."""
        if (group := self.structure.group) is None:
            return {ANY_SOURCE: np.arange(len(rows))}
        words = np.nan_to_num(rows.values[:, group], nan=-1).astype(int)
        order = np.argsort(words, kind="stable")
        found, starts = np.unique(words[order], return_index=True)
        keys = [category_key(rows.names[group][word]) if word >= 0 else ANY_SOURCE for word in found.tolist()]
        return dict(zip(keys, np.split(order, starts[1:]), strict=False))


def in_time(rows: Rows, times: Floats, rhythm: Rhythm, before: Past | None = None) -> Rows:
    """One series' rows in order of their `times`, with their past. That goes on from `before`, if it is earlier."""
    order = np.argsort(times, kind="stable")
    rows, times = rows.take(order), times[order]
    values = rows.values[:, : len(rows.encoder.columns)]
    if before is not None and not before.times[-1] > times[0]:
        values, times = np.vstack([before.values[-MEMORY:], values]), np.append(before.times[-MEMORY:], times)
    return replace(rows, past=Past.of(values, times, rhythm), lines=np.arange(len(times) - len(rows), len(times)))


def rhythm_of(history: Rows, times: Floats, structure: Structure) -> Rhythm:
    order, columns = np.argsort(times, kind="stable"), len(history.encoder.columns)
    are_dates = structure.clock is not None and structure.clock.are_dates
    return Rhythm.of(history.values[order, :columns], times[order], history.encoder.is_number[:columns], are_dates)
