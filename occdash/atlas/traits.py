"""Traits: the plain words that regions are named with, each with the figures that make it true."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from occdash.arrays import Bools, Floats
from occdash.atlas.atlas import AtlasMap
from occdash.atlas.profile import Profile

HOPELESS, EASY, VERY_EASY = 0.6, 0.8, 0.9  # of mean AUC
FOLDED = "easy or hopeless"
_MANY_ROWS, _MANY_FEATURES = 100, 30


@dataclass(frozen=True)
class Trait:
    """`holds` takes problems' values of `figure`. A name has at most one trait of each figure."""

    words: str
    meaning: str
    figure: str
    holds: Callable[[Floats], Bools]


def figures_of(atlas_map: AtlasMap, profiles: Sequence[Profile]) -> dict[str, Floats]:
    """What traits look at, for some problems."""
    counts = {
        name: np.array([getattr(profile, name) for profile in profiles], dtype=float)
        for name in ("targets", "features", "mean_auc")
    }
    return counts | {"discord": np.nanmean([atlas_map.disagreement(profile) for profile in profiles], axis=1)}


@lru_cache(maxsize=8)
def own_figures(atlas_map: AtlasMap) -> dict[str, Floats]:
    return figures_of(atlas_map, [entry.profile for entry in atlas_map.entries])


def halves(atlas_map: AtlasMap) -> list[list[Trait]]:
    """Two ways to cut a map's problems in two. The targets alone say nothing of how easy a problem is."""
    rows = [
        _below("few rows", f"fewer than {_MANY_ROWS} targets", "targets", _MANY_ROWS),
        _from("many rows", f"{_MANY_ROWS} targets or more", "targets", _MANY_ROWS),
    ]
    features = [
        _below("narrow", f"fewer than {_MANY_FEATURES} features", "features", _MANY_FEATURES),
        _from("wide", f"{_MANY_FEATURES} features or more", "features", _MANY_FEATURES),
    ]
    return [rows, _EASE[:2] if atlas_map.name == "all-rows" else features]


def vocabulary(atlas_map: AtlasMap) -> list[Trait]:
    """In the order in which a name has them."""
    low, high = np.quantile(own_figures(atlas_map)["discord"], [1 / 3, 2 / 3])
    return [
        *_counts("targets", "rows", (20, 30, 50, 100, 300, 1000)),
        *_counts("features", "features", (10, 20, 30, 50, 100, 200, 500, 1000)),
        *(_EASE if atlas_map.name == "all-rows" else ()),
        _below("detectors agree", "they disagree less than on two thirds of the map", "discord", low),
        _from("detectors disagree", "more than on two thirds of the map", "discord", np.nextafter(high, 1)),
    ]


def _counts(figure: str, noun: str, steps: Sequence[int]) -> list[Trait]:
    under = [_below(f"under {step} {noun}", f"fewer than {step} {figure}", figure, step) for step in steps]
    return under + [_from(f"over {step} {noun}", f"more than {step} {figure}", figure, step + 1) for step in steps]


def _below(words: str, meaning: str, figure: str, bound: float) -> Trait:
    return Trait(words, meaning, figure, lambda values: values < bound)


def _from(words: str, meaning: str, figure: str, bound: float) -> Trait:
    return Trait(words, meaning, figure, lambda values: values >= bound)


_EASE = [
    _from("easy", f"mean AUC of {EASY} or more", "mean_auc", EASY),
    _below("hard", f"mean AUC below {EASY}", "mean_auc", EASY),
    _from("very easy", f"mean AUC of {VERY_EASY} or more", "mean_auc", VERY_EASY),
    _below("hopeless", f"mean AUC below {HOPELESS}", "mean_auc", HOPELESS),
    Trait("middling", f"mean AUC from {HOPELESS} to {VERY_EASY}", "mean_auc", lambda auc: ~_at_the_ends(auc)),
    Trait(FOLDED, f"mean AUC below {HOPELESS}, or {VERY_EASY} or more", "mean_auc", lambda auc: _at_the_ends(auc)),
]


def _at_the_ends(auc: Floats) -> Bools:
    return (auc < HOPELESS) | (auc >= VERY_EASY)
