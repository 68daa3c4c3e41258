"""Outlines and names of the regions."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from occdash.arrays import Floats, Json
from occdash.atlas.atlas import Region
from occdash.web.map.figures.base import plain
from occdash.web.map.figures.canvas import GAP
from occdash.web.map.figures.labels import Room

_RAYS, _STEPS = 28, 24
_THIN = 0.06  # of a region's greatest density: where its outline runs, if no other region comes first
_LETTER, _LINE = 8.0, 16  # in pixels


@dataclass(frozen=True)
class Territory:
    """The part of the map in which a region's problems lie thicker than any other's."""

    middle: Floats
    outline: Floats

    @property
    def spots(self) -> Floats:
        """For a name, from the middle outward."""
        rings = [self.middle + share * (self.outline - self.middle) for share in (0.3, 0.55, 0.8, 1)]
        return np.vstack([self.middle, *rings])


def outlines(room: Room) -> Json:
    def is_whole(outline: Floats) -> bool:
        return bool(room.in_view(np.pad(room.pixels(outline), ((0, 0), (0, 2)), constant_values=4)).all())

    shown = [found.outline for _, found in _shown(room) if not room.canvas.in_print or is_whole(found.outline)]
    rings = [[*outline.tolist(), outline[0].tolist(), GAP] for outline in shown]
    line = {"color": room.canvas.theme.muted, "width": 1} | ({} if room.canvas.solid else {"shape": "spline"})
    return room.canvas.trace(
        "outlines", [point for ring in rings for point in ring], mode="lines", line=line, opacity=0.3
    )


def outline_points(room: Room) -> list[Floats]:
    return [found.outline for _, found in _shown(room)]


def place_names(room: Room) -> Json:
    """Each name where it has room and covers few dots. `ids` says which region it names."""
    canvas, dots = room.canvas, room.pixels(room.scene.points)
    points, texts, ids = [], [], []
    for region, territory in () if room.scene.view.labels else _shown(room):
        lines, spots = region.name.replace(", ", ",\n").split("\n"), territory.spots
        size, pixels = np.array([_LETTER * max(map(len, lines)), _LINE * len(lines)]) + 6, room.pixels(spots)
        boxes = np.column_stack([pixels, np.tile(size, (len(pixels), 1))])
        if len(usable := np.flatnonzero(room.free(boxes) & room.in_view(boxes))):
            across, upward = (2 * np.abs(pixels[usable, axis, None] - dots[:, axis]) < size[axis] for axis in (0, 1))
            best = usable[((across & upward).sum(axis=1) + 0.06 * np.hypot(*(pixels[usable] - pixels[0]).T)).argmin()]
            room.take(boxes[best])
            points.append(spots[best].tolist())
            texts.append("<br>".join(map(plain, lines)))
            ids.append(region.id)
    font = {"size": 12, "color": canvas.theme.ink, "style": "italic", "weight": 600}
    return canvas.trace("regions", points, mode="text", text=texts, ids=ids, textfont=font)


def _shown(room: Room) -> list[tuple[Region, Territory]]:
    scene, view = room.scene, room.scene.view
    # In 3D they would cover each other as the map turns, and beside a trace they would hide its steps.
    if view.hide_regions or view.gallery or view.dims == 3 or room.close_up or any(scene.traces.values()):
        return []
    found = _territories(scene.map.regions, scene.points.tobytes())
    return [(region, territory) for region, territory in found.items() if scene.region in (None, region)]


@lru_cache(maxsize=32)
def _territories(regions: tuple[Region, ...], layout: bytes) -> dict[Region, Territory]:
    """Each is found along rays from the place where its region leads by most."""
    points = np.frombuffer(layout).reshape(-1, 2)
    width = 0.55 * (points.std(axis=0).mean() or 1) * len(points) ** (-1 / 6)
    angles = np.linspace(0, 2 * np.pi, _RAYS, endpoint=False)
    headings = np.column_stack([np.cos(angles), np.sin(angles)])

    def densities(places: Floats) -> Floats:
        squares = sum(np.subtract.outer(places[:, axis], points[:, axis]) ** 2 for axis in (0, 1))
        kernels = np.exp(squares / (-2 * width**2))
        return np.array([kernels[:, region.rows].sum(axis=1) for region in regions])

    found, at_points = {}, densities(points)
    for number, region in enumerate(regions):
        floor = _THIN * at_points[number].max()

        def lead(density: Floats, number: int = number, floor: float = floor) -> Floats:
            return np.asarray(density[number] - np.delete(density, number, axis=0).max(axis=0, initial=floor))

        middle = np.average(points, axis=0, weights=lead(at_points).clip(0) ** 4 + 1e-12 * at_points[number])
        middle = points[np.linalg.norm(points - middle, axis=1).argsort()[: 1 + len(points) // 50]].mean(axis=0)
        reach = np.linspace(0, np.linalg.norm(points[list(region.rows)] - middle, axis=1).max() + 3 * width, _STEPS)
        inside = lead(densities((middle + reach[:, None, None] * headings).reshape(-1, 2))).reshape(_STEPS, -1) > 0
        radii = np.maximum(reach[inside.cumprod(axis=0).sum(axis=0).clip(max=_STEPS - 1)] - reach[1], width)
        found[region] = Territory(
            middle, middle + headings * ((np.roll(radii, 1) + 2 * radii + np.roll(radii, -1)) / 4)[:, None]
        )
    return found
