"""Naming as many points as there is room for."""

import numpy as np

from occdash.arrays import Floats, Json
from occdash.web import wording
from occdash.web.figures.base import plain
from occdash.web.figures.canvas import Canvas
from occdash.web.scene import Scene

DEFAULT_EYE = (0.75, -1.35, 0.7)
_LETTER, _LINE, _SPACE = 5.8, 22, 16  # pixels


def labels(scene: Scene, canvas: Canvas, extent: Floats) -> Json:
    """Zooming in makes room for more. `extent` holds the lowest and the highest corner of the whole map."""
    rows = _with_room(scene, canvas, extent) if scene.view.labels else []
    return canvas.trace(
        "labels",
        scene.points[rows].tolist(),
        mode="text",
        text=[plain(_label(scene, row)) for row in rows],
        textposition="top center",
        textfont={"size": 10.5, "color": canvas.theme.ink},
    )


def _label(scene: Scene, row: int) -> str:
    return wording.shortened(scene.map.entries[row].name, 28)


def _with_room(scene: Scene, canvas: Canvas, extent: Floats) -> list[int]:
    pixels = _on_screen(scene, canvas, extent)
    entries = scene.map.entries
    widths = np.array([_LETTER * len(_label(scene, row)) + _SPACE for row in range(len(entries))])
    free = scene.matches & (np.abs(pixels[:, 0]) + widths / 2 < canvas.width / 2)
    free &= np.abs(pixels[:, 1]) < canvas.height / 2
    free &= [entry.id not in scene.view.select or len(scene.view.select) > 2 for entry in entries]
    chosen = []
    for row in sorted(range(len(entries)), key=lambda row: entries[row].paper_id is None):
        if free[row]:
            chosen.append(row)
            apart = np.abs(pixels - pixels[row])
            free &= (apart[:, 0] > (widths + widths[row]) / 2) | (apart[:, 1] > _LINE * (2 if canvas.solid else 1))
    return chosen


def _on_screen(scene: Scene, canvas: Canvas, extent: Floats) -> Floats:
    """Pixels from the middle of the canvas; in 3D, roughly."""
    if canvas.solid:
        eye = np.array(scene.view.camera[:3] or DEFAULT_EYE)
        around, above = np.arctan2(eye[1], eye[0]), np.arctan2(eye[2], np.hypot(*eye[:2]))
        right = [-np.sin(around), np.cos(around), 0]
        up = [-np.cos(around) * np.sin(above), -np.sin(around) * np.sin(above), np.cos(above)]
        scale = 0.8 * min(canvas.width, canvas.height) / np.ptp(extent, axis=0).max()
        return np.asarray((scene.points - extent.mean(axis=0)) @ np.array([right, up]).T * scale)
    corners = np.reshape(scene.view.zoom, (2, 2)).T if scene.view.zoom else extent
    scale = ([canvas.width, canvas.height] / np.ptp(corners, axis=0)).min()
    return np.asarray((scene.points - corners.mean(axis=0)) * scale)
