"""The parts that a saved page holds: those of every view that a visitor can come to, as far as they can be listed."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

from occdash.arrays import Json
from occdash.atlas.atlas import ORIGINS
from occdash.web.map.components import note
from occdash.web.map.filters import NO_FILTERS
from occdash.web.map.markup import markup
from occdash.web.map.panels.detectors import OFFERED_SIZES
from occdash.web.map.panels.filters import ORIGIN_CHOICES
from occdash.web.map.panels.pieces import heading
from occdash.web.map.parts import PARTS
from occdash.web.map.scene import Scene
from occdash.web.map.view import AXES, LAYOUTS, View, colours_of, domain_key, has_gallery, leads_of

MOST_DETAILED = 1500  # problems whose portraits and details a page holds; at about 4 kB each, they take 6 MB

_KIND = 50  # characters of a piece, which reach into its heading
# Changing these would need a server.
_FIXED = ("uploads", "traces", "results", "others", "real", "suite", "pick", "among")


def holdings(scene: Scene, tabs: list[str]) -> Json:
    """What assets/pages/saved/main.js reads. Whatever stands in several parts is held once, among the `pieces`."""
    detailed = _detailed(scene)
    places: dict[str, int] = {}
    parts: dict[str, dict[str, Any]] = {name: {} for name in PARTS}

    def place_of(piece: Any) -> int:
        return places.setdefault(json.dumps(piece, separators=(",", ":"), allow_nan=False), len(places))

    for name, view in _views(scene, detailed):
        subject = {key: getattr(view, key) for key in PARTS[name].keys_in(view)}
        if (text := json.dumps(subject)) not in parts[name]:
            content = PARTS[name].make(replace(scene, view=view))
            content = _with_portraits_of(detailed, content) if name == "atlas" else content
            parts[name][text] = (
                subject,
                list(map(place_of, content)) if isinstance(content, list) else place_of(content),
            )
    unheld = [
        heading("Not in this file", select=[]),
        note("A saved page holds only some views. The dashboard has all."),
    ]
    return {
        "opening": scene.view.to_json(),
        "choices": _choices(scene, tabs),
        # Pieces of a kind compress better side by side.
        "pieces": {places[text]: json.loads(text) for text in sorted(places, key=lambda text: text[:_KIND])},
        "parts": {name: list(held.values()) for name, held in parts.items()},
        "unheld": {"panel": list(map(markup, unheld)), "nearest": {"ids": []}},
        "not_followed": markup(note("This is a saved page, so it has no figures for your own filters or selection.")),
    }


def defaults_of(scene: Scene) -> View:
    """What a link to the file need not say."""
    return View("", scene.atlas.map().name, **{key: getattr(scene.view, key) for key in _FIXED})


def _detailed(scene: Scene) -> list[str]:
    ids = list(scene.atlas.by_id)
    stride = -(-len(ids) // MOST_DETAILED)
    return list(dict.fromkeys([*ids[::stride], *scene.uploads, *scene.view.select[:2], *scene.nearest_ids]))


def _with_portraits_of(ids: list[str], atlas_part: Json) -> Json:
    kept = set(ids)
    cards = {
        name: {key: value for key, value in card.items() if name in kept or key not in ("portrait", "caveat", "merit")}
        for name, card in atlas_part["cards"].items()
    }
    return atlas_part | {"cards": cards}


def _views(scene: Scene, detailed: list[str]) -> Iterator[tuple[str, View]]:
    """Each part with the views for which it is held. Of those that differ only in loose keys, the first is shown."""
    atlas = scene.atlas
    as_saved = [replace(scene.view, map=name) for name in atlas.maps]
    unfiltered = [replace(view, select=(), compare="", **NO_FILTERS) for view in as_saved]

    for view, layout in product(as_saved, _layouts(scene)):
        names = ("layout", "caption", "marks", "welcome", *(["suite"] if scene.suite else []))
        yield from ((name, replace(view, **layout)) for name in names)
        colours = ["", *leads_of(view, atlas)] if view.results else []
        yield from (("results", replace(view, colour=colour, **layout)) for colour in colours)
    for view in [*unfiltered, *as_saved]:
        yield from ((name, view) for name in ("atlas", "columns", "about", "filters", "selection"))
        yield from (("colouring", replace(view, colour=colour)) for colour in colours_of(view, atlas))
        yield from (("detector", replace(view, detector=name)) for name in atlas.detectors)
        for region in atlas.map(view.map).grid:
            yield from ((name, replace(view, region=region.id)) for name in ("region", "filters", "detectors"))
    by_origin = [replace(view, origin=origins) for view, origins in product(unfiltered, ORIGIN_CHOICES.values())]
    for view, name in product(by_origin, atlas.detectors):
        yield "detector", replace(view, detector=name)
    for view, size in product([*by_origin, *as_saved], _sizes(scene)):
        yield from ((name, replace(view, colour="winner", members=size)) for name in ("detectors", "colouring"))
    for view in as_saved:
        yield from [("suites", view)] if scene.suite else []
        yield from [("comparison", view)] if view.compare else []
    for subject, view in product(detailed, unfiltered):
        yield from ((name, replace(view, select=(subject,))) for name in ("problem", "nearest"))
        if view.map == scene.view.map:  # A map of the detectors for each problem takes as long as all its details.
            yield "detectors", replace(view, select=(subject,))


def _sizes(scene: Scene) -> list[int]:
    """Of the portfolio."""
    return sorted({*OFFERED_SIZES[: len(scene.atlas.detectors)], scene.view.members, defaults_of(scene).members})


def _layouts(scene: Scene) -> list[Json]:
    galleries = (False, True) if has_gallery(scene.atlas) else (False,)
    flat = [{"dims": 2, "axes": "", "layout": name, "gallery": is_on} for name, is_on in product(LAYOUTS, galleries)]
    return [*flat, *({"dims": 3, "axes": axes, "layout": "mds", "gallery": False} for axes in ("", *AXES))]


def _choices(scene: Scene, tabs: list[str]) -> Json:
    """What a link may say: for each key its values, or how many numbers it takes, or "any" text."""
    atlas = scene.atlas
    ids = [*atlas.by_id, *scene.uploads]
    return {
        "atlas": [atlas.name],
        "map": list(atlas.maps),
        "dims": [2, 3],
        "axes": AXES,
        "layout": LAYOUTS,
        **dict.fromkeys(("gallery", "labels", "hide_regions", "only_mine"), (False, True)),
        "colour": colours_of(scene.view, atlas),
        "search": "any",
        "domain": sorted({domain_key(entry.domain) for entry in atlas.entries}),
        "origin": list(ORIGINS),
        "region": sorted({region.id for atlas_map in atlas.maps.values() for region in atlas_map.grid}),
        **dict.fromkeys(("targets", "features", "auc"), 2),
        "select": ids,
        "compare": [scene.view.compare],
        "panel": tabs,
        "detector": atlas.detectors,
        "members": _sizes(scene),
        "zoom": 4,
        "camera": 6,
    }
