"""The work that a fold's detectors share: distances, neighbours and the decomposition, each done once and on demand."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from occdash.arrays import Floats, Ints

_NEGLIGIBLE = 2.0**-40  # relative to the rows' spread, anything smaller is rounding error
_CACHED_CELLS = 2**15  # a few arrays of this size fit in a processor's cache
_FEWEST_COLUMNS = 64


@dataclass(frozen=True, eq=False)
class Neighbours:
    """For each row, the nearest training rows and their distances: nearest first, and the earlier row on a tie."""

    rows: Ints
    distances: Floats

    @classmethod
    def of(cls, distances: Floats, count: int) -> "Neighbours":
        # Doubles that are not negative sort as their bits do. With the row number in the last bits, one plain
        # sort does the work of a stable argsort, which is ten times slower.
        mask = (1 << distances.shape[1].bit_length()) - 1
        keys = np.ascontiguousarray(distances).view(np.int64) & ~mask
        keys |= np.arange(distances.shape[1])
        keys.partition(count - 1, axis=1)
        rows = np.sort(keys[:, :count], axis=1) & mask
        return cls(rows, distances.take(rows + np.arange(0, distances.size, distances.shape[1])[:, None]))


@dataclass(frozen=True, eq=False)
class Decomposition:
    """Principal `axes` (features, rank) and their variances, largest first. The rank is at most the number of rows."""

    axes: Floats
    variances: Floats


class Query:
    """Rows of shape (count, features), as seen from a training set."""

    def __init__(self, rows: Floats, train: "TrainingSet") -> None:
        self.rows = np.ascontiguousarray(rows, dtype=float)
        self.train = train
        self.count, self.features = self.rows.shape
        self._neighbours: dict[str, Neighbours] = {}

    @cached_property
    def centred(self) -> Floats:
        centred: Floats = self.rows - self.train.mean
        return centred

    @cached_property
    def squared_norms(self) -> Floats:
        return row_squares(self.centred)

    @cached_property
    def squared_distances(self) -> Floats:
        """Euclidean, (count, training rows). Rounded so that duplicates are at 0 and ties are exact."""
        step = self.train.resolution
        squared = self._inner_products()
        squared *= -2 / step
        squared += self.squared_norms[:, None] / step
        squared += self.train.squared_norms / step
        np.abs(np.rint(squared, out=squared), out=squared)
        squared *= step
        return squared

    @cached_property
    def coordinates(self) -> Floats:
        """Along the training set's principal axes."""
        return self.centred @ self.train.decomposition.axes

    @cached_property
    def off_span(self) -> Floats:
        """The squared distance to the span of those axes, which `coordinates` leave out."""
        outside = self.squared_norms - row_squares(self.coordinates)
        return np.where(outside > 1e-9 * self.squared_norms, outside, 0.0)

    def neighbours(self, count: int, metric: str = "euclidean") -> Neighbours:
        """The `count` nearest training rows by the "euclidean" or "manhattan" metric."""
        if metric not in self._neighbours or self._neighbours[metric].rows.shape[1] < count:
            distances = self._manhattan() if metric == "manhattan" else np.sqrt(self.squared_distances)
            if self is self.train:
                np.fill_diagonal(distances, np.inf)
            # One search serves all the detectors at their usual settings.
            usual = min(int(6 * np.log(self.train.count)) + 1, self.train.count - 1)
            self._neighbours[metric] = Neighbours.of(distances, max(count, usual))
        found = self._neighbours[metric]
        return Neighbours(found.rows[:, :count], found.distances[:, :count])

    def _inner_products(self) -> Floats:
        """With the training rows, both centred, in an array that the caller may change."""
        return self.centred @ self.train.centred.T

    def _manhattan(self) -> Floats:
        from scipy.spatial.distance import cdist, pdist, squareform

        train, blocks = self.train.rows, column_blocks(self.train.rows)
        if self is self.train:
            return np.asarray(squareform(sum(pdist(train[:, some].copy(), "cityblock") for some in blocks)))
        return np.asarray(sum(cdist(self.rows[:, some], train[:, some], "cityblock") for some in blocks))


class TrainingSet(Query):
    """Training rows. It is a query of itself, in which no row is its own neighbour.

    Known `outliers` are for `learned`; every other detector ignores them.
    """

    def __init__(self, rows: Floats, outliers: Floats | None = None) -> None:
        super().__init__(rows, self)
        self.outliers = self.rows[:0] if outliers is None else outliers
        self.low: Floats = self.rows.min(axis=0)
        self.high: Floats = self.rows.max(axis=0)
        self.constant = self.low == self.high
        self.mean: Floats = np.where(self.constant, self.rows[0], self.rows.mean(axis=0))

    def query(self, rows: Floats) -> Query:
        return Query(rows, self)

    @cached_property
    def resolution(self) -> float:
        """The least squared distance that is told from 0."""
        return float(2.0 ** np.floor(np.log2(self.squared_norms.mean() or 1.0)) * _NEGLIGIBLE)

    @cached_property
    def typical_distance(self) -> float:
        """The median distance between rows that differ; 1 if none do."""
        squared = self.squared_distances.ravel()
        if not (apart := np.count_nonzero(squared != 0)):
            return 1.0
        middle = len(squared) - apart // 2  # Every pair comes twice, and the zeros come first.
        parted = np.partition(squared, middle)
        return float(np.sqrt((parted[:middle].max() + parted[middle]) / 2))

    @cached_property
    def squared_spacings(self) -> Floats:
        """From each row to the nearest that is no duplicate of it. They are 1 if all rows are alike."""
        spacings = self.squared_distances[np.arange(self.count), self.neighbours(1).rows[:, 0]]
        from_duplicates = self.squared_distances[spacings == 0]
        spacings[spacings == 0] = from_duplicates.min(axis=1, where=from_duplicates > 0, initial=np.inf)
        return np.where(np.isfinite(spacings), spacings, 1.0)

    @cached_property
    def decomposition(self) -> Decomposition:
        """From the covariance or from the rows' inner products, whichever matrix is smaller."""
        if self.features < self.count:
            squares, axes = np.linalg.eigh(self.centred.T @ self.centred)
        else:
            squares, weights = np.linalg.eigh(self._gram)
            real = squares > _NEGLIGIBLE * squares[-1]
            squares, axes = squares[real], self.centred.T @ (weights[:, real] / np.sqrt(squares[real]))
            if not real.any():
                squares, axes = np.zeros(1), np.eye(self.features, 1)
        # LAPACK's signs differ between processors, and random starts are drawn along these axes.
        axes *= np.copysign(1, np.sqrt(np.arange(2, self.features + 2)) @ axes)
        return Decomposition(np.ascontiguousarray(axes[:, ::-1]), squares[::-1].clip(min=0) / self.count)

    @cached_property
    def _gram(self) -> Floats:
        return super()._inner_products()

    def _inner_products(self) -> Floats:
        """With more features than rows, the distances and the decomposition both start from them."""
        return super()._inner_products() if self.features < self.count else self._gram.copy()


def column_blocks(rows: Floats) -> list[slice]:
    """For work that treats each column by itself. On a wide table, that is several times as quick block by block."""
    width = max(_CACHED_CELLS // max(len(rows), 1), _FEWEST_COLUMNS)
    return [slice(start, start + width) for start in range(0, max(rows.shape[1], 1), width)]


def row_squares(rows: Floats) -> Floats:
    squares: Floats = np.einsum("...i,...i->...", rows, rows)
    return squares


def squared_gaps(rows: Floats, centres: Floats) -> Floats:
    """Squared distances (rows, centres)."""
    gaps: Floats = rows @ (-2 * centres.T)
    gaps += row_squares(rows)[:, None]
    gaps += row_squares(centres)
    return gaps.clip(0, np.inf, out=gaps)
