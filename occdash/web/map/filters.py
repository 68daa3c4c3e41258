"""Which problems the search and the filters of a view let through."""

import numpy as np

from occdash.arrays import Bools, Floats
from occdash.atlas.atlas import Region
from occdash.web.map.columns import MapColumns
from occdash.web.map.view import View

RANGE_TITLES = {"targets": "Targets", "features": "Features", "auc": "Mean AUC"}


def ranges(columns: MapColumns) -> dict[str, Floats]:
    """What each range filter looks at, by its key in the view."""
    return {"targets": columns.targets, "features": columns.features, "auc": columns.mean_auc}


def matching(columns: MapColumns, view: View, region: Region | None) -> Bools:
    """Whether each problem passes. A range includes both its ends, and a search needs all its words."""
    passes = np.ones(len(columns.ids), dtype=bool)
    for word in view.search.casefold().split():
        passes &= [word in text for text in columns.searchable]
    for wanted, keys in ((view.domain, columns.domain_keys), (view.origin, columns.origins)):
        if wanted:
            passes &= [key in wanted for key in keys]
    if region:
        passes &= np.isin(np.arange(len(passes)), region.rows)
    for key, values in ranges(columns).items():
        if bounds := getattr(view, key):
            passes &= (bounds[0] <= values) & (values <= bounds[1])
    return passes


def in_words(view: View, region: Region | None = None) -> list[str]:
    """Each filter that is set."""
    lists = {"domain": view.domain, "origin": view.origin, "region": [f"“{region.name}”"] if region else []}
    return [
        *([f"search “{view.search}”"] if view.search.strip() else []),
        *(f"{key} {' or '.join(items)}" for key, items in lists.items() if any(items)),
        *(
            f"{title} {bounds[0]:,.10g} to {bounds[1]:,.10g}"
            for key, title in RANGE_TITLES.items()
            if (bounds := getattr(view, key))
        ),
    ]
