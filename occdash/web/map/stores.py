"""The stores through which the browser and the panels speak.

The browser owns the view (assets/00-view.js). Callbacks read it from VIEW as a State, and take as their Input the
signal of the keys they depend on, so that a change of colour wakes the map and nothing else.
"""

from dash import dcc

LINK = "link"  # a link for the server to read
OPENED = "opened"  # what it read
VIEW = "view"
CHANGE = "change"  # a change of the view that the server asks for
TRACE_WANTED = "trace-wanted"
DISPLAY = "display"  # what belongs to this browser and not in a link: theme, WebGL, the map's size, the drag tool

ATLAS_CHANGED = "atlas-changed"
MAP_CHANGED = "map-changed"
PANEL_CHANGED = "panel-changed"
SEARCH_CHANGED = "search-changed"
TABLE_CHANGED = "table-changed"
TOUR_CHANGED = "tour-changed"

FILTERS = ("search", "domain", "origin", "region", "targets", "features", "auc")
_FRAME = ("atlas", "map", "dims", "axes", "layout")
_SUBJECTS = ("select", "compare", "others", "real", "uploads", "traces", "suite", "pick", "among")
# A signal fires when one of its keys changes, and also for some more of them while the view has any of certain values.
SIGNALS = {
    MAP_CHANGED: {"keys": (*_FRAME, "gallery", "colour", "labels", "hide_regions", *FILTERS, *_SUBJECTS)},
    ATLAS_CHANGED: {"keys": ("atlas",)},
    PANEL_CHANGED: {
        "keys": (*_FRAME, "gallery", "panel", "detector", "origin", "region", *_SUBJECTS),
        "while": {"panel": "filters", "region": True, "suite": True, "pick": True},
        "also": FILTERS,
    },
    SEARCH_CHANGED: {"keys": ("search",), "while": {"search": True}, "also": ("atlas", "map", *FILTERS)},
    TABLE_CHANGED: {"keys": ("table",), "while": {"table": True}, "also": ("atlas", "map", "uploads", *FILTERS)},
    TOUR_CHANGED: {"keys": ("tour",), "while": {"tour": True}, "also": _FRAME},
}


def stores() -> list[dcc.Store]:
    return [dcc.Store(id=name) for name in (LINK, OPENED, VIEW, CHANGE, TRACE_WANTED, DISPLAY, *SIGNALS)]
