"""What a plugin resembles, and what it adds to the atlas's detectors."""

from dataclasses import dataclass, replace

import numpy as np

from occdash.atlas.portfolio import Candidates
from occdash.atlas.summary import family_weights
from occdash.comparison.statistics import Estimate


@dataclass(frozen=True)
class Contribution:
    """A plugin as a candidate for the portfolio: its `place` among the members, if any, and those that it `displaces`.

    `covered` is the share that the portfolio covers with it, and `added` how much more that is than without it. For
    both, a problem's best is that of the atlas's detectors and this plugin.
    """

    plugin: str
    place: int | None
    displaces: tuple[str, ...]
    covered: float
    added: Estimate


def contribution(candidates: Candidates, plugin: str, detectors: tuple[str, ...], size: int) -> Contribution:
    """Of one plugin by itself, beside the atlas's `detectors`."""
    names = (*detectors, plugin)
    field = replace(candidates, names=names, aucs=candidates.aucs[:, [candidates.names.index(name) for name in names]])
    before = field.complementary(size, detectors)
    after = field.complementary(size, names)
    members = [names[column] for column in after[-1]]
    covered = field.covered(after)[:, -1]
    return Contribution(
        plugin,
        place=members.index(plugin) + 1 if plugin in members else None,
        displaces=tuple(names[column] for column in before[-1] if names[column] not in members),
        covered=float(covered.mean()),
        added=Estimate.of(covered - field.covered(before)[:, -1], -1, 1),
    )


def resemblances(candidates: Candidates, plugin: str, detectors: tuple[str, ...]) -> dict[str, float]:
    """The atlas's `detectors`, the one most like the plugin first, each with the correlation of their leads.

    A detector's lead on a problem is its AUC less the problem's mean AUC, and counts as 0 where it failed. So two are
    alike if they gain and lose on the same problems. Of equal correlations, the smaller difference comes first.
    """
    weights = family_weights(candidates.entries)
    aucs = candidates.aucs[:, [candidates.names.index(name) for name in (*detectors, plugin)]]
    leads = np.nan_to_num(aucs - np.nanmean(aucs[:, :-1], axis=1, keepdims=True))
    centred = (leads - weights @ leads).round(9)
    spreads = np.sqrt(weights @ centred**2)
    with np.errstate(invalid="ignore"):
        correlations = np.nan_to_num(weights @ (centred * centred[:, -1:]) / (spreads * spreads[-1]))[:-1].round(9)
    differences = weights @ np.abs(leads[:, :-1] - leads[:, -1:])
    # Leads that never vary have no correlation, not even with themselves.
    correlations[differences == 0] = 1
    return {detectors[column]: float(correlations[column]) for column in np.lexsort((differences, -correlations))}
