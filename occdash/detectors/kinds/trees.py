"""Detectors made of randomised trees."""

from dataclasses import dataclass

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.detectors.base import Detector
from occdash.detectors.forest import Forest
from occdash.detectors.rows import Query, TrainingSet, column_blocks

_SAMPLE = 256  # training rows for each tree


@dataclass(kw_only=True, eq=False)
class IsolationForest(Detector):
    """Isolation Forest (Liu et al., 2008), on scikit-learn's scale: -1 is an outlier, and about -0.5 normal."""

    name = "iforest"
    kind = "trees"
    assumes = (
        "Random cuts isolate an outlier sooner than a normal row. "
        "It is indifferent to units, but weak on broken correlations and blind to constant features."
    )

    trees: int = 100

    def _fit(self, train: TrainingSet, rng: np.random.Generator) -> None:
        rows, size = train.rows, min(train.count, _SAMPLE)
        varying = np.flatnonzero(~train.constant) if not train.constant.all() else np.zeros(1, dtype=int)

        def split(starts: Ints, node: Ints, sizes: Ints) -> tuple[Ints, Floats]:
            feature, cut = np.zeros(len(sizes), dtype=int), np.full(len(sizes), np.inf)
            waiting = np.flatnonzero(sizes > 1)
            for _ in range(min(4 * len(varying) - 3, 25)):  # draw again where the feature is constant in a node
                feature[waiting] = varying[rng.integers(len(varying), size=len(waiting))]
                values = rows.take(starts + feature.take(node))
                low, high = np.full(len(sizes), np.inf), np.full(len(sizes), -np.inf)
                np.minimum.at(low, node, values)
                np.maximum.at(high, node, values)
                low, spread = low[waiting], (high - low)[waiting]
                cut[waiting] = np.where(spread > 0, low + spread * rng.random(len(waiting)), np.inf)
                if not len(waiting := waiting[spread == 0]):
                    break
                kept = np.flatnonzero(((sizes > 1) & np.isinf(cut)).take(node))
                starts, node = starts.take(kept), node.take(kept)
            return feature, cut

        order = _shuffles(train.count, self.trees, rng)
        self.forest, leaves = Forest.grow(rows, order[:, :size], int(np.ceil(np.log2(size))), split)
        sizes = np.bincount(leaves.ravel(), minlength=len(self.forest.depth))
        paths = _mean_path(np.arange(size + 1))
        self.lengths = (self.forest.depth + paths.take(sizes)) / (paths[size] * self.trees)
        # Growing has already sent most training rows down each tree.
        leaves = np.hstack([leaves, self.forest.leaves(rows, order[:, size:])])
        self.training_lengths = np.bincount(order.ravel(), self.lengths.take(leaves).ravel())

    def _score(self, query: Query) -> Floats:
        if query is query.train:
            return -np.exp2(-self.training_lengths)
        return -np.exp2(-self.forest.total(self.lengths, query.rows))


@dataclass(kw_only=True, eq=False)
class TwoClass(Detector):
    """The mean log share of targets in a row's leaves, in randomised trees that tell targets from generated outliers.

    Half of the outliers shuffle each column on its own, and half are uniform in a box 1.5 times the targets' range.
    """

    name = "two_class"
    kind = "trees"
    assumes = (
        "Outliers resemble rows with shuffled columns, or noise spread over a wide box. "
        "An ordinary classifier learns to tell those from normal rows, and may miss outliers of other kinds."
    )

    trees: int = 20
    max_depth: int = 8
    candidates: int = 3

    def _fit(self, train: TrainingSet, rng: np.random.Generator) -> None:
        rows, size = _with_outliers(train, rng), min(train.count, _SAMPLE)

        def split(starts: Ints, node: Ints, sizes: Ints) -> tuple[Ints, Floats]:
            """The best by Gini of a few random features, each cut between two random rows of the node."""
            count, cell = len(sizes), 4 * node + 2 * (starts >= train.rows.size)
            by_node = starts.take(node.astype(np.min_scalar_type(count)).argsort(kind="stable"))
            picks = sizes.cumsum() - sizes + (rng.random((2, self.candidates, count)) * sizes).astype(int)
            features = rng.integers(train.features, size=(self.candidates, count))
            ends = rows.take(by_node.take(picks, mode="clip") + features)
            cuts = ends[0] + (ends[1] - ends[0]) * rng.random(features.shape)
            above = rows.take(starts + features.take(node, axis=1)) > cuts.take(node, axis=1)
            counts = np.array([np.bincount(cell + side, minlength=4 * count) for side in above])
            outliers, size_above = counts[0, 2::4] + counts[0, 3::4], counts[:, 1::4] + counts[:, 3::4]
            balance = size_above * (sizes - size_above)
            gains = np.where(balance > 0, (counts[:, 3::4] - size_above * outliers / sizes) ** 2 / balance, -1)
            best = gains.argmax(axis=0), np.arange(count)
            worthwhile = (gains[best] >= 0) & (outliers > 0) & (outliers < sizes) & (sizes >= 4)
            return features[best], np.where(worthwhile, cuts[best], np.inf)

        targets = _shuffles(train.count, self.trees, rng)[:, :size]
        outliers = train.count + _shuffles(len(rows) - train.count, self.trees, rng)[:, :size]
        self.forest, leaves = Forest.grow(rows, np.hstack([targets, outliers]), self.max_depth, split)
        in_leaf, of_all = (
            np.bincount(part.ravel(), minlength=len(self.forest.depth)) for part in (leaves[:, :size], leaves)
        )
        self.log_shares = np.log((in_leaf + 0.5) / (of_all + 1)) / self.trees

    def _score(self, query: Query) -> Floats:
        return self.forest.total(self.log_shares, query.rows)


def _with_outliers(train: TrainingSet, rng: np.random.Generator) -> Floats:
    """The training rows, then as many with shuffled columns, then as many from the box."""
    targets, shuffled, box = rows = np.empty((3, *train.rows.shape))
    targets[:] = train.rows
    margin = np.where(train.constant, 1.0, (train.high - train.low) / 4)
    rng.random(out=box)
    box *= train.high - train.low + 2 * margin
    box += train.low - margin
    for some in column_blocks(targets):
        shuffled[:, some] = rng.permuted(targets[:, some], axis=0)
    return rows.reshape(-1, train.features)


def _shuffles(count: int, trees: int, rng: np.random.Generator) -> Ints:
    return rng.permuted(np.tile(np.arange(count), (trees, 1)), axis=1)


def _mean_path(sizes: Ints) -> Floats:
    """The mean depth at which random cuts isolate one of so many rows."""
    depths: Floats = np.where(sizes > 2, 2 * (np.log(sizes - 1.0) + np.euler_gamma - (sizes - 1) / sizes), sizes == 2)
    return depths
