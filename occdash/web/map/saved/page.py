"""Putting the one file together: the dashboard's markup, styles and scripts, with Plotly and all that it may draw."""

import gzip
import json
from base64 import b64encode
from dataclasses import replace
from functools import cache
from importlib.resources import files

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from occdash import paths
from occdash.arrays import Json
from occdash.atlas.summary import COMMON_NAMES
from occdash.errors import InputError
from occdash.web.map.cards import card
from occdash.web.map.figures.map import FADED
from occdash.web.map.filters import in_words, matching
from occdash.web.map.panels.side import side_panel
from occdash.web.map.panels.stage import MAP_CONFIG, stage
from occdash.web.map.panels.toolbar import choices
from occdash.web.map.saved import drawings, panels
from occdash.web.map.saved.contents import only_drawn
from occdash.web.map.saved.markup import LIVE_KEYS, markup
from occdash.web.map.scene import Scene
from occdash.web.map.stores import FILTERS, SIGNALS
from occdash.web.map.view import VERSION, View

MOST_BYTES = 10_000_000
MOST_PORTRAITS = 2000

_STYLES = ("00-tokens", "01-controls", "02-icons", "03-page", "04-panels", "09-suites", "saved/page")
_SCRIPTS = (
    *("00-view", "01-controls", "02-portraits", "03-gallery", "03-hover", "04-map", "05-finding", "07-phone"),
    *("07-pinch", "saved/links", "saved/drawing", "saved/panel", "saved/main"),
)
_FIXED_FILTERS = ("domain", "origin", "targets", "features", "auc")  # they can be cleared, but not changed
_TEMPLATES = Environment(loader=PackageLoader("occdash.web.map.saved"), autoescape=True, undefined=StrictUndefined)


def saved_page(scene: Scene) -> str:
    scene = only_drawn(scene)
    faces = panels.faces(scene)
    tabs = ["details", *(name for name in ("suites", "about") if name in faces)]
    page = _TEMPLATES.get_template("saved.html").render(
        title=", ".join(upload.name for upload in scene.uploads.values()) or f"{scene.atlas.name} atlas",
        head=Markup(files("occdash.web").joinpath("table/templates/head.html").read_text(encoding="utf-8")),
        styles=_assets(_STYLES, "css"),
        scripts=_assets(_SCRIPTS, "js"),
        main=markup([stage(), side_panel(tabs)], choices(scene.atlas)),
        plotly=_plotly(),
        data=_packed(json.dumps(_data(scene, faces, tabs), separators=(",", ":"), allow_nan=False).encode()),
    )
    if (size := len(page.encode())) > MOST_BYTES:
        raise InputError(
            f"With {len(scene.map.entries):,} problems the page would have {size / 1e6:.1f} MB, and the limit is "
            f"{MOST_BYTES / 1e6:g}. Save a picture, or share a link."
        )
    return page


def _data(scene: Scene, faces: Json, tabs: list[str]) -> Json:
    view, blank, ids = scene.view, View(scene.atlas.name), scene.columns.ids
    defaults = {key: getattr(blank, key) for key in ("atlas", *LIVE_KEYS, "uploads", "table")}
    opening = replace(view, panel=view.panel if view.panel in tabs else "details")
    subjects = scene.subjects([*ids, *scene.uploads])
    portrayed = {*ids[:: -(-len(ids) // MOST_PORTRAITS)], *scene.uploads, *scene.picked, *scene.joined}
    # What a visitor chooses is left to the browser.
    bare = scene.with_view(select=(), compare="", search="", region="", zoom=(), camera=())
    return {
        "settings": {"version": VERSION, "defaults": defaults, "signals": SIGNALS, "filters": FILTERS, "inFile": True},
        "opening": defaults | {key: getattr(opening, key) for key in LIVE_KEYS},
        "config": MAP_CONFIG,
        "tabs": tabs,
        "ids": ids,
        "searchable": scene.columns.searchable,
        "detectors": {name: COMMON_NAMES.get(name, ()) for name in scene.atlas.detectors},
        "filters": {key: _filter(scene, key) for key in _FIXED_FILTERS if getattr(view, key)},
        "regions": {region.id: region.rows for region in scene.map.grid},
        "cards": {
            one.id: card(one.name, one.profile, one.portrait if one.id in portrayed else None, one.family)
            | panels.details(scene, one)
            for one in subjects
        },
        "faces": faces,
        "faded": FADED,
        "dark": drawings.dark_colours(),
        "drawings": {"frames": drawings.frames(bare), "colourings": drawings.colourings(bare)},
    }


def _filter(scene: Scene, key: str) -> Json:
    alone = View(scene.atlas.name, **{key: getattr(scene.view, key)})
    return {"words": in_words(alone)[0], "rows": np.flatnonzero(matching(scene.columns, alone, None)).tolist()}


def _assets(names: tuple[str, ...], suffix: str) -> Markup:
    return Markup("\n".join((paths.shipped("assets") / f"{name}.{suffix}").read_text("utf-8") for name in names))


@cache
def _plotly() -> str:
    return _packed(files("plotly").joinpath("package_data/plotly.min.js").read_bytes())


def _packed(content: bytes) -> str:
    return b64encode(gzip.compress(content, 6, mtime=0)).decode()
