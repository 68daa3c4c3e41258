"""In which columns a row departs most from the targets."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from occdash.arrays import Floats
from occdash.data.encoder import Encoded, Encoder
from occdash.method.standardiser import DEPARTURE, Standardiser

_MAX_ROWS = 20_000
_NOTABLE = 2.0


@dataclass(frozen=True, eq=False)
class Norms:
    """What is usual for the targets: 90% of them lie between `low` and `high` in each feature."""

    encoder: Encoder
    standardiser: Standardiser
    mean: Floats
    low: Floats
    high: Floats

    @classmethod
    def of(cls, targets: Floats, encoder: Encoder) -> Self:
        low, high = np.quantile(targets[:: len(targets) // _MAX_ROWS + 1], [0.05, 0.95], axis=0)
        return cls(encoder, Standardiser.fit(targets), targets.mean(axis=0), low, high)

    def most_unusual(self, rows: Encoded, at_least: int = 1) -> list[list[int]]:
        """For each row, up to three columns by their distance from the mean: `at_least` so many, others if notable."""
        by_column = np.maximum.reduceat(np.abs(self.standardiser(rows.features)), self.encoder.starts[:-1], axis=1)
        by_column[rows.unseen] = DEPARTURE
        columns = np.argsort(-by_column, axis=1, kind="stable")[:, :3]
        notable = (np.take_along_axis(by_column, columns, axis=1) >= _NOTABLE).sum(axis=1).clip(at_least)
        return [row[:length] for row, length in zip(columns.tolist(), notable.tolist(), strict=True)]

    def usual(self, column: int, features: Floats, unseen: bool) -> str:
        """In words, how a row with these `features` compares with the targets in one column."""
        start, end = self.encoder.starts[column : column + 2]
        role = self.encoder.columns[column].role
        if role == "category":
            share = (
                self.mean[start + features[start:end].argmax()] if features[start:end].any() else 1 - self.mean[start]
            )
            return "never seen in the targets" if unseen or share == 0 else f"in {100 * share:.2g}% of the targets"
        if role == "date":
            return "later than most" if features[start] > self.mean[start] else "earlier than most"
        if self.standardiser.constant[start]:
            return f"always {self.low[start]:g} in the targets"
        return f"usually {_short(self.low[start])} to {_short(self.high[start])}"


def _short(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.4g}"
