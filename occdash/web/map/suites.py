"""The suite that a view shows: the one that it names, with any picked problems. Nothing is ever fitted for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from occdash.atlas.atlas import Atlas, AtlasMap, Entry
from occdash.atlas.suites import named
from occdash.atlas.suites.coverage import Coverage
from occdash.atlas.suites.picking import Picked, picked
from occdash.atlas.suites.suite import Guest, Suite

MOST_PICKED = 100


@dataclass(frozen=True)
class ShownSuite:
    """`whole` is what it is to stand for. `coverage` is None unless both have a problem on the map."""

    suite: Suite
    whole: tuple[Entry, ...]
    coverage: Coverage | None

    @classmethod
    def of(cls, suite: Suite, atlas_map: AtlasMap, whole: tuple[Entry, ...]) -> "ShownSuite":
        return cls(suite, whole, Coverage(suite, atlas_map, whole) if whole and suite.on(atlas_map) else None)

    @property
    def picked(self) -> Picked | None:
        return self.suite if isinstance(self.suite, Picked) else None


@lru_cache(maxsize=8)
def named_suites(atlas: Atlas) -> dict[str, list[Entry | Guest]]:
    """Those that come placed on this atlas."""
    return {name: list(known.values()) for name in named.TITLES if (known := named.known(name, atlas))}


def members_named(word: str, atlas: Atlas) -> Sequence[Entry | Guest]:
    """Of an id, or of a suite's name. Empty for any other word."""
    if word in atlas.by_id:
        return [atlas.by_id[word]]
    suites = named_suites(atlas)
    guests = (member for members in suites.values() for member in members if isinstance(member, Guest))
    return suites.get(word) or [guest for guest in guests if guest.entry.id == word]


@lru_cache(maxsize=32)
def shown_suite(
    atlas: Atlas, atlas_map: AtlasMap, words: tuple[str, ...], count: int, whole: tuple[Entry, ...]
) -> ShownSuite:
    """Where there are fewer than `count` to pick, all of them are."""
    name = " and ".join(named.TITLES[word] for word in words) if set(words) <= named.TITLES.keys() else "Your suite"
    suite = Suite.of(name, atlas, (member for word in words for member in members_named(word, atlas)), {})
    own = set(suite.entries)
    if count := min(count, sum(entry.profile.mean_auc is not None and entry not in own for entry in whole)):
        suite = picked(count, whole, suite)
    return ShownSuite.of(suite, atlas_map, whole)
