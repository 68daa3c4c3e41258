"""Is the row, as a whole, far from the normal ones? That is a detector's question."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from occdash.arrays import Floats
from occdash.checks import tuning
from occdash.checks.check import Check, Finding, Scale
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.statistics.tails import PowerTails, Tails
from occdash.checks.table.dense_core import dense_core
from occdash.checks.table.neighbours import Neighbours, scaling_of
from occdash.detectors.learned import Learned
from occdash.detectors.rows import Query, TrainingSet


class AllRound(Check):
    """A detector, fitted on the reference's first `rows` and on its known outliers.

    It measures a distance in the detector's own units, and makes no test of its own: only the distances of held-out
    rows can say how surprising one is.
    """

    name = "all_round"
    is_gradual = True
    tests = 1

    def __init__(self, reference: Reference) -> None:
        options = reference.options
        self.rows = reference.normal.take(slice(options.detector_rows))
        if options.trims:
            self.rows = self.rows.take(dense_core(self.rows) | np.isin(self.rows.positions, reference.confirmed))
        self._scaling = scaling_of(self.rows, options.scaling)
        outliers = None if reference.outliers is None else self._scaling(reference.outliers)
        self._training = TrainingSet(self._scaling.training, outliers)
        self.detector = replace(options.detector).fit(self._training)

    def measure(self, rows: Rows) -> Floats:
        return self.distances(rows.features)

    def distances(self, features: Floats) -> Floats:
        return -self.detector.score(self._training.query(self._scaling(features)))

    @classmethod
    def scale(cls, held: Floats) -> Scale:
        """Distances grow fast at the edge of any table, so the more cautious of two tails has most say."""
        smooth_tail = Tails(held[:, None], least_shape=tuning.LEAST_DISTANCE_SHAPE)
        power_tail = PowerTails(held[:, None])

        def surprises(distances: Floats) -> Floats:
            smooth = smooth_tail.all_surprises(distances[:, None])[:, 0]
            cautious = power_tail.surprises(distances[:, None], otherwise=np.inf)[:, 0].clip(min=tuning.TELLING)
            mixed: Floats = smooth - tuning.CAUTION * (smooth - cautious).clip(min=0)
            return mixed

        return surprises

    def surprises(self, rows: Rows) -> Floats:
        return np.zeros((len(rows), 1))

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        return self.neighbours.explain(rows.take(slice(row, row + 1)))[0]

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours(self.rows, self._scaling if self._scaling.rule == "robust" else scaling_of(self.rows))

    @property
    def cells_for_a_row(self) -> int:
        """How many numbers the detector holds for each row that it scores."""
        return max(self._training.features, 0 if self.detector.takes_many_rows else self._training.count)

    def query(self, rows: Rows) -> Query:
        return self._training.query(self._scaling(rows.features))

    def remarks(self, rows: Rows) -> list[str]:
        """What the known outliers say of each row."""
        if not (isinstance(self.detector, Learned) and self.detector.knows_outliers):
            return [""] * len(rows)
        return [
            "It resembles the known outliers" if resembles else "It is of a new kind, unlike the known outliers"
            for resembles in self.detector.resembles_outliers(self._scaling(rows.features)).tolist()
        ]
