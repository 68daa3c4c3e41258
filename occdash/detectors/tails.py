"""A detector that counts how far out in each feature's tails a row lies."""

from dataclasses import dataclass

import numpy as np

from occdash.arrays import Floats
from occdash.detectors.base import Detector
from occdash.detectors.rows import Query, TrainingSet


@dataclass(kw_only=True, eq=False)
class EmpiricalTails(Detector):
    """ECOD (Li et al., 2022): the sum of the logs of each feature's smaller tail probability.

    A row is ranked among the training rows and itself, never among the other rows that are scored.
    """

    name = "ecod"
    family = "density"
    assumes = (
        "An outlier is extreme in many features, taken one at a time. "
        "It uses ranks alone, so it sees neither correlations nor how far beyond the range a value lies."
    )

    def _fit(self, train: TrainingSet, rng: np.random.Generator) -> None:
        self.columns = np.sort(train.rows.T.copy(), axis=1)

    def _score(self, query: Query) -> Floats:
        count, itself = query.train.count, int(query is not query.train)
        below, up_to = np.empty((2, query.features, query.count), dtype=int)
        for index, (column, values) in enumerate(zip(self.columns, query.rows.T.copy(), strict=True)):
            below[index], up_to[index] = column.searchsorted(values), column.searchsorted(values, "right")
        tails = (np.minimum(up_to, count - below) + itself) / (count + itself)
        scores: Floats = np.log(tails).sum(axis=0).round(9)  # equal ranks in another order are a tie
        return scores
