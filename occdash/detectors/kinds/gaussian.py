"""Density models made of Gaussians. They work along the principal axes, so no matrix is features by features."""

from dataclasses import dataclass

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.detectors.base import Detector, DetectorFailure
from occdash.detectors.kinds.prototypes import k_means
from occdash.detectors.logspace import floored_exp, log_weighted_sum
from occdash.detectors.rows import Query, TrainingSet, row_squares, squared_gaps

_LOG_TAU = float(np.log(2 * np.pi))


@dataclass(kw_only=True, eq=False)
class Gauss(Detector):
    """The log density of one Gaussian, with the maximum-likelihood covariance plus `ridge` times the identity."""

    name = "gauss"
    kind = "density"
    assumes = (
        "Normal rows form one elliptical cloud. "
        "It needs few rows and catches broken correlations, but misses outliers between clusters."
    )
    is_density = True

    ridge: float = 0.01

    def _fit(self, train: TrainingSet) -> None:
        self.variances = train.decomposition.variances + self.ridge

    def _score(self, query: Query) -> Floats:
        spread = (query.coordinates**2 / self.variances).sum(axis=1) + np.log(self.variances).sum()
        scores: Floats = _log_normaliser(query, self.ridge) - spread / 2
        return scores


@dataclass(kw_only=True, eq=False)
class MixtureOfGaussians(Detector):
    """The log density of a mixture with full covariances plus `ridge`, fitted by EM from a k-means start."""

    name = "mog"
    kind = "density"
    assumes = (
        "Normal rows form up to three elliptical clouds. "
        "It follows separate regimes, but needs many rows for each feature."
    )
    is_density = True
    min_rows = 3

    components: int = 3
    ridge: float = 0.01
    max_steps: int = 25

    def _fit(self, train: TrainingSet) -> None:
        rows = train.coordinates
        nearest = squared_gaps(rows, k_means(rows, self.components, self._generator())).argmin(axis=1)
        shares = (nearest == np.unique(nearest)[:, None]).astype(float)
        columns = rows.T.copy()
        previous = -np.inf
        for _ in range(self.max_steps):
            deviations = self._maximise(rows, columns, shares)
            joint = self._log_joint(deviations)
            peak = joint.max(axis=0)
            shares = floored_exp(joint - peak)
            total = shares.sum(axis=0)
            shares /= total
            likelihood = (peak + np.log(total)).sum() / len(rows)
            if abs(likelihood - previous) < 1e-3:
                break
            previous = likelihood

    def _maximise(self, rows: Floats, columns: Floats, shares: Floats) -> Floats:
        """The M step. It returns the deviations (components, features, rows) from the new means, for the E step."""
        sizes = shares.sum(axis=1, keepdims=True)
        weights = shares / sizes
        self.means = (weights @ rows)[..., None]
        deviations: Floats = columns - self.means
        self.whiteners, log_volumes = _whiten(deviations * np.sqrt(weights)[:, None], self.ridge)
        self.log_weights = np.log(sizes / len(rows)) - log_volumes[:, None]
        return deviations

    def _log_joint(self, deviations: Floats) -> Floats:
        joint: Floats = self.log_weights - _mahalanobis(deviations, self.whiteners) / 2
        return joint

    def _score(self, query: Query) -> Floats:
        joint = self._log_joint(query.coordinates.T - self.means).T
        return log_weighted_sum(joint, np.ones(len(self.means)))[0] + _log_normaliser(query, self.ridge)


@dataclass(kw_only=True, eq=False)
class MinimumCovarianceDeterminant(Detector):
    """Minus the squared Mahalanobis distance under a reweighted FAST-MCD fit (Rousseeuw and Van Driessen, 1999)."""

    name = "mcd"
    kind = "density"
    assumes = (
        "Normal rows form one elliptical cloud, and up to a tenth of the training rows may not belong to it. "
        "It runs only up to 50 features, with at least two rows for each."
    )

    starts: int = 6

    def _fit(self, train: TrainingSet) -> None:
        from scipy.special import chdtr, chdtri

        count, features = train.count, train.features
        if features > 50:
            raise DetectorFailure(f"Works up to 50 features, and there are {features}.")
        if count < 2 * features:
            raise DetectorFailure(f"Needs 2 training rows for each of the {features} features, and has too few.")
        self.scale = np.where(train.constant, 1.0, train.centred.std(axis=0))
        columns = (train.centred / self.scale).T.copy()
        half = (count + features + 1) // 2
        size = int(2 * half - count + 2 * (count - half) * (1 - self.reject))

        draws = self._generator().permuted(np.tile(np.arange(count), (self.starts, 1)), axis=1)
        distances, _ = self._estimate(columns, draws[:, : features + 1])
        distances[0] = self._estimate(columns, np.arange(count)[None])[0]  # one start is the plain Gaussian
        for _ in range(2):
            distances, volumes = self._concentrate(columns, distances, size)
        distances, volume = distances[[volumes.argmin()]], volumes.min()
        for _ in range(100):
            distances, volumes = self._concentrate(columns, distances, size)
            if volumes[0] >= volume:
                break
            volume = volumes[0]

        # The tightest rows understate the spread by this factor.
        shrinkage = chdtr(features + 2, chdtri(features, 1 - size / count)) / (size / count)
        inliers = distances[0] * shrinkage < chdtri(features, 0.025)
        self._estimate(columns, np.flatnonzero(inliers)[None])

    def _concentrate(self, columns: Floats, distances: Floats, size: int) -> tuple[Floats, Floats]:
        return self._estimate(columns, np.sort(distances.argpartition(size - 1, axis=1)[:, :size], axis=1))

    def _estimate(self, columns: Floats, subsets: Ints) -> tuple[Floats, Floats]:
        """Fit each of the `subsets` (sets, size) of rows. Return all rows' squared distances, and the log volumes."""
        size = subsets.shape[1]
        chosen = columns.take(subsets, axis=1).swapaxes(0, 1)
        self.means = chosen.sum(axis=2, keepdims=True) / size
        chosen -= self.means
        chosen *= 1 / np.sqrt(max(size - 1, 1))
        # The ridge is there for subsets that lie in a hyperplane, as they do when a column is nearly constant.
        self.whiteners, volumes = _whiten(chosen, 1e-6)
        return _mahalanobis(columns - self.means, self.whiteners), volumes

    def _score(self, query: Query) -> Floats:
        scores: Floats = -_mahalanobis((query.centred / self.scale).T - self.means, self.whiteners)[0]
        return scores


def _whiten(deviations: Floats, ridge: float) -> tuple[Floats, Floats]:
    """For each covariance XX' + ridge I of (sets, features, rows): W with W'W its inverse, and half its log det."""
    from scipy.linalg.lapack import dpotrf, dtrtri

    whiteners = deviations @ deviations.mT
    diagonals = np.einsum("sii->si", whiteners)
    diagonals += ridge
    for matrix in whiteners.mT:  # Each becomes its Cholesky factor and then the inverse of that, in place.
        if dpotrf(matrix, overwrite_a=True)[1]:
            raise DetectorFailure("A covariance is singular: the features' scales differ too much.")
        dtrtri(matrix, overwrite_c=True)
    return whiteners, -np.log(diagonals).sum(axis=1)


def _mahalanobis(deviations: Floats, whiteners: Floats) -> Floats:
    """The squared distances (sets, rows) of (sets, features, rows)."""
    return row_squares((whiteners @ deviations).mT)


def _log_normaliser(query: Query, ridge: float) -> Floats:
    """The constant of the density, and the part from the directions in which the variance is the ridge alone."""
    flat = query.features - query.coordinates.shape[1]
    logs: Floats = -(query.features * _LOG_TAU + flat * np.log(ridge) + query.off_span / ridge) / 2
    return logs
