"""The level of a number that drifts, and the trend that it follows."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from pandas.api.indexers import BaseIndexer

from occdash.arrays import Floats, Ints
from occdash.checks import tuning
from occdash.checks.series.timeline import Timeline
from occdash.checks.statistics.quantiles import quantiles


def drifts(values: Floats) -> bool:
    """Whether the level differs between stretches of a history, and the range between its two halves."""
    values = values[~np.isnan(values), None]
    low, middle, high = quantiles(values, (tuning.RARE, 0.5, 1 - tuning.RARE))[:, 0]
    if not (high > low and len(values) >= tuning.DRIFT_STRETCHES):
        return False
    scaled = (values.clip(low, high) - middle) / (high - low)
    between = np.var([stretch.mean() for stretch in np.array_split(scaled, tuning.DRIFT_STRETCHES)])
    level_moves = between > (tuning.DRIFT_VARIANCE + tuning.DRIFT_STRETCHES / len(values)) * scaled.var()
    early, late = (quantiles(half, tuning.USUAL) for half in np.array_split(scaled, 2))
    return bool(level_moves and np.abs(early - late).max() > tuning.DRIFT_RANGE)


def straight_line(values: Floats) -> Floats:
    """The least-squares line through the values, by their place."""
    lines = np.arange(len(values))
    known = ~np.isnan(values)
    if known.sum() < 2:
        return np.zeros(len(values))
    offsets = lines - lines[known].mean()
    slope = offsets[known] @ values[known] / (offsets[known] @ offsets[known])
    return np.asarray(values[known].mean() + slope * offsets)


def level_around(values: Floats, window: int) -> Floats:
    """A smoothed moving median of so many lines on either side. It bridges blanks, and follows a trend to its ends."""
    known = ~np.isnan(values)
    line = straight_line(values)
    medians = pd.Series(values - line).rolling(2 * window + 1, center=True, min_periods=1).median().where(known)
    smooth = medians.interpolate(limit_direction="both").rolling(window + 1, center=True, min_periods=1).mean()
    return np.asarray(line + smooth)


def level_before(values: Floats, timeline: Timeline, window: int) -> Floats:
    """The median of the lines before each, or its own value after a pause."""
    medians = pd.Series(values).rolling(_Before(timeline.age.clip(max=window)), min_periods=1).median().to_numpy()
    return np.where(np.isnan(medians), values, medians)


def recovered(levels: Floats, values: Floats, gross: float, pace: float, timeline: Timeline) -> Floats:
    """The `levels`, but where a value is back from a gross fault that they have followed, the level before that.

    That has since gone on at its usual `pace` for each line.
    """
    departures = values - levels
    is_gross = np.abs(departures) > gross
    if not is_gross.any():
        return levels
    lines = np.arange(len(values))
    recovered = levels.copy()
    for side in (1, -1):
        is_faulty = side * departures > gross
        latest = np.maximum.accumulate(np.where(is_faulty & ~np.roll(is_faulty, 1), lines, -tuning.MEMORY - 1))
        before = levels[latest.clip(min=0)] + pace * (lines - latest)
        is_back = (lines - latest <= timeline.age) & (side * departures < 0)
        is_back &= np.abs(values - before) < np.abs(departures)
        recovered[is_back] = before[is_back]
    return recovered


class _Before(BaseIndexer):  # type: ignore[misc]
    """Windows of so many lines, that end just before each line."""

    def __init__(self, lengths: Ints) -> None:
        super().__init__()
        self._lengths = lengths

    def get_window_bounds(
        self,
        num_values: int = 0,
        min_periods: int | None = None,
        center: bool | None = None,
        closed: str | None = None,
        step: int | None = None,
    ) -> tuple[Ints, Ints]:
        ends = np.arange(len(self._lengths))
        return ends - self._lengths, ends


@dataclass(frozen=True)
class Trend:
    """A straight line through a history from `start` to `end`, where it has reached `last` after a whole `rise`.

    The history's values lie within `wander` of it, and its usual ones from `low` to `high`.
    """

    start: float
    end: float
    last: float
    rise: float
    wander: float
    low: float
    high: float

    @classmethod
    def fit(cls, values: Floats, times: Floats) -> Self | None:
        known = ~np.isnan(values)
        if not times[-1] > times[0] or np.ptp(times[known]) == 0:
            return None
        ahead = (times[known] - times[-1]) / (times[-1] - times[0])
        rise, last = np.polyfit(ahead, values[known], 1)
        wander = np.quantile(np.abs(values[known] - last - rise * ahead), tuning.CONTROL_QUANTILE)
        return cls(times[0], times[-1], last, rise, float(wander), *np.quantile(values[known], tuning.USUAL))

    def bounds(self, times: Floats) -> tuple[Floats, Floats, Floats]:
        """Where it may lead, and their margin. It may go on, stop or turn back, and less is known further ahead."""
        ahead = (times - self.end) / (self.end - self.start)
        going_on = self.last + self.rise * ahead
        beyond = np.abs(ahead - ahead.clip(-1, 0))
        margin = tuning.TREND_WANDER * self.wander * np.sqrt(1 + beyond) + tuning.TREND_DOUBT * abs(self.rise) * beyond
        return np.minimum(going_on, self.low) - margin, np.maximum(going_on, self.high) + margin, margin
