"""Trees that all grow together, one level at a time, so that NumPy does the looping."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from occdash.arrays import Floats, Ints

# Given where each row still being divided starts in the flattened rows, its node (numbered from 0 in each level) and
# each node's size: the feature and the cut of each node. An infinite cut makes a leaf.
Splitter = Callable[[Ints, Ints, Ints], tuple[Ints, Floats]]


@dataclass(frozen=True, eq=False)
class Forest:
    """The nodes of all trees, roots first. A row goes to `left`, or to the node after it if it is above the cut.

    A leaf is its own `left`.
    """

    trees: int
    feature: Ints
    cut: Floats
    left: Ints
    depth: Ints

    @classmethod
    def grow(cls, rows: Floats, samples: Ints, max_depth: int, split: Splitter) -> tuple["Forest", Ints]:
        """A tree for each row of `samples` (trees, size), and the leaf in which each sampled row ends."""
        trees, size = samples.shape
        starts, node = samples.ravel() * rows.shape[1], np.repeat(np.arange(trees), size)
        places, leaves = np.arange(samples.size), np.empty(samples.size, dtype=int)
        levels, first, count = [], 0, trees
        for depth in range(max_depth):
            feature, cut = split(starts, node, np.bincount(node, minlength=count))
            divides = np.isfinite(cut)
            child = 2 * divides.cumsum() - 2
            levels.append(
                (feature, cut, first + np.where(divides, count + child, np.arange(count)), np.full(count, depth))
            )
            if not divides.all():
                going = divides.take(node)
                ending, kept = np.flatnonzero(~going), np.flatnonzero(going)
                leaves[places.take(ending)] = first + node.take(ending)
                starts, node, places = starts.take(kept), node.take(kept), places.take(kept)
            node = child.take(node) + (rows.take(starts + feature.take(node)) > cut.take(node))
            first, count = first + count, 2 * int(divides.sum())
            if not count:
                break
        leaves[places] = first + node
        levels.append(
            (np.zeros(count, dtype=int), np.full(count, np.inf), first + np.arange(count), np.full(count, max_depth))
        )
        return cls(trees, *map(np.concatenate, zip(*levels, strict=True))), leaves.reshape(trees, size)

    def leaves(self, rows: Floats, members: Ints) -> Ints:
        """The leaves (trees, size) that `members` reach: row numbers for all trees alike, or a row of them for each."""
        node, starts = np.repeat(np.arange(self.trees)[:, None], members.shape[-1], axis=1), members * rows.shape[1]
        for _ in range(self.depth[-1]):
            node = self.left.take(node) + (rows.take(starts + self.feature.take(node)) > self.cut.take(node))
        return node

    def total(self, values: Floats, rows: Floats) -> Floats:
        """For each row, the sum of the `values` of its leaves, added in the same order however many rows there are."""
        totals: Floats = values.take(self.leaves(rows, np.arange(len(rows)))).cumsum(axis=0)[-1]
        return totals
