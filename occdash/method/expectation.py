"""What some of a row's features are expected to be, given the others: linear regression of each on the rest."""

import numpy as np

from occdash.arrays import Floats
from occdash.detectors.rows import TrainingSet, row_squares

_STEPS = 20


class Expectation:
    """A Gaussian whose covariance gets a ridge that grows with the features for each row.

    Its precision is kept as principal axes, so no matrix is features by features.
    """

    def __init__(self, rows: Floats) -> None:
        train = TrainingSet(rows)
        self.mean = train.mean
        self.ridge = 0.001 + 0.3 * train.features / train.count
        self.axes, variances = train.decomposition.axes, train.decomposition.variances
        self._weighted_axes = self.axes * (variances / (variances + self.ridge))

    def times_precision(self, centred: Floats) -> Floats:
        product: Floats = (centred - centred @ self.axes @ self._weighted_axes.T) / self.ridge
        return product

    def fill(self, rows: Floats) -> Floats:
        """With the likeliest values in place of NaN, by conjugate gradients on all the rows at once."""
        unknown = np.isnan(rows)
        centred = np.where(unknown, 0, rows - self.mean)
        residual = -self.times_precision(centred) * unknown
        direction, size = residual, row_squares(residual)
        for _ in range(_STEPS):
            if not (moving := size > 1e-18).any():
                break
            change = self.times_precision(direction) * unknown
            step = np.divide(size, np.einsum("ij,ij->i", direction, change), out=np.zeros(len(rows)), where=moving)
            centred += step[:, None] * direction
            residual = residual - step[:, None] * change
            size, before = row_squares(residual), size
            direction = residual + np.divide(size, before, out=np.zeros(len(rows)), where=moving)[:, None] * direction
        return np.where(unknown, centred + self.mean, rows)
