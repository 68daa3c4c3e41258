"""How one number of a series runs, and so what is expected of it at each time.

Its *baseline* is its level and its seasonal part. A value's *departure* is from that, and its *miss* is from the closer
expectation that its neighbours give.
"""

from typing import NamedTuple

import numpy as np

from occdash.arrays import Bools, Floats
from occdash.checks import tuning
from occdash.checks.series.autoregression import Autoregression, Echoes
from occdash.checks.series.cycles import Cycle, fit_cycles, seasons
from occdash.checks.series.lasting import lasting_faults
from occdash.checks.series.levels import Trend, drifts, level_around, level_before, recovered, straight_line
from occdash.checks.series.rounding import Rounding
from occdash.checks.series.timeline import Timeline
from occdash.checks.statistics.quantiles import TINY, descending, quantiles, usual_step

_LARGEST = 1e100  # sums of squares stay finite
_WILDEST = 1e6  # scales from the expectation


class Course(NamedTuple):
    """For each line: its departure and its miss, and the unit that each is given in, on the pattern's own scale."""

    departures: Floats
    departure_units: Floats
    misses: Floats
    miss_units: Floats
    runs: Floats  # for how many lines on end it has had its value, or has it in all
    roundings: Floats  # as `Rounding` gives them


class Pattern:
    """Learns from the `values` of a history.

    An unlabelled series is judged by its own pattern, which then looks both ways. For that, `faulty` gives the lines
    that other columns show to lie in a lasting fault.

    Attributes
    ----------
    by_ratio : whether its scale is logarithmic.
    cycles : those that it follows.
    drifts : whether its level moves.
    trend : where that level may lead after the history.
    rounding : how finely its values are written.
    faulty : the lines of the history that lie in a lasting fault.
    """

    def __init__(self, values: Floats, timeline: Timeline, echoes: Echoes, faulty: Bools | None) -> None:
        both_ways = faulty is not None
        self._both_ways = both_ways
        self._window = int(np.clip(2 ** round(np.log2(tuning.TREND_SHARE * len(values))), *tuning.TREND_WINDOWS))
        self._floor = float(np.nanmin(values)) * tuning.LOGARITHM_KNEE
        self.by_ratio = _varies_by_ratio(values.clip(-_LARGEST, _LARGEST))
        self.rounding = Rounding(values.clip(-_LARGEST, _LARGEST), timeline)
        values = self.scaled(values)
        self._fit_cycles(values, timeline)
        self.faulty: Bools = np.zeros(len(values), dtype=bool)
        if faulty is not None:
            own = lasting_faults(values - self._seasons(timeline)[0])
            self.faulty = own if np.mean(own | faulty) > tuning.MOST_FAULTY else own | faulty
        if self.faulty.any():
            values = np.where(self.faulty, np.nan, values)
            self._fit_cycles(values, timeline)

        season, spreads = self._seasons(timeline)
        adjusted = values - season
        self.drifts = drifts(adjusted)
        self.trend = Trend.fit(adjusted, timeline.times) if self.drifts and not both_ways else None
        self._pace = float(np.diff(straight_line(adjusted)[:2])[0]) if self.drifts else 0.0
        self._centre = float(np.nanmedian(adjusted))
        self._gross = np.inf
        levels = self._levels(adjusted, timeline)
        departures = (adjusted - levels) / spreads
        self._lag = float(np.nanmedian(departures))
        rounding = usual_step(descending(values[:: len(values) // tuning.SAMPLE_ROWS + 1, None]))[0] / 2
        self._unit = max(float(np.nanquantile(np.abs(departures - self._lag), tuning.BULK[1])), rounding, TINY)
        self._gross = tuning.GROSS_DEPARTURE * self._unit
        is_gross = np.abs(departures - self._lag) > self._gross
        self._autoregression = Autoregression(
            adjusted, levels, spreads, is_gross, timeline, echoes, both_ways, rounding
        )

    @property
    def moves(self) -> bool:
        """Whether its range says little without the time."""
        return self.drifts or bool(self.cycles)

    def scaled(self, values: Floats) -> Floats:
        values = values.clip(-_LARGEST, _LARGEST)
        return np.log(values.clip(min=self._floor)) if self.by_ratio else values

    def unscaled(self, scaled: Floats) -> Floats:
        return np.exp(scaled.clip(max=np.log(_LARGEST))) if self.by_ratio else scaled

    def course(self, values: Floats, timeline: Timeline, echoes: Echoes) -> Course:
        runs = timeline.runs(values)
        roundings = self.rounding.of(values.clip(-_LARGEST, _LARGEST), runs, timeline)
        if self._both_ways:
            runs = np.maximum.reduceat(runs, np.flatnonzero(runs == 1))[np.cumsum(runs == 1) - 1]
        coarseness = np.nan_to_num(self.scaled(values + roundings) - self.scaled(values)) / 2
        values = self.scaled(values)
        season, spreads = self._seasons(timeline)
        adjusted = values - season
        levels = self._levels(adjusted, timeline)
        # A history without a change of the clocks cannot say whether the cycles follow people or the sun.
        if self.cycles and (np.abs(timeline.shifts - self._only_shift) > 0).any():
            by_sun = values - seasons(self.cycles, timeline.local - timeline.shifts + self._only_shift)[0]
            gains = np.nan_to_num(np.abs(adjusted - levels) - np.abs(by_sun - levels))
            adjusted = np.where(timeline.sums(gains, tuning.TREND_WINDOWS[1]) > 0, by_sun, adjusted)
        departures = (adjusted - levels) / spreads - self._lag
        is_gross = np.abs(departures) > self._gross
        misses, scales = self._autoregression.misses(adjusted, levels, spreads, is_gross, timeline, echoes)
        units = np.maximum(spreads * self._unit, coarseness)
        scales = np.maximum(scales, coarseness)
        return Course(
            _in_units(departures * spreads, units),
            units,
            _in_units(misses, scales),
            scales,
            runs.astype(float),
            roundings,
        )

    def trend_bounds(self, timeline: Timeline) -> tuple[Floats, Floats, Floats]:
        """As `Trend.bounds`, on its own scale, with the seasonal part."""
        assert self.trend is not None
        season = self._seasons(timeline)[0]
        low, high, margin = self.trend.bounds(timeline.times)
        return low + season, high + season, margin

    def _fit_cycles(self, values: Floats, timeline: Timeline) -> None:
        """By the local clock, or by the sun where the clocks change and that fits better."""
        changes = np.ptp(timeline.shifts) > 0
        self._only_shift = np.nan if changes else timeline.shifts[0]
        fits: list[tuple[float, bool, list[Cycle]]] = []
        for by_sun in (False, True) if changes else (False,):
            times = timeline.local - by_sun * timeline.shifts
            cycles = fit_cycles(values, times, timeline)
            rest = values - seasons(cycles, times)[0]
            fits.append((float(np.nanmean(np.abs(rest - np.nanmedian(rest)))), by_sun, cycles))
        _, self._by_sun, self.cycles = min(fits)

    def _seasons(self, timeline: Timeline) -> tuple[Floats, Floats]:
        return seasons(self.cycles, timeline.local - self._by_sun * timeline.shifts)

    def _levels(self, adjusted: Floats, timeline: Timeline) -> Floats:
        if not self.drifts:
            return np.full(len(adjusted), self._centre)
        if self._both_ways:
            return level_around(np.where(self.faulty, np.nan, adjusted), self._window)
        return recovered(level_before(adjusted, timeline, self._window), adjusted, self._gross, self._pace, timeline)


def _varies_by_ratio(values: Floats) -> bool:
    """Whether steps are more alike as ratios than as differences, by the likelihood of Box and Cox."""
    values = values[~np.isnan(values)]
    low, high = quantiles(values[:, None], tuning.USUAL)[:, 0]
    if not (values.min() > 0 and high > tuning.WIDE_RATIO * low):
        return False
    logarithms = np.log(values)
    as_ratios = np.sqrt(np.abs(np.diff(logarithms))).mean() * np.exp(logarithms.mean() / 2)
    return bool(as_ratios < np.sqrt(np.abs(np.diff(values))).mean())


def _in_units(residuals: Floats, units: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.asarray((residuals / units).clip(-_WILDEST, _WILDEST))
