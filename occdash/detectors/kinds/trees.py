"""Detectors made of randomised trees."""

from dataclasses import dataclass

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.detectors.base import Detector
from occdash.detectors.forest import Forest
from occdash.detectors.rows import Query, TrainingSet, column_blocks

_SAMPLE = 256  # training rows for each tree
_MOST_DRAWS = 25  # of a feature for one node, in search of one that is not constant there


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

    def _fit(self, train: TrainingSet) -> None:
        rng = self._generator()
        rows, size = train.rows, min(train.count, _SAMPLE)
        varying = np.flatnonzero(~train.constant) if not train.constant.all() else np.zeros(1, dtype=int)
        order = _shuffles(train.count, self.trees, rng)
        split = _RandomCuts(rows, varying, rng)
        self.forest, leaves = Forest.grow(rows, order[:, :size], int(np.ceil(np.log2(size))), split)
        sizes = np.bincount(leaves.ravel(), minlength=len(self.forest.depths))
        paths = _mean_path(np.arange(size + 1))
        self.lengths = (self.forest.depths + paths.take(sizes)) / (paths[size] * self.trees)
        # Growing has already sent most training rows down each tree.
        leaves = np.hstack([leaves, self.forest.leaves(rows, order[:, size:])])
        self.training_lengths = np.bincount(order.ravel(), self.lengths.take(leaves).ravel())

    def _score(self, query: Query) -> Floats:
        if query is query.train:
            return -np.exp2(-self.training_lengths)
        return -np.exp2(-self.forest.total(self.lengths, query.rows))


@dataclass(frozen=True, eq=False)
class _RandomCuts:
    """Cuts each node anywhere in its range of one of the `varying` features. If that is constant there, draws again."""

    rows: Floats
    varying: Ints
    rng: np.random.Generator

    def __call__(self, starts: Ints, node: Ints, growing: Bools) -> tuple[Ints, Floats, Bools]:
        several = np.bincount(node, minlength=len(growing)) > 1
        return self._cut(starts, node, growing & several, min(4 * len(self.varying) - 3, _MOST_DRAWS))

    def _cut(self, starts: Ints, node: Ints, chosen: Bools, draws: int) -> tuple[Ints, Floats, Bools]:
        cutting = chosen.nonzero()[0]
        feature = np.zeros(len(chosen), dtype=int)
        feature[cutting] = self.varying[self.rng.integers(len(self.varying), size=len(cutting))]
        values = self.rows.take(starts + feature.take(node))
        cut = np.full(len(chosen), np.inf)
        low = cut.copy()
        high = -cut
        np.minimum.at(low, node, values)
        np.maximum.at(high, node, values)
        spread = (high - low)[cutting]
        cut[cutting] = np.where(spread > 0, low[cutting] + spread * self.rng.random(len(cutting)), np.inf)
        above = values > cut.take(node)
        if draws > 1 and not spread.all():
            again = chosen & (low == high)
            places = again.take(node).nonzero()[0]
            renumbered = (again.cumsum() - 1).take(node.take(places))
            redrawn = self._cut(starts.take(places), renumbered, again[again], draws - 1)
            feature[again], cut[again], above[places] = redrawn
        return feature, cut, above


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

    def _fit(self, train: TrainingSet) -> None:
        rng = self._generator()
        rows, size = _with_outliers(train, rng), min(train.count, _SAMPLE)

        def split(starts: Ints, node: Ints, growing: Bools) -> tuple[Ints, Floats, Bools]:
            """The best by Gini of a few random features, each cut between two random rows of the node."""
            sizes = np.bincount(node)[growing]
            count = len(sizes)
            # The leaves all get the last number, so that their rows sort to the end and can be left out.
            number = np.where(growing, growing.cumsum() - 1, count).astype(np.min_scalar_type(count))
            by_node = starts.take(number.take(node).argsort(kind="stable")[: sizes.sum()])
            firsts = sizes.cumsum() - sizes
            picks = firsts + (rng.random((2, self.candidates, count)) * sizes).astype(int)
            features = rng.integers(train.features, size=(self.candidates, count))
            ends = rows.take(by_node.take(picks) + features)
            cuts = ends[0] + (ends[1] - ends[0]) * rng.random(features.shape)

            above = rows.take(by_node + features.repeat(sizes, axis=1)) > cuts.repeat(sizes, axis=1)
            is_outlier = by_node >= train.rows.size
            outliers, size_above, outliers_above = (
                np.add.reduceat(counted, firsts, axis=-1, dtype=np.int32)
                for counted in (is_outlier, above, above & is_outlier)
            )
            balance = size_above * (sizes - size_above)
            gains = np.where(balance > 0, (outliers_above - size_above * outliers / sizes) ** 2 / balance, -1)
            best = gains.argmax(axis=0), np.arange(count)
            worthwhile = (gains[best] >= 0) & (outliers > 0) & (outliers < sizes) & (sizes >= 4)

            feature = np.zeros(len(growing), dtype=int)
            feature[growing] = features[best]
            cut = np.full(len(growing), np.inf)
            cut[growing] = np.where(worthwhile, cuts[best], np.inf)
            return feature, cut, rows.take(starts + feature.take(node)) > cut.take(node)

        targets = _shuffles(train.count, self.trees, rng)[:, :size]
        outliers = train.count + _shuffles(len(rows) - train.count, self.trees, rng)[:, :size]
        self.forest, leaves = Forest.grow(rows, np.hstack([targets, outliers]), self.max_depth, split)
        in_leaf, of_all = (
            np.bincount(part.ravel(), minlength=len(self.forest.depths)) for part in (leaves[:, :size], leaves)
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
