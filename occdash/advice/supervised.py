"""Whether an ordinary two-class classifier would serve better than any detector."""

import numpy as np

from occdash.advice.ranking import estimate
from occdash.advice.results import Supervised
from occdash.arrays import Floats
from occdash.data.problem import Problem
from occdash.detectors.rows import TrainingSet
from occdash.method.standardiser import Standardiser
from occdash.method.validation import HeldOut
from occdash.model.blocks import Blocks

MIN_SUPERVISED_OUTLIERS = 50
CLASSIFIER = "kernel ridge classifier"

_WORTHWHILE_LEAD = 0.005


def compare_supervised(problem: Problem, held: HeldOut, best: str, blocks: Blocks | None) -> Supervised | None:
    """None with too few outliers, or where some fold leaves too few of them to learn from."""
    outliers = len(np.unique(held.row[held.is_outlier]))
    if outliers < MIN_SUPERVISED_OUTLIERS or max(len(fold.outliers) for fold in held.folds) > outliers - 10:
        return None
    estimates = estimate(held, np.array([held_out_scores(problem, held), held.scores[best]]), blocks)
    better = estimates.clearly_below(0)[1] and estimates.auc[0] - estimates.auc[1] >= _WORTHWHILE_LEAD
    auc, low, high = np.round([estimates.auc, *estimates.intervals()], 6)[:, 0].tolist()
    return Supervised(CLASSIFIER, auc, low, high, bool(better))


def held_out_scores(problem: Problem, held: HeldOut) -> Floats:
    """Scores in the order of `held`, each from a classifier that never saw its fold.

    The classifier is ridge regression on labels of +1 and -1, with a Gaussian kernel and classes of equal weight.
    One inverse serves all the folds: leaving rows out has a closed form.
    """
    targets, outliers = np.unique(held.row[~held.is_outlier]), np.unique(held.row[held.is_outlier])
    counts = [len(targets), len(outliers)]
    labels, ridge = np.repeat([1.0, -1.0], counts), np.repeat(counts, counts) * 2 / sum(counts)
    inverse = np.linalg.inv(kernel(np.vstack([problem.targets[targets], problem.outliers[outliers]])) + np.diag(ridge))
    weights = inverse @ labels
    scores = []
    for fold in held.folds:
        scored = np.append(targets.searchsorted(fold.targets), len(targets) + outliers.searchsorted(fold.outliers))
        gap = np.flatnonzero(~np.isin(targets, np.append(fold.train, fold.targets)))
        unseen = np.append(scored, gap)
        residuals = np.linalg.solve(inverse[np.ix_(unseen, unseen)], weights[unseen])
        scores.append((labels[unseen] - residuals)[: len(scored)])
    return np.concatenate(scores)


def kernel(rows: Floats) -> Floats:
    """Between standardised rows, with scikit-learn's default width. The added 1 is the intercept."""
    squared = TrainingSet(Standardiser.fit(rows)(rows)).squared_distances
    similarities: Floats = np.exp(-squared / rows.shape[1]) + 1
    return similarities
