"""Is the row, as a whole, far from the normal ones? That is a detector's question."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from occdash.arrays import Floats
from occdash.checks.likeness import Likeness, robust_scaling
from occdash.checks.rows import Rows
from occdash.checks.tails import Extremes, Tails
from occdash.detectors.base import Detector
from occdash.detectors.learned import Learned
from occdash.detectors.rows import Query, TrainingSet
from occdash.method.scaling import ScalingRule


@dataclass(frozen=True, eq=False)
class Recipe:
    """An unfitted `detector`, the `rule` that scales its rows, and the known `outliers`' features."""

    detector: Detector
    rule: ScalingRule
    outliers: Floats


class OddnessScale:
    """Turns a detector's oddness into surprise, knowing that of normal rows that it had not seen."""

    def __init__(self, held: Floats) -> None:
        self._tails, self._extremes = Tails(held[:, None], least_bend=0.3), Extremes(held[:, None])

    def surprises(self, oddness: Floats) -> Floats:
        """Distances grow fast at the edge of any table, so the more cautious of two estimates has most say."""
        smooth, top = self._tails.all_surprises(oddness[:, None]), self._extremes.surprises(oddness[:, None], np.inf)
        surprises: Floats = (smooth + 0.8 * np.minimum(np.maximum(top, 4.5) - smooth, 0))[:, 0]
        return surprises


class AllRound:
    """A detector that is fitted on `rows`."""

    def __init__(self, rows: Rows, recipe: Recipe) -> None:
        self.rows, self.recipe = rows, recipe
        self.scaling = robust_scaling(rows, recipe.rule)
        self._train = TrainingSet(self.scaling.training, self.scaling(recipe.outliers))
        self.detector = replace(recipe.detector).fit(self._train)

    @property
    def batch_cells(self) -> int:
        """How many numbers the detector holds for each row that it scores."""
        return max(self._train.features, 256 if self.detector.takes_many_rows else max(self._train.count, 500))

    @cached_property
    def likeness(self) -> Likeness:
        return Likeness(self.rows, self.scaling if self.scaling.rule == "robust" else robust_scaling(self.rows))

    def query(self, rows: Rows) -> Query:
        return self._train.query(self.scaling(rows.features))

    def oddness(self, rows: Rows) -> Floats:
        """In the detector's own units."""
        return -self.detector.score(self.query(rows))

    def remarks(self, rows: Rows) -> list[str]:
        """What the known outliers say of each row."""
        if not (isinstance(self.detector, Learned) and self.detector.knows_outliers):
            return [""] * len(rows)
        kinds = ("It is of a new kind, unlike the known outliers", "It resembles the known outliers")
        return [kinds[alike] for alike in self.detector.resembles_outliers(self.scaling(rows.features)).tolist()]
