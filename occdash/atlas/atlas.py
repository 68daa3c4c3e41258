"""An atlas: many profiles under one protocol, and their maps."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from hashlib import sha256
from itertools import islice, product

import numpy as np

from occdash.arrays import Floats, Json
from occdash.atlas.grid import DIFFICULTIES, SAMPLE_SIZES, Band, difficulty_of, sample_size_of
from occdash.atlas.portraits import Portrait
from occdash.atlas.profile import MAP_TITLES, MAPS, MapName, Profile
from occdash.detectors.registry import REVISION
from occdash.errors import InputError
from occdash.method.distances import distance_matrix, distances_to, mean_differences, mean_differences_to
from occdash.method.neighbourhoods import place_among
from occdash.method.protocol import Protocol
from occdash.method.unfolding import Unfolding

# What a problem's outliers are. All but the first count as real anomalies.
ORIGINS = {
    "classes": "merely the table's other classes",
    "observed": "faults, fraud, attacks, defects or disease, as they occurred",
    "staged": "faults or attacks that were provoked on a real system",
    "simulated": "faults or events from a simulation",
    "outcome": "rows that a later event singled out, such as a death or a default",
}
REAL_ORIGINS = tuple(ORIGINS)[1:]


@dataclass(frozen=True, eq=False)
class Identity:
    """Which problem this is, and whose data. Problems of one `family` share their underlying data."""

    id: str
    name: str
    family: str
    source: str = ""  # the table: its slug in the catalogue, or its file in a user's folder
    target: str = ""
    domain: str = ""
    kind: str = ""  # "anomaly" where one class of the table is the target, "multiclass" where each is in turn
    paper_id: int | None = None
    credit: str = ""
    licence: str = ""
    url: str = ""
    note: str = ""
    recipe: Json = field(default_factory=dict)  # for a user's own table, how it was read and labelled
    origin: str = ""  # one of ORIGINS, where it is known
    keeps_blanks: bool = False  # whether the table was read with its rows that have blanks

    @property
    def real_anomalies(self) -> bool:
        """Whether the outliers are known to be more than just another class."""
        return self.origin in REAL_ORIGINS


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Entry(Identity):
    """A problem of an atlas. One of an earlier release has no `portrait` until the atlas is upgraded."""

    profile: Profile
    portrait: Portrait | None = None

    @classmethod
    def of(cls, identity: Identity, profile: Profile, portrait: Portrait | None = None) -> "Entry":
        return cls(**asdict(identity), profile=profile, portrait=portrait)

    def __repr__(self) -> str:
        return f"Entry({self.id!r})"


@dataclass(frozen=True)
class Neighbour:
    id: str
    distance: float


@dataclass(frozen=True)
class Region:
    """A cell of the grid. `rows` are its problems' places in the map's `entries`, the most central first.

    The targets alone say nothing of how hard a problem is, so the regions of their map have no `difficulty`.
    """

    difficulty: Band | None
    sample_size: Band
    rows: tuple[int, ...] = field(repr=False)

    @property
    def name(self) -> str:
        """Such as "hard, few rows per feature"."""
        return ", ".join(band.name for band in (self.difficulty, self.sample_size) if band)

    @property
    def meaning(self) -> str:
        """The figures that all its problems have, such as "a mean AUC under 0.7 and a sample size under 1"."""
        return " and ".join(band.meaning for band in (self.difficulty, self.sample_size) if band)

    @property
    def id(self) -> str:
        """The name as a link writes it."""
        return re.sub(r"[\s,]+", "-", self.name)


@dataclass(frozen=True, eq=False, repr=False)
class AtlasMap:
    """The problems that lie on one map. `xy`, `xyz` and `xy_neighbours` have a row for each of `entries`.

    Its distance is G, except on the unfolded map, whose `unfolding` adds the differences in AUC to G.
    """

    name: MapName
    protocol: Protocol
    entries: tuple[Entry, ...]
    xy: Floats
    xyz: Floats
    xy_neighbours: Floats  # the layout that keeps neighbours together
    stress_2d: float
    stress_3d: float
    remote_distance: float  # 95% of the problems have one of another family nearer than this
    unfolding: Unfolding | None = None

    def __repr__(self) -> str:
        return f"AtlasMap({self.name!r}: {len(self.entries):,} problems, {len(self.regions)} regions)"

    @property
    def title(self) -> str:
        """As a sentence names it, such as "the paper's map"."""
        return MAP_TITLES[self.name]

    @cached_property
    def index(self) -> dict[str, int]:
        """The row of each problem id."""
        return {entry.id: row for row, entry in enumerate(self.entries)}

    @cached_property
    def grid(self) -> tuple[Region, ...]:
        """All cells, empty ones too, in reading order: from few rows per feature to many, and from hard to easy."""
        difficulties = (None,) if self.name == "targets-only" else DIFFICULTIES
        cells = [self._cell(entry.profile) for entry in self.entries]
        regions = []
        for sample_size, difficulty in product(SAMPLE_SIZES, difficulties):
            rows = [row for row, cell in enumerate(cells) if cell == (difficulty, sample_size)]
            regions.append(Region(difficulty, sample_size, self._central_first(rows)))
        return tuple(regions)

    @cached_property
    def regions(self) -> tuple[Region, ...]:
        """The cells that hold any of the map's problems."""
        return tuple(region for region in self.grid if region.rows)

    @cached_property
    def region_by_id(self) -> dict[str, Region]:
        """The region of each problem id."""
        return {self.entries[row].id: region for region in self.regions for row in region.rows}

    def region_of(self, profile: Profile) -> Region:
        """The region of any problem that lies on this map, by its own figures."""
        cell = self._cell(profile)
        return next(region for region in self.grid if (region.difficulty, region.sample_size) == cell)

    def region_named(self, region_id: str) -> Region | None:
        """The region that a link names."""
        return next((region for region in self.grid if region.id == region_id), None)

    def _cell(self, profile: Profile) -> tuple[Band | None, Band]:
        return None if self.name == "targets-only" else difficulty_of(profile), sample_size_of(profile)

    def _central_first(self, rows: list[int]) -> tuple[int, ...]:
        if not rows:
            return ()
        offsets = self.xy[rows] - np.median(self.xy[rows], axis=0)
        return tuple(rows[at] for at in np.linalg.norm(offsets, axis=1).argsort(kind="stable"))

    @cached_property
    def disagreements(self) -> Floats:
        return np.array([self.disagreement(entry.profile) for entry in self.entries])

    @cached_property
    def aucs(self) -> Floats:
        """(problems, detectors), with NaN for a failure."""
        return np.array([entry.profile.auc for entry in self.entries])

    @cached_property
    def distances(self) -> Floats:
        """This map's distance between all its problems."""
        g = distance_matrix(self.disagreements, len(self.protocol.detectors))
        return self.unfolding.distances(g, mean_differences(self.aucs)) if self.unfolding else g

    def disagreement(self, profile: Profile) -> Floats:
        """A profile's condensed D, as this map weighs it."""
        return profile.disagreement(self.name, self.protocol.balance_classes)

    def distances_to(self, profile: Profile) -> Floats:
        """This map's distance from a profile to each problem."""
        return self._distances(profile, self.disagreements, self.aucs)

    def distance_between(self, one: Profile, other: Profile) -> float:
        """NaN if no two detectors ran on both."""
        return float(self._distances(one, self.disagreement(other)[None], other.auc[None])[0])

    def distances_among(self, profiles: Sequence[Profile]) -> Floats:
        """The matrix of this map's distance between any profiles that lie on it."""
        disagreements = np.array(list(map(self.disagreement, profiles)))
        aucs = np.array([profile.auc for profile in profiles])
        return np.array([self._distances(profile, disagreements, aucs) for profile in profiles])

    def _distances(self, profile: Profile, disagreements: Floats, aucs: Floats) -> Floats:
        g = distances_to(self.disagreement(profile), disagreements, len(self.protocol.detectors))
        return self.unfolding.distances(g, mean_differences_to(profile.auc, aucs)) if self.unfolding else g

    def neighbours(
        self,
        profile: Profile,
        count: int = 10,
        *,
        without_family: str | None = None,
        real_anomalies: bool = False,
        distances: Floats | None = None,
    ) -> tuple[Neighbour, ...]:
        """The nearest problems by this map's distance. An entry's own profile does not find that entry.

        `without_family` leaves one family out, and `real_anomalies` all problems whose outliers are not real anomalies.
        `distances` are the profile's, where they are known already.
        """
        distances = self.distances_to(profile) if distances is None else distances
        nearest = (
            Neighbour(self.entries[row].id, float(distances[row]))
            for row in distances.argsort(kind="stable")
            if self.entries[row].profile is not profile and self.entries[row].family != without_family
            if not np.isnan(distances[row]) and (self.entries[row].real_anomalies or not real_anomalies)
        )
        return tuple(islice(nearest, count))

    def point_among(self, neighbours: Sequence[Neighbour]) -> tuple[float, ...]:
        """Where a new problem with these nearest problems lies in the neighbour layout."""
        points = self.xy_neighbours[[self.index[near.id] for near in neighbours]]
        return tuple(place_among(points, np.array([near.distance for near in neighbours])).tolist())


@dataclass(frozen=True, eq=False, repr=False)
class Atlas:
    """Many problems, profiled under one protocol, and their maps. `load_atlas` opens one and `build` makes one.

    Attributes
    ----------
    entries : the problems, each with its `id`, `name`, `family`, `origin` and `profile`.
    maps : "unfolded", "all-rows" and "targets-only", where there are enough problems for them.
    probe : the profile of a small generated problem, by which a change in the detectors can be noticed.
    left_out : by id, the reason for each problem that is on no map.
    extras : the other JSON files of the atlas's folder by stem, such as "traces" and "advice".
    revision : that of the detectors which built it.

    Example
    -------
    >>> atlas = occdash.load_atlas("paper")
    >>> atlas.by_id["iris.iris-setosa"].profile.targets
    50
    """

    name: str
    protocol: Protocol
    entries: tuple[Entry, ...]
    maps: Mapping[MapName, AtlasMap]
    probe: Profile
    left_out: Mapping[str, str] = field(default_factory=dict)
    extras: Mapping[str, Json] = field(default_factory=dict)
    revision: int = REVISION

    def __repr__(self) -> str:
        return f"Atlas({self.name!r}: {len(self.entries):,} problems, {len(self.detectors)} detectors)"

    @property
    def warnings(self) -> tuple[str, ...]:
        """What to know before setting new results beside this atlas's."""
        if self.revision == REVISION:
            return ()
        return (
            f"The atlas {self.name} was built with revision {self.revision} of the detectors, and this occdash has "
            f"revision {REVISION}. New results may not compare with its own until it is built again.",
        )

    @property
    def detectors(self) -> tuple[str, ...]:
        return self.protocol.names

    @cached_property
    def by_id(self) -> dict[str, Entry]:
        return {entry.id: entry for entry in self.entries}

    @cached_property
    def fingerprint(self) -> str:
        """Changes when a rebuild changes the protocol, the problems or their positions.

        The unfolded map follows from the rest and is left out, so what was placed before it existed stays valid.
        """
        digest = sha256(f"({self.protocol.signature}, {list(self.by_id)!r})".encode())
        for atlas_map in self.maps.values():
            if atlas_map.unfolding is None:
                digest.update(atlas_map.xyz.astype("<f8").tobytes())
        return digest.hexdigest()[:16]

    def portrait(self, problem_id: str) -> Portrait:
        """A sample of a problem's targets and outliers in the plane. It needs no table."""
        if problem_id not in self.by_id:
            raise InputError(f"The atlas {self.name} has no problem {problem_id!r}.")
        if (portrait := self.by_id[problem_id].portrait) is None:
            raise InputError(f"{problem_id} has no portrait yet. Add it with: occdash upgrade FOLDER --data-dir TABLES")
        return portrait

    def map(self, name: str | None = None) -> AtlasMap:
        """The map "unfolded", "all-rows" or "targets-only". The default is `all-rows`, where the atlas has it."""
        for known in MAPS:
            if known in self.maps and (name == known if name else known != "unfolded"):
                return self.maps[known]
        raise InputError(f"The atlas {self.name} has no map {name!r}. It has: {', '.join(self.maps)}.")

    @property
    def main_map(self) -> AtlasMap:
        """The map that people are shown first: the unfolded one, unless too few problems have outliers."""
        return next(self.maps[name] for name in MAPS if name in self.maps)
