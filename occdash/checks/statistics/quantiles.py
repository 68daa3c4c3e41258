"""Order statistics of many columns at once. NaN stands for no value throughout."""

import numpy as np

from occdash.arrays import Floats, Ints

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
    ordered = np.sort(values.T, axis=1)
    last = filled(values).clip(min=1) - 1
    return np.take_along_axis(ordered, np.rint(np.outer(last, shares)).astype(int), axis=1).T


def filled(values: Floats) -> Ints:
    """How many values each column has."""
    counts: Ints = np.count_nonzero(~np.isnan(values), axis=0)
    return counts


def descending(values: Floats) -> Floats:
    """An array (columns, rows) with each column's highest value first, and its NaNs last."""
    return -np.sort(-values.T.clip(-LARGEST, LARGEST), axis=1)


def usual_step(falling: Floats) -> Floats:
    """The median step between distinct values in each line of `descending`: 1 for counts, tiny for measurements."""
    steps = -np.diff(falling, axis=1, prepend=np.nan)
    steps = np.sort(np.where(steps > SINGLE_PRECISION * np.abs(falling), steps, np.nan), axis=1)
    middle = (filled(steps.T) - 1).clip(min=0) // 2
    return np.nan_to_num(np.take_along_axis(steps, middle[:, None], axis=1)[:, 0])


def last_digit(values: Floats) -> float:
    """What the last written digit is worth in nearly all values of one column: 0.01 for cents."""
    sizes = np.abs(values[np.abs(values) < SQUARABLE])
    for decimals in range(_MOST_DECIMALS + 1):
        if np.mean(np.abs(sizes - sizes.round(decimals)) <= 1e-12 * sizes) > _NEARLY_ALL:
            return 10.0**-decimals
    # Such values may have been written with six significant digits.
    return float(2 * 10.0**-_MOST_DECIMALS * np.quantile(sizes, 0.99, method="lower"))
