"""The area under the ROC curve."""

import numpy as np

from occdash.arrays import Floats


def auc(target_scores: Floats, outlier_scores: Floats) -> float:
    """The chance that a target scores higher than an outlier. A tie counts one half."""
    ordered = np.sort(outlier_scores)
    wins = ordered.searchsorted(target_scores, "left").sum() + ordered.searchsorted(target_scores, "right").sum()
    return float(wins / (2 * len(target_scores) * len(ordered)))
