"""Cross-validating `learned`, for which the outliers must be held out too."""

from collections.abc import Sequence

import numpy as np

from occdash.arrays import Floats
from occdash.detectors.learned import Learned
from occdash.detectors.rows import TrainingSet
from occdash.method.folds import Fold
from occdash.method.scaling import Scaling
from occdash.method.threads import on_threads
from occdash.method.validation import Verdicts
from occdash.scoring.blocks import Blocks
from occdash.scoring.fitting import ALL_ROUND, LEARNED
from occdash.tables.problem import Problem

_PARTS = 5


def learned_verdicts(problem: Problem, folds: Sequence[Fold], blocks: Blocks | None) -> dict[str, Verdicts]:
    """Of `learned` and of the all-round choice within it, in the order of a `HeldOut` on `folds`.

    Each row is scored once, by a model that saw neither it nor its block. That score stands for it in every fold.
    """
    parts = _parts(folds, blocks)
    outliers = np.concatenate([part.outliers for part in parts])

    def hold_out(part: Fold) -> tuple[Floats, Floats]:
        scaling = Scaling(problem.targets[part.train], problem.categories)
        train = TrainingSet(scaling.training, scaling(problem.outliers[np.setdiff1d(outliers, part.outliers)]))
        learned = Learned().fit(train)
        query = train.query(scaling(np.vstack([problem.targets[part.targets], problem.outliers[part.outliers]])))
        scores = np.array([learned.score(query), learned.blend.score(query)])
        return scores, scores - np.array([[learned.threshold], [learned.blend.threshold]])

    by_row = np.zeros((2, 2, len(problem.targets) + len(problem.outliers)))
    for part, found in zip(parts, on_threads(hold_out, parts), strict=True):
        by_row[:, :, np.append(part.targets, len(problem.targets) + part.outliers)] = found
    rows = np.concatenate([np.append(fold.targets, len(problem.targets) + fold.outliers) for fold in folds])
    scores, margins = by_row[:, :, rows]
    return {name: Verdicts(scores[at], margins[at] >= 0) for at, name in enumerate((LEARNED, ALL_ROUND))}


def _parts(folds: Sequence[Fold], blocks: Blocks | None) -> list[Fold]:
    """Folds in which every row is held out exactly once."""
    outliers = np.unique(np.concatenate([fold.outliers for fold in folds]))
    if blocks is None:
        targets = np.append(folds[0].train, folds[0].targets)
        home = np.random.default_rng(0).permutation(len(outliers)) % _PARTS
        part = np.arange(len(targets)) % _PARTS
        return [Fold(targets[part != at], targets[part == at], outliers[home == at]) for at in range(_PARTS)]
    # An outlier that is near no normal row goes to a fold with the rest of its group or stretch of time.
    scored = np.array([np.isin(outliers, fold.outliers) for fold in folds])
    cluster = np.unique(blocks.clusters[1][outliers], return_inverse=True)[1]
    home = np.where(scored.sum(axis=0) == 1, scored.argmax(axis=0), cluster % len(folds))
    return [Fold(fold.train, fold.targets, outliers[home == at]) for at, fold in enumerate(folds)]
