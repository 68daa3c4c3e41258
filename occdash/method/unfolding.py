"""The distance of the unfolded map: G, plus the differences in AUC that G leaves out.

Detectors agree both where a problem is trivial and where it is hopeless, so G puts the two together. E, the mean
absolute difference between two problems' AUCs over the detectors that ran on both, parts them again. This is an
addition to Tax and Duin's method.
"""

from dataclasses import dataclass

import numpy as np

from occdash.arrays import Floats

# Of E against G. Among 1/4, 1/2 and 1, this is the least that leaves no problem of the wide atlas on a fold.
AUC_WEIGHT = 0.5
# The medians of a larger atlas come from so many of its problems, evenly spaced, to spare a copy of each matrix.
_MOST_PROBLEMS = 2000


@dataclass(frozen=True)
class Unfolding:
    """An atlas's median G and median E between two problems, which make the two comparable."""

    median_g: float
    median_e: float

    @classmethod
    def of(cls, g: Floats, e: Floats) -> "Unfolding":
        """From the matrices of G and of E between all of an atlas's problems."""
        return cls(_typical(g), _typical(e))

    def distances(self, g: Floats, e: Floats) -> Floats:
        """G / median G + 1/2 E / median E."""
        distances = g / self.median_g
        distances += e * (AUC_WEIGHT / self.median_e)
        return distances


def _typical(matrix: Floats) -> float:
    """The median between two problems. Where most are copies of each other that is 0, and the mean serves."""
    step = -(-len(matrix) // _MOST_PROBLEMS)
    sample = matrix[::step, ::step]
    values = sample[np.triu_indices(len(sample), k=1)]
    return float(np.nanmedian(values) or np.nanmean(values) or 1)
