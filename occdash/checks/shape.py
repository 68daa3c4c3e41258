"""Do the last readings of a log make a shape that its history never had?"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from occdash.arrays import Floats, Ints
from occdash.checks.base import Finding, Reference
from occdash.checks.rows import Rows
from occdash.checks.signals import WindowCheck
from occdash.detectors.rows import row_squares

_VALUES = 64  # in a shape, of all columns together
_MOST_COLUMNS = 8  # with more, a shape is too short to be one
_KNOWN, _FEWEST = 1500, 3  # shapes to compare with, and separate ones


class Shape(WindowCheck):
    """One test: the distance from the latest rows to the most similar stretch of the history."""

    def __init__(self, reference: Reference) -> None:
        super().__init__(reference)
        known = reference.sample.take(slice(_KNOWN))
        count = len(self.signals.columns)
        self.tests = int(0 < count < _MOST_COLUMNS and len(known) >= _FEWEST * (_VALUES // count))
        if not self.tests:
            return
        self._length, lines = _VALUES // count, known.stretch[1]
        self._known = self._shapes(known).reshape(len(known), -1)
        self._terms = np.vstack([-2 * self._known.T, row_squares(self._known)])
        # A stretch is not compared with those that overlap it.
        squares = np.where(np.abs(lines - lines[:, None]) < self._length, np.inf, self._squares(self._known))
        distances = self._distances(self._known, squares.argmin(axis=1))
        self.set_bars(distances[np.isfinite(squares.min(axis=1))][:, None], self._length // 4, least=0.1)

    def sizes(self, rows: Rows, even_if_over: bool = False) -> Floats:
        whole = rows.stretch[0].age[rows.stretch[1]] >= self._length - 1
        misses = (
            row_squares(rows.shared(self._gaps).reshape(len(rows), -1))
            if even_if_over
            else rows.shared(self._misses).sum(axis=1)
        )
        return np.asarray(np.sqrt(misses * whole, dtype=float)[:, None])

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        column, (past, lines) = int(self.signals.columns[rows.shared(self._misses)[row].argmax()]), rows.stretch
        usual = "it never ran like that in the normal rows"
        return Finding(
            column, f"{rows.name(column)} has taken an unusual course {past.since(lines[row], self._length)}", usual
        )

    def _shapes(self, rows: Rows) -> Floats:
        return self._latest(rows, rows.shared(self.signals.bounded).astype(np.float32))

    def _latest(self, rows: Rows, signals: NDArray[Any]) -> NDArray[Any]:
        """(rows, steps back, columns)."""
        past, lines = rows.stretch
        return np.take(signals, lines[:, None] - np.minimum(np.arange(self._length), past.age[lines, None]), axis=0)

    def _squares(self, shapes: Floats) -> Floats:
        """Less each shape's own squared length."""
        squares: Floats = np.hstack([shapes, np.ones((len(shapes), 1), np.float32)]) @ self._terms
        return squares

    def _distances(self, shapes: Floats, nearest: Ints) -> Floats:
        return np.sqrt(row_squares((shapes - self._known[nearest]).astype(float)))

    def _gaps(self, rows: Rows) -> Floats:
        """(rows, steps back, columns), to the nearest shape."""
        shapes = self._shapes(rows)
        flat = shapes.reshape(len(rows), -1)
        nearest = np.concatenate([self._squares(flat[at : at + 256]).argmin(axis=1) for at in range(0, len(flat), 256)])
        return np.asarray((flat - self._known[nearest]).reshape(shapes.shape))

    def _misses(self, rows: Rows) -> Floats:
        """(rows, columns): the squared gaps, but for gross readings that are over."""
        over = self._latest(rows, rows.shared(self.signals.gross)) & ~rows.shared(self.signals.going_on)[:, None]
        gaps = np.where(over, 0, rows.shared(self._gaps))
        return np.asarray(np.einsum("rsc,rsc->rc", gaps, gaps), dtype=float)
