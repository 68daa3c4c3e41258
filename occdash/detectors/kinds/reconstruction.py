"""Detectors that compress a row, rebuild it, and measure what was lost."""

from dataclasses import dataclass

import numpy as np

from occdash.arrays import Floats
from occdash.detectors.base import Detector
from occdash.detectors.rows import Query, TrainingSet, row_squares
from occdash.detectors.solvers.lbfgs import minimise


@dataclass(kw_only=True, eq=False)
class PrincipalComponents(Detector):
    """Minus the squared residual from the fewest components that hold more than `variance` of the variance."""

    name = "pca"
    kind = "reconstruction"
    assumes = (
        "Normal rows lie near a flat subspace that holds 90% of their variance. "
        "It catches broken correlations, but not a row far out along the subspace."
    )

    variance: float = 0.9

    def _fit(self, train: TrainingSet) -> None:
        held = train.decomposition.variances.cumsum()
        # Keeping every direction would leave only rounding noise to score.
        self.components = min(int((held <= self.variance * held[-1]).sum()) + 1, train.features - 1)

    def _score(self, query: Query) -> Floats:
        residual = row_squares(query.coordinates[:, self.components :]) + query.off_span
        return np.where(residual > query.train.resolution, -residual, 0.0)


@dataclass(kw_only=True, eq=False)
class Autoencoder(Detector):
    """Minus the squared error of a network with one layer of `hidden` tanh units and a linear output.

    The output layer is solved exactly at each step, so L-BFGS has only the first layer to find and needs few steps.
    """

    name = "autoencoder"
    kind = "reconstruction"
    assumes = (
        "Five nonlinear numbers are enough to rebuild a normal row. "
        "It follows gently curved structure, but with five features or fewer it can copy outliers too."
    )
    min_rows = 3

    hidden: int = 5
    steps: int = 20

    def _fit(self, train: TrainingSet) -> None:
        from scipy.linalg.lapack import dposv

        variances = train.decomposition.variances
        self.scale = float(np.sqrt(variances.sum())) or 1.0
        rows = train.coordinates / self.scale
        inputs = _with_ones(rows)
        columns = inputs.T.copy()
        hidden = np.ones((self.hidden + 1, train.count))
        total = float(np.vdot(rows, rows))
        ridge = 1e-6 * train.count * np.eye(self.hidden + 1)

        def loss(weights: Floats) -> tuple[float, Floats]:
            units = np.tanh(weights.reshape(-1, self.hidden).T @ columns, out=hidden[:-1])
            products = hidden @ rows
            self.decoder = dposv(hidden @ hidden.T + ridge, products)[1]
            outward = self.decoder[:-1]
            back = (outward @ self.decoder.T @ hidden - outward @ columns[:-1]) * (1 - units * units)
            error = total - float(np.vdot(products, self.decoder))
            return error / train.count, (back @ inputs).T.ravel() * (2 / train.count)

        # Each unit starts near one principal axis, so the network begins about as good as five components.
        start = 0.3 * self._generator().standard_normal((inputs.shape[1], self.hidden))
        start[:-1] += np.eye(rows.shape[1], self.hidden)
        weights = minimise(loss, start.ravel(), self.steps)
        loss(weights)
        self.encoder = weights.reshape(-1, self.hidden)

    def _score(self, query: Query) -> Floats:
        rows = query.coordinates / self.scale
        rebuilt = _with_ones(np.tanh(_with_ones(rows) @ self.encoder)) @ self.decoder
        return -(row_squares(rebuilt - rows) * self.scale**2 + query.off_span)


def _with_ones(rows: Floats) -> Floats:
    return np.column_stack([rows, np.ones(len(rows))])
