"""A fitted detector, and the signs of an outlier that any detector may overlook."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.detectors.base import Detector
from occdash.detectors.rows import TrainingSet
from occdash.method.scaling import Scaling, ScalingRule
from occdash.method.threads import in_batches
from occdash.scoring.relations import Relations
from occdash.tables.columns.encoder import Encoded
from occdash.tables.columns.wild_values import without_fillers
from occdash.tables.problem import Problem

_MARGIN = 2.0  # standard deviations beyond the range, from which a value is far outside
_STRAIN_WEIGHT = 10.0
_BATCH_CELLS = 2**20


@dataclass(frozen=True, eq=False)
class Signs:
    """For each row: the detector's score (higher is more normal), and four things that are 0 in most normal rows.

    `departures` counts new categories and changes in columns that never varied. `beyond` grows with the logarithm of
    each value's distance outside its column's range. `blanks` counts blanks in columns that seldom have one.
    `strain` is how far the row breaks a relation between columns.
    """

    scores: Floats
    departures: Floats
    beyond: Floats
    blanks: Floats
    strain: Floats

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        return cls(*np.hstack([np.empty((5, 0)), *(list(vars(part).values()) for part in parts)]))


class Bounds:
    """What the normal rows' columns held, taken one at a time."""

    def __init__(self, scaling: Scaling) -> None:
        self._scaling, units = scaling, scaling.standardiser
        self.low, self.high = np.fmin.reduce(scaling.ordinary), np.fmax.reduce(scaling.ordinary)
        self.starts: Ints = np.flatnonzero(scaling.leads_column)
        self._unit = np.abs(units.scale)
        margin = np.where(units.constant, 1e-12 * np.abs(self.high), _MARGIN * self._unit)
        self._least, self._most = self.low - margin, self.high + margin

    def signs(self, rows: Encoded, scores: Floats, strain: Floats) -> Signs:
        scaling, values = self._scaling, without_fillers(rows.features, self._scaling.fillers)
        blanks = np.count_nonzero(np.isnan(values) & scaling.leads_column & ~scaling.often_blank, axis=1)
        row, feature = np.nonzero((values < self._least) | (values > self._most))
        outside = values[row, feature]
        with np.errstate(over="ignore"):
            excess = np.maximum(self._least[feature] - outside, outside - self._most[feature]) / self._unit[feature]
        constant, departed = scaling.standardiser.constant[feature], rows.unseen.copy()
        departed[row[constant], self.starts.searchsorted(feature[constant], "right") - 1] = True
        # A column that never varied has no unit to judge a change by, so its size only orders the rows.
        sizes = np.log1p(np.nan_to_num(excess)) * scaling.is_number[feature]
        beyond = np.bincount(row, sizes * ~constant, len(rows))
        departures = departed.sum(axis=1) + np.bincount(row, 0.1 * sizes * constant, len(rows))
        return Signs(scores, departures, beyond.astype(float), blanks.astype(float), strain)


class FittedDetector:
    """A copy of `pattern`, fitted on a problem's rows as the scaling `rule` gives them."""

    def __init__(self, pattern: Detector, problem: Problem, rule: ScalingRule) -> None:
        self.problem, self.rule = problem, rule
        self.scaling = Scaling(problem.targets, problem.categories, rule)
        self.robust = self.scaling if rule == "robust" else Scaling(problem.targets, problem.categories)
        self.bounds, self._relations = Bounds(self.robust), Relations(self.robust)
        self.train = TrainingSet(self.scaling.training, self.scaling(problem.outliers))
        self.detector = replace(pattern).fit(self.train)

    def signs(self, rows: Encoded) -> Signs:
        def of(batch: slice) -> Signs:
            part = rows.take(batch)
            features = self.scaling(part.features)
            robust = features if self.robust is self.scaling else self.robust(part.features)
            strain = _STRAIN_WEIGHT * self._relations.beyond_all(robust)
            return self.bounds.signs(part, self.detector.score(self.train.query(features)), strain)

        width = max(self.train.features, 256 if self.detector.takes_many_rows else max(self.train.count, 500))
        return Signs.join(in_batches(of, len(rows), _BATCH_CELLS // width + 1))
