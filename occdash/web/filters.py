"""Which problems the search and the filters of a view let through."""

import numpy as np

from occdash.arrays import Bools, Floats
from occdash.web.columns import MapColumns
from occdash.web.view import View


def ranges(columns: MapColumns) -> dict[str, Floats]:
    """What each range filter looks at, by its key in the view."""
    return {"targets": columns.targets, "features": columns.features, "auc": columns.mean_auc}


def matching(columns: MapColumns, view: View) -> Bools:
    """Whether each problem passes. A range includes both its ends, and a search needs all its words."""
    passes = np.ones(len(columns.ids), dtype=bool)
    for word in view.search.casefold().split():
        passes &= [word in text for text in columns.searchable]
    if view.domain:
        passes &= [key in view.domain for key in columns.domain_keys]
    for key, values in ranges(columns).items():
        if bounds := getattr(view, key):
            passes &= (bounds[0] <= values) & (values <= bounds[1])
    return passes
