"""Tree ensembles. All their trees grow together, one level at a time, so that NumPy does the looping."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.detectors.base import Detector
from occdash.detectors.rows import Query, TrainingSet

# Given the rows still being divided and their nodes (numbered from 0), and each node's size: the feature and the
# cut of each node. An infinite cut makes a leaf.
Splitter = Callable[[Ints, Ints, Ints], tuple[Ints, Floats]]
_SAMPLE = 256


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
        members, node = samples.ravel(), np.repeat(np.arange(trees), size)
        places, leaves = np.arange(samples.size), np.empty(samples.size, dtype=int)
        levels, first, count = [], 0, trees
        for depth in range(max_depth + 1):
            feature, cut = np.zeros(count, dtype=int), np.full(count, np.inf)
            if depth < max_depth and count:
                feature, cut = split(members, node, np.bincount(node, minlength=count))
            divides = np.isfinite(cut)
            child = 2 * divides.cumsum() - 2
            left = first + np.where(divides, count + child, np.arange(count))
            levels.append((feature, cut, left, np.full(count, depth)))
            leaves[places] = first + node
            going = divides.take(node)
            members, node, places = members[going], node[going], places[going]
            node = child.take(node) + (_cells(rows, members, feature.take(node)) > cut.take(node))
            first, count = first + count, 2 * int(divides.sum())
        return cls(trees, *map(np.concatenate, zip(*levels, strict=True))), leaves

    def leaves(self, rows: Floats) -> Ints:
        """The leaf (rows, trees) that each row reaches."""
        node = np.tile(np.arange(self.trees), (len(rows), 1))
        members = np.arange(len(rows))[:, None]
        for _ in range(self.depth[-1]):
            node = self.left.take(node) + (_cells(rows, members, self.feature.take(node)) > self.cut.take(node))
        return node


@dataclass(kw_only=True, eq=False)
class IsolationForest(Detector):
    """Isolation Forest (Liu et al., 2008), on scikit-learn's scale: -1 is an outlier, and about -0.5 normal."""

    name = "iforest"
    family = "trees"
    assumes = (
        "Random cuts isolate an outlier sooner than a normal row. "
        "It is indifferent to units, but weak on broken correlations and blind to constant features."
    )

    trees: int = 100

    def _fit(self, train: TrainingSet, rng: np.random.Generator) -> None:
        rows, size = train.rows, min(train.count, _SAMPLE)
        varying = np.flatnonzero(~train.constant) if not train.constant.all() else np.zeros(1, dtype=int)

        def split(members: Ints, node: Ints, sizes: Ints) -> tuple[Ints, Floats]:
            feature, cut = np.zeros(len(sizes), dtype=int), np.full(len(sizes), np.inf)
            for _ in range(min(4 * len(varying) - 3, 25)):  # draw again where the feature is constant in a node
                drawn = rng.choice(varying, len(sizes))
                values = _cells(rows, members, drawn.take(node))
                low, high = np.full(len(sizes), np.inf), np.full(len(sizes), -np.inf)
                np.minimum.at(low, node, values)
                np.maximum.at(high, node, values)
                found = low < high
                feature[found], cut[found] = drawn[found], rng.uniform(low[found], high[found])
                waiting = (np.isinf(cut) & (sizes > 1)).take(node)
                if not waiting.any():
                    break
                members, node = members[waiting], node[waiting]
            return feature, cut

        samples = _samples(train.count, self.trees, size, rng)
        self.forest, leaves = Forest.grow(rows, samples, int(np.ceil(np.log2(size))), split)
        sizes = np.bincount(leaves, minlength=len(self.forest.depth))
        self.lengths = (self.forest.depth + _mean_path(sizes)) / _mean_path(np.array(size))

    def _score(self, query: Query) -> Floats:
        scores: Floats = -(2 ** -self.lengths.take(self.forest.leaves(query.rows)).mean(axis=1))
        return scores


@dataclass(kw_only=True, eq=False)
class TwoClass(Detector):
    """The share of targets in a row's leaves, in randomised trees that tell targets from generated outliers.

    Half of the outliers shuffle each column on its own, and half are uniform in a box 1.5 times the targets' range.
    """

    name = "two_class"
    family = "trees"
    assumes = (
        "Outliers resemble rows with shuffled columns, or noise spread over a wide box. "
        "An ordinary classifier learns to tell those from normal rows, and may miss outliers of other kinds."
    )

    trees: int = 20
    max_depth: int = 10
    candidates: int = 3

    def _fit(self, train: TrainingSet, rng: np.random.Generator) -> None:
        rows, size = np.concatenate([train.rows, _generate_outliers(train, rng)]), min(train.count, _SAMPLE)

        def split(members: Ints, node: Ints, sizes: Ints) -> tuple[Ints, Floats]:
            """The best by Gini of a few random features, each cut between two random rows of the node."""
            count, is_outlier = len(sizes), members >= train.count
            outliers = np.bincount(node, is_outlier, count)
            by_node = members[node.astype(np.min_scalar_type(count)).argsort(kind="stable")]
            picks = sizes.cumsum() - sizes + (rng.random((2, self.candidates, count)) * sizes).astype(int)
            features = rng.integers(train.features, size=(self.candidates, count))
            ends = _cells(rows, by_node[picks], features)
            cuts = ends[0] + (ends[1] - ends[0]) * rng.random(features.shape)
            cell, gains = 4 * node + 2 * is_outlier, np.empty(features.shape)
            for index in range(self.candidates):
                above = _cells(rows, members, features[index].take(node)) > cuts[index].take(node)
                counts = np.bincount(cell + above, minlength=4 * count)
                size_above = counts[1::4] + counts[3::4]
                surplus = counts[3::4] - size_above * outliers / sizes
                gains[index] = np.nan_to_num(surplus**2 / (size_above * (sizes - size_above)), nan=-1, posinf=-1)
            best = gains.argmax(axis=0), np.arange(count)
            worthwhile = (gains[best] >= 0) & (outliers > 0) & (outliers < sizes) & (sizes >= 4)
            return features[best], np.where(worthwhile, cuts[best], np.inf)

        targets = _samples(train.count, self.trees, size, rng)
        outliers = train.count + _samples(len(rows) - train.count, self.trees, size, rng)
        samples = np.hstack([targets, outliers])
        self.forest, leaves = Forest.grow(rows, samples, self.max_depth, split)
        nodes = len(self.forest.depth)
        in_leaf = np.bincount(leaves, samples.ravel() < train.count, nodes)
        self.shares = (in_leaf + 0.5) / (np.bincount(leaves, minlength=nodes) + 1)

    def _score(self, query: Query) -> Floats:
        scores: Floats = self.shares.take(self.forest.leaves(query.rows)).mean(axis=1)
        return scores


def _generate_outliers(train: TrainingSet, rng: np.random.Generator) -> Floats:
    low, high = train.rows.min(axis=0), train.rows.max(axis=0)
    margin = np.where(train.constant, 1.0, (high - low) / 4)
    box = low - margin + (high - low + 2 * margin) * rng.random(train.rows.shape)
    return np.concatenate([rng.permuted(train.rows, axis=0), box])


def _samples(count: int, trees: int, size: int, rng: np.random.Generator) -> Ints:
    """For each tree, `size` of `count` rows, without replacement."""
    everything = np.tile(np.arange(count), (trees, 1))
    return everything if size == count else rng.permuted(everything, axis=1)[:, :size]


def _cells(rows: Floats, members: Ints, features: Ints) -> Floats:
    """rows[members, features], several times faster."""
    return rows.take(members * rows.shape[1] + features)


def _mean_path(sizes: Ints) -> Floats:
    """The mean depth at which random cuts isolate one of so many rows."""
    return np.where(sizes > 2, 2 * (np.log(sizes - 1.0) + np.euler_gamma - (sizes - 1) / sizes), sizes == 2)
