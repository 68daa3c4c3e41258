"""From any measure of oddness to a surprise, also far beyond the values that were seen."""

from statistics import NormalDist

import numpy as np

from occdash.arrays import Floats, Ints

_FEWEST = 8
_TOP = 24
_MOST_BEND = 2.5
_LARGEST = 1e306
_SMALL = 1.5  # in spreads above the median; less never decides a row's score
_LEVELS = np.linspace(0, 1, 5)[:, None]
_DEVIATES = np.linspace(0, 4.5, 91)
_SHARES_ABOVE = np.array([NormalDist().cdf(-deviate) for deviate in _DEVIATES.tolist()])


class Tails:
    """The upper tail of each column of `values` (rows, columns), where NaN is no value.

    A tail is taken to be (exp(bend * z) - 1) / bend times a spread, for a standard normal z: Tukey's g-distribution.
    That is a bell curve without a bend and a lognormal with one, so it follows light and long tails alike. It is
    fitted to quantiles, in which a few wild values have no say. No tail bends less than `least_bend`, and no spread
    is below `finest`. Values that lie far above the rest have no say either, up to a `clump` of that share of them.
    """

    def __init__(self, values: Floats, clump: float = 0, least_bend: float = 0.1, finest: Floats | float = 0) -> None:
        self._falling = -np.sort(-values.T.clip(-_LARGEST, _LARGEST), axis=1)
        self._known, self._least_bend = np.count_nonzero(~np.isnan(values), axis=0), least_bend
        self._step = usual_step(self._falling)
        self._finest = np.maximum(finest, self._step / 2)
        left_out = np.zeros(len(self._known), dtype=int)
        sizes = np.unique(clump * len(values) * 0.75 ** np.arange(20) // 1).astype(int)
        for size in sizes[sizes >= 2].tolist():
            self._fit(np.minimum(size, self._known * clump).astype(int))
            far = self.all_surprises(self._falling[:, : size + size // 2].T) > np.log(len(values)) + 1
            far = far.sum(axis=0) * (self.all_surprises(self._falling[:, 3 * size // 4]) > np.log(len(values)) + 4)
            left_out = np.maximum(left_out, far * self._rest_varies)
        self._fit(left_out)
        del self._falling

    def surprises(self, values: Floats) -> Floats:
        """As `all_surprises`, but far quicker, since small ones are given as 0."""
        surprises, columns = np.zeros(values.shape), values.shape[1]
        cells = np.flatnonzero(values > self._centre + _SMALL * self._spread)
        surprises.flat[cells] = self._surprises(values.take(cells), cells % max(columns, 1))
        return surprises

    def all_surprises(self, values: Floats) -> Floats:
        """They rise with the values throughout, and are log 2 at the median."""
        return self._surprises(values, slice(None))

    def _surprises(self, values: Floats, columns: Ints | slice) -> Floats:
        bend, spread = self._bend[columns], self._spread[columns]
        excess = values.clip(-_LARGEST, _LARGEST) - self._centre[columns]
        with np.errstate(over="ignore", invalid="ignore"):
            z = (np.log(spread + bend * excess.clip(0)) - np.log(spread)) / bend
            above = z**2 / 2 + np.log(1.2533 * z + np.sqrt(1.5708 * z**2 + 4))  # within 0.06 of -log P(Z > z)
            below = np.log(2) / (1 - excess.clip(max=0) / spread)
        return np.asarray(np.nan_to_num(np.where(excess > 0, above, below)))

    def _fit(self, left_out: Ints) -> None:
        count = np.maximum(self._known - left_out, 1)
        deepest = np.interp(-np.maximum(np.sqrt(count) / 3, 2.5) / count, -_SHARES_ABOVE, _DEVIATES).clip(0.5)
        z = _LEVELS * deepest
        ranks = (left_out + np.interp(z, _DEVIATES, _SHARES_ABOVE) * count - 0.5).clip(0, self._known - 1).clip(0)
        lower, upper = (np.take_along_axis(self._falling, r(ranks.T).astype(int), 1).T for r in (np.floor, np.ceil))
        quantiles = lower + (upper - lower) * (ranks % 1)
        median, middle, top = quantiles[::2]
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            bend = np.log((top - middle + self._step) / (middle - median + self._step)) / z[2]
            self._rest_varies = middle > median
            bend = np.where(self._rest_varies, np.nan_to_num(bend), np.where(top > median, bend.clip(1), _MOST_BEND))
            # A slight bend in few rows is mostly chance, unless the other columns have it too.
            common = min(np.mean(bend[self._rest_varies]), 0.6) if self._rest_varies.sum() > 2 else 0
            bend *= bend**2 / (bend**2 + 4 / count**0.75)
            self._bend = bend.clip(max(self._least_bend, self._least_bend + common), _MOST_BEND)
            spread = (quantiles - median).sum(axis=0) / (np.expm1(self._bend * z) / self._bend).sum(axis=0)
        spread = np.maximum(spread, self._finest)
        # A value stands for all that were rounded to it. Where nothing varied, nothing can be said.
        self._centre = np.where((self._known >= _FEWEST) & (spread > 0), median + self._step / 2, np.inf)
        self._spread = np.where(spread > 0, spread, 1.0)


class Extremes:
    """The very top of each column, taken to thin out as a power does: more slowly than nearly any real tail.

    It sees a value far beyond all others where a long tail comes to an end, and it is cautious where one goes on.
    """

    def __init__(self, values: Floats) -> None:
        falling, known = (
            -np.sort(-values.T.clip(-_LARGEST, _LARGEST), axis=1),
            np.count_nonzero(~np.isnan(values), axis=0),
        )
        self._rank, step = (known // 10).clip(1, _TOP), usual_step(falling)
        ranks = np.column_stack([self._rank // 6, self._rank, known // 2]).clip(max=len(values) - 1)
        near_top, self._start, median = np.take_along_axis(falling, ranks, axis=1).T
        self._start = np.where((self._rank >= 12) & (self._start > median), self._start, np.inf)
        self._origin, self._at_start = median - step, np.log(known.clip(1) / self._rank)
        with np.errstate(all="ignore"):
            self._pace = np.maximum(np.log((near_top + step - self._origin) / (self._start - self._origin)) / 1.7, 0.12)

    def surprises(self, values: Floats, otherwise: float = 0) -> Floats:
        """`otherwise` stands for a value that is not at the top."""
        surprises, cells = np.full(values.shape, float(otherwise)), np.flatnonzero(values > self._start)
        at, top = cells % max(values.shape[1], 1), values.take(cells).clip(max=_LARGEST)
        paces = (np.log(top - self._origin[at]) - np.log(self._start[at] - self._origin[at])) / self._pace[at]
        # The pace is itself uncertain, for it comes from few values.
        surprises.flat[cells] = self._at_start[at] + 0.7 * self._rank[at] * np.log1p(paces / (0.7 * self._rank[at]))
        return surprises


def usual_step(falling: Floats) -> Floats:
    """Between neighbouring values of each line: 1 for counts, and next to nothing for measurements."""
    steps = -np.diff(falling, axis=1, prepend=np.nan)
    steps = np.sort(np.where(steps > 1e-7 * np.abs(falling), steps, np.nan), axis=1)
    middle = (np.count_nonzero(~np.isnan(steps), axis=1, keepdims=True) - 1).clip(0) // 2
    return np.nan_to_num(np.take_along_axis(steps, middle, axis=1)[:, 0])


def quantiles(values: Floats, shares: tuple[float, ...]) -> Floats:
    """(shares, columns), of each column's values that are not NaN. NumPy's own goes through the columns one by one."""
    if not len(values):
        return np.full((len(shares), values.shape[1]), np.nan)
    ordered, last = np.sort(values.T, axis=1), np.count_nonzero(~np.isnan(values), axis=0).clip(1) - 1
    return np.take_along_axis(ordered, np.rint(np.outer(last, shares)).astype(int), axis=1).T
