"""The filters of a view. Each is one of three tests on one value of every problem.

The browser gets the values and the name of the test, so that a saved page filters as the dashboard does.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from occdash.arrays import Bools, Floats, Json
from occdash.atlas.atlas import REAL_ORIGINS, Region
from occdash.web.map.columns import MapColumns
from occdash.web.map.view import View

FILTERS = ("search", "domain", "origin", "region", "targets", "features", "auc")
NO_FILTERS = {key: getattr(View(""), key) for key in FILTERS}
RANGE_TITLES = {"targets": "Normal rows", "features": "Features", "auc": "Mean AUC"}

_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "words": lambda typed, text: all(word in text for word in typed.lower().split()),
    "among": lambda wanted, value: value in ((wanted,) if isinstance(wanted, str) else wanted),
    "between": lambda bounds, value: value is not None and bounds[0] <= value <= bounds[1],
}


def ranges(columns: MapColumns) -> dict[str, Floats]:
    """What each range filter looks at, by its key in the view."""
    return {"targets": columns.targets, "features": columns.features, "auc": columns.mean_auc}


def filter_columns(columns: MapColumns) -> Json:
    """The problems' ids, and for each filter its test and the problems' values."""
    filters: Json = {
        "search": {"test": "words", "values": columns.searchable},
        "domain": {"test": "among", "values": columns.domain_keys},
        "origin": {"test": "among", "values": columns.origins},
        "region": {"test": "among", "values": columns.regions},
    }
    for key, values in ranges(columns).items():
        filters[key] = {"test": "between", "values": [None if math.isnan(one) else one for one in values.tolist()]}
    return {"ids": columns.ids, "filters": filters}


def matching(columns: MapColumns, view: View) -> Bools:
    """Whether each problem passes."""
    passes = np.ones(len(columns.ids), dtype=bool)
    for key in FILTERS:
        if wanted := getattr(view, key):
            column = filter_columns(columns)["filters"][key]
            passes &= [_TESTS[column["test"]](wanted, value) for value in column["values"]]
    return passes


def in_words(view: View, region: Region | None = None) -> list[str]:
    """Each filter that is set."""
    is_real = set(view.origin) == set(REAL_ORIGINS)
    origins = () if is_real else view.origin
    lists = {"domain": view.domain, "origin": origins, "region": [f"“{region.name}”"] if region else []}
    return [
        *([f"search “{view.search}”"] if view.search.strip() else []),
        *(["real anomalies"] if is_real else []),
        *(f"{key} {' or '.join(items)}" for key, items in lists.items() if any(items)),
        *(
            f"{title} {bounds[0]:,.10g} to {bounds[1]:,.10g}"
            for key, title in RANGE_TITLES.items()
            if (bounds := getattr(view, key))
        ),
    ]
