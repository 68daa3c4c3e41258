"""Which rows a number is to be compared with: those of one category, where that says much about it."""

from typing import NamedTuple

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import tuning
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.statistics.quantiles import LARGEST, descending, filled, quantiles, usual_step

_NONE = -1


class Group(NamedTuple):
    """The rows with one `category` in a `column`."""

    column: int
    category: float


class Groups:
    """For each column of the sample's `numbers`, the column of categories that explains most of it, if any does."""

    def __init__(self, reference: Reference, numbers: Floats) -> None:
        self._sample = reference.sample
        self._groupings = reference.groupings
        self._grouped_by = self._most_telling(numbers)
        self._units = {
            by: self._centres_and_spreads(by, numbers[:, self._grouped_by == by])
            for by in set(self._grouped_by.tolist()) - {_NONE}
        }
        self.ungrouped: Ints = np.flatnonzero(self._grouped_by == _NONE)

    def standardise(self, rows: Rows, numbers: Floats) -> Floats:
        """In place, each in the units of its row's group."""
        for by, (centres, spreads) in self._units.items():
            groups = self._group_numbers(rows, by)
            columns = np.flatnonzero(self._grouped_by == by)
            with np.errstate(over="ignore"):
                numbers[:, columns] = (numbers[:, columns] - centres[groups]) / spreads[groups]
        return numbers

    def group_of(self, rows: Rows, row: int, number: int) -> Group | None:
        """The group with which one of a row's numbers is compared, or None for all the rows."""
        by = int(self._grouped_by[number])
        if by == _NONE or rows.values[row, by] not in self._groupings[by]:
            return None
        return Group(by, float(rows.values[row, by]))

    def _group_numbers(self, rows: Rows, by: int) -> Ints:
        """Each row's group, or -1 for a category that too few rows have."""
        categories = rows.values[:, by]
        common = self._groupings[by]
        groups = common.searchsorted(categories).clip(max=len(common) - 1)
        return np.where(common[groups] == categories, groups, _NONE)

    def _most_telling(self, numbers: Floats) -> Ints:
        """By the share of each column's variance that lies between the groups, less what chance would put there."""
        if not self._groupings:
            return np.full(numbers.shape[1], _NONE)
        with np.errstate(over="ignore"):
            scaled = (numbers - quantiles(numbers, (0.5,))) / _spread(numbers)
        softened = np.arcsinh(np.nan_to_num(scaled).clip(-LARGEST, LARGEST))
        softened -= softened.mean(axis=0)
        total = (softened**2).sum(axis=0)
        shares = [np.full(numbers.shape[1], tuning.TELLING_GROUPS)]
        for by, common in self._groupings.items():
            members = (self._group_numbers(self._sample, by) == np.arange(len(common))[:, None]).astype(float)
            between = ((members @ softened) ** 2 / members.sum(axis=1, keepdims=True)).sum(axis=0)
            by_chance = tuning.GROUP_PENALTY * len(common) / len(numbers)
            shares.append(between / np.where(total > 0, total, 1) - by_chance)
        return np.asarray(np.array([_NONE, *self._groupings])[np.argmax(shares, axis=0)])

    def _centres_and_spreads(self, by: int, numbers: Floats) -> tuple[Floats, Floats]:
        """Two arrays (groups, numbers), whose last lines are those of all the rows."""
        groups = self._group_numbers(self._sample, by)
        parts = [numbers[groups == group] for group in range(len(self._groupings[by]))]
        centres = np.vstack([quantiles(part, (0.5,)) for part in [*parts, numbers]])
        counts = np.array([filled(part) for part in parts])
        own = np.array([_spread(part, otherwise=0) for part in parts])
        pooled = _spread(numbers - centres[groups])
        # A small group's spread is shrunk towards the pooled one.
        weight = counts / (counts + tuning.BORROWED_ROWS) * (own > 0)
        spreads = np.where(own > 0, own, 1) ** weight * pooled ** (1 - weight)
        return centres, np.maximum(np.vstack([spreads, _spread(numbers)]), usual_step(descending(numbers)))


def _spread(values: Floats, otherwise: float = 1) -> Floats:
    """The winsorised mean distance from the median. `otherwise` stands for it where nothing varies."""
    with np.errstate(over="ignore", invalid="ignore"):
        distances = np.abs(values - quantiles(values, (0.5,)))
        winsorised = np.minimum(distances, quantiles(distances, (tuning.BULK[1],)))
        spread = np.nansum(winsorised, axis=0) / filled(winsorised).clip(min=1)
    return np.where((spread > 0) & np.isfinite(spread), spread, otherwise)
