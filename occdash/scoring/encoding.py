"""From a table to the rows that checks see, in the same way for the first table and for every later one."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.checks import tuning
from occdash.checks.rows import Rows
from occdash.checks.series.past import Past, Rhythm
from occdash.tables.cells import category_key
from occdash.tables.columns.encoder import BLANK, Encoded, Encoder
from occdash.tables.preparation import Prepared
from occdash.tables.structure import Structure
from occdash.tables.table import Table

ANY_SOURCE = ""


@dataclass(frozen=True, eq=False)
class Encoding:
    """How a table's cells become numbers, and how its rows hang together.

    `fillers` pair a checked column with a missing-value code, such as -9999. `missing` is as in `Choices`.
    """

    encoder: Encoder
    structure: Structure
    fillers: list[tuple[int, float]]
    missing: str | None

    @classmethod
    def of(cls, prepared: Prepared) -> Self:
        return cls(prepared.encoder, prepared.structure, prepared.fillers, prepared.choices.missing)

    def rows(self, table: Table, encoded: Encoded | None = None) -> Rows:
        encoded = encoded or self.encoder.encode(table)
        rows = Rows(self.encoder, encoded.values, encoded.gaps, encoded.names, np.arange(len(table)), table)
        return self.without_fillers(rows)

    def without_fillers(self, rows: Rows) -> Rows:
        if not self.fillers:
            return rows
        values = rows.values.copy()
        gaps = rows.gaps.copy()
        for column, filler in self.fillers:
            is_filler = values[:, column] == filler
            values[is_filler, column] = np.nan
            gaps[is_filler, column] = BLANK
        return replace(rows, values=values, gaps=gaps)

    def usable(self, encoded: Encoded) -> Bools:
        """The rows to judge. One of nothing but fillers or unread cells is among them: that is what is wrong."""
        unread = (encoded.gaps[:, : len(self.encoder.columns)] > BLANK).any(axis=1) & (self.missing != "drop")
        return np.asarray(self.encoder.usable(encoded.values, self.missing) | unread)

    def times(self, table: Table) -> Floats:
        """NaN without a clock."""
        times = self.structure.clock.times(table) if self.structure.clock else None
        return np.full(len(table), np.nan) if times is None else times

    def sources(self, rows: Rows) -> dict[str, Ints]:
        """The places of each machine's or other group's rows, by its key. Rows that name none are of ANY_SOURCE."""
        group = self.structure.group
        if group is None:
            return {ANY_SOURCE: np.arange(len(rows))}
        codes = np.nan_to_num(rows.values[:, group], nan=-1).astype(int)
        order = np.argsort(codes, kind="stable")
        found, starts = np.unique(codes[order], return_index=True)
        keys = [category_key(rows.names[group][code]) if code >= 0 else ANY_SOURCE for code in found.tolist()]
        return dict(zip(keys, np.split(order, starts[1:]), strict=False))

    def rhythm(self, history: Rows, times: Floats) -> Rhythm:
        """That of one series. `times` are those of all the table's rows."""
        times = times[history.positions]
        order = np.argsort(times, kind="stable")
        columns = len(self.encoder.columns)
        are_dates = self.structure.clock is not None and self.structure.clock.are_dates
        return Rhythm.of(history.values[order, :columns], times[order], self.encoder.is_number[:columns], are_dates)


def in_time(rows: Rows, times: Floats, rhythm: Rhythm, before: Past | None = None) -> Rows:
    """One series' rows in order of time, with their past, which goes on from `before` if that is earlier.

    `times` are those of all the table's rows.
    """
    rows = rows.take(np.argsort(times[rows.positions], kind="stable"))
    times = times[rows.positions]
    values = rows.values[:, : len(rows.encoder.columns)]
    if before is not None and not before.times[-1] > times[0]:
        values = np.vstack([before.values[-tuning.MEMORY :], values])
        times = np.append(before.times[-tuning.MEMORY :], times)
    return replace(rows, past=Past.of(values, times, rhythm), lines=np.arange(len(times) - len(rows), len(times)))
