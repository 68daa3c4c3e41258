"""The normal rows most like a given one, and what it has that they have not."""

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import phrases
from occdash.checks.base import Finding
from occdash.checks.rows import Rows
from occdash.detectors.nearest import NearestRows
from occdash.method.scaling import Scaling, ScalingRule

_ALIKE = 12
_CANDIDATES = 3


def robust_scaling(rows: Rows, rule: ScalingRule = "robust") -> Scaling:
    """Fillers were made blanks when the rows were read, so no other value is taken for one."""
    return Scaling(rows.features, rows.encoder.categories, rule, filler_share=np.inf)


class Likeness:
    """Knows the `rows` that `scaling` was fitted on."""

    def __init__(self, rows: Rows, scaling: Scaling) -> None:
        self._rows, self._scaling, self._starts = rows, scaling, rows.encoder.starts
        self._nearest = NearestRows(scaling.training)

    def most_like(self, rows: Rows, count: int, without: Ints) -> Ints:
        """The places (rows, count) of our rows, the nearest first. Each row's column `without` does not count."""
        features, own = self._scaling(rows.features), rows.places_in(self._rows)
        found = np.empty((len(rows), min(count, len(self._rows) - 1)), dtype=int)
        without = np.where((without < len(self._starts) - 1) & (len(self._starts) > 2), without, -1)
        for column in np.unique(without).tolist():
            some = np.flatnonzero(without == column)
            ignored = slice(0) if column < 0 else slice(*self._starts[column : column + 2])
            near = np.sort(self._nearest.find(features[some], found.shape[1], own[some], ignored), axis=1)
            gaps = self._scaling.training[near] - features[some, None]
            gaps[:, :, ignored] = 0
            found[some] = np.take_along_axis(near, (gaps**2).sum(axis=2).argsort(axis=1, kind="stable"), axis=1)
        return found

    def explain(self, rows: Rows) -> list[Finding]:
        """A column is to blame if the row is near normal rows without it, and they all have other values there."""
        near = self.most_like(rows, _ALIKE, np.full(len(rows), -1))
        squares = (self._scaling.training[near] - self._scaling(rows.features)[:, None]) ** 2
        by_column = np.add.reduceat(squares[:, :, : self._starts[-1]], self._starts[:-1], axis=2)
        rest = np.sort(squares.sum(axis=2, keepdims=True) - by_column, axis=1)[:, :3].mean(axis=1)
        blame = by_column.mean(axis=1) / (rest + 0.01) - 1e9 * np.isnan(rows.values[:, : rest.shape[1]])
        columns = np.argsort(-blame, axis=1, kind="stable")[:, :_CANDIDATES]
        # The neighbours so far were drawn to the odd value, so a second search leaves its column out.
        theirs = self._rows.values[self.most_like(rows, _ALIKE, columns[:, 0]), columns[:, :1]]
        return [
            _unlike(rows, row, columns[row, 0], theirs[row]) or _combination(rows, row, columns[row].tolist())
            for row in range(len(rows))
        ]


def _unlike(rows: Rows, row: int, column: int, theirs: Floats) -> Finding | None:
    value, known = rows.values[row, column], theirs[~np.isnan(theirs)]
    if len(rows.encoder.columns) == 1 or len(known) < len(theirs) / 2 or value in known:
        return None
    low, high = known.min(), known.max()
    if rows.encoder.has_words[column]:
        counts = np.bincount(known.astype(int))
        expected = f"{'' if counts.max() == len(known) else 'mostly '}{rows.show(column, counts.argmax())}"
        if counts.max() < 0.7 * len(known):
            return None
    elif low - (high - low) / 4 <= value <= high + (high - low) / 4:
        return None
    else:
        expected = rows.span(column, low, high)
    usual = f"in the {len(known)} rows most like it otherwise, it is {expected}"
    return Finding(int(column), f"{rows.name(column)} is {rows.cell(row, column)}; {usual}", usual)


def _combination(rows: Rows, row: int, columns: list[int]) -> Finding:
    columns = [column for column in columns if not np.isnan(rows.values[row, column])] or columns[:1]
    cells = phrases.series([f"{rows.name(column)} {rows.cell(row, column)}" for column in columns])
    verdict = "are an odd combination, though none is far out by itself"
    text = f"{cells} {verdict if len(columns) > 1 else 'is not far out, but few normal rows are near it'}"
    return Finding(columns[0], text, "", tuple(columns[1:]))
