"""The one detector that learns from known outliers."""

from dataclasses import dataclass

import numpy as np

from occdash.arrays import Bools, Floats
from occdash.detectors.base import Detector
from occdash.detectors.blend import Blend
from occdash.detectors.learner import Described, Kernel, KernelSpace, Learner
from occdash.detectors.rows import Query, TrainingSet

_NORMAL_ROWS, _OUTLIERS = 400, 200
_PRIOR = 0.75
_KERNEL = Kernel(near=2.5, along=2.0, level=4.0)
_VALUES_WEIGHT = 0.5
_EMPHASIS = 0.25
_EDGE = 0.99
_FADING = 8.0


@dataclass(kw_only=True, eq=False)
class Learned(Detector):
    """`blend`, with its log odds corrected by the training set's outliers. Without any, it is `blend`.

    A row that `blend` finds odder than 99% of the normal rows is suspect whatever the correction says, so outliers
    of a new kind are still caught.
    """

    name = "learned"
    kind = "ensemble"
    assumes = (
        "Most outliers resemble the known ones, in the columns and directions in which those stand out. "
        "A row far from all normal rows is suspect too, even if it is like no known outlier."
    )
    min_rows = 3
    has_own_units = True
    takes_many_rows = True
    learns = True

    def _fit(self, train: TrainingSet) -> None:
        rng = self._generator()
        self.blend = Blend(reject=self.reject).fit(train)
        self.knows_outliers = len(train.outliers) > 0
        if not self.knows_outliers:
            return
        normal = rng.permutation(train.count)[:_NORMAL_ROWS]
        outliers = train.query(train.outliers[rng.permutation(len(train.outliers))[:_OUTLIERS]])
        is_outlier = np.arange(len(normal) + outliers.count) >= len(normal)
        novelty = np.append(self._novelty(train)[normal], self._novelty(outliers))

        self._space = KernelSpace(train, _VALUES_WEIGHT)
        points = self._space(np.vstack([train.rows[normal], outliers.rows]))
        self._emphasis = _emphasis(points[~is_outlier], points[is_outlier])
        prior = _PRIOR * novelty + np.log(outliers.count / len(normal)) - 0.5
        self._learner = Learner(_KERNEL, Described(points * self._emphasis), is_outlier, prior)

        correction = self._learner.own_corrections
        self._known_edge = _Edge.of((_PRIOR * novelty + correction)[~is_outlier])
        self._new_edge = _Edge.of(self._novelty(train))
        midway = (np.median(correction[is_outlier]) + np.median(correction[~is_outlier])) / 2
        self._alike_from = max(midway, np.quantile(correction[~is_outlier], 0.8))

    def resembles_outliers(self, rows: Floats) -> Bools:
        """Whether the known outliers speak against each row."""
        alike: Bools = self._correction(rows) > self._alike_from
        return alike

    def _score(self, query: Query) -> Floats:
        if not self.knows_outliers:
            return self.blend.score(query)
        novelty = self._novelty(query)
        known = self._known_edge.beyond(_PRIOR * novelty + self._correction(query.rows))
        new = self._new_edge.beyond(novelty)
        # Within the edge novelty soon loses its say. Beyond it, it must not crowd out the known kinds at low rates.
        scores: Floats = -np.maximum(known, np.minimum(new, _FADING * new))
        return scores

    def _novelty(self, query: Query) -> Floats:
        novelty: Floats = np.arcsinh(-self.blend.score(query))
        return novelty

    def _correction(self, rows: Floats) -> Floats:
        return self._learner.correction(Described(self._space(rows) * self._emphasis))


def _emphasis(normal: Floats, outliers: Floats) -> Floats:
    """A weight for each coordinate: higher where the outliers differ by more than the largest chance difference.

    Without it, one telling column is lost among dozens of others.
    """
    variance = normal.var(axis=0) + 0.1 * normal.var(axis=0).mean() + 1e-12
    noise = np.maximum(variance, outliers.var(axis=0)) / len(outliers) + variance / len(normal)
    excess = (outliers.mean(axis=0) - normal.mean(axis=0)) ** 2 - 2 * np.log(len(variance)) * noise
    telling = (excess / variance).clip(0, 9)
    share = telling * variance.sum() / (telling @ variance + 10 * variance.mean())
    weights = 1 - _EMPHASIS + _EMPHASIS * share
    emphasis: Floats = np.sqrt(weights * variance.sum() / (weights @ variance))
    return emphasis


@dataclass(frozen=True)
class _Edge:
    """Where the normal rows' scores end, and how far that is from their middle."""

    at: float
    unit: float

    @classmethod
    def of(cls, scores: Floats) -> "_Edge":
        middle, edge = np.median(scores), np.quantile(scores, _EDGE, method="lower")
        return cls(float(edge), float(edge - middle) if edge - middle > 1e-6 else 1.0)

    def beyond(self, scores: Floats) -> Floats:
        return (scores - self.at) / self.unit
