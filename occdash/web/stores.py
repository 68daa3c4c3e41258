"""The stores through which the browser and the panels speak.

The browser owns the view (assets/00-view.js). Callbacks read it from VIEW as a State, and take as their Input the
signal of the keys they depend on, so that a change of colour wakes the map and nothing else.
"""

from dash import dcc

LINK = "link"  # a link for the server to read
OPENED = "opened"  # what it read
VIEW = "view"
DISPLAY = "display"  # what belongs to this browser and not in a link: theme, WebGL, the map's size, the drag tool

ATLAS_CHANGED = "atlas-changed"
FILTERS_CHANGED = "filters-changed"
MAP_CHANGED = "map-changed"
PANEL_CHANGED = "panel-changed"
SUBJECTS_CHANGED = "subjects-changed"
TABLE_CHANGED = "table-changed"
TOUR_CHANGED = "tour-changed"

_FILTERS = ("search", "domain", "targets", "features", "auc")
_SUBJECTS = ("select", "compare", "uploads", "traces")
SIGNALS = {
    ATLAS_CHANGED: ("atlas",),
    FILTERS_CHANGED: ("atlas", "map", *_FILTERS),
    MAP_CHANGED: ("atlas", "map", "dims", "axes", "colour", "labels", "others", *_FILTERS, *_SUBJECTS),
    PANEL_CHANGED: ("atlas", "map", "panel", "detector", "others", "select", "compare", "uploads"),
    SUBJECTS_CHANGED: ("atlas", *_SUBJECTS),
    TABLE_CHANGED: ("atlas", "map", "table", *_FILTERS),
    TOUR_CHANGED: ("tour",),
}


def stores() -> list[dcc.Store]:
    return [dcc.Store(id=name) for name in (LINK, OPENED, VIEW, DISPLAY, *SIGNALS)]
