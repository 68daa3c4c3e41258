"""What happened along a trace, in words made from its numbers. They forecast nothing: the advice does that."""

from collections.abc import Callable
from math import log2

from occdash.tables.table import counted

Curve = list[tuple[float, float]]  # each step's value and best AUC, by rising value; at least two
RISING = 0.01  # the gain in AUC from doubling the targets that counts as still rising
_RISING_SHARE = 0.05  # and its least share of the way to 1, since a low AUC is a noisy one
_NOTICEABLE = 0.02  # a smaller change in AUC counts as none
_CHANCE = 0.6  # the best of many detectors reaches this by luck


def _last_doubling(curve: Curve) -> Curve:
    """The last step, and the one nearest to half of it: over a shorter way, the gain would be mostly noise."""
    return [min(curve[:-1], key=lambda step: abs(log2(2 * step[0] / curve[-1][0]))), curve[-1]]


def still_rising(curve: Curve) -> bool:
    (fewer, before), (most, after) = _last_doubling(curve)
    return after >= _CHANCE and (after - before) / max(log2(most / fewer), 1) >= max(
        RISING, _RISING_SHARE * (1 - before)
    )


def _sample_size(curve: Curve) -> str:
    (fewer, before), (most, after) = _last_doubling(curve)
    change = f"from {before:.3f} with {fewer:,g} normal rows to {after:.3f} with {most:,g}"
    if still_rising(curve):
        return f"The best detector's AUC was still rising, {change}."
    if after < _CHANCE:
        return f"The best detector's AUC goes {change}, which is near chance."
    return f"The best detector's AUC goes {change}, which is no clear rise."


def _features(curve: Curve) -> str:
    (most, full), held = curve[-1], _held(curve[::-1])
    fewest, auc = curve[-max(held, 2)]
    change = f"from {full:.3f} with {counted(int(most), 'feature')} to {auc:.3f} with {fewest:g} chosen at random"
    if held == 1:
        return f"The best detector's AUC falls {change}: the features that were left out matter."
    if full < _CHANCE:
        return f"The best detector's AUC goes {change}: it is near chance with all of them, so there is little to lose."
    return f"The best detector's AUC holds up, going {change}: this choice of features does as well as all of them."


def _label_flip(curve: Curve) -> str:
    (least, before), (most, after), held = curve[0], curve[-1], _held(curve)
    start = f"{least:g}" if least else "the true labels"
    change = f"from {before:.3f} with {start} to {after:.3f} with {counted(int(most), 'label')} swapped each way"
    if held == len(curve):
        return f"The best detector's AUC goes {change}: so many wrong labels would hardly show in it."
    first, auc = curve[held]
    cost = f"Swapping {first:g} costs {before - auc:.3f}: wrong labels matter from there."
    return f"The best detector's AUC goes {change}. {cost}"


def _mean_shift(curve: Curve) -> str:
    (nearest, before), (farthest, after) = curve[0], curve[-1]
    change = f"from {before:.3f} at {nearest:g} to {after:.3f} at {farthest:g} times the distance between the means"
    if after - before >= _NOTICEABLE:
        return (
            f"The best detector's AUC rises {change}: outliers that differ more, in the same way, are easier to catch."
        )
    if before >= 1 - _NOTICEABLE:
        return f"The best detector's AUC goes {change}: the outliers stand out even at the shortest distance tried."
    return f"The best detector's AUC goes {change}: the difference in means is not what sets the outliers apart."


def _held(curve: Curve) -> int:
    """The number of steps before the first that is noticeably worse than the start."""
    return next((at for at, (_, auc) in enumerate(curve) if curve[0][1] - auc >= _NOTICEABLE), len(curve))


VERDICTS: dict[str, Callable[[Curve], str]] = {
    "sample-size": _sample_size,
    "features": _features,
    "label-flip": _label_flip,
    "mean-shift": _mean_shift,
}
