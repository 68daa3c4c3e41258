"""Telling rows apart by their content, so that nothing depends on where a row stands."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from occdash.arrays import Floats, Ints

_BLOCK_CELLS = 2**17


def row_hashes(values: Floats) -> Ints:
    """A 64-bit number for each row of `values`, which equal rows share. It is the sum of its `cell_hashes`."""
    factors = _factors(values.shape[1])
    hashes = np.empty(len(values), dtype=np.uint64)
    size = _BLOCK_CELLS // max(values.shape[1], 1) + 1
    for start in range(0, len(values), size):
        hashes[start : start + size] = _mixed(values[start : start + size], factors).sum(axis=1)
    return hashes.view(np.int64)


def cell_hashes(cells: Floats, column: int) -> Ints:
    """What the cells of one column add to their rows' hashes."""
    return _mixed(cells, _factors(column + 1)[-1:]).view(np.int64)


def _factors(columns: int) -> NDArray[np.uint64]:
    return 2 * np.random.default_rng(0).integers(2**63, size=columns, dtype=np.uint64) + 1


def _mixed(cells: Floats, factors: NDArray[np.uint64]) -> NDArray[np.uint64]:
    # There are many NaNs and two zeros, and each must count as one.
    bits = np.where(np.isnan(cells), np.nan, cells + 0).view(np.uint64)
    mixed: NDArray[np.uint64] = (bits ^ (bits >> 31)) * factors
    mixed ^= mixed >> np.uint64(29)
    return mixed


def shuffled_by_content(hashes: Ints) -> Ints:
    """A permutation of the rows with these hashes, which gives the same sequence in whatever order they came.

    Each copy of a row is numbered and hashed again, so that copies are scattered as in a random permutation.
    """
    order = np.argsort(hashes, kind="stable")
    ordered = hashes[order]
    copy_numbers = np.arange(len(ordered)) - ordered.searchsorted(ordered)
    return order[np.argsort(pd.util.hash_array(ordered + copy_numbers))]
