"""Columns whose values lie in modes far apart, as those of two sites do when no column names the site."""

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.checks import tuning
from occdash.checks.statistics.quantiles import quantiles

_PERCENTILES = tuple(np.linspace(0, 1, 101).tolist())
_GAP = 2  # percentiles, so that a few stray values within a gap do not hide it


class Modes:
    """The modes of those `columns` of the sample's `numbers` that have several."""

    def __init__(self, numbers: Floats, columns: Ints) -> None:
        self._rows = len(numbers)
        self._membership: dict[int, Ints] = {}
        self._units: dict[int, tuple[Floats, Floats]] = {}
        if len(numbers) < len(_PERCENTILES) - 1:
            return
        for place, cuts in _cuts(quantiles(numbers[:, columns], _PERCENTILES)).items():
            column = int(columns[place])
            values = numbers[:, column]
            modes = np.where(np.isnan(values), -1, cuts.searchsorted(values))
            shares = (tuning.BULK[0], 0.5, tuning.BULK[1])
            low, middle, high = np.hstack([quantiles(values[modes == m, None], shares) for m in range(len(cuts) + 1)])
            if (high > low).all():
                self._membership[column] = modes
                self._units[column] = middle, high - low

    def standardise(self, numbers: Floats) -> Floats:
        """In place, each in the units of the mode that it fits best."""
        for column, (centres, spreads) in self._units.items():
            with np.errstate(over="ignore"):
                by_mode = (numbers[:, [column]] - centres) / spreads
            best = np.abs(by_mode).argmin(axis=1, keepdims=True)
            numbers[:, column] = np.take_along_axis(by_mode, best, axis=1)[:, 0]
        return numbers

    def members(self, column: int) -> list[Bools]:
        """The sample's rows in each of a column's modes."""
        modes = self._membership.get(column, np.zeros(self._rows, dtype=int))
        return [modes == mode for mode in range(modes.max(initial=0) + 1)]


def _cuts(percentiles: Floats) -> dict[int, Floats]:
    """For each column that has any, the middles of the gaps that are far wider than the values beside them."""
    beside = tuning.MODE_PERCENTILES
    starts = np.arange(beside + 1, len(percentiles) - 1 - beside - _GAP)
    low = percentiles[starts]
    high = percentiles[starts + _GAP]
    below = low - percentiles[starts - beside]
    above = percentiles[starts + _GAP + beside] - high
    is_gap = (high - low > tuning.MODE_GAP * (below + above)) & (below > 0) & (above > 0)
    is_gap[1:] &= ~is_gap[:-1].copy()
    middles = (low + high) / 2
    return {column: middles[is_gap[:, column], column] for column in np.flatnonzero(is_gap.any(axis=0)).tolist()}
