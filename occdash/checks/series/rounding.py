"""New readings may be written more coarsely or more finely than the history's. That is no fault."""

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import tuning
from occdash.checks.series.timeline import Timeline
from occdash.checks.statistics.quantiles import last_digit, quantiles

_ARITHMETIC_ERROR = 1e-7
_COARSER = (1, 10, 100)


class Rounding:
    """Knows one number's levels, and its first digit that is too coarse to show its usual step from line to line."""

    def __init__(self, values: Floats, timeline: Timeline) -> None:
        self._end = timeline.times[-1]
        latest = values[~np.isnan(values)][-tuning.SAMPLE_ROWS :]
        step = quantiles(np.abs(np.diff(latest))[:, None], (0.5,))[0, 0]
        digit = 10 ** np.ceil(np.log10(step)) if step > 0 else 0
        self._digits = [digit * times for times in _COARSER] if digit > 2 * last_digit(latest) else []
        levels = np.unique(latest)
        is_coarse = tuning.FEWEST_FOR_A_TAIL <= len(levels) <= len(latest) / tuning.SMALLEST_GROUP
        self._levels = levels if is_coarse else levels[:0]

    def as_in_history(self, values: Floats) -> Floats:
        """Where the history has only a few levels, each value as the nearest, if that is within a usual step."""
        if not len(self._levels):
            return values
        nearest = self._levels[((self._levels[1:] + self._levels[:-1]) / 2).searchsorted(values)]
        return np.where(np.abs(values - nearest) <= np.quantile(np.diff(self._levels), tuning.BULK[1]), nearest, values)

    def of(self, values: Floats, runs: Ints, timeline: Timeline) -> Floats:
        """The coarse digit that each value is rounded to, if the last other value of the new rows is too. Or else 0."""
        roundings = np.zeros(len(values))
        if not self._digits:
            return roundings
        before = (np.arange(len(values)) - runs).clip(min=0)
        is_first = (timeline.times[before] <= self._end) & (timeline.times > self._end)
        for digit in self._digits:
            is_round = np.abs(values / digit - np.rint(values / digit)) < _ARITHMETIC_ERROR
            if not is_round.any():
                break
            roundings[is_round & (is_round[before] | is_first | (runs == tuning.MEMORY))] = digit
        return roundings
