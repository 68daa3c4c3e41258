"""Do the last readings of a log make a shape that its history never had?"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from occdash.arrays import Floats
from occdash.checks import tuning
from occdash.checks.check import Finding
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.series.windows import WindowCheck
from occdash.detectors.rows import row_squares

_BLOCK_ROWS = 256


class Shape(WindowCheck):
    """One test: the distance from the latest rows to the most similar stretch of the history (a matrix profile)."""

    name = "shape"

    def __init__(self, reference: Reference) -> None:
        super().__init__(reference)
        known = reference.sample.take(slice(tuning.KNOWN_SHAPES))
        columns = len(self.signals.columns)
        self._length = tuning.SHAPE_VALUES // columns if columns else 0
        self.tests = int(tuning.LATELY < self._length <= len(known) / tuning.FEWEST_SHAPES)
        if not self.tests:
            return
        self._known = self._shapes(known).reshape(len(known), -1)
        self._terms = np.vstack([-2 * self._known.T, row_squares(self._known)])
        # A stretch is not compared with those that overlap it.
        lines = known.stretch[1]
        squares = np.where(np.abs(lines - lines[:, None]) < self._length, np.inf, self._squares(self._known))
        distances = np.sqrt(row_squares((self._known - self._known[squares.argmin(axis=1)]).astype(float)))
        self.set_limits(distances[np.isfinite(squares.min(axis=1)), None], self._length)

    def sizes(self, rows: Rows, even_if_over: bool = False) -> Floats:
        past, lines = rows.stretch
        is_whole = past.timeline.age[lines] >= self._length - 1
        if even_if_over:
            squares = row_squares(rows.shared(self._gaps).reshape(len(rows), -1))
        else:
            squares = rows.shared(self._misses).sum(axis=1)
        return np.asarray(np.sqrt(squares * is_whole, dtype=float)[:, None])

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        past, lines = rows.stretch
        column = int(self.signals.columns[rows.shared(self._misses)[row].argmax()])
        text = f"{rows.name(column)} has taken an unusual course {past.timeline.since(lines[row], self._length)}"
        return Finding(column, text, "it never ran like that in the normal rows")

    def _shapes(self, rows: Rows) -> Floats:
        return self._latest(rows, rows.shared(self.signals.bounded).astype(np.float32))

    def _latest(self, rows: Rows, signals: NDArray[Any]) -> NDArray[Any]:
        """An array (rows, steps back, columns)."""
        past, lines = rows.stretch
        return np.take(
            signals, lines[:, None] - np.minimum(np.arange(self._length), past.timeline.age[lines, None]), axis=0
        )

    def _squares(self, shapes: Floats) -> Floats:
        """The squared distances to the known shapes, less each shape's own squared length."""
        squares: Floats = np.hstack([shapes, np.ones((len(shapes), 1), np.float32)]) @ self._terms
        return squares

    def _gaps(self, rows: Rows) -> Floats:
        """The differences (rows, steps back, columns) from the nearest known shape."""
        shapes = self._shapes(rows)
        flat = shapes.reshape(len(rows), -1)
        blocks = (flat[start : start + _BLOCK_ROWS] for start in range(0, len(flat), _BLOCK_ROWS))
        nearest = np.concatenate([self._squares(block).argmin(axis=1) for block in blocks])
        return np.asarray((flat - self._known[nearest]).reshape(shapes.shape))

    def _misses(self, rows: Rows) -> Floats:
        """The squared gaps (rows, columns), without those of gross readings that are over."""
        is_over = self._latest(rows, rows.shared(self.signals.gross)) & ~rows.shared(self.signals.going_on)[:, None]
        gaps = np.where(is_over, 0, rows.shared(self._gaps))
        return np.asarray(np.einsum("rsc,rsc->rc", gaps, gaps), dtype=float)
