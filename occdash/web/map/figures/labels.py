"""Text on the map, and finding room for it: tags come first, then place names, then the problems' names."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from occdash.arrays import Bools, Floats, Json
from occdash.web.map import formatting
from occdash.web.map.figures.base import CLEAR, plain_lines
from occdash.web.map.figures.canvas import Canvas
from occdash.web.map.scene import Point, Scene

# In pixels. The font is the visitor's, so letters are as wide as in DejaVu Sans, a wide one.
_LETTER, _BOLD_LETTER, _LINE, _SPACE = 6.2, 7.5, 20, 14
_CLOSE_UP = 3  # the magnification from which place names give way to the problems' names

Side = Literal["left", "center", "right"]


@dataclass(frozen=True)
class Tag:
    """Bold text above its point or `below` it, and to its `side` if there is room there."""

    text: str
    point: Point
    side: Side = "center"
    below: bool = False

    @property
    def size(self) -> tuple[float, float]:
        return _size(self.text, _BOLD_LETTER)

    @property
    def position(self) -> str:
        return f"{'bottom' if self.below else 'top'} {self.side}"


class Room:
    """Where text has been put so far. Places are in pixels to the right of the canvas's middle, and above it."""

    def __init__(self, scene: Scene, canvas: Canvas) -> None:
        self.scene, self.canvas = scene, canvas
        self._taken = np.empty((0, 4))  # the middle and the size of each box

    @property
    def magnification(self) -> float:
        zoom = 1 if self.canvas.solid else self._scale(self._corners) / self._scale(self.scene.extent)
        return zoom * self.canvas.enlarged

    @property
    def close_up(self) -> bool:
        return self.magnification >= _CLOSE_UP

    def pixels(self, points: Floats) -> Floats:
        """In 3D, roughly."""
        scene = self.scene
        if not self.canvas.solid:
            return np.asarray((points - self._corners.mean(axis=0)) * self._scale(self._corners))
        eye = np.array(scene.view.camera[:3] or scene.home_eye)
        around, above = np.arctan2(eye[1], eye[0]), np.arctan2(eye[2], np.hypot(*eye[:2]))
        right = [-np.sin(around), np.cos(around), 0]
        up = [-np.cos(around) * np.sin(above), -np.sin(around) * np.sin(above), np.cos(above)]
        scale = 0.8 * min(self.canvas.width, self.canvas.height) / np.ptp(scene.extent, axis=0).max()
        return np.asarray((points - scene.extent.mean(axis=0)) @ np.array([right, up]).T * scale)

    def free(self, boxes: Floats) -> Bools:
        """Whether each box covers no text."""
        apart = np.abs(boxes[:, None, :2] - self._taken[:, :2]) >= (boxes[:, None, 2:] + self._taken[:, 2:]) / 2
        return np.asarray(np.all(apart.any(axis=2), axis=1))

    def in_view(self, boxes: Floats) -> Bools:
        inside = 2 * np.abs(boxes[:, :2]) + boxes[:, 2:] < np.array([self.canvas.width, self.canvas.height])
        return np.asarray(inside.all(axis=1))

    def take(self, box: Floats) -> None:
        self._taken = np.vstack([self._taken, box])

    def fit(self, tags: Iterable[Tag], clearance: int, *, always: bool = True) -> list[Tag]:
        """Each tag on a side of its mark where it has room. Unless `always`, one without room is left out."""
        fitted = []
        for tag in tags:
            sides: tuple[Side, ...] = (tag.side, "center", "left", "right")
            options = [replace(tag, side=side, below=below) for below in (tag.below, not tag.below) for side in sides]
            boxes = np.array([self._box(option, clearance) for option in options])
            free, in_view = self.free(boxes), self.in_view(boxes)
            best = int((2 * in_view + free).argmax())
            if always or free[best]:
                self.take(boxes[best])
                fitted.append(options[best] if in_view[best] or not self.canvas.in_print else replace(tag, text=""))
        return fitted

    def _box(self, tag: Tag, clearance: int) -> list[float]:
        across, upward = self.pixels(np.array(tag.point))
        width, height = tag.size
        shift = {"left": -0.5, "center": 0, "right": 0.5}[tag.side] * (width + clearance)
        return [across + shift, upward + (-1 if tag.below else 1) * (height / 2 - 2 + 0.65 * clearance), width, height]

    @property
    def _corners(self) -> Floats:
        return np.reshape(self.scene.view.zoom, (2, 2)).T if self.scene.view.zoom else self.scene.extent

    def _scale(self, corners: Floats) -> float:
        return float(([self.canvas.width, self.canvas.height] / np.ptp(corners, axis=0)).min())


def tags(name: str, shown: Sequence[Tag], canvas: Canvas, colour: str, clearance: int) -> Json:
    """`clearance` is the width in pixels of the mark that the text must stay clear of."""
    return canvas.trace(
        name,
        [tag.point for tag in shown],
        mode="markers+text",
        marker={"size": canvas.size(clearance), "color": CLEAR},
        text=[plain_lines(tag.text) for tag in shown],
        textposition=[tag.position for tag in shown] or "top center",
        textfont={"size": 12, "color": colour, "weight": 600},
    )


def labels(room: Room) -> Json:
    """The problems' names, as many as there is room for, on demand or in a close-up."""
    scene, canvas = room.scene, room.canvas
    rows = _with_room(room) if (scene.view.labels or room.close_up) and not scene.view.gallery else []
    return canvas.trace(
        "labels",
        scene.points[rows],
        mode="markers+text",
        marker={"size": canvas.size(6), "color": CLEAR},
        text=[plain_lines(_label(room, row)) for row in rows],
        ids=[scene.columns.ids[row] for row in rows],
        textposition="top center",
        textfont={"size": 11, "color": canvas.theme.ink},
    )


def _size(text: str, letter: float) -> tuple[float, float]:
    lines = text.split("\n")
    return letter * max(map(len, lines)) + _SPACE, _LINE + 16 * (len(lines) - 1)


def _label(room: Room, row: int) -> str:
    """The end of a name is kept, because it tells the classes of one table apart."""
    name = room.scene.map.entries[row].name
    if room.canvas.in_print:
        return room.canvas.name(name, len(name))
    table, comma, target = name.rpartition(", ")
    return formatting.shortened(table, 20) + comma + formatting.shortened(target, 16 if table else 30)


def _with_room(room: Room) -> list[int]:
    scene, entries = room.scene, room.scene.map.entries
    sizes = np.array([_size(_label(room, row), _LETTER) for row in range(len(entries))])
    boxes = np.column_stack([room.pixels(scene.points) + sizes * [0, 0.5], sizes * [1, 2 if room.canvas.solid else 1]])
    chosen = []
    candidates = np.flatnonzero(scene.matches & room.in_view(boxes)).tolist()
    for row in sorted(candidates, key=lambda row: entries[row].paper_id is None):
        if room.free(boxes[[row]])[0]:
            chosen.append(row)
            room.take(boxes[row])
    return chosen
