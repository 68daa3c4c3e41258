"""What all checks have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, TypeVar

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks.rows import Rows

Learnt = TypeVar("Learnt")

USUAL = (0.05, 0.95)  # "usually" is the middle 90% of the comparable rows
SAMPLE = 4000  # rows are enough to learn what is usual
RARE = 0.02
ONE_IN_A_HUNDRED = 4.6  # as a surprise
FEWEST_ALIKE = 5  # rows with one word, to be compared among themselves

_MOST_LEVELS, _MOST_CODES = 300, 30


@dataclass(frozen=True, eq=False)
class Reference:
    """What checks learn from: the `normal` rows in random order, and `all` that are to be counted, faulty or not.

    While the normal rows are still being screened, faults may lie together in a `clump` of up to that share of them.
    """

    normal: Rows
    all: Rows
    clump: float = 0.0
    _shared: dict[object, Any] = field(default_factory=dict, init=False)

    def shared(self, learn: Callable[["Reference"], Learnt]) -> Learnt:
        """What several checks need is learnt once."""
        if learn not in self._shared:
            self._shared[learn] = learn(self)
        return self._shared[learn]  # type: ignore[no-any-return]

    @cached_property
    def sample(self) -> Rows:
        return self.normal.take(slice(self.normal.affordable(SAMPLE)))

    @cached_property
    def discrete(self) -> Ints:
        """The columns of words, and those of numbers with few values that repeat, such as wards or set points."""
        ordered = np.sort(self.sample.values.T, axis=1)
        distinct = 1 + np.count_nonzero(ordered[:, 1:] > ordered[:, :-1], axis=1)
        few = distinct <= np.minimum(_MOST_CODES, np.count_nonzero(~np.isnan(ordered), axis=1) / FEWEST_ALIKE)
        return np.flatnonzero(self.sample.encoder.has_words | (few & self.sample.is_steady_number))

    @cached_property
    def levels(self) -> list[tuple[int, Ints]]:
        """The columns of words that part the sample into sizeable groups, each with those groups' words."""
        found: list[tuple[int, Ints]] = []
        for column in np.flatnonzero(self.sample.encoder.has_words).tolist():
            words = self.sample.values[:, column]
            counts = np.bincount(words[~np.isnan(words)].astype(int))
            common = np.flatnonzero(counts >= FEWEST_ALIKE)
            if 1 < len(common) <= _MOST_LEVELS and 2 * counts[common].sum() > len(words):
                found.append((column, common))
        return found


@dataclass(frozen=True)
class Finding:
    """What is wrong in a `column`, as a sentence. `usual` is what was to be expected there, given the `others`.

    It may have been compared only `among` the rows with the same word in another column.
    """

    column: int
    text: str
    usual: str
    others: tuple[int, ...] = ()
    among: int | None = None


class Check(ABC):
    """Learns from reference rows, and makes a number of tests of any row.

    Every test answers in one currency, *surprise*: -log of the share of normal rows that do as badly.
    """

    needs_past: ClassVar[bool] = False
    sets_aside: ClassVar[bool] = True  # a row that fails it grossly is not learnt from
    is_rule: ClassVar[bool] = False  # it says exactly what was to be expected, so its reason comes first
    is_gradual: ClassVar[bool] = False  # a slight surprise says something too
    handicap: ClassVar[float] = 1.0  # taken off its surprises, so that it raises fewer alarms than the all-round check

    tests: int
    chances: float | np.integer  # how many of the tests a normal row might fail

    @abstractmethod
    def __init__(self, reference: Reference) -> None: ...

    @abstractmethod
    def surprises(self, rows: Rows) -> Floats:
        """(rows, tests). A surprise too small to matter may be given as 0."""

    @abstractmethod
    def explain(self, rows: Rows, row: int, test: int) -> Finding: ...

    def net_surprises(self, rows: Rows) -> Floats:
        """Less what its many tests explain."""
        net: Floats = self.surprises(rows) - np.log(self.chances) - self.handicap
        return net

    def rules(self) -> list[str]:
        """What it found to hold in nearly every row."""
        return []


def rule_surprise(broken: Floats | float, rows: Floats | float) -> Floats:
    """Of breaking a rule that so many of the rows break. A rule has no near misses, so it counts for more."""
    surprise: Floats = np.log((rows + 1) / np.maximum(broken, 0.5)) + 4
    return surprise
