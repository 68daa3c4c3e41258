"""Generated problems in the plane. They are the same on every machine, and more points include the fewer."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState  # NumPy promises that this generator's stream will never change

from occdash.arrays import Floats

MOST_POINTS = 300
REACH = 6.0  # nearly every point lies within so much of the origin, on each axis
PLACES = ("beside", "around", "inside")


@dataclass(frozen=True)
class Shape:
    """`draw` turns standard normal pairs and uniform numbers into points. `radius` is about where these end."""

    title: str
    draw: Callable[[Floats, Floats], Floats]
    radius: float


def _arc(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _either(uniform: Floats, one: Floats, other: Floats) -> Floats:
    return np.where(uniform[:, None] < 0.5, one, other)


SHAPES = {
    "gaussian": Shape("Gaussian", lambda normal, _: normal, 1.2),
    "banana": Shape("Banana", lambda normal, u: 3 * _arc(np.pi * (0.4 + 1.2 * u)) + 0.4 * normal + [1.2, 0], 3.0),
    "ring": Shape("Ring", lambda normal, u: 3 * _arc(2 * np.pi * u) + 0.3 * normal, 3.0),
    "clusters": Shape(
        "Two clusters", lambda normal, u: 0.7 * normal + _either(u, *np.array([[-1, 2.7], [1, -2.7]])), 3.0
    ),
    "unequal": Shape(
        "Unequal spreads", lambda normal, u: _either(u, 0.25 * normal + [-0.5, 1.5], 1.1 * normal + [0.8, -2.7]), 3.0
    ),
    "line": Shape("Thin line", lambda normal, _: normal @ [[0.9, 1.8], [0.12, -0.06]], 2.5),
}


def generate(shape: str, place: str, separation: float, seed: int) -> tuple[Floats, Floats]:
    """`MOST_POINTS` targets and as many outliers, which `separation`, from 0 to 5, moves away from them.

    Beside the targets, the outliers have their shape. Around them they form a ring, and inside a shrinking cloud.
    """
    rng, found = RandomState(seed), SHAPES[shape]
    targets = found.draw(rng.normal(size=(MOST_POINTS, 2)), rng.uniform(size=MOST_POINTS))
    normal, uniform = rng.normal(size=(MOST_POINTS, 2)), rng.uniform(size=MOST_POINTS)
    if place == "beside":
        return targets - [separation / 2, 0], found.draw(normal, uniform) + np.array([separation / 2, 0])
    if place == "around":
        return targets, (found.radius + 0.5 * separation) * _arc(2 * np.pi * uniform) + 0.3 * normal
    return targets, normal * 2 / (1 + separation)
