"""When the lines of one series were taken, and how to look from a line to those around it."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import phrases, tuning
from occdash.tables.zones import usual_interval


@dataclass(frozen=True, eq=False)
class Timeline:
    """All times are in seconds, unless the clock holds plain numbers. Without a clock they are NaN.

    Attributes
    ----------
    times : those by which the lines are in order.
    local : the same moments as the file's own clock showed them.
    shifts : how far that clock had been put forward, as it is in summer.
    age : how many lines came before each, since the last pause.
    step : the usual time from one line to the next.
    """

    times: Floats
    local: Floats
    shifts: Floats
    age: Ints
    step: float
    are_dates: bool

    @classmethod
    def of(cls, times: Floats, local: Floats, shifts: Floats, are_dates: bool, step: float | None = None) -> Self:
        step = step or usual_interval(times)
        lines = np.arange(len(times))
        follows_a_pause = np.diff(times, prepend=times[:1]) > tuning.PAUSE * step
        age = lines - np.maximum.accumulate(lines * follows_a_pause)
        return cls(times, local, shifts, age.clip(max=tuning.MEMORY), step, are_dates)

    def __len__(self) -> int:
        return len(self.times)

    def take(self, lines: slice) -> Self:
        age = np.minimum(self.age[lines], np.arange(len(self.age[lines])))
        return replace(self, times=self.times[lines], local=self.local[lines], shifts=self.shifts[lines], age=age)

    def then(self, later: "Timeline") -> Self:
        parts = ((getattr(self, name), getattr(later, name)) for name in ("times", "local", "shifts"))
        times, local, shifts = map(np.concatenate, parts)
        return self.of(times, local, shifts, self.are_dates, self.step)

    def earlier(self, signal: Floats, steps: int) -> Floats:
        """What each line's `signal` was so many steps before, or else NaN."""
        shifted = np.full(signal.shape, np.nan)
        shifted[steps:] = signal[:-steps]
        shifted[self.age < steps] = np.nan
        return shifted

    def later(self, signal: Floats, steps: int) -> Floats:
        """What it will be so many steps on, or else NaN."""
        shifted = np.full(signal.shape, np.nan)
        shifted[:-steps] = signal[steps:]
        shifted[:-steps][self.age[steps:] < steps] = np.nan
        return shifted

    def lines_at(self, offset: float) -> Ints:
        """For each line, the one that was taken `offset` seconds later by the local clock, or -1."""
        local = np.maximum.accumulate(self.local)
        lines = local.searchsorted(local + offset - self.step / 2).clip(max=len(local) - 1)
        return np.where(np.abs(local[lines] - local - offset) <= self.step / 2, lines, -1)

    def sums(self, signal: Floats, window: int, have: int = 1) -> Floats:
        """Sums over each line's last `window`, a power of two, from a signal of sums over the last `have`.

        Halves are added up, so that a sum is the same to the last bit wherever a chunk of the file begins.
        """
        while have < window:
            doubled = np.empty_like(signal)
            np.add(signal[have:], signal[:-have], out=doubled[have:])
            young = np.flatnonzero(self.age < have)
            doubled[young] = signal[young]
            signal = doubled
            have *= 2
        return signal

    def moving_means(self, signal: Floats, windows: tuple[int, ...], lines: Ints) -> list[Floats]:
        """For each of the rising `windows`, at some lines. Rows before the start count as 0."""
        means: list[Floats] = []
        for have, window in pairwise((1, *windows)):
            signal = self.sums(signal, window, have)
            means.append(signal[lines] / window)
        return means

    def averages(self, signal: Floats, window: int) -> Floats:
        """Moving averages (lines, columns) of the values that there are, and NaN where there is none."""
        known = ~np.isnan(signal)
        counts = np.minimum(self.age + 1, window)[:, None] if known.all() else self.sums(known.astype(float), window)
        return self.sums(np.where(known, signal, 0), window) / np.where(counts > 0, counts, np.nan)

    def runs(self, values: Floats) -> Ints:
        """For how many lines on end one number has had each of its `values`."""
        lines = np.arange(len(values))
        lengths: Ints = lines + 1 - np.maximum.accumulate(lines * (values != self.earlier(values, 1)))
        return lengths.clip(max=tuning.MEMORY)

    def since(self, line: int, rows: int) -> str:
        """The stretch of so many rows that ends at a line, in words."""
        rows = min(rows, int(self.age[line]) + 1)
        start = self.local[line - rows + 1]
        if not self.are_dates or np.isnan(start):
            return f"over the last {phrases.rows(rows)}"
        written = phrases.moment(start)
        is_same_day = start // phrases.DAY == self.local[line] // phrases.DAY
        return f"since {written.split()[-1] if is_same_day else written}"
