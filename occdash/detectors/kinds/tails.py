"""A detector that counts how far out in each feature's tails a row lies."""

from dataclasses import dataclass

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.detectors.base import Detector
from occdash.detectors.rows import Query, TrainingSet, column_blocks

_WORTH_SORTING = 1000


@dataclass(kw_only=True, eq=False)
class EmpiricalTails(Detector):
    """ECOD (Li et al., 2022): the sum of the logs of each feature's smaller tail probability.

    A row is ranked among the training rows and itself, never among the other rows that are scored.
    """

    name = "ecod"
    kind = "density"
    assumes = (
        "An outlier is extreme in many features, taken one at a time. "
        "It uses ranks alone, so it sees neither correlations nor how far beyond the range a value lies."
    )

    def _fit(self, train: TrainingSet) -> None:
        self.columns = train.rows.T.copy()
        self.columns.sort(axis=1)

    def _score(self, query: Query) -> Floats:
        if query is not query.train:
            return self.log_tails(query.rows, np.ones(query.count, dtype=bool))
        parts = (_own_log_tails(self.columns[some], query.rows[:, some]) for some in column_blocks(query.rows))
        return _tied(sum(parts, np.zeros(query.count)))

    def log_tails(self, rows: Floats, is_new: Bools) -> Floats:
        """A row that `is_new` is not among the training rows, and is counted with them."""
        count = self.columns.shape[1]
        below, up_to = ranks_among(self.columns, rows)
        tails = np.maximum(np.minimum(up_to, count - below) + is_new, 1) / (count + is_new)
        return _tied(np.log(tails).sum(axis=0))


def _tied(sums: Floats) -> Floats:
    """Equal ranks in another order are a tie."""
    return sums.round(9)


def _own_log_tails(columns: Floats, rows: Floats) -> Floats:
    """As `log_tails`, for the very rows that the columns were sorted from, which need no search."""
    count = len(rows)
    is_first = np.ones(columns.shape, dtype=bool)
    is_first[:, 1:] = columns[:, 1:] != columns[:, :-1]
    starts = np.flatnonzero(is_first)  # of each run of equal values, in all the columns end to end
    lengths = np.diff(starts, append=columns.size)
    below = starts % count
    logs = np.log(np.minimum(below + lengths, count - below) / count)
    return np.bincount(rows.T.copy().argsort(axis=1).ravel(), np.repeat(logs, lengths)).astype(float)


def ranks_among(columns: Floats, rows: Floats) -> tuple[Ints, Ints]:
    """How many values of each sorted column are below, and at most, each row's. Both are (features, rows)."""
    below, up_to = np.empty((2, *rows.T.shape), dtype=int)
    for index, (column, values) in enumerate(zip(columns, rows.T.copy(), strict=True)):
        if len(values) < _WORTH_SORTING:
            below[index], up_to[index] = column.searchsorted(values), column.searchsorted(values, "right")
        else:
            # With the values in order, it is the column that is searched for, and only once.
            order = values.argsort()
            for counts, side in ((below, "right"), (up_to, "left")):
                steps = np.bincount(values[order].searchsorted(column, side), minlength=len(values) + 1)
                counts[index, order] = steps[:-1].cumsum()
    return below, up_to
