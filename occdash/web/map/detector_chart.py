"""The map of the detectors, as buttons that bear their names. Its looks are in assets/pages/explorer/panels.css."""

from collections.abc import Mapping

import numpy as np
from markupsafe import Markup

from occdash.arrays import Floats
from occdash.atlas.detector_map import DetectorMap
from occdash.web.map.components import sets
from occdash.web.map.markup import markup, tag

# In pixels of a chart that is `_SIZE` large. The style sheet scales the whole of it, text included, to the panel.
_SIZE = np.array([340, 270])
_MARGIN = np.array([16, 18])
_LETTER = 6.7
_LINE = 14
_DOT = 3
_GAPS = np.array([1, 8, 16, 26, 38, 52, 70, 95])  # between a dot and its name, the nearest that is free
_DIRECTIONS = np.array([(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (1, 1), (-1, -1), (-1, 1)])

_CHART = '<div class="detector-map" role="group" aria-label="Map of the detectors">{}{}</div>'
_LINES = '<svg viewBox="0 0 {} {}" aria-hidden="true"><path class="leaders" d="{}"/><path class="dots" d="{}"/></svg>'


def detector_chart(found: DetectorMap, roles: Mapping[str, str]) -> Markup:
    """Both axes have one scale. `roles` are the classes of some names: chosen, alike or complement."""
    spans = np.ptp(found.xy, axis=0).clip(1e-9)
    middle = found.xy.min(axis=0) + spans / 2
    dots = _SIZE / 2 + (found.xy - middle) * min((_SIZE - 2 * _MARGIN) / spans) * [1, -1]
    halves = np.array([(_LETTER * len(name) / 2 + 2, _LINE / 2) for name in found.names])
    centres = _label_centres(dots, halves)
    ends = dots.clip(centres - halves, centres + halves)
    leaders = _path(np.hstack([dots, ends]), "M{:.0f} {:.0f}L{:.0f} {:.0f}")
    lines = Markup(_LINES).format(*_SIZE, leaders, _path(dots, "M{:.0f} {:.0f}h0"))
    names = [
        tag("button", name, className=roles.get(name), style=_at(*place), **sets(detector=name))
        for name, place in zip(found.names, (100 * centres / _SIZE).tolist(), strict=True)
    ]
    return Markup(_CHART).format(lines, Markup(markup(names)))


def _at(left: float, top: float) -> dict[str, str]:
    return {"left": f"{left:.1f}%", "top": f"{top:.1f}%"}


def _path(rows: Floats, step: str) -> str:
    return "".join(step.format(*row) for row in rows.tolist())


def _label_centres(dots: Floats, halves: Floats) -> Floats:
    """Each name takes the nearest place at which it covers no dot and no other name, or else where it covers least.

    `halves` are the names' half widths and heights. Those in a crowd choose first.
    """
    boxes = np.vstack([dots, np.full(dots.shape, np.inf)])  # A name is infinitely far away until it has its place.
    box_halves = np.vstack([np.full(dots.shape, _DOT), halves])
    crowding = np.sort(np.linalg.norm(dots[:, None] - dots, axis=2), axis=1)[:, :4].sum(axis=1)
    offsets = (_DIRECTIONS * (halves[:, None, None] + _DOT + _GAPS[:, None, None])).reshape(len(dots), -1, 2)
    places = (dots[:, None] + offsets).clip(halves[:, None], _SIZE - halves[:, None])
    for row in crowding.argsort(kind="stable"):
        across, upward = (
            np.maximum(halves[row, axis] + box_halves[:, axis] - np.abs(places[row, :, axis, None] - boxes[:, axis]), 0)
            for axis in (0, 1)
        )
        boxes[len(dots) + row] = places[row, (across * upward).sum(axis=1).argmin()]
    return boxes[len(dots) :]
