"""A search for a few nearest rows that is quick enough for millions of queries."""

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.detectors.rows import row_squares

_BLOCK_CELLS = 2**17  # distances at a time, so that they stay in the processor's cache
_GROUP = 16
_NONE = slice(0)


class NearestRows:
    """By Euclidean distance. The centre is made of the rows' own values, so that rows on a grid tie exactly."""

    def __init__(self, rows: Floats) -> None:
        self.count, self._groups = len(rows), -(-len(rows) // _GROUP)
        sample = np.sort(rows[:: len(rows) // 100 + 1], axis=0)
        self._centre = sample[len(sample) // 2]
        centred = rows - self._centre
        # One product then gives each squared distance, less the query's own squared length.
        self._terms = np.zeros((rows.shape[1] + 1, self._groups * _GROUP))
        self._terms[:-1, : self.count] = -2 * centred.T
        self._terms[-1] = np.append(row_squares(centred), np.full(self._terms.shape[1] - self.count, 1e300))

    def find(self, rows: Floats, count: int, own: Ints | None = None, ignored: slice = _NONE) -> Ints:
        """The positions (rows, count) of the nearest, in no order.

        No row finds the position that it has in `own`, and the `ignored` features do not count.
        """
        queries = np.hstack([rows - self._centre, np.ones((len(rows), 1))])
        terms = self._terms
        if ignored != _NONE:
            queries[:, ignored], terms = 0, terms.copy()
            terms[-1] -= row_squares(terms[ignored].T) / 4
        size = max(_BLOCK_CELLS // self._terms.shape[1], 32)
        found = np.empty((len(rows), count), dtype=int)
        for start in range(0, len(rows), size):
            block = slice(start, start + size)
            distances = queries[block] @ terms
            if own is not None:
                lines = np.flatnonzero(own[block] >= 0)
                distances[lines, own[block][lines]] = np.inf
            found[block] = self._smallest(distances, count)
        return found

    def _smallest(self, distances: Floats, count: int) -> Ints:
        if self._groups < 4 * count:
            return distances.argpartition(count - 1, axis=1)[:, :count]
        # The nearest all lie in the groups with the smallest minima, and a minimum is far quicker than a selection.
        lines = np.arange(len(distances))[:, None]
        groups = distances.reshape(len(distances), _GROUP, -1).min(axis=1).argpartition(count - 1, axis=1)[:, :count]
        members = (groups[:, :, None] + self._groups * np.arange(_GROUP)).reshape(len(distances), -1)
        nearest = distances.take(members + lines * distances.shape[1]).argpartition(count - 1, axis=1)[:, :count]
        smallest: Ints = members[lines, nearest]
        return smallest
