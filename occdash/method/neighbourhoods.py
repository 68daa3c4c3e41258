"""What is near what by G: a layout that keeps neighbours together, regions, and a new point's place in both."""

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.method.embedding import classical

_PERPLEXITY = 20
_DIMENSIONS = 20  # in which k-means works: enough to hold nearly all of G
_STARTS = 100
_MOST_WORK = 200_000  # starts times problems


def neighbour_layout(distances: Floats, flat: Floats) -> Floats:
    """t-SNE of G. It starts from the 2D map `flat`, so that the two layouts face the same way."""
    from sklearn import config_context
    from sklearn.manifold import TSNE

    start = 1e-4 * flat / (flat.std() or 1)  # t-SNE expects to start from a tiny cloud
    perplexity = min(_PERPLEXITY, (len(flat) - 1) / 3)
    with config_context(working_memory=64):  # megabytes of G that are searched for neighbours at once
        points = TSNE(metric="precomputed", init=start, perplexity=perplexity, random_state=0).fit_transform(distances)
    return np.asarray(points, dtype=float).round(4)


def divide(distances: Floats, seed: int = 0) -> Ints:
    """A region's number for each problem, by k-means on G. Region 0 is the largest.

    There are 8 to 15 regions, more on a larger map. Fewer than 16 distinct problems make one region for every two.
    """
    from sklearn.cluster import KMeans

    distinct = len({hash(row.round(9).tobytes()) for row in distances})
    count = int(min(np.clip(round(0.37 * np.sqrt(distinct)), 8, 15), max(distinct // 2, 1)))
    points = classical(distances, min(_DIMENSIONS, len(distances) - 1))
    labels = KMeans(count, n_init=min(_STARTS, _MOST_WORK // len(points) + 1), random_state=seed).fit_predict(points)
    by_size: Ints = np.argsort(-np.bincount(labels), kind="stable").argsort()[labels]
    return by_size


def place_among(points: Floats, distances: Floats) -> Floats:
    """A new point's place in a neighbour layout, from the `points` of its nearest problems and its G to each.

    It minimises t-SNE's pull toward them. That pull weakens with distance, so where the neighbours lie in two
    clumps the point joins the stronger one, and does not land in the gap.
    """
    weights = _weights(distances)
    place: Floats = points[(np.log1p(((points[:, None] - points) ** 2).sum(axis=2)) @ weights).argmin()]
    for _ in range(20):
        pull = weights / (1 + ((points - place) ** 2).sum(axis=1))
        place = pull @ points / pull.sum()
    return place


def vote(labels: Ints, distances: Floats) -> int:
    """The label that a new point's nearest problems favour."""
    return int(np.bincount(labels, _weights(distances)).argmax())


def _weights(distances: Floats) -> Floats:
    """Nearer problems count for more, and an exact copy decides alone."""
    return 1 / (distances + 1e-9) ** 2
