"""What an atlas says as a whole: its directions, and how its detectors fare."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from occdash.arrays import Floats
from occdash.atlas.atlas import AtlasMap, Entry
from occdash.atlas.profile import Profile
from occdash.detectors.plugin import Plugin
from occdash.detectors.registry import DETECTORS
from occdash.method.distances import pairs
from occdash.method.embedding import Plane, fit_plane

HOME_GROUND = 0.02  # a detector is at home where its AUC is within this of the best
FAILED_AUC = 0.5  # what a failure counts as in a ranking
# Families, for a conclusion about a region. With fewer, even a win on all of them is luck more than 1 time in 20.
FEWEST_IN_REGION = 5


# What people call a detector, the commonest name first.
COMMON_NAMES = {
    "gauss": ("Gaussian", "Mahalanobis distance"),
    "mcd": ("minimum covariance determinant", "robust covariance", "elliptic envelope"),
    "mog": ("mixture of Gaussians", "Gaussian mixture model", "GMM"),
    "parzen": ("Parzen density", "kernel density estimate", "KDE"),
    "naive_parzen": ("naive Parzen density", "kernel density of each feature"),
    "nn": ("nearest neighbour", "nearest neighbor", "1-NN"),
    "knn": ("k nearest neighbours", "k nearest neighbors"),
    "knn_auc": ("k nearest neighbours, tuned on noise", "k nearest neighbors"),
    "nn_ratio": ("nearest neighbour data description", "nearest neighbor", "NNDD"),
    "pca": ("principal component analysis",),
    "autoencoder": ("autoencoder network", "neural network"),
    "svdd": ("one-class SVM", "support vector data description", "one-class support vector machine", "OCSVM"),
    "l1_ball": ("L1 ball", "Manhattan distance"),
    "kcenters": ("k-centres", "k-centers"),
    "mpm": ("minimax probability machine",),
    "lpdd": ("linear programming data description",),
    "kmeans": ("k-means clustering",),
    "som": ("self-organising map", "self-organizing map", "Kohonen map"),
    "mst": ("minimum spanning tree",),
    "two_class": ("trees against artificial outliers", "extra trees"),
    "iforest": ("Isolation Forest",),
    "lof": ("local outlier factor",),
    "ecod": ("empirical cumulative distribution",),
    "alp": ("average localised proximity", "average localized proximity"),
}


@dataclass(frozen=True)
class Standing:
    """A detector's record. Each family of datasets counts once, also in the last three, which are shares.

    `shortfall` is its mean distance below the best AUC. `wins` is how often it is the best, `home_ground` how often
    it is within 0.02 of the best, and `coverage` how often it could be fitted.
    """

    detector: str
    mean_auc: float
    shortfall: float
    wins: float
    home_ground: float
    coverage: float


@dataclass(frozen=True)
class PairGap:
    """How much two detectors disagree on each of two problems, and that pair's share of the distance between them."""

    first: str
    second: str
    on_one: float
    on_other: float
    share: float


def detector_kind(name: str) -> str:
    return DETECTORS.get(name, Plugin).kind


def common_name(name: str) -> str:
    return COMMON_NAMES.get(name, ("",))[0]


def detector_assumes(name: str) -> str:
    return DETECTORS.get(name, Plugin).assumes


def ranking_aucs(profiles: Sequence[Profile]) -> Floats:
    """AUCs (problems, detectors) with failures at 0.5. A problem without outliers has a row of NaN."""
    aucs = np.array([profile.auc for profile in profiles])
    return np.where(np.isnan(aucs) & ~np.isnan(aucs).all(axis=1, keepdims=True), FAILED_AUC, aucs)


def best_aucs(profiles: Sequence[Profile]) -> Floats:
    """Of the detectors that ran: a failure is never the best, even where every AUC is below 0.5."""
    best: Floats = np.fmax.reduce([profile.auc for profile in profiles], axis=1)
    return best


def best_detectors(profile: Profile) -> list[str]:
    """All that tie for the highest AUC; none without outliers."""
    best = profile.best_auc
    return [name for name, auc in profile.auc_by_detector.items() if auc is not None and auc == best]


def shortfalls(profiles: Sequence[Profile]) -> Floats:
    """How far (problems, detectors) each AUC is below the problem's best, with failures at 0.5.

    It is rounded, so that 1 less 0.98 is not above 0.02.
    """
    below: Floats = (best_aucs(profiles)[:, None] - ranking_aucs(profiles)).clip(0).round(9)
    return below


def family_weights(entries: Sequence[Entry]) -> Floats:
    """Weights that sum to 1, and to the same within each family."""
    sizes = Counter(entry.family for entry in entries)
    return np.array([1 / (len(sizes) * sizes[entry.family]) for entry in entries])


def leaderboard(entries: Sequence[Entry]) -> list[Standing]:
    """Rank the detectors by mean AUC, best first. A failure counts as 0.5, and detectors that tie share the win.

    Parameters
    ----------
    entries : some problems of one atlas. Those without outliers are passed over.

    Example
    -------
    >>> entries = occdash.load_atlas("wide").entries
    >>> occdash.leaderboard([entry for entry in entries if entry.real_anomalies])[0].detector
    """
    judged = [entry for entry in entries if entry.profile.mean_auc is not None]
    if not judged:
        return []
    profiles = [entry.profile for entry in judged]
    below, ran = shortfalls(profiles), ~np.isnan([profile.auc for profile in profiles])
    best, at_home = ran & (below == 0), ran & (below <= HOME_GROUND)
    wins = best / best.sum(axis=1, keepdims=True)
    figures = family_weights(judged) @ np.array([ranking_aucs(profiles), below, wins, at_home, ran])
    standings = [
        Standing(name, *column) for name, column in zip(profiles[0].detectors, figures.T.tolist(), strict=True)
    ]
    return sorted(standings, key=lambda standing: -standing.mean_auc)


def mean_disagreement(atlas_map: AtlasMap, entries: Sequence[Entry]) -> Floats:
    """D (detectors, detectors) as a map weighs it, averaged over families. NaN where two never ran together."""
    each = np.array([atlas_map.disagreement(entry.profile) for entry in entries])
    weights = family_weights(entries)
    first, second = pairs(len(atlas_map.protocol.detectors))
    matrix = np.zeros((len(atlas_map.protocol.detectors),) * 2)
    with np.errstate(invalid="ignore"):
        matrix[first, second] = matrix[second, first] = weights @ np.nan_to_num(each) / (weights @ ~np.isnan(each))
    return matrix


def pair_gaps(atlas_map: AtlasMap, one: Profile, other: Profile) -> list[PairGap]:
    """The pairs of detectors that ran on both problems, those that account for most of G first."""
    names, (first, second) = one.detectors, pairs(len(one.detectors))
    on_one, on_other = atlas_map.disagreement(one), atlas_map.disagreement(other)
    gaps = np.abs(on_one - on_other)
    total = np.nansum(gaps) or 1.0
    return [
        PairGap(names[first[at]], names[second[at]], float(on_one[at]), float(on_other[at]), float(gaps[at] / total))
        for at in np.argsort(-gaps, kind="stable")
        if not np.isnan(gaps[at])
    ]


def quantities(entries: Sequence[Entry]) -> dict[str, Floats]:
    """What the paper reads from the map: `sample_size` and `features` as log10, and `mean_auc`."""
    profiles = [entry.profile for entry in entries]
    return {
        "sample_size": np.log10([profile.sample_size for profile in profiles]),
        "features": np.log10([profile.features for profile in profiles]),
        "mean_auc": np.array([profile.mean_auc for profile in profiles], dtype=float),
    }


def directions(entries: Sequence[Entry], points: Floats) -> dict[str, Plane]:
    """The fitted plane of `sample_size` and of `mean_auc` over any view of a map, where the fit is real."""
    found = {}
    values = quantities(entries)
    for name in ("sample_size", "mean_auc"):
        plane = fit_plane(points, values[name])
        if is_real_fit(plane, int(np.count_nonzero(~np.isnan(values[name])))):
            found[name] = plane
    return found


def is_real_fit(plane: Plane, count: int) -> bool:
    """Whether a fit to `count` points has an R² of at least 0.2, which chance reaches less than once in a hundred."""
    from scipy.special import betaincc

    dims = len(plane.slope)
    freedom = count - dims - 1
    if plane.r_squared < 0.2 or freedom <= 0:
        return False
    return bool(betaincc(dims / 2, freedom / 2, min(plane.r_squared, 1)) < 0.01)
