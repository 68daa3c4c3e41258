"""From a value to its surprise, also far beyond all the values that were seen."""

from statistics import NormalDist

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.checks import tuning
from occdash.checks.statistics.quantiles import LARGEST, descending, filled, usual_step

# The standard normal's upper tail, as a table to interpolate in.
_DEVIATES = np.linspace(0, 4.5, 91)
_SHARES_ABOVE = np.array([NormalDist().cdf(-deviate) for deviate in _DEVIATES.tolist()])
# A tail is fitted at five evenly spaced deviates, from the median to the deepest that the rows can measure.
_DEPTHS = np.linspace(0, 1, 5)[:, None]


class Tails:
    """The upper tail of each column, as Tukey's g-distribution.

    A value's excess over the median is taken to be spread * (exp(shape * z) - 1) / shape, for a standard normal z.
    That is a bell curve at a shape of 0 and a lognormal above, so it follows light and long tails alike. It is fitted
    to quantiles, in which a few wild values have no say.

    Parameters
    ----------
    values : an array (rows, columns), with NaN for no value.
    contamination : the largest share of the values that may lie far above the rest, and still have no say.
    least_shape, least_spread : lower bounds on the fit.
    """

    def __init__(
        self,
        values: Floats,
        contamination: float = 0,
        least_shape: float = tuning.LEAST_SHAPE,
        least_spread: Floats | float = 0,
    ) -> None:
        falling = descending(values)
        self._filled = filled(values)
        self._step = usual_step(falling)
        self._least_shape = least_shape
        self._least_spread = np.maximum(least_spread, self._step / 2)
        self._fit(falling, self._cluster_sizes(falling, contamination))

    def surprises(self, values: Floats) -> Floats:
        """As `all_surprises`, but far quicker, since small ones are given as 0."""
        surprises = np.zeros(values.shape)
        cells = np.flatnonzero(values > self._centre + tuning.NEGLIGIBLE_SPREADS * self._spread)
        surprises.flat[cells] = self._surprises(values.take(cells), cells % max(values.shape[1], 1))
        return surprises

    def all_surprises(self, values: Floats) -> Floats:
        """They rise with the values throughout, and are log 2 at the median."""
        return self._surprises(values, slice(None))

    def _surprises(self, values: Floats, columns: Ints | slice) -> Floats:
        shape = self._shape[columns]
        spread = self._spread[columns]
        excess = values.clip(-LARGEST, LARGEST) - self._centre[columns]
        with np.errstate(over="ignore", invalid="ignore"):
            z = (np.log(spread + shape * excess.clip(min=0)) - np.log(spread)) / shape
            # This is within 0.06 of -log P(Z > z), and does not underflow.
            above = z**2 / 2 + np.log(np.sqrt(np.pi / 2) * z + np.sqrt(np.pi / 2 * z**2 + 4))
            below = np.log(2) / (1 - excess.clip(max=0) / spread)
        return np.asarray(np.nan_to_num(np.where(excess > 0, above, below)))

    def _cluster_sizes(self, falling: Floats, contamination: float) -> Ints:
        """How many of each column's highest values lie far above the rest, and would pass if they were fitted too.

        Clusters of falling sizes are left out in turn, to see whether most of one is gross by the fit of the rest.
        """
        rows = falling.shape[1]
        found = np.zeros(len(falling), dtype=int)
        size = contamination * rows
        while size >= 2:
            rest_varies = self._fit(falling, np.minimum(size, self._filled * contamination).astype(int))
            top = self.all_surprises(falling[:, : int(size) + int(size) // 2].T) - np.log(rows)
            is_gross = top[int(int(size) * tuning.CLUSTER_STEP)] > tuning.GROSS
            far = np.count_nonzero(top > tuning.CLUSTER_MEMBER, axis=0)
            found = np.maximum(found, far * (is_gross & rest_varies))
            size *= tuning.CLUSTER_STEP
        return found

    def _fit(self, falling: Floats, left_out: Ints) -> Bools:
        """Fit each column without so many of its highest values, and say in which the rest varies at all."""
        count = np.maximum(self._filled - left_out, 1)
        beyond_deepest = np.maximum(tuning.TAIL_DEPTH * np.sqrt(count), tuning.FEWEST_BEYOND) / count
        z = _DEPTHS * np.interp(-beyond_deepest, -_SHARES_ABOVE, _DEVIATES).clip(min=0.5)
        ranks = left_out + np.interp(z, _DEVIATES, _SHARES_ABOVE) * count - 0.5
        levels = _at_ranks(falling, ranks.clip(max=self._filled - 1).clip(min=0))
        median, middle, top = levels[::2]
        varies: Bools = middle > median
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            shape = np.log((top - middle + self._step) / (middle - median + self._step)) / z[2]
            # Where most values are the same, the few others are a long tail.
            otherwise = np.where(top > median, shape.clip(min=1), tuning.MOST_SHAPE)
            self._shape = self._moderated(np.where(varies, np.nan_to_num(shape), otherwise), varies)
            spread = (levels - median).sum(axis=0) / (np.expm1(self._shape * z) / self._shape).sum(axis=0)
        spread = np.maximum(spread, self._least_spread)
        # A value stands for all that were rounded to it. Where nothing varied, nothing can be said.
        is_fitted = (self._filled >= tuning.FEWEST_FOR_A_TAIL) & (spread > 0)
        self._centre = np.where(is_fitted, median + self._step / 2, np.inf)
        self._spread = np.where(spread > 0, spread, 1.0)
        return varies

    def _moderated(self, shapes: Floats, varies: Bools) -> Floats:
        """A column's own rows may hide a long tail that the other columns show, so theirs sets a lower bound."""
        common = np.clip(np.mean(shapes[varies]), 0, tuning.MOST_COMMON_SHAPE) if varies.sum() > 2 else 0
        return shapes.clip(self._least_shape + common, tuning.MOST_SHAPE)


class PowerTails:
    """The very top of each column, as a Pareto tail, which thins out more slowly than nearly any real one.

    It sees a value far beyond all others where a long tail comes to an end, and is cautious where one goes on.
    """

    def __init__(self, values: Floats) -> None:
        falling = descending(values)
        counts = filled(values)
        step = usual_step(falling)
        # The tail begins at this rank, and its index comes from how far the values rise towards the top.
        self._rank = (tuning.POWER_TAIL_SHARE * counts).astype(int).clip(1, tuning.POWER_TAIL_ROWS)
        ranks = np.column_stack([self._rank // tuning.POWER_TAIL_RISE, self._rank, counts // 2])
        near_top, start, median = np.take_along_axis(falling, ranks.clip(max=len(values) - 1), axis=1).T
        is_fitted = (self._rank >= tuning.POWER_TAIL_ROWS / 2) & (start > median)
        self._start = np.where(is_fitted, start, np.inf)
        self._origin = median - step
        self._surprise_at_start = np.log(counts.clip(min=1) / self._rank)
        with np.errstate(all="ignore"):
            rise = np.log((near_top + step - self._origin) / (self._start - self._origin))
        self._index = np.maximum(rise / np.log(tuning.POWER_TAIL_RISE), tuning.LEAST_POWER_INDEX)

    def surprises(self, values: Floats, otherwise: float = 0) -> Floats:
        """`otherwise` stands for a value that is not in the tail."""
        surprises = np.full(values.shape, float(otherwise))
        cells = np.flatnonzero(values > self._start)
        columns = cells % max(values.shape[1], 1)
        origin = self._origin[columns]
        rise = np.log(values.take(cells).clip(max=LARGEST) - origin) - np.log(self._start[columns] - origin)
        # The index is itself uncertain. Averaged over that, the exponential tail of the logarithms is a Lomax one.
        evidence = tuning.POWER_TAIL_EVIDENCE * self._rank[columns]
        beyond = evidence * np.log1p(rise / self._index[columns] / evidence)
        surprises.flat[cells] = self._surprise_at_start[columns] + beyond
        return surprises


def _at_ranks(falling: Floats, ranks: Floats) -> Floats:
    """Each column's values at fractional `ranks` (levels, columns), by interpolation."""
    above = np.take_along_axis(falling, np.floor(ranks.T).astype(int), axis=1).T
    below = np.take_along_axis(falling, np.ceil(ranks.T).astype(int), axis=1).T
    levels: Floats = above + (below - above) * (ranks % 1)
    return levels
