"""The seasonal part of a series: what a number is at each time of the hour, the day, the week or the year.

As in classical decomposition, it is the average departure from a moving mean of one cycle. It is cross-fitted: the
profile that a cycle is judged by comes from other cycles, so a fault does not shape its own expectation.
"""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

import numpy as np
import pandas as pd

from occdash.arrays import Floats, Ints
from occdash.checks import tuning
from occdash.checks.phrases import DAY
from occdash.checks.series.levels import straight_line
from occdash.checks.series.timeline import Timeline
from occdash.tables.zones import HOUR

WEEK = 7 * DAY
YEAR = 365.2425 * DAY


@dataclass(frozen=True, eq=False)
class Cycle:
    """A `period` is cut into equal phases, the first centred on the `origin`.

    The `profiles` (folds, phases) are the seasonal values, and cycles belong to the folds in turn. The `spreads` say
    how far values usually lie from them in each phase, as a ratio to all phases.
    """

    period: float
    origin: float
    profiles: Floats
    spreads: Floats

    @classmethod
    def fit(cls, values: Floats, times: Floats, period: float, step: float) -> Self | None:
        """None unless the other cycles foretell each one clearly better than its own mean does."""
        # A log may have no rows at night or at weekends, so those of a cycle are counted.
        ordered = np.maximum.accumulate(times)
        rows = int(np.median(ordered.searchsorted(ordered + period - step / 2) - np.arange(len(times))))
        if rows < tuning.FEWEST_IN_A_CYCLE:
            return None
        detrended = pd.Series(values - straight_line(values))
        means = detrended.interpolate(limit=rows // tuning.FEWEST_PHASES + 1).rolling(rows, center=True).mean()
        swings = (detrended - means.interpolate(limit_direction="both")).to_numpy()
        known = np.flatnonzero(~np.isnan(swings))
        if len(known) < tuning.FEWEST_CYCLES * rows:
            return None
        swings = swings[known]
        count = min(round(period / step), tuning.MOST_PHASES)
        cycles, phases = np.divmod(_ticks(times[known], times[0], period, count), count)
        folds = cycles % tuning.FOLDS

        # Gross values are drawn in towards their phase's median, and the rest is averaged.
        medians = pd.Series(swings).groupby(phases).median().reindex(range(count)).to_numpy()[phases]
        reach = tuning.GROSS_DEPARTURE * np.quantile(np.abs(swings - medians), tuning.BULK[1])
        bounded = np.where(np.abs(swings - medians) > reach, medians, swings)
        cells = folds * count + phases
        sums, counts = (np.bincount(cells, each, tuning.FOLDS * count).reshape(-1, count) for each in (bounded, None))
        widths = [width for width in tuning.PHASE_SMOOTHING if width <= max(count / tuning.FEWEST_PHASES, 1)]
        choices = [_means(sums.sum(axis=0) - sums, counts.sum(axis=0) - counts, width) for width in widths]
        errors = [np.abs(bounded - profiles[folds, phases]) for profiles in choices]
        best = int(np.argmin([each.mean() for each in errors]))
        if not errors[best].mean() < tuning.TELLING_CYCLE * np.abs(bounded - np.median(bounded)).mean():
            return None

        usual = errors[best].mean()
        borrowed = tuning.BORROWED_ROWS
        by_phase = np.bincount(phases, errors[best], count) + borrowed * usual
        spreads = _means(by_phase[None], counts.sum(axis=0)[None] + borrowed, widths[-1])[0]
        return cls(period, float(times[0]), choices[best], spreads / usual if usual else np.ones(count))

    def at(self, times: Floats) -> tuple[Floats, Floats]:
        """The seasonal values, and their spreads. A line without a time has neither."""
        count = len(self.spreads)
        cycles, phases = np.divmod(_ticks(np.nan_to_num(times), self.origin, self.period, count), count)
        is_timed = np.where(np.isnan(times), np.nan, 1)
        return self.profiles[cycles % tuning.FOLDS, phases] * is_timed, self.spreads[phases]


def periods_of(timeline: Timeline) -> list[float]:
    """Those that the series has a few of, with a few lines in each."""
    if not timeline.are_dates:
        return []
    span = timeline.times[-1] - timeline.times[0]
    shortest = tuning.FEWEST_IN_A_CYCLE * timeline.step
    return [period for period in (HOUR, DAY, WEEK, YEAR) if shortest <= period <= span / tuning.FEWEST_CYCLES]


def fit_cycles(values: Floats, times: Floats, timeline: Timeline) -> list[Cycle]:
    """The shortest first. Each longer one explains what those before it leave."""
    cycles: list[Cycle] = []
    for period in periods_of(timeline):
        if cycle := Cycle.fit(values, times, period, timeline.step):
            cycles.append(cycle)
            values = values - cycle.at(times)[0]
    return cycles


def seasons(cycles: list[Cycle], times: Floats) -> tuple[Floats, Floats]:
    """The seasonal values of all the cycles together, and the spreads."""
    total = np.zeros(len(times))
    spreads: Floats = np.ones(len(times))
    for cycle in cycles:
        values, spreads = cycle.at(times)
        total += values
    return total, spreads.clip(min=tuning.LEAST_PHASE_SPREAD)


def occasion(cycles: list[Cycle], local: float, step: float) -> str:
    """A moment's place in the cycles, as in “on Thursdays at 12:00”. Nothing if there are none."""
    periods = {cycle.period for cycle in cycles}
    if not periods:
        return ""
    moment = datetime.fromtimestamp(0, UTC) + pd.Timedelta(round(local), "s").to_pytimedelta()
    has_time = bool(periods & {DAY, WEEK}) and step < DAY
    parts = {
        f"on {moment:%A}s": WEEK in periods,
        f"in {moment:%B}": YEAR in periods,
        f"at {moment:%H:%M}": has_time,
        f"at {moment.minute} past the hour": HOUR in periods and not has_time,
    }
    return " ".join(part for part, applies in parts.items() if applies)


def _ticks(times: Floats, origin: float, period: float, count: int) -> Ints:
    """Months and quarters differ in length by far less than half of one, so each gets its own number."""
    ticks: Ints = np.rint((times - origin) * (count / period)).astype(int)
    return ticks


def _means(sums: Floats, counts: Floats, width: int) -> Floats:
    """Over so many neighbouring phases, around the cycle. It is 0 where there is nothing to go by."""
    offsets = range(-(width // 2), width // 2 + 1)
    totals, numbers = (sum(np.roll(each, offset, axis=1) for offset in offsets) for each in (sums, counts))
    return np.asarray(totals / np.maximum(numbers, 1))
