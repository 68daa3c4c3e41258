"""D, how detectors disagree on one problem, and G, how far apart that puts two problems.

D is kept condensed, as one value for each pair i < j of detectors, and is NaN where either failed.
"""

from itertools import combinations_with_replacement

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.method.threads import on_threads

_BLOCK = 256  # problems compared at once, so that their D stays in the processor's cache


def pairs(detectors: int) -> tuple[Ints, Ints]:
    """The first and the second detector of each place in a condensed D."""
    first, second = np.triu_indices(detectors, k=1)
    return first, second


def disagreement(accepted: Bools, ran: Bools) -> Floats:
    """D (eq. 4) from labels of shape (detectors, rows): the share of rows on which two detectors differ."""
    first, second = pairs(len(accepted))
    if accepted.shape[1] == 0:
        return np.full(len(first), np.nan)
    return np.where(ran[first] & ran[second], (accepted[first] != accepted[second]).mean(axis=1), np.nan)


def distances_to(one: Floats, others: Floats, detectors: int) -> Floats:
    """G (eq. 5) from one D to each of `others`, over the pairs that ran on both. NaN where there is no such pair."""
    return mean_differences_to(one, others) * (detectors - 1) / detectors


def distance_matrix(disagreements: Floats, detectors: int) -> Floats:
    """G between all rows of (problems, pairs)."""
    return mean_differences(disagreements, scale=(detectors - 1) / detectors)


def mean_differences_to(one: Floats, others: Floats) -> Floats:
    """The mean absolute difference from one row to each of `others`, over the columns that neither has as NaN."""
    gaps = np.abs(others - one)
    shared = ~np.isnan(gaps)
    with np.errstate(invalid="ignore"):
        mean: Floats = gaps.sum(axis=1, where=shared) / shared.sum(axis=1)
    return mean


def mean_differences(values: Floats, scale: float = 1.0) -> Floats:
    """The same between all rows, times `scale`. Rows with NaN in the same columns are compared together."""
    from scipy.spatial.distance import cdist

    patterns, pattern_of = np.unique(~np.isnan(values), axis=0, return_inverse=True)
    groups = [np.flatnonzero(pattern_of == number) for number in range(len(patterns))]
    distances = np.full((len(values),) * 2, np.nan)

    def fill(rows: Ints, columns: Ints, shared: Bools) -> None:
        block = cdist(*(values[np.ix_(side, shared)] for side in (rows, columns)), "cityblock")
        block *= scale / shared.sum()
        distances[np.ix_(rows, columns)] = block
        distances[np.ix_(columns, rows)] = block.T

    blocks = [
        (rows[start : start + _BLOCK], pattern)
        for rows, pattern in zip(groups, patterns, strict=True)
        for start in range(0, len(rows), _BLOCK)
    ]
    tiles = [(rows, columns, one & other) for (rows, one), (columns, other) in combinations_with_replacement(blocks, 2)]
    on_threads(lambda tile: fill(*tile), [tile for tile in tiles if tile[2].any()])
    return distances
