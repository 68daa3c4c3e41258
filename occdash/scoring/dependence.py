"""A log's rows resemble their neighbours, so its history says less than their number suggests."""

import numpy as np
import pandas as pd

from occdash.arrays import Floats


def independent_rows(series: Floats) -> float:
    """How many independent values would say as much: by the ranks' autocorrelation, up to where it first fades."""
    ranks = pd.Series(series).rank().to_numpy() - (len(series) + 1) / 2
    covariances = np.fft.irfft(np.abs(np.fft.rfft(ranks, 2 * len(ranks))) ** 2)[: len(ranks)]
    correlations = covariances / (covariances[0] + 1e-300)
    return len(series) / max(2 * float(correlations[np.logical_and.accumulate(correlations > 0)].sum()) - 1, 1)


def log_margin(oddness: Floats) -> float:
    """What a log's surprises are divided by, from the `oddness` of its held-out history in order of time.

    Even a long history leaves a margin, since a healthy machine does not stay quite as it was.
    """
    return float(1.8 + 6 / np.sqrt(independent_rows(oddness)))
