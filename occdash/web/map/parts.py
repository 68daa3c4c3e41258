"""The parts of the page that depend on the view: the map's data, the words round it, and the faces of the panel.

The browser (assets/pages/explorer/parts.js) asks for a part when one of its keys has changed. On the dashboard a
callback makes it then, and a saved page holds it ready. What is under a part's `html` fills the elements of those ids.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from dash import html
from dash.development.base_component import Component

from occdash.arrays import Json
from occdash.atlas.atlas import Atlas
from occdash.web.map.colouring import colouring
from occdash.web.map.filters import FILTERS, filter_columns
from occdash.web.map.marks import compared_guests, suite_overlay, uploads_and_traces
from occdash.web.map.markup import markup
from occdash.web.map.panels import legend
from occdash.web.map.panels.about import about
from occdash.web.map.panels.comparison import comparison
from occdash.web.map.panels.detector import one_detector
from occdash.web.map.panels.detectors import detectors
from occdash.web.map.panels.filters import filters
from occdash.web.map.panels.header import findable
from occdash.web.map.panels.problem import details
from occdash.web.map.panels.regions import one_region
from occdash.web.map.panels.selection import selection
from occdash.web.map.panels.suites import suites
from occdash.web.map.panels.table import table_rows
from occdash.web.map.panels.toolbar import choices
from occdash.web.map.panels.tour import tour_card
from occdash.web.map.panels.welcome import welcome
from occdash.web.map.scene import Scene
from occdash.web.map.view import View, leads_of
from occdash.web.viewer.cards import entry_card


@dataclass(frozen=True)
class Part:
    """`keys` are those of the view that it depends on. It `follows_jobs` if it can change as an upload or a trace does.

    A saved page cannot hold it for every value of its `loose` keys. For others it shows what it has, and says so.
    It depends on its `portfolio_keys` only while the map is coloured by the portfolio.
    """

    make: Callable[[Scene], Any]
    keys: tuple[str, ...]
    follows_jobs: bool = False
    loose: tuple[str, ...] = ()
    portfolio_keys: tuple[str, ...] = ()

    def keys_in(self, view: View) -> tuple[str, ...]:
        return self.keys + (self.portfolio_keys if view.colour == "winner" else ())


def _html(**contents: Any) -> Json:
    return {"html": {name.replace("_", "-"): markup(content) for name, content in contents.items()}}


@lru_cache(maxsize=4)
def _cards(atlas: Atlas) -> Json:
    return {entry.id: entry_card(entry) for entry in atlas.entries}


def _atlas(scene: Scene) -> Json:
    about_all = {"cards": _cards(scene.atlas), "findable": findable(scene), "main_map": scene.atlas.main_map.name}
    return about_all | _html(**choices(scene.atlas))


def _caption(scene: Scene) -> Json:
    return _html(caption=legend.caption(scene), class_key=legend.class_keys() if scene.view.gallery else None)


def _colouring(scene: Scene) -> Json:
    colours = colouring(scene)
    drawn = {"shades": colours.shades, "palettes": colours.palettes, "hover": colours.hover, "fades": colours.fades}
    return drawn | _html(colour_key=legend.colour_key(colours))


def _results(scene: Scene) -> Json:
    overlay = compared_guests(scene)
    leads = leads_of(scene.view, scene.atlas)
    choices = [html.Option(f"Lead of {found.plugin}", value=colour) for colour, found in leads.items()]
    return {"marks": overlay.marks} | _html(colour_results=choices, results_key=legend.mark_keys(overlay.key))


def _marks(scene: Scene) -> Json:
    overlay = uploads_and_traces(scene)
    uploads = {
        upload.id: {
            "shared": upload.name + " (with its portrait)" * upload.portrait_shared,
            "drawn": bool(scene.point(upload.id)),
            "map": upload.placement and upload.placement.main_map,
        }
        for upload in scene.uploads.values()
    }
    drawn = {"marks": overlay.marks, "paths": overlay.paths, "uploads": uploads}
    return drawn | _html(mark_key=legend.mark_keys(overlay.key))


def _suite(scene: Scene) -> Json:
    overlay = suite_overlay(scene)
    return {"marks": overlay.marks} | _html(suite_key=legend.mark_keys(overlay.key))


@lru_cache(maxsize=32)
def _section_markup(section: Component) -> str:
    """A section that no map changes is made once for all of them, and then need be written only once too."""
    return markup(section)


def _face(sections: Callable[[Scene], list[Component]]) -> Callable[[Scene], list[str]]:
    return lambda scene: list(map(_section_markup, sections(scene)))


_MAP = ("atlas", "map")
_LAYOUT = (*_MAP, "dims", "axes", "layout")
_ADDED = ("uploads", "traces")
_NEAREST = ("select", "others", "real")
_GROUND = ("select", *FILTERS)
_SUITE = ("suite", "pick", "among", *FILTERS)

PARTS = {
    "atlas": Part(_atlas, ("atlas",)),
    "columns": Part(lambda scene: filter_columns(scene.columns), _MAP),
    "layout": Part(lambda scene: scene.layout.to_json(), _LAYOUT),
    "caption": Part(_caption, (*_LAYOUT, "gallery")),
    "colouring": Part(
        _colouring, (*_MAP, "colour", "results", "domain"), loose=_GROUND, portfolio_keys=("members", *_GROUND)
    ),
    "results": Part(_results, (*_LAYOUT, "results", "colour"), loose=("colour",)),
    "marks": Part(_marks, (*_LAYOUT, *_ADDED), follows_jobs=True),
    "suite": Part(_suite, (*_LAYOUT, *_SUITE), loose=FILTERS),
    "nearest": Part(lambda scene: {"ids": scene.nearest_ids}, (*_MAP, *_NEAREST), follows_jobs=True),
    "tour": Part(lambda scene: _html(tour=tour_card(scene)), (*_LAYOUT, "tour")),
    "rows": Part(lambda scene: {"rows": table_rows(scene)}, (*_MAP, "uploads", *FILTERS), follows_jobs=True),
    # The faces of the panel.
    "welcome": Part(_face(welcome), (*_LAYOUT, "gallery", "results", *_ADDED), follows_jobs=True),
    "problem": Part(_face(details), (*_MAP, *_NEAREST, *_ADDED), follows_jobs=True),
    "comparison": Part(_face(comparison), (*_MAP, *_NEAREST, *_ADDED, "compare"), follows_jobs=True),
    "selection": Part(_face(selection), (*_MAP, "select"), follows_jobs=True, loose=("select",)),
    "region": Part(_face(one_region), (*_MAP, *FILTERS), loose=tuple(key for key in FILTERS if key != "region")),
    "detectors": Part(_face(detectors), (*_MAP, "members", *_GROUND), follows_jobs=True, loose=_GROUND),
    "detector": Part(_face(one_detector), (*_MAP, "detector", *_GROUND), follows_jobs=True, loose=_GROUND),
    "filters": Part(_face(filters), (*_MAP, "region")),
    "suites": Part(_face(suites), (*_MAP, *_SUITE), loose=FILTERS),
    "about": Part(_face(about), _MAP),
}
