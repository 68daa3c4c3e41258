"""Which columns make a row odd, and what would be usual in them given the rest of the row. Numbers only."""

from dataclasses import dataclass

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.detectors.nearest import NearestRows
from occdash.method.scaling import Scaling

_NEIGHBOURS = 12
_CANDIDATES = 3
_USUAL = (0.05, 0.95)
_FAR = 3.0
_NARROWER = 0.7  # than a column's usual range, for a range that depends on the other columns to be worth giving


@dataclass(frozen=True, eq=False)
class Blame:
    """For each row, `columns` (rows, 3) by their share of the blame, and which of them are `far` out on their own.

    The first is `odd` if its value lies outside the range from `low` to `high`, in scaled units. The `basis` of that
    range is 0 for the column alone, 1 for a linear relation, and 2 for the `similar` rows, which are alike otherwise.
    """

    columns: Ints
    far: Bools
    odd: Bools
    low: Floats
    high: Floats
    basis: Ints
    similar: Ints


class Blamer:
    """A column is to blame if the row is near normal rows without it, and its value is not what the rest predicts."""

    def __init__(self, scaling: Scaling) -> None:
        self.rows, self.expectation = scaling.training, scaling.expectation
        self.nearest = NearestRows(self.rows)
        self.starts: Ints = np.append(np.flatnonzero(scaling.leads_column), len(scaling.is_number))
        self.is_number: Bools = scaling.is_number[self.starts[:-1]]
        numbers = self.rows[:, self.starts[:-1]]
        self.usual = np.quantile(numbers, _USUAL, axis=0, method="nearest")
        self._range = numbers.min(axis=0), numbers.max(axis=0)

        residuals = self._residuals(self.rows) * self.expectation.left_out(self.rows)[:, None]
        self._usual_residual, self._residual_spread = np.quantile(residuals, _USUAL, axis=0), residuals.std(axis=0)

    def blame(self, rows: Floats, blank: Bools, unseen: Bools, own: Ints | None = None) -> Blame:
        """`rows` are scaled and filled. `blank` and `unseen` are (rows, columns), and `own` is as for `NearestRows`."""
        count, line = min(_NEIGHBOURS, len(self.rows) - 1), np.arange(len(rows))[:, None]
        values, residuals = rows[:, self.starts[:-1]], self._residuals(rows)
        outside = np.maximum(self._range[0] - values, values - self._range[1]).clip(0)
        alone = 1.3 * _surprise(residuals / (self._residual_spread + 0.02)) + 1.5 * np.log1p(outside)
        alone = np.where(blank, -np.inf, np.where(self.is_number, alone, 5.0 * unseen))

        gaps = self.rows[self.nearest.find(rows, count, own)] - rows[:, None]
        by_column = self._by_column(gaps**2)
        guess = alone + self._evidence(gaps[:, :, self.starts[:-1]], by_column, (gaps**2).sum(axis=2), self.is_number)
        columns = np.argsort(-guess, axis=1, kind="stable")[:, :_CANDIDATES]

        # The neighbours so far were drawn to the odd value, so each candidate gets a search without its column.
        evidence, similar = alone[line, columns], np.empty((*columns.shape, count), dtype=int)
        for column in np.unique(columns).tolist():
            at, place = np.nonzero(columns == column)
            features = slice(self.starts[column], self.starts[column + 1])
            similar[at, place] = self.nearest.find(rows[at], count, None if own is None else own[at], features)
            gaps = self.rows[similar[at, place]] - rows[at, None]
            its_own = (gaps[:, :, features] ** 2).sum(axis=2, keepdims=True)
            first = gaps[:, :, features.start, None]
            evidence[at, place] += self._evidence(first, its_own, (gaps**2).sum(axis=2), self.is_number[[column]])[:, 0]
        order = np.argsort(-evidence, axis=1, kind="stable")
        columns, similar = columns[line, order], similar[line[:, 0], order[:, 0]]

        rare = (values < self.usual[0]) | (values > self.usual[1])
        far = (self.is_number & rare & ((np.abs(values) > _FAR) | (outside > 0.25)) & ~blank) | unseen
        top = line[:, 0], columns[:, 0]
        ranges = self._ranges(columns[:, 0], values[top], residuals[top], similar, far[line, columns[:, 1:]])
        return Blame(columns, far[line, columns], *ranges, similar)

    def predictors(self, column: int) -> tuple[list[int], bool]:
        """The one or two columns that say most about this one, and whether others say much too."""
        unit = np.eye(1, self.rows.shape[1], self.starts[column])
        weights = self._by_column(self.expectation.times_precision(unit) ** 2 * self.rows.var(axis=0))[0]
        weights[column] = 0
        best = [other for other in np.argsort(-weights)[:2].tolist() if weights[other] > 0.05 * weights.max()]
        return sorted(best), bool(weights[best].sum() < 0.8 * weights.sum())

    def _residuals(self, rows: Floats) -> Floats:
        return self.expectation.residuals(rows)[:, self.starts[:-1]]

    def _by_column(self, values: Floats) -> Floats:
        values = values[..., : self.starts[-1]]
        return values if len(self.is_number) == self.starts[-1] else np.add.reduceat(values, self.starts[:-1], axis=-1)

    @staticmethod
    def _evidence(gaps: Floats, squares: Floats, totals: Floats, is_number: Bools) -> Floats:
        """From the gaps to neighbours and their squares (rows, neighbours, columns), and their sums over columns."""
        rest = np.sqrt(np.sort(totals[:, :, None] - squares, axis=1)[:, :3].clip(0)).mean(axis=1)
        of_number = 0.85 * _surprise(gaps.mean(axis=1) / (gaps.std(axis=1) + 0.2))
        of_category = -0.5 * np.log(((squares < 0.1).sum(axis=1) + 0.1) / (squares.shape[1] + 1)) - 0.4
        evidence: Floats = np.where(is_number, of_number, of_category) - 4 * np.log(rest + 0.1)
        return evidence

    def _ranges(
        self, column: Ints, value: Floats, residual: Floats, similar: Ints, others_far: Bools
    ) -> tuple[Bools, Floats, Floats, Ints]:
        """Of three usual ranges, the narrowest that the value is outside. Columns that are far predict nothing."""
        nearby = self.rows[similar, self.starts[column, None]]
        linear = value - residual + self._usual_residual[:, column]
        low, high = np.stack([self.usual[:, column], linear, [nearby.min(axis=1), nearby.max(axis=1)]], axis=1)
        low, high = (end.clip(self._range[0][column], self._range[1][column]) for end in (low, high))
        widths = (high - low + 1e-9) / np.array([[1], [_NARROWER], [_NARROWER / 2]])
        widths[1:, others_far.any(axis=1)] = np.inf
        widths[1, np.abs(linear.mean(axis=0) - (low[1] + high[1]) / 2) > 0.25] = np.inf  # it points beyond the range
        widths[(low - 0.1 * (high - low) <= value) & (value <= high + 0.1 * (high - low))] = np.inf
        basis, line = widths.argmin(axis=0), np.arange(len(value))
        return np.isfinite(widths.min(axis=0)), low[basis, line], high[basis, line], basis


def _surprise(deviations: Floats) -> Floats:
    surprise: Floats = np.log1p(deviations**2 / 4)
    return surprise
