"""What checks learn from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import tuning
from occdash.checks.rows import Rows
from occdash.checks.series.past import Rhythm
from occdash.detectors.base import Detector
from occdash.method.scaling import ScalingRule

Learnt = TypeVar("Learnt")


@dataclass(frozen=True, eq=False)
class Options:
    """How the all-round check works.

    Attributes
    ----------
    detector : an unfitted detector.
    scaling : the rule that scales its features.
    detector_rows : how many of the reference rows it is fitted on.
    trims : whether the rows are unlabelled, so that it should learn from their dense core alone.
    """

    detector: Detector
    scaling: ScalingRule = "robust"
    detector_rows: int = tuning.DETECTOR_ROWS
    trims: bool = False


@dataclass(frozen=True, eq=False)
class Reference:
    """The rows against which others are judged.

    Attributes
    ----------
    normal : the rows that are taken for normal, shuffled.
    options : those of the all-round check.
    outliers : the features of the known outliers, if there are any.
    table : where a table is judged against itself, all of its rows, faulty or not.
    confirmed : the positions of the rows that a person has confirmed as normal.
    source : if the rows are those of one machine or other group, the column that names it.
    contamination : the share of the `normal` rows that may yet be faults of one kind, until they have been screened.
    """

    normal: Rows
    options: Options
    outliers: Floats | None = None
    table: Rows | None = None
    confirmed: Ints | tuple[int, ...] = ()
    source: int | None = None
    contamination: float = 0.0
    _shared: dict[object, Any] = field(default_factory=dict, init=False)

    def shared(self, learn: Callable[["Reference"], Learnt]) -> Learnt:
        """What several checks need is learnt once."""
        if learn not in self._shared:
            self._shared[learn] = learn(self)
        return self._shared[learn]  # type: ignore[no-any-return]

    @property
    def known_outliers(self) -> int:
        return 0 if self.outliers is None else len(self.outliers)

    @property
    def rhythm(self) -> Rhythm:
        """That of a log's series."""
        assert self.normal.past is not None
        return self.normal.past.rhythm

    @property
    def counted(self) -> Rows:
        """The rows in which checks count blanks, categories and broken rules. Counts need no sample."""
        return self.normal if self.table is None else self.table

    @cached_property
    def sample(self) -> Rows:
        """Enough of the normal rows to learn what is usual."""
        return self.normal.take(slice(self.normal.affordable(tuning.SAMPLE_ROWS)))

    @cached_property
    def discrete(self) -> Ints:
        """The columns of categories, and those of numbers with a few values that repeat, such as set points."""
        ordered = np.sort(self.sample.values.T, axis=1)
        distinct = 1 + np.count_nonzero(ordered[:, 1:] > ordered[:, :-1], axis=1)
        filled = np.count_nonzero(~np.isnan(ordered), axis=1)
        has_few_values = distinct <= np.minimum(tuning.MOST_CODES, filled / tuning.SMALLEST_GROUP)
        return np.flatnonzero(self.sample.encoder.has_words | (has_few_values & self.sample.is_steady_number))

    @cached_property
    def groupings(self) -> dict[int, Ints]:
        """The columns that part most of the sample into sizeable groups, each with the categories of those groups."""
        groupings: dict[int, Ints] = {}
        for column in np.flatnonzero(self.sample.encoder.has_words).tolist():
            categories = self.sample.values[:, column]
            counts = np.bincount(categories[~np.isnan(categories)].astype(int))
            common = np.flatnonzero(counts >= tuning.SMALLEST_GROUP)
            if 1 < len(common) <= tuning.MOST_GROUPS and counts[common].sum() > len(categories) / 2:
                groupings[column] = common
        return groupings
