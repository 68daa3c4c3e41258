"""The problems that the Detectors panel and the portfolio's colouring speak of."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from occdash.arrays import Floats
from occdash.atlas.atlas import AtlasMap, Entry, Identity
from occdash.atlas.detector_map import DetectorMap, detector_map
from occdash.atlas.portfolio import FEWEST_FAMILIES, Candidates, Portfolio
from occdash.atlas.summary import FEWEST_IN_REGION, Standing, leaderboard
from occdash.web.map.scene import Scene


@dataclass(frozen=True, eq=False)
class Ground:
    """Some problems of one map. `name` completes "for …"."""

    atlas_map: AtlasMap
    entries: tuple[Entry, ...]
    name: str

    @cached_property
    def candidates(self) -> Candidates:
        return Candidates.on(self.entries, self.atlas_map.protocol.names)

    @cached_property
    def detector_map(self) -> DetectorMap | None:
        return detector_map(self.atlas_map, self.entries) if self.entries else None

    @cached_property
    def leaderboard(self) -> list[Standing]:
        return leaderboard(self.entries)

    @cached_property
    def regions(self) -> list[str]:
        """The name of each candidate problem's region."""
        return [self.atlas_map.region_of(entry.profile).name for entry in self.candidates.entries]

    @cached_property
    def near_best_by_region(self) -> dict[str, Floats]:
        return self.candidates.near_best_by(self.regions, FEWEST_IN_REGION)

    @property
    def has_portfolio(self) -> bool:
        return self.candidates.families >= FEWEST_FAMILIES

    def portfolio(self, size: int) -> Portfolio:
        """An atlas with fewer detectors than the usual size has all of them in it."""
        return Portfolio.of(self.candidates, min(size, len(self.candidates.names)))


def grounds(scene: Scene) -> list[Ground]:
    """The narrowest first: the selection if there is one, the problems that pass any filter, and the whole atlas."""
    found = []
    if subjects := [subject for subject in scene.subjects(scene.view.select) if scene.point(subject.id)]:
        # An upload is a family of its own.
        entries = [one.entry or Entry.of(Identity(one.id, one.name, one.id), one.profile) for one in subjects]
        found.append(Ground(scene.map, tuple(entries), subjects[0].name if len(subjects) == 1 else "the selection"))
    if not scene.matches.all():
        found.append(_ground(scene.map, tuple(scene.matching_entries), "the filtered problems"))
    return [*found, _ground(scene.map, scene.map.entries, "the whole atlas")]


_ground = lru_cache(maxsize=16)(Ground)  # Choosing one detector after another stays on the same ground.
