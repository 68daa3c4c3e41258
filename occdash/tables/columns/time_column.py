"""A time column, read in the same way in every later table."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats
from occdash.errors import InputError
from occdash.tables.columns.dates import date_format, to_seconds
from occdash.tables.table import Table


@dataclass(frozen=True)
class Clock:
    """A `column` of numbers, or of dates whose `format` says whether the day or the month comes first."""

    column: str
    are_dates: bool
    format: str = ""

    @classmethod
    def of(cls, table: Table, name: str) -> Self:
        are_dates = table.holds_dates(name)
        clock = cls(name, are_dates, date_format(table.frame[name]) if are_dates else "")
        if np.isnan(clock._read(table, name)[~table.empty]).mean() > 0.5:
            raise InputError(f"The time column “{name}” must hold numbers or dates, such as 2024-03-31 14:05.")
        return clock

    def times(self, table: Table) -> Floats | None:
        """Numbers, or seconds since 1970; None without the column. A row with no time stays beside the row before."""
        if (name := table.lookup(self.column)) is None:
            return None
        return np.asarray(pd.Series(self._read(table, name)).ffill().bfill())

    def unread(self, table: Table) -> Bools:
        """The rows whose cell holds something, and yet no time."""
        if (name := table.lookup(self.column)) is None:
            return np.zeros(len(table), dtype=bool)
        return np.asarray(np.isnan(self._read(table, name)) & table.frame[name].notna() & ~table.empty)

    def _read(self, table: Table, name: str) -> Floats:
        if self.are_dates:
            return to_seconds(table.frame[name], self.format)
        times = table.numbers[:, table.position(name)]
        return np.where(np.isfinite(times), times, np.nan)
