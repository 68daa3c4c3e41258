"""Trees that all grow together, one level at a time, so that NumPy does the looping."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from occdash.arrays import Bools, Floats, Ints

# It is given where each sampled row starts in the flattened rows, the row's node, and which nodes are still growing.
# It returns the feature and the cut of each node, and whether each row is above its cut.
Splitter = Callable[[Ints, Ints, Bools], tuple[Ints, Floats, Bools]]


@dataclass(frozen=True, eq=False)
class Level:
    """The nodes of all trees at one depth, and the leaves from above it.

    A row goes to the node `left` of the next level, or to the one after that if its `feature` is above the `cut`.
    A leaf has an infinite cut, and so hands all its rows down to one node.
    """

    feature: Ints
    cut: Floats
    left: Ints


@dataclass(frozen=True, eq=False)
class Forest:
    """The leaves are the nodes below the last of the `levels`, and `depths` counts the cuts on the way to each."""

    trees: int
    levels: list[Level]
    depths: Ints

    @classmethod
    def grow(cls, rows: Floats, samples: Ints, max_depth: int, split: Splitter) -> tuple["Forest", Ints]:
        """A tree for each row of `samples` (trees, size), and the leaf in which each sampled row ends."""
        trees, size = samples.shape
        starts = samples.ravel() * rows.shape[1]
        node: Ints = np.repeat(np.arange(trees), size)
        depths = np.zeros(trees, dtype=int)
        levels = []
        for depth in range(max_depth):
            feature, cut, above = split(starts, node, depths == depth)
            divides = np.isfinite(cut)
            if not divides.any():
                break
            children = 1 + divides
            levels.append(Level(feature, cut, children.cumsum() - children))
            node = levels[-1].left.take(node)
            node += above
            depths = np.repeat(depths + divides, children)
        return cls(trees, levels, depths), node.reshape(trees, size)

    def leaves(self, rows: Floats, members: Ints) -> Ints:
        """The leaves (trees, size) that `members` reach: row numbers for all trees alike, or a row of them for each."""
        node = np.repeat(np.arange(self.trees)[:, None], members.shape[-1], axis=1)
        starts = members * rows.shape[1]
        for level in self.levels:
            node = level.left.take(node) + (rows.take(starts + level.feature.take(node)) > level.cut.take(node))
        return node

    def total(self, values: Floats, rows: Floats) -> Floats:
        """For each row, the sum of the `values` of its leaves, added in the same order however many rows there are."""
        totals: Floats = values.take(self.leaves(rows, np.arange(len(rows)))).cumsum(axis=0)[-1]
        return totals
