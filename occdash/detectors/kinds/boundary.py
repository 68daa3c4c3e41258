"""Detectors that fit a boundary around the targets. Kernel widths default to the median distance between them."""

from dataclasses import dataclass

import numpy as np

from occdash.arrays import Floats
from occdash.detectors.base import Detector, DetectorFailure, midpoint_quantile
from occdash.detectors.logspace import floored_exp, log_weighted_sum
from occdash.detectors.rows import Query, TrainingSet, row_squares
from occdash.detectors.solvers.minimax import minimise_worst
from occdash.detectors.solvers.quadratic import minimise_on_simplex

_ON_BOUNDARY = 1e-6  # a copy of a row that defines the boundary is accepted, whatever the rounding


@dataclass(kw_only=True, eq=False)
class SupportVectorDescription(Detector):
    """The log of the kernel sum of SVDD (Tax and Duin, 2004), with the kernel exp(-distance² / `sigma`²)."""

    name = "svdd"
    kind = "boundary"
    assumes = (
        "A smooth closed boundary separates normal rows from the rest; this is the one-class SVM. "
        "It needs no density estimate, but depends much on its kernel width."
    )

    sigma: float | None = None

    def _fit(self, train: TrainingSet) -> None:
        self.rate = -1 / (self.sigma or train.typical_distance) ** 2
        self.cap = 1 / (self.reject * train.count)
        weights = minimise_on_simplex(floored_exp(self.rate * train.squared_distances), self.cap, 1e-10)
        self.support = np.flatnonzero(weights > 1e-8)
        self.weights = weights[self.support]

    def _score(self, query: Query) -> Floats:
        return log_weighted_sum(self.rate * query.squared_distances[:, self.support], self.weights)[0]

    def _threshold(self, train: TrainingSet) -> float:
        free = self.support[self.weights < self.cap - 1e-12]
        sums = np.exp(self._score(train)[free if len(free) else self.support])
        return float(np.log(sums.mean())) - _ON_BOUNDARY


@dataclass(kw_only=True, eq=False)
class MinimaxProbabilityMachine(Detector):
    """The single-class MPM (Lanckriet et al., 2003), with the kernel of `svdd`, on a scale that keeps its ranks."""

    name = "mpm"
    kind = "boundary"
    assumes = (
        "In kernel space, normal rows lie far from the origin compared with their spread. "
        "It fits the training rows very closely, so its own threshold rejects many new ones."
    )

    sigma: float | None = None

    def _fit(self, train: TrainingSet) -> None:
        from scipy.linalg.lapack import dposv

        self.rate = -1 / (self.sigma or train.typical_distance) ** 2
        centred = floored_exp(self.rate * train.squared_distances)
        means = centred.mean(axis=0)
        centred -= means
        covariance = centred.T @ centred
        covariance /= train.count
        covariance.flat[:: train.count + 1] += 1e-6
        direction = dposv(covariance.T, means, overwrite_a=True)[1]
        margin = np.sqrt(means @ direction)
        kappa = np.sqrt(self.reject / (1 - self.reject))
        if margin <= kappa:
            raise DetectorFailure("No hyperplane keeps that share of the targets from the origin.")
        self.weights = direction / (margin * (margin - kappa))
        self.training_values = centred @ self.weights + means @ self.weights

    def _score(self, query: Query) -> Floats:
        return _keep_ranks(*log_weighted_sum(self.rate * query.squared_distances, self.weights))

    def _threshold(self, train: TrainingSet) -> float:
        value = np.array(midpoint_quantile(self.training_values, self.reject))
        return float(_keep_ranks(np.log(np.abs(value)), np.sign(value))) - 1e-12


def _keep_ranks(logs: Floats, signs: Floats) -> Floats:
    """A rising function of sign * exp(log) that does not underflow. MPM's sums can be negative."""
    return signs * np.where(logs < 0, 1 / (1 - logs), 1 + logs)


@dataclass(kw_only=True, eq=False)
class LinearProgrammingDescription(Detector):
    """LPDD (Pekalska et al., 2003) on the dissimilarity tanh(distance ** `power` / (2 `scale`)).

    The score is the log of one minus the weighted dissimilarity, which still ranks rows where tanh has reached 1.
    """

    name = "lpdd"
    kind = "boundary"
    assumes = (
        "A normal row has a small weighted distance to a few prototype rows. "
        "It gives a compact, nearly convex region, and ignores holes inside it."
    )

    scale: float | None = None
    power: float = 1

    def _fit(self, train: TrainingSet) -> None:
        self.fitted_scale = self.scale or train.typical_distance**self.power
        dissimilarity = np.tanh(train.squared_distances ** (self.power / 2) / (2 * self.fitted_scale))
        weights, self.radius = minimise_worst(dissimilarity, 1 / (self.reject * train.count))
        self.prototypes = np.flatnonzero(weights > 1e-10)
        self.weights = weights[self.prototypes]

    def _score(self, query: Query) -> Floats:
        scaled = query.squared_distances[:, self.prototypes] ** (self.power / 2) / self.fitted_scale
        return log_weighted_sum(np.log(2 / (1 + floored_exp(-scaled))) - scaled, self.weights)[0]

    def _threshold(self, train: TrainingSet) -> float:
        return float(np.log(max(1 - self.radius, 1e-12))) - _ON_BOUNDARY


@dataclass(kw_only=True, eq=False)
class L1Ball(Detector):
    """Minus the weighted Manhattan distance to the mean, with the weights under which the farthest row is nearest."""

    name = "l1_ball"
    kind = "boundary"
    assumes = (
        "Normal rows stay near their mean in a few tightly bounded features. "
        "It ignores the other features, constant ones too."
    )

    def _fit(self, train: TrainingSet) -> None:
        varying = np.flatnonzero(row_squares(train.centred.T) > 1e-9 * (train.count - 1))
        if not len(varying):
            raise DetectorFailure("Every feature is constant.")
        deviations = train.centred.take(varying, axis=1)
        weights, _ = minimise_worst(np.abs(deviations, out=deviations), 1.0, tolerance=1e-5)
        self.used, self.weights = varying[weights > 0], weights[weights > 0]

    def _score(self, query: Query) -> Floats:
        # Many rows lie exactly on the ball, and rounding must not decide their order.
        distances: Floats = (np.abs(query.centred[:, self.used]) @ self.weights).astype(np.float32).astype(float)
        return -distances
