"""Foretelling a value from its neighbours in time, and from the same time of other cycles.

Two robust regressions follow each other, as the two factors of a seasonal ARIMA model do. The first is on the nearest
lines. The second is on what the first missed one, two and three cycles away.
"""

from collections.abc import Iterator

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.checks import tuning
from occdash.checks.series.cycles import periods_of
from occdash.checks.series.timeline import Timeline
from occdash.checks.statistics.quantiles import TINY

Echoes = list[list[Ints]]  # for each distance in cycles, the lines that lie so far before, and perhaps after


def echo_offsets(timeline: Timeline) -> list[float]:
    """The distances in time at which the same phase of another cycle is looked for."""
    periods = [period for period in periods_of(timeline) if period <= tuning.MEMORY * timeline.step]
    return [period * cycles for period in periods for cycles in range(1, tuning.ECHOES + 1)]


class Autoregression:
    """Learns from one number of a series. It looks only back, unless it is told to look `both_ways`.

    The arguments are those of `misses`, and `least_scale` is what rounding alone makes a value miss by.
    """

    def __init__(
        self,
        values: Floats,
        levels: Floats,
        spreads: Floats,
        is_gross: Bools,
        timeline: Timeline,
        echoes: Echoes,
        both_ways: bool,
        least_scale: float,
    ) -> None:
        self._both_ways = both_ways
        trusted = np.where(is_gross, np.nan, values)
        terms = self._neighbours(trusted, levels, timeline)
        self._slopes = _robust_fit(terms, trusted - levels)
        first = trusted - levels - _predicted(terms, self._slopes)
        terms = _echoed(first, echoes)
        self._echo_slopes = _robust_fit(terms, first)
        roots = np.sqrt(np.abs(first - _predicted(terms, self._echo_slopes)) / spreads)
        self._usual_root = float(np.nansum(roots)) / max(int(np.sum(~np.isnan(roots))), 1)
        self._least_scale = max(least_scale, tuning.LEAST_LOCAL_SCALE * self._usual_root**2, TINY)

    def misses(
        self, values: Floats, levels: Floats, spreads: Floats, is_gross: Bools, timeline: Timeline, echoes: Echoes
    ) -> tuple[Floats, Floats]:
        """By how much each value misses its expectation, and the scale of such misses nearby.

        The `values` are without their seasonal part. Nothing is expected from a neighbour that `is_gross`. A spike
        is replaced by its expectation, and a line may go by its neighbours as they were or as they should have been.
        """
        trusted = np.where(is_gross, np.nan, values)
        misses = self._misses(values, trusted, levels, timeline, echoes)
        scales = spreads * self._local_scale(np.where(is_gross, np.nan, misses / spreads), timeline)
        spikes = self._spikes(np.nan_to_num(np.abs(misses / scales)), timeline) & ~is_gross
        if spikes.any():
            trusted[spikes] -= misses[spikes]
            again = self._misses(values, trusted, levels, timeline, echoes)
            for other in (again, *self._steps_beside(spikes, values, timeline)):
                misses = np.where(np.abs(other) < np.abs(misses), other, misses)
            is_usual = ~(is_gross | spikes)
            scales = spreads * self._local_scale(np.where(is_usual, misses / spreads, np.nan), timeline)
        return misses, scales

    def _steps_beside(self, spikes: Bools, values: Floats, timeline: Timeline) -> Iterator[Floats]:
        """What seems a spike may be a step to a new level. So the lines beside it may go by their own side alone."""
        back, ahead = timeline.earlier, timeline.later
        for towards, own_side in [(back, ahead), (ahead, back)] if self._both_ways else [(back, back)]:
            nearby = sum(towards(spikes.astype(float), steps) > 0 for steps in range(1, tuning.NEIGHBOURS + 1))
            yield np.where((nearby > 0) & ~spikes, values - own_side(values, 1), np.nan)

    def _misses(self, values: Floats, trusted: Floats, levels: Floats, timeline: Timeline, echoes: Echoes) -> Floats:
        expected = levels + _predicted(self._neighbours(trusted, levels, timeline), self._slopes)
        misses: Floats = values - expected - _predicted(_echoed(trusted - expected, echoes), self._echo_slopes)
        return misses

    def _neighbours(self, trusted: Floats, levels: Floats, timeline: Timeline) -> list[Floats]:
        """A farther neighbour that is unknown stands at the nearer one. Without the nearest, nothing is expected."""
        terms: list[Floats] = []
        for steps in range(1, tuning.NEIGHBOURS + 1):
            if self._both_ways:
                around = trusted - levels
                term = _mean_of_known([timeline.earlier(around, steps), timeline.later(around, steps)])
            else:
                term = timeline.earlier(trusted, steps) - levels
            terms.append(np.where(np.isnan(term), terms[-1], term) if terms else term)
        return terms

    def _local_scale(self, misses: Floats, timeline: Timeline) -> Floats:
        """The squared mean of the square roots of the misses nearby, in which a few wild ones have little say."""
        excess = np.nan_to_num(np.sqrt(np.abs(misses)) - self._usual_root)
        sums = timeline.sums(excess, tuning.LOCAL_WINDOW)
        nearby = np.nan_to_num(timeline.earlier(sums, 1))
        if self._both_ways:
            nearby = (nearby + np.nan_to_num(timeline.later(sums, tuning.LOCAL_WINDOW))) / 2
        return np.maximum((self._usual_root + nearby / tuning.LOCAL_WINDOW) ** 2, self._least_scale)

    def _spikes(self, sizes: Floats, timeline: Timeline) -> Bools:
        """The large misses that no larger one nearby explains."""
        spikes = sizes > tuning.SPIKE
        for steps in range(1, tuning.NEIGHBOURS + 1) if spikes.any() else ():
            spikes &= ~(timeline.earlier(sizes, steps) > (sizes if self._both_ways else tuning.SPIKE))
            spikes &= ~(self._both_ways & (timeline.later(sizes, steps) > sizes))
        return spikes


def _echoed(misses: Floats, echoes: Echoes) -> list[Floats]:
    padded = np.append(misses, np.nan)
    return [np.nan_to_num(_mean_of_known([padded[lines] for lines in sides])) for sides in echoes]


def _mean_of_known(sides: list[Floats]) -> Floats:
    before = sides[0]
    after = sides[-1]
    return np.where(np.isnan(before), after, np.where(np.isnan(after), before, (before + after) / 2))


def _predicted(terms: list[Floats], slopes: Floats) -> Floats:
    """The first slope is a constant."""
    return np.asarray(sum((slope * term for slope, term in zip(slopes[1:], terms, strict=True)), slopes[0]))


def _robust_fit(terms: list[Floats], target: Floats) -> Floats:
    """Least squares that weighs down the lines with large residuals, and those with wild terms."""
    some = slice(None, None, len(target) // tuning.SAMPLE_ROWS + 1)
    lines = np.column_stack([target[some], *(term[some] for term in terms)])
    lines = lines[~np.isnan(lines).any(axis=1)]
    unit = np.abs(lines[:, 0]).mean() if len(lines) > tuning.ROWS_FOR_A_TERM * len(terms) else 0
    slopes = np.zeros(len(terms) + 1)
    if not unit:
        return slopes
    wanted = lines[:, 0] / unit
    design = np.column_stack([np.ones(len(lines)), lines[:, 1:] / unit])
    weights = np.ones(len(lines))
    for _ in range(2 * tuning.TRIMMING_ROUNDS):
        slopes = np.linalg.lstsq(design * weights[:, None], wanted * weights, rcond=tuning.LEAST_SINGULAR)[0]
        sizes = np.abs(wanted - design @ slopes)
        weights = 1 / np.hypot(1, sizes / (np.quantile(sizes, tuning.USUAL_RESIDUAL) + tuning.LEAST_SINGULAR))
    slopes[0] *= unit
    return slopes
