"""Order statistics of many columns at once. NaN stands for no value throughout."""

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.detectors.rows import column_blocks

LARGEST = 1e306  # differences of values up to this stay finite
SQUARABLE = 1e150  # and so do the squares of values up to this
TINY = 1e-300  # added to a divisor that may be 0
SINGLE_PRECISION = 1e-7  # values that differ by less than this share may be one value, stored in two ways

_MOST_DECIMALS = 6
_NEARLY_ALL = 0.98


def quantiles(values: Floats, shares: tuple[float, ...]) -> Floats:
    """An array (shares, columns) of each column's own values. NumPy's `nanquantile` takes the columns one by one."""
    if not len(values):
        return np.full((len(shares), values.shape[1]), np.nan)
    ordered = values.T.copy()
    ordered.sort(axis=1)
    last = filled(values).clip(min=1) - 1
    return np.take_along_axis(ordered, np.rint(np.outer(last, shares)).astype(int), axis=1).T


def filled(values: Floats) -> Ints:
    """How many values each column has."""
    counts: Ints = np.count_nonzero(~np.isnan(values), axis=0)
    return counts


def descending(values: Floats) -> Floats:
    """An array (columns, rows) with each column's highest value first, and its NaNs last."""
    ordered = np.clip(values.T, -LARGEST, LARGEST, order="C")
    ordered *= -1
    ordered.sort(axis=1)
    ordered *= -1
    return ordered


def usual_step(falling: Floats) -> Floats:
    """The median step between distinct values in each line of `descending`: 1 for counts, tiny for measurements."""
    return np.concatenate([_median_steps(falling[some]) for some in column_blocks(falling.T)])


def _median_steps(falling: Floats) -> Floats:
    steps = np.diff(-falling, axis=1, prepend=np.nan)
    is_step = steps > SINGLE_PRECISION * np.abs(falling)
    steps = np.where(is_step, steps, np.inf)
    steps.sort(axis=1)
    counts = is_step.sum(axis=1)
    return np.where(counts > 0, steps[np.arange(len(steps)), (counts - 1) // 2], 0.0)


def last_digit(values: Floats) -> float:
    """What the last written digit is worth in nearly all values of one column: 0.01 for cents."""
    sizes = np.abs(values[np.abs(values) < SQUARABLE])
    for decimals in range(_MOST_DECIMALS + 1):
        if np.mean(np.abs(sizes - sizes.round(decimals)) <= 1e-12 * sizes) > _NEARLY_ALL:
            return 10.0**-decimals
    # Such values may have been written with six significant digits.
    return float(2 * 10.0**-_MOST_DECIMALS * np.quantile(sizes, 0.99, method="lower"))
