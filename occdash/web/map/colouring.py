"""The ways to colour the map. None uses blue or orange, which stand for the two classes in a portrait."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from occdash.arrays import Floats
from occdash.atlas.atlas import REAL_ORIGINS
from occdash.atlas.descriptions import sample_size_text
from occdash.atlas.portfolio import FEWEST_FAMILIES
from occdash.atlas.summary import HOME_GROUND
from occdash.comparison.leads import LEAD_COLOURS, LEAD_STEPS, Leads
from occdash.web import formatting
from occdash.web.map.ground import grounds
from occdash.web.map.scene import Scene
from occdash.web.map.view import domain_key, leads_of

TITLES = {
    "sample_size": "Sample size",
    "mean_auc": "Mean AUC",
    "features": "Dimensionality",
    "winner": "Best of the portfolio",
    "domain": "Domain",
    "origin": "Origin of the outliers",
}

Palettes = dict[str, list[str]]  # the colour of each shade, in the light theme and in the dark one

_STEPS = 40  # the shades of a scale of numbers
_NO_OUTLIERS = "no outliers, so no AUC"
_WORST_SHORTFALL = 0.2
# A higher value stands out more from the background.
_GREENS = {
    "light": ["#e4dc3c", "#a6d43c", "#52bd62", "#1f9a7a", "#146b5c", "#0b3530"],
    "dark": ["#25504b", "#1d7a69", "#28a877", "#66c95f", "#b5de38", "#fbf05c"],
}
_PURPLES = {
    "light": ["#f9c4d2", "#f48fb8", "#e0509e", "#ae1787", "#6e0a78", "#2e0047"],
    "dark": ["#4b2a6b", "#7b2c94", "#b5339c", "#e55fa7", "#f9a2c0", "#ffe3ea"],
}
_SHORTFALLS = {"light": ["#e6d9ee", "#6e2a92"], "dark": ["#3f3350", "#d9a3f5"]}
_DARK_LEADS = ["#f07cec", "#96609c", "#8b93a1", "#459659", "#5cf08e"]
_NEAR_BEST = {"light": "#12994f", "dark": "#4fdc86"}
# After Paul Tol's muted palette, which people with any common colour blindness can tell apart.
_CATEGORIES = ["#44aa99", "#aa4499", "#d4be52", "#1d8540", "#cc6677", "#6a58c9", "#88ccee"]
_REST = "#8b93a1"


@dataclass(frozen=True)
class Colouring:
    """Each problem's shade is a place in the `palettes`, or None where the problem has no value.

    A scale of numbers has `ticks` (a place from 0 to 1, and a label), and one of kinds has a label for each shade.
    If it `fades`, the problems without a value are faded, and not marked with a cross.
    """

    title: str
    shades: list[int | None]
    hover: list[str]
    palettes: Palettes
    ticks: list[tuple[float, str]] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    remark: str = ""
    missing: str = _NO_OUTLIERS
    fades: bool = False

    def categories(self, theme: str) -> list[tuple[str, str]]:
        """Each label with its colour."""
        return list(zip(self.labels, self.palettes[theme], strict=False))


def colouring(scene: Scene) -> Colouring:
    kind, _, detector = scene.view.colour.partition(":")
    columns = scene.columns
    match kind:
        case "sample_size":
            return _logarithmic(TITLES[kind], columns.sample_size, sample_size_text, "normal rows for each feature")
        case "features":
            return _logarithmic(TITLES[kind], columns.features, formatting.number, "features")
        case "mean_auc":
            return _auc(TITLES[kind], columns.mean_auc, _NO_OUTLIERS)
        case "domain":
            return _domains(scene)
        case "origin":
            return _origins(scene)
        case "winner":
            return _best_members(scene)
        case "lead":
            return _leads(scene, leads_of(scene.view, scene.atlas)[scene.view.colour])
    column = scene.atlas.detectors.index(detector)
    missing = f"{detector} failed" + (", or no outliers" if np.isnan(columns.mean_auc).any() else "")
    if kind == "auc":
        return _auc(f"AUC of {detector}", columns.auc[:, column], missing)
    return _shortfall(detector, columns.shortfall[:, column], missing)


def _logarithmic(title: str, values: Floats, write: Callable[[float], str], remark: str) -> Colouring:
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
        _shades((np.log10(values) - low) / (high - low)),
        _hover(title, values, write, ""),
        _ramp(_GREENS),
        ticks=[(float((np.log10(tick) - low) / (high - low)), formatting.number(tick)) for tick in ticks],
        remark=remark,
    )


def _auc(title: str, values: Floats, missing: str) -> Colouring:
    # One scale for every detector, so that switching between them compares like with like.
    return Colouring(
        title,
        _shades((values - 0.4) / 0.6),
        _hover(title, values, formatting.auc, missing),
        _ramp(_PURPLES),
        ticks=[(0, "≤ 0.4"), (1 / 3, "0.6"), (2 / 3, "0.8"), (1, "1")],
        remark="0.5 is chance, 1 is perfect",
        missing=missing,
    )


def _shortfall(detector: str, values: Floats, missing: str) -> Colouring:
    edge = HOME_GROUND / _WORST_SHORTFALL
    near = round(edge * _STEPS)
    # Values are kept clear of the scale's step, so that rounding never puts one on the wrong side of it.
    places = np.where(values <= HOME_GROUND, 0, np.maximum(values / _WORST_SHORTFALL, edge + 0.01))
    return Colouring(
        f"Shortfall of {detector}",
        _shades(places),
        _hover("Below the best by", values, "{:.3f}".format, missing),
        {theme: [_NEAR_BEST[theme]] * near + ramp[near:] for theme, ramp in _ramp(_SHORTFALLS).items()},
        ticks=[(edge, f"{HOME_GROUND}"), (0.5, f"{_WORST_SHORTFALL / 2}"), (1, f"≥ {_WORST_SHORTFALL}")],
        remark=f"AUC below the best detector's. Green is within {HOME_GROUND} of it.",
        missing=missing,
    )


def _domains(scene: Scene) -> Colouring:
    domains = [entry.domain or "none given" for entry in scene.map.entries]
    # There are more domains than colours that can be told apart, so those that the filter asks for come first.
    commonest = [domain for domain, _ in Counter(domains).most_common()]
    commonest.sort(key=lambda domain: domain_key(domain) not in scene.view.domain)
    return categorical(TITLES["domain"], domains, domains, commonest, "other domains")


def _origins(scene: Scene) -> Colouring:
    origins = scene.columns.origins
    hover = [f"Origin: {origin or 'not recorded'}" for origin in origins]
    named = list(REAL_ORIGINS) if any(origins) else []
    colours = categorical(TITLES["origin"], [origin or None for origin in origins], hover, named, "classes")
    return replace(colours, missing="not recorded")


def _best_members(scene: Scene) -> Colouring:
    """By the portfolio of the narrowest ground that has one, so that a click on a problem does not take it away."""
    ground = next((ground for ground in grounds(scene) if ground.has_portfolio), None)
    if ground is None:
        lack = f"no portfolio, with fewer than {FEWEST_FAMILIES} families"
        count = len(scene.map.entries)
        return replace(categorical(TITLES["winner"], [None] * count, [lack] * count, [], ""), missing=lack)
    members = ground.portfolio(scene.view.members).detectors
    below = scene.columns.shortfall[:, [scene.atlas.detectors.index(name) for name in members]]
    kinds: list[str | None] = []
    hover = []
    for row, mean_auc in zip(np.nan_to_num(below, nan=np.inf), scene.columns.mean_auc, strict=True):
        best = members[row.argmin()]
        kinds.append(best if row.min() <= HOME_GROUND else None)
        if np.isfinite(row.min()):
            standing = f"{row.min():.3f} below" if row.min().round(3) else "level with"
            hover.append(f"Best member: {best}, {standing} the best detector")
        else:
            hover.append(_NO_OUTLIERS if np.isnan(mean_auc) else "Every member failed")
    return replace(
        categorical(TITLES["winner"], kinds, hover, list(members), "later members"),
        remark=f"chosen for {ground.name}",
        missing="none comes close" + (", or no outliers" if np.isnan(scene.columns.mean_auc).any() else ""),
    )


def lead_shade(lead: float) -> int:
    return int(np.searchsorted(LEAD_STEPS, lead, "right"))


def lead_words(leads: Leads, problem_id: str) -> str:
    if problem_id not in leads.by_id:
        return "Not compared"
    return f"{leads.plugin}: AUC {leads.by_id[problem_id]:+.3f} on {leads.rival}"


def _leads(scene: Scene, leads: Leads) -> Colouring:
    ids = scene.columns.ids
    return Colouring(
        f"Lead of {leads.plugin} over {leads.rival}",
        [lead_shade(leads.by_id[name]) if name in leads.by_id else None for name in ids],
        [lead_words(leads, name) for name in ids],
        {"light": list(LEAD_COLOURS), "dark": _DARK_LEADS},
        ticks=[(place / len(LEAD_COLOURS), f"{step:+g}") for place, step in enumerate(LEAD_STEPS, 1)],
        remark="in AUC",
        missing="not compared",
        fades=True,
    )


def categorical(title: str, kinds: Sequence[str | None], hover: list[str], named: list[str], rest: str) -> Colouring:
    """The first of the `named` kinds get a colour each. All others are grey, and are called the `rest`."""
    places = {name: place for place, name in enumerate(named[: len(_CATEGORIES)])}
    shades = [None if kind is None else places.get(kind, len(places)) for kind in kinds]
    palette = [*_CATEGORIES[: len(places)], _REST]
    labels = [*places, *([rest] if len(places) in shades else [])]
    return Colouring(title, shades, hover, {"light": palette, "dark": palette}, labels=labels)


def _shades(places: Floats) -> list[int | None]:
    steps = np.floor(_STEPS * places).clip(0, _STEPS - 1)
    return [None if math.isnan(step) else int(step) for step in steps.tolist()]


def _ramp(stops: Palettes) -> Palettes:
    def even_steps(colours: list[str]) -> list[str]:
        channels = np.array([list(bytes.fromhex(colour[1:])) for colour in colours]).T
        places = np.linspace(0, len(colours) - 1, _STEPS)
        between = np.column_stack([np.interp(places, range(len(colours)), channel) for channel in channels])
        return ["#" + bytes(colour).hex() for colour in between.round().astype(int).tolist()]

    return {theme: even_steps(colours) for theme, colours in stops.items()}


def _hover(title: str, values: Floats, write: Callable[[float], str], missing: str) -> list[str]:
    return [missing if math.isnan(value) else f"{title} {write(value)}" for value in values.tolist()]
