"""D, how detectors disagree on one problem, and G, how far apart that puts two problems.

D is kept condensed, as one value for each pair i < j of detectors, and is NaN where either failed.
"""

import numpy as np

from occdash.arrays import Bools, Floats, Ints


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
    gaps = np.abs(others - one)
    shared = ~np.isnan(gaps)
    with np.errstate(invalid="ignore"):
        mean: Floats = gaps.sum(axis=1, where=shared) / shared.sum(axis=1)
    return mean * (detectors - 1) / detectors


def distance_matrix(disagreements: Floats, detectors: int) -> Floats:
    """G between all rows of (problems, pairs). Problems with the same failures are compared in one block."""
    from scipy.spatial.distance import cdist

    patterns, pattern_of = np.unique(~np.isnan(disagreements), axis=0, return_inverse=True)
    groups = [np.flatnonzero(pattern_of == number) for number in range(len(patterns))]
    distances = np.full((len(disagreements),) * 2, np.nan)
    for number, rows in enumerate(groups):
        for pattern, columns in zip(patterns[number:], groups[number:], strict=True):
            shared = patterns[number] & pattern
            if shared.any():
                block = cdist(*(disagreements[np.ix_(side, shared)] for side in (rows, columns)), "cityblock")
                block *= (detectors - 1) / detectors / shared.sum()
                distances[np.ix_(rows, columns)] = block
                distances[np.ix_(columns, rows)] = block.T
    return distances
