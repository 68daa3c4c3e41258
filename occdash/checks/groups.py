"""Which rows a number is to be compared with: those of one category, where that says much about it."""

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks.base import Reference
from occdash.checks.rows import Rows
from occdash.checks.tails import quantiles, usual_step

_TELLING = 0.15  # the share of a column's variance that its category must explain
_BORROWED = 6  # a group's spread leans on that of all groups, as if on so many more rows


class Groups:
    """For each column of the sample's `numbers`, the most telling column of words, if any."""

    def __init__(self, reference: Reference, numbers: Floats) -> None:
        self._sample, self._levels = reference.sample, dict(reference.levels)
        self._by = self._most_telling(numbers)
        self._units = {by: self._group_units(by, numbers[:, self._told_by(by)]) for by in set(self._by.tolist()) - {-1}}
        self.ungrouped: Ints = np.flatnonzero(self._by < 0)
        self.finest: Floats = 0.6 * (self._by >= 0)  # of a tail, in the units of its group

    def standardise(self, rows: Rows, numbers: Floats) -> Floats:
        """In place, each in the units of its row's group."""
        for by, (centres, spreads) in self._units.items():
            group, told = self._group(rows, by), self._told_by(by)
            with np.errstate(over="ignore"):
                numbers[:, told] = (numbers[:, told] - centres[group]) / spreads[group]
        return numbers

    def comparable(self, rows: Rows, row: int, at: int) -> tuple[int, float] | None:
        """The column of words and the word that the rows have with which one is compared in the column `at`."""
        by = int(self._by[at])
        return (by, word) if by >= 0 and (word := float(rows.values[row, by])) in self._levels[by] else None

    def _told_by(self, by: int) -> Ints:
        return np.flatnonzero(self._by == by)

    def _group(self, rows: Rows, by: int) -> Ints:
        """Each row's, or -1 for a word that too few rows have."""
        words, levels = rows.values[:, by], self._levels[by]
        group = levels.searchsorted(words).clip(max=len(levels) - 1)
        return np.where(levels[group] == words, group, -1)

    def _most_telling(self, numbers: Floats) -> Ints:
        if not self._levels:
            return np.full(numbers.shape[1], -1)
        numbers = np.arcsinh(np.nan_to_num((numbers - quantiles(numbers, (0.5,))) / _spread(numbers)).clip(-1e6, 1e6))
        numbers -= numbers.mean(axis=0)
        total, shares = (numbers**2).sum(axis=0) + 1e-9, [np.full(numbers.shape[1], _TELLING)]
        for by, levels in self._levels.items():
            members = (self._group(self._sample, by) == np.arange(len(levels))[:, None]).astype(float)
            explained = ((members @ numbers) ** 2 / members.sum(axis=1, keepdims=True)).sum(axis=0)
            shares.append(explained / total - 3 * len(levels) / len(numbers))
        return np.asarray(np.array([-1, *self._levels])[np.argmax(shares, axis=0)])

    def _group_units(self, by: int, numbers: Floats) -> tuple[Floats, Floats]:
        """(groups, numbers) each, and last those of all rows."""
        group = self._group(self._sample, by)
        parts = [numbers[group == each] for each in range(len(self._levels[by]))]
        centres = np.vstack([quantiles(part, (0.5,)) for part in [*parts, numbers]])
        counts = np.array([np.count_nonzero(~np.isnan(part), axis=0) for part in parts])
        spreads, pooled = np.array([_spread(part, 0) for part in parts]), _spread(numbers - centres[group])
        own = counts / (counts + _BORROWED) * (spreads > 0)
        spreads = np.where(own > 0, spreads, 1) ** own * pooled ** (1 - own) * (1 + 2 / counts.clip(1))
        return centres, np.maximum(np.vstack([spreads, _spread(numbers)]), usual_step(-np.sort(-numbers.T, axis=1)))


def _spread(values: Floats, otherwise: float = 1) -> Floats:
    """The mean distance from the median, in which the farthest values count as less far ones."""
    with np.errstate(over="ignore", invalid="ignore"):
        distances = np.abs(values - quantiles(values, (0.5,)))
        cut = np.minimum(distances, quantiles(distances, (0.9,)))
        spread = np.nansum(cut, axis=0) / np.count_nonzero(~np.isnan(cut), axis=0).clip(1)
    return np.where((spread > 0) & np.isfinite(spread), spread, otherwise)
