"""Text on the map: where it goes, and naming as many points as there is room for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from occdash.arrays import Floats, Json
from occdash.web import wording
from occdash.web.figures.base import CLEAR, plain
from occdash.web.figures.canvas import Canvas
from occdash.web.scene import Point, Scene

# In pixels. The font is the visitor's, so letters are as wide as in DejaVu Sans, a wide one.
_LETTER, _BOLD_LETTER, _LINE, _SPACE = 6.2, 7.5, 20, 14

Side = Literal["left", "center", "right"]


@dataclass(frozen=True)
class Tag:
    """Text that is always shown: above its point or `below` it, and to its `side` if there is room there."""

    text: str
    point: Point
    side: Side = "center"
    below: bool = False

    @property
    def width(self) -> float:
        return _BOLD_LETTER * len(self.text) + _SPACE


def tags(name: str, shown: Sequence[Tag], scene: Scene, canvas: Canvas, colour: str, clearance: int) -> Json:
    """`clearance` is the width in pixels of the mark that the text must stay clear of."""
    places = [f"{'bottom' if tag.below else 'top'} {_side(tag, scene, canvas)}" for tag in shown]
    return canvas.trace(
        name,
        [tag.point for tag in shown],
        mode="markers+text",
        marker={"size": canvas.size(clearance), "color": CLEAR},
        text=[plain(tag.text) for tag in shown],
        textposition="top center" if canvas.solid or not shown else places,
        textfont={"size": 12, "color": colour, "weight": 600},
    )


def labels(scene: Scene, canvas: Canvas, taken: Sequence[Tag]) -> Json:
    """The problems' names, where they cover neither each other nor a tag. Zooming in makes room for more."""
    rows = _with_room(scene, canvas, taken) if scene.view.labels else []
    return canvas.trace(
        "labels",
        scene.points[rows].tolist(),
        mode="markers+text",
        marker={"size": canvas.size(6), "color": CLEAR},
        text=[plain(_label(scene, row)) for row in rows],
        textposition="top center",
        textfont={"size": 11, "color": canvas.theme.ink},
    )


def _label(scene: Scene, row: int) -> str:
    """The end of a name is kept, because it tells the classes of one table apart."""
    table, comma, target = scene.map.entries[row].name.rpartition(", ")
    return wording.shortened(table, 20) + comma + wording.shortened(target, 16 if table else 30)


def _side(tag: Tag, scene: Scene, canvas: Canvas) -> Side:
    across = _on_screen(np.array(tag.point), scene, canvas)[0]
    inward: Side = "left" if across > 0 else "right"
    for side in (tag.side, "center"):
        if abs(across + _shift(side, tag.width)) + tag.width / 2 < canvas.width / 2:
            return side
    return inward


def _shift(side: str, width: float) -> float:
    return {"left": -width / 2, "center": 0, "right": width / 2}[side]


def _with_room(scene: Scene, canvas: Canvas, taken: Sequence[Tag]) -> list[int]:
    entries, pixels = scene.map.entries, _on_screen(scene.points, scene, canvas)
    widths = np.array([_LETTER * len(_label(scene, row)) + _SPACE for row in range(len(entries))])
    free = scene.matches & (np.abs(pixels[:, 0]) + widths / 2 < canvas.width / 2)
    free &= np.abs(pixels[:, 1]) + _LINE < canvas.height / 2

    def occupy(middle: Floats, width: float, height: float) -> None:
        apart = np.abs(pixels - middle)
        free[(apart[:, 0] < (widths + width) / 2) & (apart[:, 1] < height * (2 if canvas.solid else 1))] = False

    for tag in taken:
        offset = [_shift(_side(tag, scene, canvas), tag.width), -_LINE if tag.below else 0]
        occupy(_on_screen(np.array(tag.point), scene, canvas) + offset, tag.width, 1.5 * _LINE)
    chosen = []
    for row in sorted(range(len(entries)), key=lambda row: entries[row].paper_id is None):
        if free[row]:
            chosen.append(row)
            occupy(pixels[row], widths[row], _LINE)
    return chosen


def _on_screen(points: Floats, scene: Scene, canvas: Canvas) -> Floats:
    """Pixels to the right of the canvas's middle, and above it; in 3D, roughly."""
    if canvas.solid:
        eye = np.array(scene.view.camera[:3] or scene.home_eye)
        around, above = np.arctan2(eye[1], eye[0]), np.arctan2(eye[2], np.hypot(*eye[:2]))
        right = [-np.sin(around), np.cos(around), 0]
        up = [-np.cos(around) * np.sin(above), -np.sin(around) * np.sin(above), np.cos(above)]
        scale = 0.8 * min(canvas.width, canvas.height) / np.ptp(scene.extent, axis=0).max()
        return np.asarray((points - scene.extent.mean(axis=0)) @ np.array([right, up]).T * scale)
    corners = np.reshape(scene.view.zoom, (2, 2)).T if scene.view.zoom else scene.extent
    scale = ([canvas.width, canvas.height] / np.ptp(corners, axis=0)).min()
    return np.asarray((points - corners.mean(axis=0)) * scale)
