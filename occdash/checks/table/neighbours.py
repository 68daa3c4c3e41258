"""The normal rows most like a given one, and what it has that they have not."""

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import phrases, tuning
from occdash.checks.check import Finding
from occdash.checks.ranges import written_range
from occdash.checks.rows import Rows
from occdash.detectors.nearest import NearestRows
from occdash.method.scaling import Scaling, ScalingRule

NO_COLUMN = -1


def scaling_of(rows: Rows, rule: ScalingRule = "robust") -> Scaling:
    """Missing-value codes were made blanks when the rows were encoded, so no other value is taken for one."""
    return Scaling(rows.features, rows.encoder.categories, rule, missing_code_share=np.inf)


class Neighbours:
    """Searches among the `rows` that the `scaling` was fitted on."""

    def __init__(self, rows: Rows, scaling: Scaling) -> None:
        self._rows = rows
        self._scaling = scaling
        self._starts = rows.encoder.starts
        self._nearest = NearestRows(scaling.training)

    def most_like(self, rows: Rows, count: int, without: Ints) -> Ints:
        """The places (rows, count) of the nearest rows, in order. Each row's column `without` does not count."""
        features = self._scaling(rows.features)
        own_places = rows.places_in(self._rows)
        columns = len(self._starts) - 1
        without = np.where((without < columns) & (columns > 1), without, NO_COLUMN)
        found = np.empty((len(rows), min(count, len(self._rows) - 1)), dtype=int)
        for column in np.unique(without).tolist():
            some = np.flatnonzero(without == column)
            ignored = slice(0) if column == NO_COLUMN else slice(*self._starts[column : column + 2])
            near = np.sort(self._nearest.find(features[some], found.shape[1], own_places[some], ignored), axis=1)
            gaps = self._scaling.training[near] - features[some, None]
            gaps[:, :, ignored] = 0
            found[some] = np.take_along_axis(near, (gaps**2).sum(axis=2).argsort(axis=1, kind="stable"), axis=1)
        return found

    def explain(self, rows: Rows) -> list[Finding]:
        """A column is to blame if the row is near normal rows without it, and they all have other values there."""
        suspects = self._suspect_columns(rows)
        # The neighbours so far were drawn towards the odd value, so a second search leaves its column out.
        near = self.most_like(rows, tuning.COMPARED_NEIGHBOURS, suspects[:, 0])
        theirs = self._rows.values[near, suspects[:, :1]]
        return [
            _unlike(rows, row, columns[0], theirs[row]) or _combination(rows, row, columns)
            for row, columns in enumerate(suspects.tolist())
        ]

    def _suspect_columns(self, rows: Rows) -> Ints:
        """For each row, the few columns that account for most of its distance from its neighbours."""
        near = self.most_like(rows, tuning.COMPARED_NEIGHBOURS, np.full(len(rows), NO_COLUMN))
        squares = (self._scaling.training[near] - self._scaling(rows.features)[:, None]) ** 2
        by_column = np.add.reduceat(squares[:, :, : self._starts[-1]], self._starts[:-1], axis=2)
        without_column = np.sort(squares.sum(axis=2, keepdims=True) - by_column, axis=1)
        rest = without_column[:, : tuning.SIMILAR_ROWS].mean(axis=1)
        blame = by_column.mean(axis=1) / (rest + tuning.LEAST_SQUARED_DISTANCE)
        blame[np.isnan(rows.values[:, : blame.shape[1]])] = -np.inf
        return np.argsort(-blame, axis=1, kind="stable")[:, : tuning.MOST_NAMED]


def _unlike(rows: Rows, row: int, column: int, theirs: Floats) -> Finding | None:
    """The finding that a cell is unlike `theirs`, those of the row's neighbours, if it clearly is."""
    value = rows.values[row, column]
    known = theirs[~np.isnan(theirs)]
    if len(rows.encoder.columns) == 1 or len(known) < len(theirs) / 2 or np.isnan(value) or value in known:
        return None
    expected = None
    if rows.encoder.has_words[column]:
        counts = np.bincount(known.astype(int))
        if counts.max() >= tuning.NEARLY_ALL_OF_A_GROUP * len(known):
            expected = f"{'' if counts.max() == len(known) else 'mostly '}{rows.show(column, counts.argmax())}"
    else:
        margin = tuning.CLEARLY_OUTSIDE * np.ptp(known)
        if not known.min() - margin <= value <= known.max() + margin:
            expected = written_range(rows, column, known.min(), known.max(), value)
    if expected is None:
        return None
    return Finding.of_cell(rows, row, column, f"in the {len(known)} rows most like it otherwise, it is {expected}")


def _combination(rows: Rows, row: int, columns: list[int]) -> Finding:
    columns = [column for column in columns if not np.isnan(rows.values[row, column])] or columns[:1]
    cells = phrases.enumeration([f"{rows.name(column)} {rows.cell(row, column)}" for column in columns])
    if len(columns) == 1:
        return Finding(columns[0], f"{cells} is not far out, but few normal rows are near it", "")
    text = f"{cells} are an odd combination, though none is far out by itself"
    return Finding(columns[0], text, "", tuple(columns[1:]))
