"""Sparse, robust least squares of each of several columns on all the others."""

import numpy as np

from occdash.arrays import Bools, Floats
from occdash.checks import tuning
from occdash.checks.statistics.quantiles import SINGLE_PRECISION, TINY, quantiles

_EXACT = 1e-12  # the share of a variance that rounding leaves unexplained
_COLLINEAR = 1e-9  # a term with less of its variance left adds nothing new
_FARTHEST = 1e9


def fit_each(design: Floats, targets: int) -> Floats:
    """Regress each of the first `targets` columns of the `design` on a few of the other columns.

    Rows with gross residuals are trimmed, and the fit is repeated, so that faulty rows have no say. The result has a
    column of weights for each target, which turns a row's terms into its residual. The last weight is a constant.
    """
    low, centre, high = quantiles(design, (tuning.USUAL[0], 0.5, tuning.USUAL[1]))
    unit = np.where(high > low, high - low, 1.0)
    scaled = ((design - centre) / unit).clip(-_FARTHEST, _FARTHEST)
    whole = ~np.isnan(scaled).any(axis=1)
    if whole.mean() <= 0.5:
        whole[:] = True
    scaled = np.column_stack([np.nan_to_num(scaled), np.ones(len(design))])
    kept = whole
    for _ in range(tuning.TRIMMING_ROUNDS):
        weights = _stepwise(scaled[kept], targets)
        errors = np.abs(scaled @ weights)
        usual = quantiles(errors[whole], (tuning.USUAL_RESIDUAL,)) + SINGLE_PRECISION
        before = kept
        kept = whole & _trimmed(errors / usual / tuning.TRIMMED_RESIDUAL)
        if (before == kept).all():
            break
    weights[:-1] /= unit[:, None]
    weights[-1] -= np.nan_to_num(centre) @ weights[:-1]
    weights *= unit[:targets]
    return weights


def residuals(design: Floats, weights: Floats) -> Floats:
    """An array (rows, targets), with NaN where a term is blank."""
    blank = np.isnan(design)
    if not blank.any():
        return np.asarray(design @ weights[:-1] + weights[-1])
    found = np.where(blank, 0, design) @ weights[:-1] + weights[-1]
    return np.where(blank.astype(np.float32) @ (weights[:-1] != 0) > 0, np.nan, found)


def _trimmed(sizes: Floats) -> Bools:
    """The rows whose sizes are all at most 1, or else all but the worst few."""
    worst = sizes.max(axis=1)
    return np.asarray(worst <= max(1, np.quantile(worst, 1 - tuning.MOST_TRIMMED_RESIDUALS)))


def _stepwise(scaled: Floats, targets: int) -> Floats:
    """Forward selection, and then backward elimination, by the risk inflation criterion."""
    mean = scaled[:, :-1].mean(axis=0)
    centred = scaled[:, :-1] - mean
    covariance = centred.T @ centred / len(scaled)
    least_gain = (2 * np.log(len(mean) + 1) + tuning.TERM_PENALTY) / len(scaled)
    most_terms = min(tuning.MOST_TERMS, len(scaled) // tuning.ROWS_FOR_A_TERM)
    weights = np.eye(len(mean) + 1, targets)
    chosen = _select_forward(covariance, targets, least_gain, most_terms)
    weights[:-1] -= _eliminate_backward(covariance, chosen, least_gain).T
    weights[-1] = -mean @ weights[:-1]
    return weights


def _select_forward(covariance: Floats, targets: int, least_gain: float, most_terms: int) -> Bools:
    """The terms (targets, terms) that join each fit. All fits grow together, by Gram-Schmidt on the covariances."""
    variances = covariance.diagonal()
    each = np.arange(targets)
    # For each target: every term's variance, and its covariance with the target, once the chosen terms are taken out.
    left = np.tile(variances, (targets, 1))
    with_target = covariance[:targets].copy()
    chosen = np.zeros(left.shape, dtype=bool)
    growing = variances[:targets] > 0
    bases: list[Floats] = []
    for _ in range(most_terms):
        gains = np.where(left > _COLLINEAR * variances + TINY, with_target**2 / left.clip(min=TINY), 0)
        gains[each, each] = 0
        best = gains.argmax(axis=1)
        unexplained = left[each, each]
        growing &= (gains[each, best] > least_gain * unexplained) & (unexplained > _EXACT * variances[:targets])
        if not growing.any():
            break
        chosen[each, best] |= growing
        base = covariance[best] - sum(earlier * earlier[each, best, None] for earlier in bases)
        base *= (growing / np.sqrt(left[each, best].clip(min=TINY)))[:, None]
        bases.append(base)
        left -= base**2
        with_target -= base * base[each, each, None]
    return chosen


def _eliminate_backward(covariance: Floats, chosen: Bools, least_gain: float) -> Floats:
    """The slopes (targets, terms) of the `chosen` terms that are still worth having beside the others.

    All fits shrink together. Each has as many places as the longest, and those that are not `used` hold zeros.
    """
    terms = np.argsort(~chosen, axis=1, kind="stable")[:, : chosen.sum(axis=1).max()]
    used = np.take_along_axis(chosen, terms, axis=1)
    slopes = np.zeros(chosen.shape)
    while len(targets := np.flatnonzero(used.any(axis=1))):
        own = terms[targets]
        is_used = used[targets]
        among = covariance[own[:, :, None], own[:, None]] * (is_used[:, :, None] & is_used[:, None])
        with_target = covariance[own, targets[:, None]] * is_used
        inverses = np.linalg.pinv(among, hermitian=True)
        found = (inverses @ with_target[..., None])[..., 0] * is_used
        variances = covariance[targets, targets]
        unexplained = np.maximum(variances - (found * with_target).sum(axis=1), _EXACT * variances)
        losses = np.where(is_used, found**2 / inverses.diagonal(axis1=1, axis2=2).clip(min=TINY), np.inf)
        is_settled = losses.min(axis=1) > least_gain * unexplained
        slopes[targets[is_settled, None], own[is_settled]] = found[is_settled]
        used[targets, losses.argmin(axis=1)] = False
        used[targets[is_settled]] = False
    return slopes
