"""All that a link to the playground restores, and the rows that follow. docs/playground.md lists the keys."""

import re
from base64 import urlsafe_b64decode
from dataclasses import dataclass, fields, replace
from functools import cached_property
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats
from occdash.method.boundaries import USUAL_DETECTORS, Frame
from occdash.method.protocol import WIDE
from occdash.tables.shapes import MOST_POINTS, PLACES, REACH, SHAPES, generate
from occdash.web.map.playground.lessons import LESSONS

VERSION = 1
FRAME = Frame((-REACH, -REACH), (REACH, REACH))
MOST_DRAWN = 200  # of each class
OUTLIERS = 100
NO_SHAPE = "none"
LABEL, TARGET = "class", "target"


@dataclass(frozen=True)
class Slider:
    title: str
    low: int
    high: int
    step: float = 1
    unit: str = ""


SLIDERS = {
    "targets": Slider("Normal rows", 10, MOST_POINTS),
    "separation": Slider("Separation", 0, 5, 0.1),
    "flipped": Slider("Flipped labels", 0, 50, unit="%"),
    "noise": Slider("Noise features", 0, 50),
    "reject": Slider("False alarms", 1, 50, unit="%"),
}
_RANGES = SLIDERS | {"seed": Slider("", 0, 999_999)}


@dataclass(frozen=True)
class State:
    """Each field is the key of the same name in a link, where a tuple is written with commas."""

    shape: str = "banana"
    outliers: str = "beside"
    targets: int = 100
    separation: float = 3
    flipped: int = 0
    noise: int = 0
    seed: int = 0
    drawn_targets: str = ""  # this and the next: four letters of base 64 a point, two for x and two for y
    drawn_outliers: str = ""
    erased: tuple[str, ...] = ()  # generated points, such as t3 and o17
    reject: int = 10
    detectors: tuple[str, ...] = USUAL_DETECTORS
    pair: tuple[str, ...] = ()  # up to two, whose disagreement is shaded
    large: str = ""  # the detector in the large plot, while there is no pair
    lesson: str = ""

    @cached_property
    def rows(self) -> "Rows":
        generated = (self.targets, OUTLIERS) if self.shape != NO_SHAPE else (0, 0)
        flips = round(self.flipped / 100 * min(generated))
        clouds = (
            generate(self.shape, self.outliers, self.separation, self.seed) if any(generated) else np.zeros((2, 0, 2))
        )
        noise = np.random.RandomState([self.seed, 1]).normal(size=(2, MOST_POINTS + MOST_DRAWN, SLIDERS["noise"].high))
        names, values, is_target = [], [], []
        for at, (kind, drawn) in enumerate((("t", self.drawn_targets), ("o", self.drawn_outliers))):
            count, points = generated[at], _unpacked(drawn)
            names += [f"{kind}{number}" for number in range(count)] + [""] * len(points)
            more = noise[at, np.r_[:count, MOST_POINTS : MOST_POINTS + len(points)], : self.noise]
            values.append(np.hstack([np.vstack([clouds[at][:count], points]), more]))
            is_target += [(kind == "t") != (number < flips) for number in range(count + len(points))]
        kept = ~np.isin(names, self.erased)
        # Three decimals hide how machines differ in the last digits, and survive a CSV file.
        return Rows(
            np.vstack(values).round(3)[kept], np.array(is_target, dtype=bool)[kept], np.array(names)[kept].tolist()
        )


@dataclass(frozen=True, eq=False)
class Rows:
    """`values` are x, y and the noise features. A generated row has a name, by which it can be erased."""

    values: Floats
    is_target: Bools
    names: list[str]

    def frame(self) -> pd.DataFrame:
        columns = ["x", "y", *(f"noise_{number}" for number in range(1, self.values.shape[1] - 1))]
        return pd.DataFrame(self.values, columns=columns).assign(**{LABEL: np.where(self.is_target, TARGET, "outlier")})


def read_state(query: str) -> tuple[State, list[str]]:
    """A link's state, and a notice for each part of it that could not be used."""
    given, state, notices = dict(parse_qsl(query, keep_blank_values=True)), State(), []
    if given.pop("v", str(VERSION)) != str(VERSION):
        notices.append("This link comes from another version of occdash. What this one understands of it is shown.")
    for key in (field.name for field in fields(State) if field.name in given):
        text = given.pop(key)
        try:
            state = replace(state, **{key: _read(key, text)})  # type: ignore[arg-type]
        except ValueError as error:
            notices.append(f"The link's {key}, “{text[:40]}”, cannot be used, so the default is shown. {error}".strip())
    if given:
        notices.append(f"Unknown in the link, and ignored: “{', '.join(given)[:60]}”.")
    return state, notices


def _read(key: str, text: str) -> object:
    if slider := _RANGES.get(key):
        kind = int if slider.step == 1 else float
        if not (
            re.fullmatch(r"\d{1,6}" + r"(\.\d{1,3})?" * (kind is float), text)
            and slider.low <= kind(text) <= slider.high
        ):
            raise ValueError(f"It runs from {slider.low} to {slider.high:,}.")
        return kind(text)
    items = tuple(dict.fromkeys(filter(None, text.split(","))))
    match key:
        case "drawn_targets" | "drawn_outliers":
            if len(text) > 4 * MOST_DRAWN:
                raise ValueError(f"At most {MOST_DRAWN} points of a class can be drawn.")
            is_usable, value = bool(re.fullmatch(r"([A-Za-z0-9_-]{4})*", text)), text
        case "erased":
            return _checked(
                items, len(items) <= 2 * MOST_POINTS and all(re.fullmatch(r"[to]\d{1,3}", it) for it in items)
            )
        case "detectors" | "pair":
            return _checked(items, set(items) <= set(WIDE.names) and (key == "detectors" or len(items) <= 2))
        case _:
            choices = {
                "shape": [*SHAPES, NO_SHAPE],
                "outliers": PLACES,
                "large": ["", *WIDE.names],
                "lesson": ["", *LESSONS],
            }
            is_usable, value = text in choices[key], text
    return _checked(value, is_usable)


def _checked(value: object, is_usable: bool) -> object:
    if not is_usable:
        raise ValueError
    return value


def _unpacked(drawn: str) -> Floats:
    first, middle, last = np.frombuffer(urlsafe_b64decode(drawn), np.uint8).reshape(-1, 3).astype(int).T
    points: Floats = REACH * (2 * np.column_stack([first << 4 | middle >> 4, (middle & 15) << 8 | last]) / 4095 - 1)
    return points
