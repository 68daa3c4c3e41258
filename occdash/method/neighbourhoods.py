"""A layout that keeps neighbours together, and a new point's place in it."""

import numpy as np

from occdash.arrays import Floats

_PERPLEXITY = 20


def neighbour_layout(distances: Floats, flat: Floats) -> Floats:
    """t-SNE of the distances. It starts from the 2D map `flat`, so that the two layouts face the same way."""
    from sklearn import config_context
    from sklearn.manifold import TSNE

    start = 1e-4 * flat / (flat.std() or 1)  # t-SNE expects to start from a tiny cloud
    perplexity = min(_PERPLEXITY, (len(flat) - 1) / 3)
    with config_context(working_memory=64):  # megabytes that are searched for neighbours at once
        points = TSNE(metric="precomputed", init=start, perplexity=perplexity, random_state=0).fit_transform(distances)
    return np.asarray(points, dtype=float).round(4)


def place_among(points: Floats, distances: Floats) -> Floats:
    """A new point's place in a neighbour layout, from the `points` of its nearest problems and its distance to each.

    It minimises t-SNE's pull toward them. That pull weakens with distance, so where the neighbours lie in two
    clumps the point joins the stronger one, and does not land in the gap.
    """
    weights = _weights(distances)
    place: Floats = points[(np.log1p(((points[:, None] - points) ** 2).sum(axis=2)) @ weights).argmin()]
    for _ in range(20):
        pull = weights / (1 + ((points - place) ** 2).sum(axis=1))
        place = pull @ points / pull.sum()
    return place


def _weights(distances: Floats) -> Floats:
    """Nearer problems count for more, and an exact copy decides alone."""
    return 1 / (distances + 1e-9) ** 2
