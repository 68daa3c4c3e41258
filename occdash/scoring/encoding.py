"""From a table to the rows that checks see, in the same way for the first table and for every later one."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.checks import tuning
from occdash.checks.rows import Rows
from occdash.checks.series.past import Past
from occdash.checks.series.timeline import Timeline
from occdash.tables.cells import category_key
from occdash.tables.columns.encoder import BLANK, Encoded, Encoder
from occdash.tables.preparation import Prepared
from occdash.tables.structure import Structure
from occdash.tables.table import Table
from occdash.tables.zones import HOUR, clock_changes

ANY_SOURCE = ""


@dataclass(frozen=True, eq=False)
class Encoding:
    """How a table's cells become numbers, and how its rows hang together.

    `missing_codes` pair a checked column with a missing-value code, such as -9999. `missing` is as in `Choices`.
    """

    encoder: Encoder
    structure: Structure
    missing_codes: list[tuple[int, float]]
    missing: str | None

    @classmethod
    def of(cls, prepared: Prepared) -> Self:
        return cls(prepared.encoder, prepared.structure, prepared.missing_codes, prepared.choices.missing)

    def rows(self, table: Table, encoded: Encoded | None = None) -> Rows:
        encoded = encoded or self.encoder.encode(table)
        rows = Rows(self.encoder, encoded.values, encoded.gaps, encoded.names, np.arange(len(table)), table)
        return self.without_missing_codes(rows)

    def without_missing_codes(self, rows: Rows) -> Rows:
        if not self.missing_codes:
            return rows
        values = rows.values.copy()
        gaps = rows.gaps.copy()
        for column, code in self.missing_codes:
            is_code = values[:, column] == code
            values[is_code, column] = np.nan
            gaps[is_code, column] = BLANK
        return replace(rows, values=values, gaps=gaps)

    def usable(self, encoded: Encoded) -> Bools:
        """The rows to judge. One of only missing-value codes or unread cells is among them, since that is a fault."""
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

    def as_series(self, rows: Rows, times: Floats, both_ways: bool = False) -> Rows:
        """One series' rows in order of time, with the rhythm that they show. `times` are all the table's."""
        rows = rows.take(np.argsort(times[rows.positions], kind="stable"))
        timeline = self._timeline(rows, times)
        count = len(self.encoder.columns)
        return rows.within(
            self.past_of(rows.values[:, :count], np.arange(count), timeline, both_ways), np.arange(len(rows))
        )

    def past_of(self, values: Floats, columns: Ints, timeline: Timeline, both_ways: bool = False) -> Past:
        """From the `values` that some `columns` had in a history."""
        return Past.of_history(values, columns, self.encoder.is_number & ~self.encoder.is_date, timeline, both_ways)

    def following(self, rows: Rows, times: Floats, before: Past, goes_on: bool = False) -> Rows:
        """More rows of a series, in order of time. They go on from `before` if a clock says so, or if that is known."""
        rows = rows.take(np.argsort(times[rows.positions], kind="stable"))
        timeline = self._timeline(rows, times, before.timeline)
        values = rows.values[:, before.rhythm.columns]
        if goes_on or before.timeline.times[-1] <= timeline.times[0]:
            remembered = slice(-before.rhythm.memory, None)
            values = np.vstack([before.values[remembered], values])
            timeline = before.timeline.take(remembered).then(timeline)
        return rows.within(before.rhythm.follow(values, timeline), np.arange(len(values) - len(rows), len(values)))

    @property
    def are_dates(self) -> bool:
        return self.structure.clock is not None and self.structure.clock.are_dates

    def _timeline(self, rows: Rows, times: Floats, before: Timeline | None = None) -> Timeline:
        times = times[rows.positions]
        clock = self.structure.clock
        if clock is None or rows.table is None or not clock.are_dates:
            return Timeline.of(times, times, np.zeros(len(times)), False, before.step if before else None)
        local, shifts = clock.local(rows.table, rows.positions, times)
        if not shifts.any():
            earlier = before.local[-tuning.LATELY :] if before else local[:0]
            shifts = np.cumsum(clock_changes(np.append(earlier, local))[len(earlier) :])
            shifts += before.shifts[-1] if before and before.local[-1] == before.times[-1] else 0
        if before:
            # Cycles were learnt in the history's zone, so a file in quite another is told in that one.
            zone = before.local[-1] - before.times[-1]
            is_foreign = np.abs(local - times - zone) > HOUR
            local = np.where(is_foreign, times + zone, local)
            shifts = np.where(is_foreign, before.shifts[-1], shifts)
        return Timeline.of(times, local, shifts, True, before.step if before else None)
