"""Forecasting what more data would bring, from what it brought to problems of like size and difficulty.

A small table's own learning curve is mostly noise, so it plays no part. `growth` makes the measurements, and an atlas
keeps them as gains.json.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from typing import Literal, Self

import numpy as np
from scipy.special import ndtri

from occdash.advice.results import FACTOR, FIRST_OUTLIERS, Gain, Gains
from occdash.arrays import Bools, Floats, Ints, Json
from occdash.atlas.atlas import Atlas
from occdash.atlas.files import DEFAULT_ATLAS, atlas_folder
from occdash.errors import InputError

FORMAT = 1
FEWEST_FAMILIES = 50  # An atlas with fewer has too few problems of any one size and difficulty, and borrows.

_SHARES = (0.1, 0.5, 0.9)  # The range is to hold for eight in ten.
_FAMILIES_AT_A_SIZE = 10  # A size counts as measured if so many families have a sample at least as large.
# These gave about the least pinball loss on half of the families. Half or twice any of them changes little.
_NEAREST = 140  # samples
_OTHER_SIZE_WEIGHT = 0.5  # of the size that stays as it is, against the one that grows
_AUC_WEIGHT = 1.5  # of a step in the AUC's normal quantile, against a step of four in size
_EXTREME_AUC = 0.995  # Beyond this, and as far below 0.5, a small sample cannot tell AUCs apart.

Grown = Literal["rows", "outliers"]


@dataclass(frozen=True)
class Draw:
    """The model's AUC on nested samples of one problem, for each number of normal `rows` and of known `outliers`.

    `fresh` is on rows that no sample holds, and `seen` on as few rows as the owner of that sample has.
    """

    family: str
    rows: list[int]
    outliers: list[int]  # from 0
    fresh: list[list[float]]
    seen: list[list[float]]

    def steps(self, grown: Grown) -> Iterator[tuple[int, int, float, float]]:
        """For each sample with outliers that has a next size: its two sizes, its seen AUC, and the gain."""
        more_rows, more_outliers = (1, 0) if grown == "rows" else (0, 1)
        for row in range(len(self.rows) - more_rows):
            for column in range(1, len(self.outliers) - more_outliers):
                gain = self.fresh[row + more_rows][column + more_outliers] - self.fresh[row][column]
                yield self.rows[row], self.outliers[column], self.seen[row][column], gain

    def steps_from_none(self, outliers: int) -> Iterator[tuple[int, int, float, float]]:
        """The same for the samples without outliers: from getting so many or, for 0, from more normal rows."""
        if outliers in self.outliers:
            more_rows = 0 if outliers else 1
            for row in range(len(self.rows) - more_rows):
                gain = self.fresh[row + more_rows][self.outliers.index(outliers)] - self.fresh[row][0]
                yield self.rows[row], 1, 0.5, gain  # No AUC is seen, so all are alike in it.


@dataclass(frozen=True)
class Reliability:
    """Of one kind of forecast, with each family counted once and forecast from the others alone.

    `holds` is how often the range held the gain, and `width` its mean width. `plain_width` is that of the one range
    that holds for eight in ten of all samples.
    """

    samples: int
    families: int
    holds: float
    width: float
    plain_width: float


@dataclass(frozen=True, eq=False)
class Samples:
    """Those that had one kind of `gain`, with their `sizes` (normal rows, outliers), seen `auc` and `family`."""

    grown: Grown
    family: Ints
    sizes: Floats
    auc: Floats
    gain: Floats

    @classmethod
    def of(cls, grown: Grown, steps: Sequence[tuple[str, int, int, float, float]]) -> Self:
        families, rows, outliers, auc, gain = zip(*steps, strict=True) if steps else [()] * 5
        family = np.unique(families, return_inverse=True)[1]
        return cls(grown, family, np.column_stack([rows, outliers]), np.array(auc), np.array(gain))

    def forecast(self, rows: int, outliers: int, auc: float) -> Gain | None:
        """None beyond the sizes that were measured."""
        sizes = np.array([rows, outliers])
        as_large = (self.sizes >= sizes).T
        if min(len(set(self.family[side])) for side in as_large) < _FAMILIES_AT_A_SIZE:
            return None
        distances = self._distances(self._points(sizes[None], np.array([auc]))[0])
        return Gain(*self._range(distances, np.ones(len(distances), dtype=bool)).round(3).tolist())

    def reliability(self) -> Reliability:
        ranges = np.array(
            [
                self._range(self._distances(point), self.family != family)
                for point, family in zip(self._own_points, self.family, strict=True)
            ]
        )
        weights = 1 / np.bincount(self.family)[self.family]
        low, _, high = _quantiles(self.gain, weights)
        holds = (ranges[:, 0] <= self.gain) & (self.gain <= ranges[:, 2])
        figures = (np.average(holds, weights=weights), np.average(np.ptp(ranges, axis=1), weights=weights), high - low)
        return Reliability(len(self.gain), len(set(self.family)), *np.round(figures, 3).tolist())

    @cached_property
    def _own_points(self) -> Floats:
        return self._points(self.sizes, self.auc)

    def _points(self, sizes: Floats, auc: Floats) -> Floats:
        weights = [1, _OTHER_SIZE_WEIGHT] if self.grown == "rows" else [_OTHER_SIZE_WEIGHT, 1]
        separation = ndtri(auc.clip(1 - _EXTREME_AUC, _EXTREME_AUC))
        return np.column_stack([weights * np.log(sizes) / np.log(FACTOR), _AUC_WEIGHT * separation])

    def _distances(self, point: Floats) -> Floats:
        distances: Floats = np.linalg.norm(self._own_points - point, axis=1).round(9)
        return distances

    def _range(self, distances: Floats, usable: Bools) -> Floats:
        """Of the gains of the nearest samples, and of any that tie with the last. Each family counts once."""
        reach = np.sort(distances[usable])[:_NEAREST][-1]
        near = usable & (distances <= reach)
        return _quantiles(self.gain[near], 1 / np.bincount(self.family[near])[self.family[near]])


def _quantiles(values: Floats, weights: Floats) -> Floats:
    found: Floats = np.quantile(values, _SHARES, weights=weights, method="inverted_cdf")
    return found


@dataclass(frozen=True, eq=False)
class Growth:
    """All the `draws` of one atlas."""

    draws: tuple[Draw, ...]

    def with_outliers(self, grown: Grown) -> Samples:
        return Samples.of(grown, [(draw.family, *step) for draw in self.draws for step in draw.steps(grown)])

    def without_outliers(self, outliers: int) -> Samples:
        """As in `Draw.steps_from_none`."""
        steps = [(draw.family, *step) for draw in self.draws for step in draw.steps_from_none(outliers)]
        return Samples.of("rows", steps)

    def gains(self, rows: int, outliers: int, auc: float | None) -> Gains:
        """For a table of these sizes, on which `learned` has this held-out `auc`, or none for want of outliers."""
        if auc is not None:
            return Gains(*(self.with_outliers(grown).forecast(rows, outliers, auc) for grown in ("rows", "outliers")))
        more_rows, *first = (self.without_outliers(count).forecast(rows, 1, 0.5) for count in (0, *FIRST_OUTLIERS))
        return Gains(more_rows, None, *first)

    def reliabilities(self) -> dict[str, Reliability]:
        """By the forecast in words."""
        kinds = {
            "four times the normal rows": self.with_outliers("rows"),
            "four times the known outliers": self.with_outliers("outliers"),
            "without outliers: four times the normal rows": self.without_outliers(0),
            **{f"without outliers: the first {count}": self.without_outliers(count) for count in FIRST_OUTLIERS},
        }
        return {name: samples.reliability() for name, samples in kinds.items() if len(set(samples.family)) > 1}

    def to_json(self) -> Json:
        return {"format": FORMAT, "draws": [asdict(draw) for draw in self.draws]}

    @classmethod
    def from_json(cls, document: Json) -> Self:
        if document["format"] > FORMAT:
            raise InputError(f"gains.json has format {document['format']}, from a newer occdash. Please upgrade.")
        return cls(tuple(Draw(**draw) for draw in document["draws"]))


def growth_for(atlas: Atlas) -> Growth:
    """The atlas's own measurements, or else the default atlas's."""
    return Growth.from_json(atlas.extras["gains"]) if "gains" in atlas.extras else _shipped()


@lru_cache(maxsize=1)
def _shipped() -> Growth:
    return Growth.from_json(json.loads((atlas_folder(DEFAULT_ATLAS) / "gains.json").read_bytes()))
