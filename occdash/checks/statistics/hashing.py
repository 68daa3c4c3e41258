"""Telling rows apart by their content, so that nothing depends on where a row stands."""

import numpy as np
import pandas as pd

from occdash.arrays import Floats, Ints

_BLOCK_CELLS = 2**17


def row_hashes(values: Floats) -> Ints:
    """A 64-bit number for each row of `values`, which equal rows share."""
    factors = 2 * np.random.default_rng(0).integers(2**63, size=values.shape[1], dtype=np.uint64) + 1
    hashes = np.empty(len(values), dtype=np.uint64)
    size = _BLOCK_CELLS // max(values.shape[1], 1) + 1
    for start in range(0, len(values), size):
        block = values[start : start + size]
        # There are many NaNs and two zeros, and each must count as one.
        bits = np.where(np.isnan(block), np.nan, block + 0).view(np.uint64)
        mixed = (bits ^ (bits >> 31)) * factors
        hashes[start : start + size] = (mixed ^ (mixed >> 29)).sum(axis=1)
    return hashes.view(np.int64)


def shuffled_by_content(hashes: Ints) -> Ints:
    """A permutation of the rows with these hashes, which gives the same sequence in whatever order they came.

    Each copy of a row is numbered and hashed again, so that copies are scattered as in a random permutation.
    """
    order = np.argsort(hashes, kind="stable")
    ordered = hashes[order]
    copy_numbers = np.arange(len(ordered)) - ordered.searchsorted(ordered)
    return order[np.argsort(pd.util.hash_array(ordered + copy_numbers))]
