"""Choosing a few points that stand for many, by making the energy distance between the two sets small.

Distances are city-block, so along every coordinate the chosen points come to be spread as all the points are. On both
sides each family counts once, and its points share its weight.
"""

from collections.abc import Sequence

import numpy as np

from occdash.arrays import Floats, Ints

_MOST_TRIES = 400  # at an exchange. Among hundreds of chosen points, one hardly matters.
_GAIN = 1e-9  # the least for which a point is exchanged, so that rounding decides nothing


def representatives(groups: Sequence[Floats], families: Ints, count: int, pool: int, given: Sequence[int]) -> list[int]:
    """The rows of `count` of the first `pool` points that, with the rows `given`, best stand for those first ones.

    Each of `groups` holds coordinates (points, any), and has the same say. A family gets a further point only when no
    other can have one. Points are added one by one, and then each is exchanged for a better one while there is any.
    """
    weights = 1 / np.bincount(families[:pool])[families[:pool]]
    choice = _Choice(groups, families, weights / weights.sum(), len(given) + count)
    for slot, row in enumerate(given):
        choice.put(slot, row)
    slots = range(len(given), len(given) + count)
    for slot in slots:
        choice.put(slot, int(choice.costs(slot).argmin()))
    for _ in range(_MOST_TRIES // count):
        before = choice.rows.copy()
        for slot in slots:
            costs = choice.costs(slot)
            if costs.min() < costs[choice.rows[slot]] - _GAIN:
                choice.put(slot, int(costs.argmin()))
        if (choice.rows == before).all():
            break
    return [int(row) for row in choice.rows[len(given) :]]


def mean_distances(points: Floats, weights: Floats) -> Floats:
    """From each point to the first points, which have `weights`. Sorting spares the matrix of all distances."""
    columns = np.ascontiguousarray(points.T)
    order = columns.argsort(axis=1)
    values, shares = np.take_along_axis(columns, order, axis=1), np.pad(weights, (0, len(points) - len(weights)))[order]
    below = (shares * values).cumsum(axis=1)
    distances = values * (2 * shares.cumsum(axis=1) - 1) - 2 * below + below[:, -1:]
    return np.bincount(order.ravel(), distances.ravel()).astype(float)


class _Choice:
    """The chosen `rows`, -1 in an empty slot, with their distances to every point."""

    def __init__(self, groups: Sequence[Floats], families: Ints, weights: Floats, slots: int) -> None:
        to_pool = [mean_distances(group, weights) for group in groups]
        units = [float(weights @ distances[: len(weights)]) or 1.0 for distances in to_pool]
        self._points = np.hstack([group / unit for group, unit in zip(groups, units, strict=True)])
        self._to_pool = np.sum([distances / unit for distances, unit in zip(to_pool, units, strict=True)], axis=0)
        self._families, self._pool = families, len(weights)
        self.rows = np.full(slots, -1)
        self._to_chosen, self._within_family = np.zeros((2, slots, len(families)))

    def put(self, slot: int, row: int) -> None:
        from scipy.spatial.distance import cdist

        self.rows[slot] = row
        self._to_chosen[slot] = cdist(self._points[[row]], self._points, "cityblock")
        self._within_family[slot] = self._to_chosen[slot] * (self._families == self._families[row])

    def costs(self, slot: int) -> Floats:
        """What orders the energy distances with each point in this slot; infinite for one that may not be there."""
        families = self._families
        others = np.flatnonzero((self.rows >= 0) & (np.arange(len(self.rows)) != slot))
        rows = self.rows[others]
        taken = np.bincount(families[rows], minlength=families.max() + 1)
        free = np.arange(len(families)) < self._pool
        free[rows] = False
        siblings = taken[families[free]].min()
        shares = np.zeros(len(self.rows))
        shares[others] = 1 / taken[families[rows]]
        total = np.count_nonzero(taken) + (siblings == 0)
        costs = self._to_pool - np.einsum("s,sp", shares, self._to_chosen) / total
        if siblings:  # The point takes its weight from those of its family.
            to_own = np.einsum("s,sp", shares, self._within_family)

            def family_mean(values: Floats) -> Floats:
                return np.bincount(families[rows], shares[others] * values[rows], len(taken))[families].astype(float)

            costs += (to_own - family_mean(to_own) / 2) / (siblings + 1) / total - family_mean(costs)
        return np.where(free & (taken[families] == siblings), costs.round(10), np.inf)
