"""Columns whose values lie in heaps far apart, as those of two sites do when no column names the site."""

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.checks.tails import quantiles

_FEWEST_ROWS = 100
_BESIDE = 7  # percent of the rows on either side of a gap, which itself may hold two
_WIDER = 1.5


class Modes:
    """The heaps in those `columns` of the sample's `numbers` that have several."""

    def __init__(self, numbers: Floats, columns: Ints) -> None:
        self._rows = len(numbers)
        self._heaps: dict[int, Ints] = {}
        self._units: dict[int, Floats] = {}
        if len(numbers) < _FEWEST_ROWS:
            return
        levels = quantiles(numbers[:, columns], tuple(np.linspace(0, 1, 101).tolist()))
        at = np.arange(_BESIDE + 1, 100 - _BESIDE - 2)
        below, above = levels[at] - levels[at - _BESIDE], levels[at + 2 + _BESIDE] - levels[at + 2]
        is_gap = (levels[at + 2] - levels[at] > _WIDER * (below + above)) & (below > 0) & (above > 0)
        is_gap[1:] &= ~is_gap[:-1].copy()
        for place in np.flatnonzero(is_gap.any(axis=0)).tolist():
            gaps, column = at[is_gap[:, place]], int(columns[place])
            cuts, values = (levels[gaps, place] + levels[gaps + 2, place]) / 2, numbers[:, [column]]
            heaps = np.where(np.isnan(values[:, 0]), -1, cuts.searchsorted(values[:, 0]))
            low, middle, high = np.hstack(
                [quantiles(values[heaps == heap], (0.1, 0.5, 0.9)) for heap in range(len(cuts) + 1)]
            )
            if (high > low).all():
                self._heaps[column], self._units[column] = heaps, np.array([middle, high - low])

    def standardise(self, numbers: Floats) -> Floats:
        """In place, each in the units of the heap that it fits best."""
        for column, (centres, spreads) in self._units.items():
            with np.errstate(over="ignore"):
                each = (numbers[:, [column]] - centres) / spreads
            numbers[:, column] = np.take_along_axis(each, np.abs(each).argmin(axis=1, keepdims=True), axis=1)[:, 0]
        return numbers

    def heaps(self, column: int) -> list[Bools]:
        """The sample's rows in each heap."""
        heaps = self._heaps.get(column, np.zeros(self._rows, int))
        return [heaps == heap for heap in range(heaps.max(initial=0) + 1)]
