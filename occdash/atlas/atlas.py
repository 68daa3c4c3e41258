"""An atlas: many profiles under one protocol, and their maps."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from hashlib import sha256

import numpy as np

from occdash.arrays import Floats, Json
from occdash.atlas.profile import MAPS, MapName, Profile
from occdash.errors import InputError
from occdash.method.distances import distance_matrix, distances_to
from occdash.method.protocol import Protocol


@dataclass(frozen=True, eq=False)
class Origin:
    """Which problem this is, and whose data. Problems of one `family` share their underlying data."""

    id: str
    name: str
    family: str
    source: str = ""  # the table: its slug in the catalogue, or its file in a user's folder
    target: str = ""
    domain: str = ""
    kind: str = ""  # "anomaly" where the outliers are real anomalies, "multiclass" where they are the other classes
    paper_id: int | None = None
    credit: str = ""
    licence: str = ""
    url: str = ""
    note: str = ""
    recipe: Json = field(default_factory=dict)  # for a user's own table, how it was read and labelled


@dataclass(frozen=True, eq=False, kw_only=True)
class Entry(Origin):
    """A problem of an atlas."""

    profile: Profile

    @classmethod
    def of(cls, origin: Origin, profile: Profile) -> "Entry":
        return cls(**asdict(origin), profile=profile)


@dataclass(frozen=True)
class Neighbour:
    id: str
    distance: float


@dataclass(frozen=True, eq=False)
class AtlasMap:
    """The problems that lie on one map. `xy` and `xyz` have a row for each of `entries`."""

    name: MapName
    protocol: Protocol
    entries: tuple[Entry, ...]
    xy: Floats
    xyz: Floats
    stress_2d: float
    stress_3d: float
    remote_distance: float  # 95% of the problems have one of another family nearer than this

    @cached_property
    def index(self) -> dict[str, int]:
        """The row of each problem id."""
        return {entry.id: row for row, entry in enumerate(self.entries)}

    @cached_property
    def disagreements(self) -> Floats:
        return np.array([self.disagreement(entry.profile) for entry in self.entries])

    @cached_property
    def distances(self) -> Floats:
        """G between all the problems."""
        return distance_matrix(self.disagreements, len(self.protocol.detectors))

    def disagreement(self, profile: Profile) -> Floats:
        """A profile's condensed D, as this map weighs it."""
        return profile.disagreement(self.name, self.protocol.balance_classes)

    def distances_to(self, profile: Profile) -> Floats:
        """G from a profile to each problem."""
        return distances_to(self.disagreement(profile), self.disagreements, len(self.protocol.detectors))

    def neighbours(
        self, profile: Profile, count: int = 10, *, without_family: str | None = None
    ) -> tuple[Neighbour, ...]:
        """The nearest problems by G. An entry's own profile does not find that entry."""
        distances = self.distances_to(profile)
        nearest = [
            Neighbour(self.entries[row].id, float(distances[row]))
            for row in distances.argsort(kind="stable")
            if self.entries[row].profile is not profile and self.entries[row].family != without_family
            if not np.isnan(distances[row])
        ]
        return tuple(nearest[:count])


@dataclass(frozen=True, eq=False)
class Atlas:
    """`left_out` gives, by id, the reason for each problem that is on no map.

    `probe` is the profile of a small generated problem, by which a change in the detectors can be noticed.
    `extras` holds the other JSON files of the atlas's folder by stem, such as "traces" and "advice".
    """

    name: str
    protocol: Protocol
    entries: tuple[Entry, ...]
    maps: Mapping[MapName, AtlasMap]
    probe: Profile
    left_out: Mapping[str, str] = field(default_factory=dict)
    extras: Mapping[str, Json] = field(default_factory=dict)

    @property
    def detectors(self) -> tuple[str, ...]:
        return self.protocol.names

    @cached_property
    def by_id(self) -> dict[str, Entry]:
        return {entry.id: entry for entry in self.entries}

    @cached_property
    def fingerprint(self) -> str:
        """Changes when a rebuild changes the protocol, the problems or their positions."""
        digest = sha256(f"({self.protocol.signature}, {list(self.by_id)!r})".encode())
        for atlas_map in self.maps.values():
            digest.update(atlas_map.xyz.astype("<f8").tobytes())
        return digest.hexdigest()[:16]

    def map(self, name: str | None = None) -> AtlasMap:
        """The map of that name; by default `all-rows`, where the atlas has it."""
        for known in MAPS:
            if known in self.maps and name in (known, None):
                return self.maps[known]
        raise InputError(f"The atlas {self.name} has no map {name!r}. It has: {', '.join(self.maps)}.")
