"""What a suite covers of an atlas, and what it leaves out. Every share counts each family once."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np

from occdash.arrays import Bools, Json
from occdash.atlas.atlas import AtlasMap, Entry
from occdash.atlas.suites.picking import root_mean_square
from occdash.atlas.suites.suite import Suite
from occdash.atlas.summary import family_weights, leaderboard
from occdash.errors import InputError
from occdash.tables.table import counted, listed

_NOTABLE = 0.1  # the share of the atlas beyond a suite's sizes that is worth a sentence


@dataclass(frozen=True)
class RegionCover:
    """A region: the `ids` of the suite in it, its `share` of the atlas, and how much of it has one of them `nearby`."""

    region: str
    ids: tuple[str, ...]
    share: float
    nearby: float


@dataclass(frozen=True)
class Places:
    """A detector's place by mean AUC, on the suite and on the atlas."""

    detector: str
    place: int
    auc: float
    atlas_place: int
    atlas_auc: float


@dataclass(frozen=True, eq=False, repr=False)
class Coverage:
    """`suite` against the problems `whole`, on one map. Each has a problem there."""

    suite: Suite
    atlas_map: AtlasMap
    whole: tuple[Entry, ...]

    @cached_property
    def is_near(self) -> Bools:
        """For each of `whole`, whether the suite has a problem as near as one of another family usually is."""
        rows = [self.atlas_map.index[entry.id] for entry in self.whole]
        distances = np.fmin.reduce([self.atlas_map.distances_to(one.profile) for one in self.suite.on(self.atlas_map)])
        near: Bools = distances[rows] <= self.atlas_map.remote_distance
        return near

    @property
    def nearby(self) -> float:
        return float(family_weights(self.whole) @ self.is_near)

    @cached_property
    def regions(self) -> tuple[RegionCover, ...]:
        """Those with a problem of the suite or of `whole`, the largest first."""
        own = {entry.id: self.atlas_map.region_of(entry.profile) for entry in self.suite.on(self.atlas_map)}
        weights, found = family_weights(self.whole), []
        for region in self.atlas_map.grid:
            ids = tuple(key for key, its in own.items() if its is region)
            inside = weights * [self.atlas_map.region_by_id[entry.id] is region for entry in self.whole]
            if (share := float(inside.sum())) or ids:
                found.append(RegionCover(region.name, ids, share, float(inside @ self.is_near / (share or 1))))
        return tuple(sorted(found, key=lambda region: -region.share))

    @property
    def missed(self) -> tuple[str, ...]:
        return tuple(region.region for region in self.regions if not region.ids)

    @cached_property
    def ranking(self) -> tuple[Places, ...]:
        """The best on the suite first. Empty without outliers."""
        whole = {one.detector: (place, one.mean_auc) for place, one in enumerate(leaderboard(self.whole), 1)}
        own = enumerate(leaderboard(self.suite.entries) if whole else (), 1)
        return tuple(Places(one.detector, place, one.mean_auc, *whole[one.detector]) for place, one in own)

    @property
    def agreement(self) -> float | None:
        """The share of pairs of detectors that the suite puts in the atlas's order."""
        places = np.array([one.atlas_place for one in self.ranking])
        return float((places[:, None] < places)[np.triu_indices(len(places), 1)].mean()) if self.ranking else None

    @property
    def auc_gap(self) -> float | None:
        """The root mean square, over detectors, of the mean AUC on the suite less that on the atlas."""
        return root_mean_square(np.array([one.auc - one.atlas_auc for one in self.ranking])) if self.ranking else None

    @property
    def headline(self) -> str:
        held = sum(bool(region.ids) for region in self.regions)
        regions = f"{held} of {counted(len(self.regions), 'region')}"
        return f"These problems lie in {regions}, and {self.nearby:.0%} of {self._whole_name} is near one of them."

    def sizes(self) -> Iterator[str]:
        """The sizes that the suite lacks."""
        for size, things in (("targets", "normal rows"), ("features", "features")):
            own, whole = (np.array([getattr(e.profile, size) for e in es]) for es in (self.suite.entries, self.whole))
            for word, bound, beyond in ("fewer", own.min(), whole < own.min()), ("more", own.max(), whole > own.max()):
                if (share := family_weights(self.whole) @ beyond) >= _NOTABLE:
                    yield (
                        f"{share:.0%} of {self._whole_name} has {word} than {bound:,} {things}, "
                        "but none of these problems does."
                    )

    def ranking_remarks(self) -> Iterator[str]:
        if self.ranking:
            best, moved = self.ranking[0], max(self.ranking, key=lambda one: abs(one.place - one.atlas_place))
            there = "too" if best.atlas_place == 1 else f"it is number {best.atlas_place}"
            yield f"Here {best.detector} is the best; on {self._whole_name} {there}."
            yield (
                f"{self.agreement:.0%} of the pairs of detectors keep their order, "
                f"and a mean AUC differs by typically {self.auc_gap:.3f}."
            )
            if moved.place != moved.atlas_place:
                yield f"{moved.detector} moves most: it is number {moved.place} here, and {moved.atlas_place} there."

    @property
    def warnings(self) -> tuple[str, ...]:
        suite = self.suite
        lines = [*suite.atlas.warnings, *(f"Left out {key}: {reason}" for key, reason in suite.left_out.items())]
        if bare := sum(entry.profile.mean_auc is None for entry in suite.entries):
            lines.append(
                f"With {counted(bare, 'problem')} without outliers, the suite lies on the targets-only map. "
                "For outliers, name the column of classes (--label) and the normal class (--target)."
            )
        own = {key: guest.placement for key, guest in suite.guests.items() if guest.folder}
        if remote := [key for key, placement in own.items() if placement.main_position.remote]:
            lines.append(f"Unlike any problem of the atlas, so read the position with care: {listed(remote)}.")
        return tuple(lines)

    def to_json(self) -> Json:
        """`map` and each `xy` go by G alone, as in `place` and `export`."""
        suite = self.suite
        unfolded = self.atlas_map if self.atlas_map.unfolding else None
        atlas_map = suite.atlas.map("all-rows") if unfolded else self.atlas_map
        problems = [
            {"id": entry.id, "name": entry.name, "family": entry.family, "xy": list(suite.xy(entry.id, atlas_map))}
            | {"unfolded": unfolded and {"xy": list(suite.xy(entry.id, unfolded))}}
            | {"region": atlas_map.region_of(entry.profile).name}
            | {key: getattr(entry.profile, key) for key in ("targets", "outliers", "features", "mean_auc")}
            for entry in suite.on(atlas_map)
        ]
        return {
            "suite": suite.name,
            "atlas": suite.atlas.name,
            "map": atlas_map.name,
            "problems": problems,
            "regions": [asdict(region) | {"ids": list(region.ids)} for region in self.regions],
            "missed": list(self.missed),
            "ranking": [asdict(places) for places in self.ranking],
            **{key: getattr(self, key) for key in ("nearby", "agreement", "auc_gap")},
            "left_out": dict(suite.left_out),
            "warnings": list(self.warnings),
        }

    @property
    def _whole_name(self) -> str:
        return "the atlas" if len(self.whole) == len(self.atlas_map.entries) else "the filtered atlas"


def common_ground(suite: Suite, entries: Sequence[Entry]) -> tuple[AtlasMap, tuple[Entry, ...]]:
    """The most telling map that holds the whole suite, and those of `entries` that lie on it."""
    for atlas_map in suite.atlas.maps.values():
        whole = tuple(entry for entry in entries if entry.id in atlas_map.index)
        if whole and len(suite.on(atlas_map)) == len(suite):
            return atlas_map, whole
    raise InputError("No map holds both the suite and any of the problems that pass the filters.")
