"""Which rows each fit trains on and scores."""

from dataclasses import dataclass, replace

import numpy as np

from occdash.arrays import Ints
from occdash.errors import InputError
from occdash.method.protocol import Protocol

MIN_OUTLIERS = 3  # fewer say too little for an AUC, or for D


@dataclass(frozen=True, eq=False)
class Fold:
    """Row numbers: `train` and `targets` count within a problem's targets, `outliers` within its outliers."""

    train: Ints
    targets: Ints
    outliers: Ints


def make_folds(targets: int, outliers: int, protocol: Protocol) -> list[Fold]:
    """Repeated stratified folds over a sample of the rows, one repeat after the other.

    The two classes are drawn from separate streams, so labelling outliers changes nothing for the targets.
    """
    if targets < protocol.folds:
        raise InputError(f"A profile needs at least {protocol.folds} targets, and there are {targets}.")
    target_rng, outlier_rng = np.random.default_rng(protocol.seed).spawn(2)
    used_targets = target_rng.permutation(targets)[: protocol.max_targets]
    used_outliers = outlier_rng.permutation(outliers)[: protocol.max_outliers if outliers >= MIN_OUTLIERS else 0]
    folds = []
    for _ in range(1 if len(used_targets) > protocol.single_repeat_above else protocol.repeats):
        target_parts = np.array_split(target_rng.permutation(used_targets), protocol.folds)
        outlier_parts = np.array_split(outlier_rng.permutation(used_outliers), protocol.folds)
        for part, held_out in enumerate(target_parts):
            train = np.concatenate(target_parts[:part] + target_parts[part + 1 :])
            scored = outlier_parts[part] if len(used_outliers) >= protocol.folds else used_outliers
            folds.append(Fold(train, held_out, scored))
    return folds


def thin_folds(folds: list[Fold], size: int, seed: int) -> list[Fold]:
    """The same folds with at most `size` training targets each. A smaller size keeps a subset of a larger one."""
    rng = np.random.default_rng(seed)
    return [replace(fold, train=rng.permutation(fold.train)[:size]) for fold in folds]
