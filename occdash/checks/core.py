"""The all-round check of a table against itself. Outliers hide each other, but not from a core that holds none."""

import numpy as np

from occdash.arrays import Bools, Floats
from occdash.checks.all_round import AllRound, Recipe
from occdash.checks.base import Reference
from occdash.checks.likeness import robust_scaling
from occdash.checks.rows import Rows
from occdash.detectors.blend import Blend
from occdash.detectors.rows import TrainingSet

CLUMP = 0.085  # rows that lie together vouch for each other from about a tenth of the table on
SUBGROUP = 0.025  # and from about 3% on, if they share a word

_ROWS, _CORE, _NEIGHBOURS = 2000, 0.8, 16


class Core(AllRound):
    """`blend`, fitted on the rows that are nearest to their nearest tenth, and on any subgroup that is dense itself."""

    def __init__(self, reference: Reference) -> None:
        sample = reference.normal.take(slice(_ROWS))
        blend = Blend(k=_NEIGHBOURS, closest=_NEIGHBOURS)
        super().__init__(sample.take(_core(sample)), Recipe(blend, "robust", sample.features[:0]))

    def oddness(self, rows: Rows) -> Floats:
        """No row is its own neighbour."""
        assert isinstance(self.detector, Blend)
        distance, _, extremes = self.detector.views(self.query(rows), rows.places_in(self.rows))
        oddness: Floats = (distance + extremes) / 2
        return oddness


def _core(sample: Rows) -> Bools:
    distances = TrainingSet(robust_scaling(sample).training).squared_distances
    clump = max(int(CLUMP * len(sample)), 2)
    reach = np.partition(distances, clump, axis=1)[:, clump]
    outside = np.ones(len(sample), dtype=bool)
    outside[np.argsort(reach, kind="stable")[: int(_CORE * len(sample))]] = False
    near = distances[outside] <= reach[outside, None]
    outside[outside] = (near & outside).sum(axis=1) < 0.7 * near.sum(axis=1)
    return ~outside | in_subgroups(sample, outside)


def in_subgroups(rows: Rows, apart: Bools) -> Bools:
    """The rows with a word that is common enough to explain why nearly all of them lie `apart`."""
    explained = np.zeros(len(rows), dtype=bool)
    for words in rows.values[:, rows.encoder.has_words].T:
        words = np.nan_to_num(words + 1).astype(int)
        counts = np.bincount(words)
        subgroup = (counts >= max(SUBGROUP * len(rows), 5)) & (np.bincount(words, apart) > 0.75 * counts)
        explained |= subgroup[words] & (words > 0)
    return explained
