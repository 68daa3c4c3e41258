"""What came before each row of a log."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.checks import phrases, tuning
from occdash.checks.statistics.hashing import row_hashes
from occdash.checks.statistics.quantiles import SQUARABLE, quantiles


@dataclass(frozen=True)
class Rhythm:
    """How a series runs: its usual `step` in time, and the columns that are `drifting`.

    A history does not show the range of a drifting column, so that is judged by how it departs from its own moving
    average over a `window` of rows.
    """

    step: float
    are_dates: bool
    drifting: tuple[int, ...]
    window: int

    @classmethod
    def of(cls, values: Floats, times: Floats, is_number: Bools, are_dates: bool) -> Self:
        """From a history, in order of time."""
        steps = np.diff(times)
        step = float(np.median(steps[steps > 0])) if (steps > 0).any() else np.inf
        drifting = np.flatnonzero(is_number & _drifts(values))
        window = np.clip(2 ** round(np.log2(tuning.TREND_SHARE * len(values))), *tuning.TREND_WINDOWS)
        return cls(step, are_dates, tuple(drifting.tolist()), int(window))


def _drifts(values: Floats) -> Bools:
    """The columns whose level differs between stretches of the history, and whose range between its two halves."""
    low, middle, high = quantiles(values, (tuning.RARE, 0.5, 1 - tuning.RARE))
    with np.errstate(all="ignore"):
        scaled = np.nan_to_num((values.clip(low, high) - middle) / (high - low))
    stretches = np.array_split(scaled, min(tuning.DRIFT_STRETCHES, len(scaled)))
    between = np.array([stretch.mean(axis=0) for stretch in stretches]).var(axis=0)
    level_moves = between > (tuning.DRIFT_VARIANCE + tuning.DRIFT_STRETCHES / len(values)) * scaled.var(axis=0)
    early, late = (quantiles(half, tuning.USUAL) for half in np.array_split(scaled, 2))
    return np.asarray(level_moves & (np.abs(early - late).max(axis=0) > tuning.DRIFT_RANGE))


@dataclass(frozen=True, eq=False)
class Past:
    """One series, with a line of `values` for each moment. Its `times` are NaN without a clock.

    A line's `age` counts the lines before it since the last pause.
    """

    values: Floats
    times: Floats
    age: Ints
    rhythm: Rhythm

    @classmethod
    def of(cls, values: Floats, times: Floats, rhythm: Rhythm) -> Self:
        lines = np.arange(len(times))
        follows_a_pause = np.diff(times, prepend=times[:1]) > tuning.PAUSE * rhythm.step
        age = lines - np.maximum.accumulate(lines * follows_a_pause)
        return cls(values, times, age.clip(max=tuning.MEMORY), rhythm)

    def around(self, lines: Ints) -> tuple[Self, Ints]:
        """The stretch that it takes to judge these lines, and their places in it."""
        start = max(int(lines.min(initial=len(self.age))) - tuning.MEMORY, 0)
        stretch = slice(start, int(lines.max(initial=0)) + 1)
        age = np.minimum(self.age[stretch], np.arange(len(self.age[stretch])))
        return replace(self, values=self.values[stretch], times=self.times[stretch], age=age), lines - start

    def earlier(self, signal: Floats, steps: int) -> Floats:
        """What each line's `signal` was so many steps before, or else NaN."""
        shifted = np.full(signal.shape, np.nan)
        shifted[steps:] = signal[: len(signal) - steps]
        shifted[self.age < steps] = np.nan
        return shifted

    def sums(self, signal: Floats, window: int, have: int = 1) -> Floats:
        """Sums over each line's last `window`, a power of two, from a signal of sums over the last `have`.

        Halves are added up, so that a sum is the same to the last bit wherever a chunk of the file begins.
        """
        while have < window:
            doubled = signal.copy()
            doubled[have:] += signal[:-have]
            is_young = self.age < have
            doubled[is_young] = signal[is_young]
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
        """Moving averages of the values that there are, and NaN where there is none."""
        signal = signal.clip(-SQUARABLE, SQUARABLE)
        known = ~np.isnan(signal)
        counts = np.minimum(self.age + 1, window)[:, None] if known.all() else self.sums(known.astype(float), window)
        return self.sums(np.where(known, signal, 0), window) / np.where(counts > 0, counts, np.nan)

    def detrended(self) -> Floats:
        """The values, with each drifting column as its departure from its average so far."""
        values = self.values.clip(-SQUARABLE, SQUARABLE)
        drifting = list(self.rhythm.drifting)
        if drifting:
            before = self.earlier(self.averages(values[:, drifting], self.rhythm.window), 1)
            values[:, drifting] -= np.where(np.isnan(before), values[:, drifting], before)
        return values

    def hashes(self) -> Ints:
        """A number for each line that stands for its last few readings."""
        return self.sums(row_hashes(self.values) >> 1, tuning.LATELY)  # type: ignore[arg-type, return-value]

    def since(self, line: int, rows: int) -> str:
        """The stretch of so many rows that ends at a line, in words."""
        rows = min(rows, int(self.age[line]) + 1)
        start = self.times[line - rows + 1]
        if not self.rhythm.are_dates or np.isnan(start):
            return f"over the last {phrases.rows(rows)}"
        written = phrases.moment(start)
        is_same_day = start // phrases.DAY == self.times[line] // phrases.DAY
        return f"since {written.split()[-1] if is_same_day else written}"
