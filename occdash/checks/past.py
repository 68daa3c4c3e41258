"""What came before each row of a log."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.checks import phrases
from occdash.checks.tails import quantiles

MEMORY = 400  # rows; no check looks farther back

_PAUSE = 20  # times the usual step in time, after which a log starts afresh
_STRETCHES = 6
_WANDERING = 0.3  # the share of a column's variance that lies between the stretches of its history


@dataclass(frozen=True)
class Rhythm:
    """How a series runs: its usual `step` in time, and the columns that wander.

    A history does not show the range of such a column, so it is judged by how it departs from its own moving average
    over a `window` of rows.
    """

    step: float
    are_dates: bool
    wandering: tuple[int, ...]
    window: int

    @classmethod
    def of(cls, values: Floats, times: Floats, is_number: Bools, are_dates: bool) -> Self:
        """From a history, in order of time."""
        steps = np.diff(times)
        return cls(
            float(np.median(steps[steps > 0])) if (steps > 0).any() else np.inf,
            are_dates,
            tuple(np.flatnonzero(is_number & wanders(values)).tolist()),
            int(2 ** np.clip(round(np.log2(len(values) / 20)), 3, 8)),
        )


def wanders(values: Floats) -> Bools:
    low, middle, high = quantiles(values, (0.02, 0.5, 0.98))
    with np.errstate(all="ignore"):
        centred = np.nan_to_num((values.clip(low, high) - middle) / (high - low))
    means = np.array([stretch.mean(axis=0) for stretch in np.array_split(centred, min(_STRETCHES, len(centred)))])
    drifts = means.var(axis=0) > (_WANDERING + 6 / len(values)) * centred.var(axis=0)
    # One that sweeps the same range again and again has shown it.
    (early_low, early_high), (late_low, late_high) = (
        quantiles(half, (0.05, 0.95)) for half in np.array_split(centred, 2)
    )
    return np.asarray(drifts & (np.maximum(np.abs(early_low - late_low), np.abs(early_high - late_high)) > 0.08))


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
        pauses = np.diff(times, prepend=times[:1]) > _PAUSE * rhythm.step
        return cls(values, times, (lines - np.maximum.accumulate(lines * pauses)).clip(max=MEMORY), rhythm)

    def around(self, lines: Ints) -> tuple[Self, Ints]:
        """The stretch that it takes to judge these lines, and their places in it."""
        start, end = max(int(lines.min(initial=len(self.age))) - MEMORY, 0), int(lines.max(initial=0)) + 1
        age = np.minimum(self.age[start:end], np.arange(len(self.age[start:end])))
        return replace(self, values=self.values[start:end], times=self.times[start:end], age=age), lines - start

    def earlier(self, signal: Floats, steps: int) -> Floats:
        """What each line's `signal` was so many steps before, or else NaN."""
        shifted = np.full(signal.shape, np.nan)
        shifted[steps:] = signal[: len(signal) - steps]
        shifted[self.age < steps] = np.nan
        return shifted

    def sums(self, signal: Floats, window: int, have: int = 1) -> Floats:
        """Over each line's last `window`, a power of two, from sums over the last `have`.

        Halves are added up, so that a sum is the same to the last bit wherever a chunk begins.
        """
        while have < window:
            doubled, short = signal.copy(), self.age < have
            doubled[have:] += signal[:-have]
            doubled[short] = signal[short]
            signal, have = doubled, 2 * have
        return signal

    def averages(self, signal: Floats, window: int) -> Floats:
        """Of the values that there are, and NaN where there is none."""
        known = ~np.isnan(signal)
        counts = np.minimum(self.age + 1, window)[:, None] if known.all() else self.sums(known.astype(float), window)
        return self.sums(np.where(known, signal, 0), window) / np.where(counts > 0, counts, np.nan)

    def steadied(self) -> Floats:
        """The values, with each wandering column as its departure from its average so far."""
        values, wandering = self.values.clip(-1e150, 1e150), list(self.rhythm.wandering)
        if wandering:
            before = self.earlier(self.averages(values[:, wandering], self.rhythm.window), 1)
            values[:, wandering] -= np.where(np.isnan(before), values[:, wandering], before)
        return values

    def since(self, line: int, rows: int) -> str:
        """The stretch of so many rows that ends at a line, in words."""
        rows = min(rows, int(self.age[line]) + 1)
        start, end = self.times[line - rows + 1], self.times[line]
        if not self.rhythm.are_dates or np.isnan(start):
            return f"over the last {phrases.rows(rows)}"
        written = phrases.moment(start)
        return f"since {written[11:] if start // 86_400 == end // 86_400 and len(written) > 11 else written}"
