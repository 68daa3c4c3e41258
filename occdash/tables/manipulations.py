"""The paper's changes to a problem. Each is seeded, and a stronger change includes the milder ones."""

from dataclasses import replace

import numpy as np

from occdash.arrays import Floats
from occdash.tables.problem import Problem


def shift_means(problem: Problem, factor: float) -> Problem:
    """Move the outliers so that the difference between the class means is `factor` times what it was.

    Only numbers move: a category has nothing between its values.
    """
    difference = (_mean(problem.outliers) - _mean(problem.targets)).filled(0) * problem.is_number
    return replace(problem, outliers=problem.outliers + (factor - 1) * difference)


def flip_labels(problem: Problem, count: int, seed: int) -> Problem:
    """Let `count` random targets and as many outliers trade places, so that both classes keep their size."""
    rng = np.random.default_rng(seed)
    from_targets = rng.permutation(len(problem.targets))[:count]
    from_outliers = rng.permutation(len(problem.outliers))[:count]
    targets, outliers = problem.targets.copy(), problem.outliers.copy()
    targets[from_targets], outliers[from_outliers] = problem.outliers[from_outliers], problem.targets[from_targets]
    return replace(problem, targets=targets, outliers=outliers)


def keep_features(problem: Problem, count: int, seed: int) -> Problem:
    """Keep `count` random features. A choice that used the labels would flatter the AUC."""
    kept = np.sort(np.random.default_rng(seed).permutation(problem.features)[:count])
    categories = None if problem.categories is None else problem.categories[kept]
    return Problem(problem.targets[:, kept], problem.outliers[:, kept], problem.name, categories)


def _mean(rows: Floats) -> np.ma.MaskedArray:
    means: np.ma.MaskedArray = np.ma.masked_invalid(rows).mean(axis=0)
    return means
