"""Density models made of Gaussians. They work along the principal axes, so no matrix is features by features."""

from dataclasses import dataclass

import numpy as np

from occdash.arrays import Floats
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

    def _fit(self, train: TrainingSet, rng: np.random.Generator) -> None:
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

    def _fit(self, train: TrainingSet, rng: np.random.Generator) -> None:
        rows = train.coordinates
        nearest = squared_gaps(rows, k_means(rows, self.components, rng)).argmin(axis=1)
        shares = (nearest == np.unique(nearest)[:, None]).astype(float)
        previous = -np.inf
        for _ in range(self.max_steps):
            self._maximise(rows, shares)
            joint = self._log_joint(rows)
            peak = joint.max(axis=0)
            shares = floored_exp(joint - peak)
            total = shares.sum(axis=0)
            shares /= total
            likelihood = np.mean(peak + np.log(total))
            if abs(likelihood - previous) < 1e-3:
                break
            previous = likelihood

    def _maximise(self, rows: Floats, shares: Floats) -> None:
        sizes = shares.sum(axis=1)
        self.means = shares @ rows / sizes[:, None]
        weighted = (rows - self.means[:, None]) * np.sqrt(shares / sizes[:, None])[..., None]
        self.whiteners, log_volumes = _whiten(weighted, self.ridge)
        self.log_weights = np.log(sizes / len(rows)) - log_volumes

    def _log_joint(self, rows: Floats) -> Floats:
        joint: Floats = self.log_weights[:, None] - row_squares((rows - self.means[:, None]) @ self.whiteners) / 2
        return joint

    def _score(self, query: Query) -> Floats:
        joint = self._log_joint(query.coordinates).T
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

    def _fit(self, train: TrainingSet, rng: np.random.Generator) -> None:
        from scipy.special import chdtr, chdtri

        count, features = train.count, train.features
        if features > 50:
            raise DetectorFailure(f"Works up to 50 features, and there are {features}.")
        if count < 2 * features:
            raise DetectorFailure(f"Needs 2 training rows for each of the {features} features, and has too few.")
        self.scale = np.where(train.constant, 1.0, train.centred.std(axis=0))
        rows = train.centred / self.scale
        half = (count + features + 1) // 2
        size = int(2 * half - count + 2 * (count - half) * (1 - self.reject))

        draws = rng.permuted(np.tile(np.arange(count), (self.starts, 1)), axis=1)
        distances, _ = self._estimate(rows, rows[draws[:, : features + 1]])
        distances[0] = self._estimate(rows, rows[None])[0]  # one start is the plain Gaussian
        for _ in range(2):
            distances, volumes = self._concentrate(rows, distances, size)
        distances, volume = distances[[volumes.argmin()]], volumes.min()
        for _ in range(100):
            distances, volumes = self._concentrate(rows, distances, size)
            if volumes[0] >= volume:
                break
            volume = volumes[0]

        # The tightest rows understate the spread by this factor.
        shrinkage = chdtr(features + 2, chdtri(features, 1 - size / count)) / (size / count)
        inliers = distances[0] * shrinkage < chdtri(features, 0.025)
        self._estimate(rows, rows[None, inliers])

    def _concentrate(self, rows: Floats, distances: Floats, size: int) -> tuple[Floats, Floats]:
        return self._estimate(rows, rows[np.sort(distances.argpartition(size - 1, axis=1)[:, :size], axis=1)])

    def _estimate(self, rows: Floats, subsets: Floats) -> tuple[Floats, Floats]:
        """Fit each of (subsets, size, features); return all rows' squared distances, and the log volumes."""
        self.means = subsets.mean(axis=1, keepdims=True)
        # The ridge is there for subsets that lie in a hyperplane, as they do when a column is nearly constant.
        self.whiteners, volumes = _whiten((subsets - self.means) / np.sqrt(max(subsets.shape[1] - 1, 1)), 1e-6)
        return row_squares((rows - self.means) @ self.whiteners), volumes

    def _score(self, query: Query) -> Floats:
        return -row_squares((query.centred / self.scale - self.means[0]) @ self.whiteners[0])


def _whiten(deviations: Floats, ridge: float) -> tuple[Floats, Floats]:
    """For each covariance X'X + ridge I of (sets, rows, features): W with W W' its inverse, and half its log det."""
    from scipy.linalg.lapack import dtrtri

    covariances = deviations.mT @ deviations + ridge * np.eye(deviations.shape[-1])
    try:
        factors = np.linalg.cholesky(covariances)
    except np.linalg.LinAlgError as error:
        raise DetectorFailure("A covariance is singular: the features' scales differ too much.") from error
    whiteners = np.array([dtrtri(factor.T)[0] for factor in factors])
    return whiteners, np.log(np.diagonal(factors, axis1=1, axis2=2)).sum(axis=1)


def _log_normaliser(query: Query, ridge: float) -> Floats:
    """The constant of the density, and the part from the directions in which the variance is the ridge alone."""
    flat = query.features - query.coordinates.shape[1]
    logs: Floats = -(query.features * _LOG_TAU + flat * np.log(ridge) + query.off_span / ridge) / 2
    return logs
