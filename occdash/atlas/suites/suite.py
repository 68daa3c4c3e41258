"""A suite: some problems of an atlas, and any others that were placed on it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from occdash.arrays import Floats
from occdash.atlas.atlas import Atlas, AtlasMap, Entry
from occdash.atlas.placement import Placement
from occdash.atlas.summary import family_weights
from occdash.tables.table import counted


@dataclass(frozen=True, eq=False)
class Guest:
    """A problem that the atlas lacks, and where it lies. `folder` holds its table, if that is a user's own."""

    entry: Entry
    placement: Placement
    folder: Path | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Suite:
    """Problems to benchmark on. `pick` makes one, and `compare` and `cover` take it.

    Attributes
    ----------
    ids : the problems' ids, which `load_problem` takes.
    weights : an array that sums to 1, for a mean in which each family counts once. Equal where no family has two.
    entries : the problems, as in an `Atlas`.
    left_out : by id, the reason for each of your tables that could not be placed.

    Example
    -------
    >>> suite = occdash.pick(20)
    >>> problems = [occdash.load_problem(problem_id) for problem_id in suite.ids]
    """

    name: str
    atlas: Atlas
    entries: tuple[Entry, ...]
    guests: Mapping[str, Guest] = field(default_factory=dict)
    left_out: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, name: str, atlas: Atlas, members: Iterable[Entry | Guest], left_out: Mapping[str, str]) -> "Suite":
        """A problem that is named twice counts once."""
        members = list(members)
        entries = [member.entry if isinstance(member, Guest) else member for member in members]
        guests = {member.entry.id: member for member in members if isinstance(member, Guest)}
        return cls(name, atlas, tuple({entry.id: entry for entry in entries}.values()), guests, left_out)

    def __len__(self) -> int:
        return len(self.entries)

    def __repr__(self) -> str:
        return f"Suite({self.size} on the atlas {self.atlas.name})"

    @property
    def ids(self) -> list[str]:
        return [entry.id for entry in self.entries]

    @property
    def weights(self) -> Floats:
        return family_weights(self.entries)

    @property
    def members(self) -> list[Entry | Guest]:
        return [self.guests.get(entry.id, entry) for entry in self.entries]

    @property
    def size(self) -> str:
        families = len({entry.family for entry in self.entries})
        return f"{counted(len(self), 'problem')} in {counted(families, 'family', 'families')}"

    def on(self, atlas_map: AtlasMap) -> list[Entry]:
        return [entry for entry in self.entries if atlas_map.name in entry.profile.maps]

    def xy(self, problem_id: str, atlas_map: AtlasMap) -> tuple[float, ...]:
        if guest := self.guests.get(problem_id):
            return guest.placement.positions[atlas_map.name].xy
        return tuple(atlas_map.xy[atlas_map.index[problem_id]].tolist())
