"""What all checks have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from occdash.arrays import Floats
from occdash.checks import tuning
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows

Scale = Callable[[Floats], Floats]  # turns what a check measures of rows into their surprises


@dataclass(frozen=True)
class Finding:
    """What is wrong in a `column`, as a sentence. `usual` is what was to be expected there, given the `others`.

    The row may have been compared only `among` the rows that have its category in another column.
    """

    column: int
    text: str
    usual: str
    others: tuple[int, ...] = ()
    among: int | None = None

    @classmethod
    def of_cell(
        cls, rows: Rows, row: int, column: int, usual: str, others: tuple[int, ...] = (), among: int | None = None
    ) -> "Finding":
        """The common form: the cell, and then what is usual."""
        return cls(column, f"{rows.statement(row, column)}; {usual}", usual, others, among)


class Check(ABC):
    """Learns from reference rows, and then makes a number of tests of any row, such as one for each column.

    Every test answers with a *surprise*: -log of the share of normal rows that would do as badly. A test that one
    normal row in a hundred fails as badly gives 4.6.

    Attributes
    ----------
    name : what its measures are stored under in a model's file.
    needs_past : whether it is for logs only.
    is_rule : whether it says exactly what was to be expected. Its reason then comes first.
    is_gradual : whether a slight surprise says something too. Most checks either find a fault or say nothing.
    screens : whether a row that fails it grossly is kept out of the reference rows.
    drifts : whether what it takes for normal moves with time, so that it needs a margin on a log.
    tests : how many tests it makes. A check without any is not asked.
    effective_tests : how many of them a normal row might fail by chance.
    """

    name: ClassVar[str]
    needs_past: ClassVar[bool] = False
    is_rule: ClassVar[bool] = False
    is_gradual: ClassVar[bool] = False
    screens: ClassVar[bool] = False
    drifts: ClassVar[bool] = True

    tests: int
    effective_tests: float = 1

    @abstractmethod
    def __init__(self, reference: Reference) -> None:
        """Learn from the reference rows."""

    @abstractmethod
    def surprises(self, rows: Rows) -> Floats:
        """An array (rows, tests). A surprise that is too small to matter may be given as 0."""

    @abstractmethod
    def explain(self, rows: Rows, row: int, test: int) -> Finding | None:
        """Why a row fails a test, or None where there is nothing true and telling to say."""

    def net_surprises(self, rows: Rows) -> Floats:
        """The surprises after Bonferroni's correction for the number of tests, and after the check's penalty."""
        penalty = tuning.PENALTIES.get(self.name, tuning.PENALTY)
        net: Floats = self.surprises(rows) - np.log(self.effective_tests) - penalty
        return net

    def measure(self, rows: Rows) -> Floats:
        """One number for each row: by default, the net surprise of its worst test."""
        worst: Floats = self.net_surprises(rows).max(axis=1)
        return worst

    @classmethod
    def scale(cls, held: Floats) -> Scale:
        """From its measures of held-out normal rows. A check that those failed too often counts for less."""
        if cls.is_gradual:
            return lambda measures: measures
        often = np.quantile(held.clip(min=0), 1 - tuning.OFTEN_FAILED)
        discount = max(often / -np.log(tuning.OFTEN_FAILED), 1)
        return lambda measures: measures / discount

    def rules(self) -> list[str]:
        """What it found to hold in nearly every row, the most telling first."""
        return []


def rule_surprise(broken: Floats | float, rows: Floats | float) -> Floats:
    """The surprise of breaking a rule that is `broken` by so many of the `rows` that it covers."""
    surprise: Floats = np.log((rows + 1) / np.maximum(broken, 0.5)) + tuning.RULE_BONUS
    return surprise
