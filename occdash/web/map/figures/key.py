"""What a picture of the map must say, since it leaves the page behind."""

from collections.abc import Iterator
from math import atan2, pi

from occdash.arrays import Json
from occdash.atlas.trace import QUANTITIES
from occdash.web.map import filters
from occdash.web.map.figures import suite
from occdash.web.map.figures.colouring import Colouring
from occdash.web.map.figures.overlays import DIRECTIONS, path_colour
from occdash.web.map.figures.theme import Theme
from occdash.web.map.scene import Scene

_CLASSES = ("a portrait's targets", "its outliers")


def marks(scene: Scene, colours: Colouring, theme: Theme, drawn: set[str]) -> Iterator[tuple[str, Json]]:
    """The meaning and the style of each kind of mark. `drawn` names the traces that have any."""
    view = scene.view
    if view.gallery:
        yield from ((name, _dot(colour)) for name, colour in zip(_CLASSES, theme.classes, strict=True))
    yield from ((name, _dot(colour)) for name, colour in colours.categories)
    nearest = "its nearest by G" + " with real anomalies" * view.real + ", of other families" * view.others
    meanings = {
        "missing": (colours.missing, _dot(theme.muted, symbol="x")),
        "dimmed": ("left out by the filter", _dot(theme.faint)),
        "selected": ("selected", _dot(theme.faint, size=13, line={"color": theme.ink, "width": 2.5})),
        "neighbours": ("compared with it" if view.compare else nearest, _dot(theme.faint, line=_edge(theme.ink))),
        "uploads": ("placed table", _dot(theme.upload, symbol="star", size=14)),
        "gaps": (suite.KEYS["gaps"], _dot(suite.GAP_COLOUR, size=14, opacity=0.4)),
        "outlines": ("the core of a region", {"mode": "lines", "line": _edge(theme.muted), "opacity": 0.5}),
    }
    yield from (meaning for name, meaning in meanings.items() if name in drawn)
    if scene.suite and "suite" in drawn:
        picked = scene.suite.picked
        yield "picked" if picked else scene.suite.suite.name, _dot(theme.ink, symbol="diamond")
        if picked and len(picked.added) < len(picked):
            yield picked.name.rpartition(" and ")[0], _dot(theme.background, symbol="diamond", line=_edge(theme.ink))
    yield from _traces(scene, theme)


def _traces(scene: Scene, theme: Theme) -> Iterator[tuple[str, Json]]:
    for name, running in scene.traces.items():
        if running and running.trace and scene.path(name):
            style = _dot(colour := path_colour(scene, name)) | {"mode": "lines+markers", "line": {"color": colour}}
            yield f"{scene.name(name.rpartition(':')[0])} · steps in {QUANTITIES[running.trace.vary]}", style
    if any(map(scene.path, scene.traces)):
        yield "a trace's first step; each shows its value", _dot(theme.muted, symbol="star", size=14)
    if any(step.dropped for name in scene.traces for step, _ in scene.path(name)):
        yield "a step at which detectors dropped out", _dot(theme.background, line=_edge(theme.muted))


def remarks(scene: Scene) -> list[str]:
    lines = [f"{scene.distortion}."]
    if scene.view.gallery and (planes := scene.directions):  # for whose arrows it has no room
        eighths = {name: round(atan2(*plane.slope[::-1]) * 4 / pi) for name, plane in planes.items()}
        lines.insert(0, ", ".join(f"{'→↗↑↖←↙↓↘'[turn % 8]} {DIRECTIONS[name]}" for name, turn in eighths.items()))
    if used := filters.in_words(scene.view, scene.region):
        lines.append(f"{scene.matches.sum():,} of {len(scene.matches):,} problems pass the filter: {'; '.join(used)}")
    return lines


def _dot(colour: str, **marker: object) -> Json:
    return {"mode": "markers", "marker": {"color": colour, "size": 9, **marker}}


def _edge(colour: str) -> Json:
    return {"color": colour, "width": 1.2}
