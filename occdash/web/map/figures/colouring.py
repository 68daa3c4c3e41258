"""The ways to colour the map, each with its legend."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from occdash.arrays import Floats
from occdash.atlas.atlas import REAL_ORIGINS
from occdash.atlas.summary import HOME_GROUND, detector_family
from occdash.web.map import formatting
from occdash.web.map.figures.base import CATEGORICAL, MUTED, plain
from occdash.web.map.figures.theme import Theme
from occdash.web.map.scene import Scene

TITLES = {
    "sample_size": "Sample size",
    "mean_auc": "Mean AUC",
    "features": "Dimensionality",
    "winner": "Winning detector family",
    "domain": "Domain",
    "origin": "Origin of the outliers",
}
_NO_OUTLIERS = "no outliers, so no AUC"
_WORST_SHORTFALL = 0.2

Scale = list[tuple[float, str]]


@dataclass(frozen=True)
class Colouring:
    """`values` places each problem on `scale`, from 0 to 1, and is NaN where the problem has no value.

    A scale of numbers has `ticks` (place, label), and one of kinds has `categories` (label, colour).
    """

    title: str
    values: Floats
    hover: list[str]
    scale: Scale
    ticks: list[tuple[float, str]] = field(default_factory=list)
    categories: list[tuple[str, str]] = field(default_factory=list)
    remark: str = ""
    missing: str = _NO_OUTLIERS

    def at(self, value: float) -> str:
        places, channels = zip(*((place, list(bytes.fromhex(colour[1:]))) for place, colour in self.scale), strict=True)
        return "#" + bytes(round(np.interp(value, places, channel)) for channel in zip(*channels, strict=True)).hex()


def colouring(scene: Scene, theme: Theme) -> Colouring:
    kind, _, detector = scene.view.colour.partition(":")
    columns = scene.columns
    match kind:
        case "sample_size":
            return _logarithmic(TITLES[kind], columns.sample_size, theme, "targets per feature, log scale")
        case "features":
            return _logarithmic(TITLES[kind], columns.features, theme, "features, log scale")
        case "mean_auc":
            return _auc(TITLES[kind], columns.mean_auc, theme, _NO_OUTLIERS)
        case "domain":
            return _domains(scene)
        case "origin":
            return _origins(scene)
        case "winner":
            return _winners(scene)
    column = scene.atlas.detectors.index(detector)
    missing = f"{detector} failed" + (", or no outliers" if np.isnan(columns.mean_auc).any() else "")
    if kind == "auc":
        return _auc(f"AUC of {detector}", columns.auc[:, column], theme, missing)
    return _shortfall(detector, columns.shortfall[:, column], theme, missing)


def _logarithmic(title: str, values: Floats, theme: Theme, remark: str) -> Colouring:
    low, high = np.log10([values.min(), values.max()])
    if high - low < 1e-9:
        low, high = low - 1, high + 1
    for steps in ((1,), (1, 3), (1, 2, 5)):
        round_values = [step * 10.0**power for power in range(-5, 10) for step in steps]
        ticks = [tick for tick in round_values if low <= np.log10(tick) <= high]
        if len(ticks) >= 3:
            break
    else:
        ticks = [10**low, 10**high]
    ticks = ticks[:: 1 + len(ticks) // 6]
    return Colouring(
        title,
        (np.log10(values) - low) / (high - low),
        _hover(title, values, formatting.number, ""),
        _even(theme.sizes),
        ticks=[(float((np.log10(tick) - low) / (high - low)), formatting.number(tick)) for tick in ticks],
        remark=remark,
    )


def _auc(title: str, values: Floats, theme: Theme, missing: str) -> Colouring:
    # One scale for every detector, so that switching between them compares like with like.
    return Colouring(
        title,
        np.clip((values - 0.4) / 0.6, 0, 1),
        _hover(title, values, formatting.auc, missing),
        _even(theme.aucs),
        ticks=[(0, "≤ 0.4"), (1 / 3, "0.6"), (2 / 3, "0.8"), (1, "1")],
        remark="0.5 is chance, 1 is perfect",
        missing=missing,
    )


def _shortfall(detector: str, values: Floats, theme: Theme, missing: str) -> Colouring:
    edge, (near, far) = HOME_GROUND / _WORST_SHORTFALL, theme.shortfalls
    # Values are kept clear of the scale's step, so that rounding never puts one on the wrong side of it.
    places = np.where(values <= HOME_GROUND, 0, np.clip(values / _WORST_SHORTFALL, edge + 0.01, 1))
    return Colouring(
        f"Shortfall of {detector}",
        places,
        _hover("Below the best by", values, "{:.3f}".format, missing),
        [(0, theme.home_ground), (edge, theme.home_ground), (edge, near), (1, far)],
        ticks=[(edge, f"{HOME_GROUND}"), (0.5, f"{_WORST_SHORTFALL / 2}"), (1, f"≥ {_WORST_SHORTFALL}")],
        remark=f"AUC below the best detector's. Orange is home ground: within {HOME_GROUND}.",
        missing=missing,
    )


def _domains(scene: Scene) -> Colouring:
    domains = [entry.domain or "none given" for entry in scene.map.entries]
    # There are more domains than colours that can be told apart, so the filters decide which get one.
    shown = Counter(domain for domain, passes in zip(domains, scene.matches, strict=True) if passes)
    named = [domain for domain, _ in shown.most_common(len(CATEGORICAL))]
    return _categorical(TITLES["domain"], domains, [plain(domain) for domain in domains], named, "other domains")


def _origins(scene: Scene) -> Colouring:
    origins = scene.columns.origins
    hover = [f"Origin: {plain(origin or 'not recorded')}" for origin in origins]
    kinds = [origin or None for origin in origins]
    named = list(REAL_ORIGINS) if any(origins) else []
    colours = _categorical(TITLES["origin"], kinds, hover, named, "classes")
    return replace(colours, missing="not recorded", categories=colours.categories or [("classes", MUTED)])


def _winners(scene: Scene) -> Colouring:
    detectors = scene.atlas.detectors
    families = list(dict.fromkeys(map(detector_family, detectors)))
    kinds: list[str | None] = []
    hover = []
    for below in scene.columns.shortfall:
        best = [detectors[column] for column in np.flatnonzero(below == 0)]
        winning = set(map(detector_family, best))
        kinds.append(None if not best else winning.pop() if len(winning) == 1 else "tie")
        hover.append(f"Best: {plain(formatting.shortened(', '.join(best), 40))}" if best else _NO_OUTLIERS)
    return _categorical(TITLES["winner"], kinds, hover, families, "a tie between families")


def _categorical(title: str, kinds: Sequence[str | None], hover: list[str], named: list[str], rest: str) -> Colouring:
    categories = [*zip(named, CATEGORICAL, strict=False), (rest, MUTED)]
    last = max(len(categories) - 1, 1)
    places = {name: index / last for index, (name, _) in enumerate(categories[:-1])}
    values = np.array([np.nan if kind is None else places.get(kind, 1.0) for kind in kinds])
    scale = _even([colour for _, colour in categories] * (1 if named else 2))
    return Colouring(title, values, hover, scale, categories=categories if (values == 1).any() else categories[:-1])


def _even(colours: Sequence[str]) -> Scale:
    return [(index / (len(colours) - 1), colour) for index, colour in enumerate(colours)]


def _hover(title: str, values: Floats, write: Callable[[float], str], missing: str) -> list[str]:
    title, missing = plain(title), plain(missing)
    return [missing if math.isnan(value) else f"{title} {write(value)}" for value in values.tolist()]
