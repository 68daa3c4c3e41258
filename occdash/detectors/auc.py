"""The area under the ROC curve."""

import numpy as np

from occdash.arrays import Floats

_FEW_PAIRS = 2500


def auc(target_scores: Floats, outlier_scores: Floats) -> float:
    """The chance that a target scores higher than an outlier. A tie counts one half."""
    ordered = np.sort(outlier_scores)
    wins = ordered.searchsorted(target_scores, "left").sum() + ordered.searchsorted(target_scores, "right").sum()
    return float(wins / (2 * len(target_scores) * len(ordered)))


def column_aucs(target_scores: Floats, outlier_scores: Floats) -> Floats:
    """`auc` for each column. Among few rows, comparing all pairs at once is quicker than sorting column by column."""
    pairs = len(target_scores) * len(outlier_scores)
    if pairs > _FEW_PAIRS:
        return np.array(list(map(auc, target_scores.T, outlier_scores.T)))
    leads = np.sign(target_scores.T[:, :, None] - outlier_scores.T[:, None]).sum(axis=(1, 2))
    aucs: Floats = (leads + pairs) / (2 * pairs)
    return aucs
