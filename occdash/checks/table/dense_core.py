"""The dense core of unlabelled rows. Outliers hide each other from a detector, but not if it knows only the core."""

import numpy as np

from occdash.arrays import Bools
from occdash.checks import tuning
from occdash.checks.rows import Rows
from occdash.checks.table.neighbours import scaling_of
from occdash.detectors.rows import TrainingSet


def dense_core(rows: Rows) -> Bools:
    """The rows that have more close neighbours than a cluster of faults could give them, and whole subgroups."""
    distances = TrainingSet(scaling_of(rows).training).squared_distances
    neighbours = max(int(tuning.UNLABELLED_CONTAMINATION * len(rows)), 2)
    reach = np.partition(distances, neighbours, axis=1)[:, neighbours]
    outside = np.ones(len(rows), dtype=bool)
    outside[np.argsort(reach, kind="stable")[: int(tuning.CORE_SHARE * len(rows))]] = False
    # A row whose neighbours are mostly outside too belongs to a large group that is merely less dense.
    is_neighbour = distances[outside] <= reach[outside, None]
    outside[outside] = (is_neighbour & outside).sum(axis=1) < tuning.NEARLY_ALL_OF_A_GROUP * is_neighbour.sum(axis=1)
    return ~outside | in_named_subgroups(rows, outside)


def in_named_subgroups(rows: Rows, apart: Bools) -> Bools:
    """The rows of any category, such as a site, that is common enough to explain why nearly all of them lie `apart`."""
    explained = np.zeros(len(rows), dtype=bool)
    fewest = max(tuning.NAMED_SUBGROUP * len(rows), tuning.SMALLEST_GROUP)
    for values in rows.values[:, rows.encoder.has_words].T:
        categories = np.nan_to_num(values + 1).astype(int)  # 0 is a blank
        counts = np.bincount(categories)
        is_subgroup = (counts >= fewest) & (np.bincount(categories, apart) > tuning.NEARLY_ALL_OF_A_GROUP * counts)
        explained |= is_subgroup[categories] & (categories > 0)
    return explained
