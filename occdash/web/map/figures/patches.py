"""Sending only the parts of a figure that differ from the one on screen."""

import json
import zlib
from collections.abc import Iterator
from typing import Any

from dash import Patch

from occdash.arrays import Json

# A patch leaves these alone: the viewpoint on screen is the user's, and may be newer than the one that we know.
_VIEWPOINT = ("xaxis", "yaxis", "scene")

Path = tuple[str | int, ...]


def checksum(value: object) -> int:
    """Of plain data, which may hold Dash components."""
    return zlib.crc32(json.dumps(value, default=lambda component: component.to_plotly_json()).encode())


def fingerprints(figure: Json) -> list[int]:
    """A checksum for each part of a figure."""
    return [checksum(value) for _, value in _parts(figure)]


def patch_to(figure: Json, wanted: list[int], drawn: list[int]) -> Patch:
    """The patch that turns a figure with the fingerprints `drawn` into `figure`. Both must have the same parts."""
    patch = Patch()
    for (path, value), new, old in zip(_parts(figure), wanted, drawn, strict=True):
        if new != old:
            holder = patch
            for step in path[:-1]:
                holder = holder[step]
            holder[path[-1]] = value
    return patch


def _parts(figure: Json) -> Iterator[tuple[Path, Any]]:
    for index, trace in enumerate(figure["data"]):
        for key, value in trace.items():
            yield ("data", index, key), value
    for key, value in figure["layout"].items():
        if key not in _VIEWPOINT:
            yield ("layout", key), value
    if scene := figure["layout"].get("scene"):
        yield ("layout", "scene", "annotations"), scene["annotations"]
