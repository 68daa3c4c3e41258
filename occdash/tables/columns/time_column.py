"""A time column, read in the same way in every later table."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats, Ints
from occdash.errors import InputError
from occdash.tables.columns.counters import calendar_format, epoch_unit
from occdash.tables.columns.dates import calendar_seconds, date_format, to_seconds
from occdash.tables.table import Table
from occdash.tables.zones import HOUR, clock_changes, utc_offsets

_CALENDARS = ("%Y", "%Y%m%d")


@dataclass(frozen=True)
class Clock:
    """A `column` of numbers, or of dates whose `format` says whether the day or the month comes first.

    Dates may be numbers too: years, days like 20240131, or a count from 1970 with `epoch_unit` to a second.
    """

    column: str
    are_dates: bool
    format: str = ""
    epoch_unit: float = 0

    @classmethod
    def of(cls, table: Table, name: str) -> Self:
        numbers = np.unique(_numbers(table, name))
        numbers = numbers[~np.isnan(numbers)]
        if table.holds_dates(name) or not len(numbers):
            clock = cls(name, True, date_format(table.frame[name]))
        elif calendar := calendar_format(numbers):
            clock = cls(name, True, calendar)
        else:
            clock = cls(name, bool(epoch_unit(numbers)), epoch_unit=epoch_unit(numbers))
        if np.isnan(clock._read(table, name)[~table.empty]).mean() > 0.5:
            raise InputError(f"The time column “{name}” must hold numbers or dates, such as 2024-03-31 14:05.")
        return clock

    def times(self, table: Table) -> Floats | None:
        """Numbers, or seconds since 1970; None without the column. A row with no time stays beside the row before.

        Where the clocks were put back, time stands still until they have caught up, so the rows keep their order.
        """
        if (name := table.lookup(self.column)) is None:
            return None
        times = np.array(pd.Series(self._read(table, name)).ffill().bfill())
        for row in np.flatnonzero(clock_changes(times) < 0).tolist() if self._is_text else ():
            repeated = times[row : row + int(np.argmax(np.append(times[row:], np.inf) > times[row - 1]))]
            if (np.diff(repeated) >= 0).all():
                repeated[:] = times[row - 1]
        return times

    def local(self, table: Table, positions: Ints, times: Floats) -> tuple[Floats, Floats]:
        """What the file's own clock showed at the `times` of some rows, and how far its zone is ahead of UTC."""
        if not self._is_text or (name := table.lookup(self.column)) is None:
            return times, np.zeros(len(times))
        cells = table.frame[name].iloc[positions]
        offsets = utc_offsets(cells)
        local = times + offsets
        stood_still = np.flatnonzero(np.diff(times, prepend=np.nan) == 0)
        if len(stood_still) and not offsets.any():
            written = to_seconds(cells.iloc[stood_still], self.format)
            local[stood_still] = np.where(np.abs(written - times[stood_still]) <= HOUR, written, times[stood_still])
        return local, offsets

    def unread(self, table: Table) -> Bools:
        """The rows whose cell holds something, and yet no time."""
        if (name := table.lookup(self.column)) is None:
            return np.zeros(len(table), dtype=bool)
        return np.asarray(np.isnan(self._read(table, name)) & table.frame[name].notna() & ~table.empty)

    @property
    def _is_text(self) -> bool:
        return self.are_dates and not self.epoch_unit and self.format not in _CALENDARS

    def _read(self, table: Table, name: str) -> Floats:
        if self._is_text:
            return to_seconds(table.frame[name], self.format)
        numbers = _numbers(table, name)
        return calendar_seconds(numbers, self.format) if self.format else numbers / (self.epoch_unit or 1)


def _numbers(table: Table, name: str) -> Floats:
    numbers = table.numbers[:, table.position(name)]
    return np.where(np.isfinite(numbers), numbers, np.nan)
