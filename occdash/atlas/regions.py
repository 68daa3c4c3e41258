"""Place names. A map has a few broad areas, and finer regions that are named after what sets their problems apart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations, product

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.atlas.atlas import AtlasMap, Region
from occdash.atlas.traits import FOLDED, HOPELESS, VERY_EASY, Trait, halves, own_figures, vocabulary
from occdash.method.neighbourhoods import divide, neighbour_layout

TRUE_OF = 0.8  # a whole name holds for at least this share of its region
_DISTINCT = 0.15  # by how much that share must exceed its share of the other problems
# The lead that a trait must add to earn its place. How easy a region is says most to a reader, and discord least.
_COSTS = {"targets": 0.04, "features": 0.04, "mean_auc": -0.15, "discord": 0.3}
_BOTH_KINDS = 0.1  # a region with this share of easy problems, and of hopeless ones, is on the fold


@dataclass(frozen=True)
class Typical:
    """Traits that all hold for the share `inside` of some problems, and for `outside` of the map's others."""

    traits: tuple[Trait, ...]
    inside: float
    outside: float

    @property
    def name(self) -> str:
        return ", ".join(trait.words for trait in self.traits)


def with_regions(atlas_map: AtlasMap, distances: Floats) -> AtlasMap:
    """The map with its named regions and its neighbour layout, both from G."""
    layout = neighbour_layout(distances, atlas_map.xy)
    return replace(atlas_map, regions=named_regions(atlas_map, distances), xy_neighbours=layout)


def named_regions(atlas_map: AtlasMap, distances: Floats, seed: int = 0) -> tuple[Region, ...]:
    labels = divide(distances, seed)
    members = [_central_first(np.flatnonzero(labels == label), distances) for label in np.unique(labels)]
    return tuple(map(Region, _names(atlas_map, members), members))


def renamed(atlas_map: AtlasMap) -> AtlasMap:
    """With today's names for the regions of an earlier release. Links may still use their former ones."""
    names = _names(atlas_map, [region.rows for region in atlas_map.regions])
    regions = (Region(name, old.rows, former=old.id) for name, old in zip(names, atlas_map.regions, strict=True))
    return replace(atlas_map, regions=tuple(regions))


@lru_cache(maxsize=8)
def areas(atlas_map: AtlasMap) -> tuple[Region, ...]:
    """Up to four, such as "few rows, easy". A problem's own figures put it in one, wherever it lies."""
    found = []
    for traits in product(*halves(atlas_map)):
        if len(rows := np.flatnonzero(_having(atlas_map, traits))):
            points = atlas_map.xy[rows]
            central = np.linalg.norm(points - np.median(points, axis=0), axis=1).argsort(kind="stable")
            found.append(Region(", ".join(trait.words for trait in traits), tuple(rows[central].tolist())))
    return tuple(sorted(found, key=lambda area: -len(area.rows)))


def find_region(atlas_map: AtlasMap, name: str) -> Region | None:
    """The area or the region that a link names, by its id or by its former one."""
    known = {region.former: region for region in atlas_map.regions if region.former}
    return (known | {region.id: region for region in (*atlas_map.regions, *areas(atlas_map))}).get(name)


def traits_in_name(atlas_map: AtlasMap, region: Region) -> list[Trait]:
    known = {trait.words: trait for traits in (vocabulary(atlas_map), *halves(atlas_map)) for trait in traits}
    return [known[words] for words in region.name.split(", ") if words in known]


def typical(atlas_map: AtlasMap, rows: Sequence[int], traits: Sequence[Trait]) -> Typical:
    inside, having = np.isin(np.arange(len(atlas_map.entries)), rows), _having(atlas_map, traits)
    return Typical(tuple(traits), having[inside].mean(), having[~inside].mean() if not inside.all() else 1)


def _having(atlas_map: AtlasMap, traits: Sequence[Trait]) -> Bools:
    figures = own_figures(atlas_map)
    return np.asarray(np.all([trait.holds(figures[trait.figure]) for trait in traits], axis=0))


def _central_first(rows: Ints, distances: Floats) -> tuple[int, ...]:
    return tuple(rows[distances[np.ix_(rows, rows)].sum(axis=1).argsort(kind="stable")].tolist())


def _names(atlas_map: AtlasMap, members: Sequence[Sequence[int]]) -> list[str]:
    """The most telling name that no larger region has, and failing that one after the central problem."""
    names: list[str] = []
    for rows in members:
        central = atlas_map.entries[rows[0]]
        options = [*_true_names(atlas_map, rows), f"around {central.name.partition(',')[0]}", f"around {central.id}"]
        names.append(next(name for name in options if name not in names))
    return names


def _true_names(atlas_map: AtlasMap, rows: Sequence[int]) -> list[str]:
    """Of one trait or two, the most telling first."""
    aucs = own_figures(atlas_map)["mean_auc"][list(rows)]
    folded = min((aucs < HOPELESS).mean(), (aucs >= VERY_EASY).mean()) >= _BOTH_KINDS
    usable = [
        trait
        for trait in vocabulary(atlas_map)
        if trait.figure != "mean_auc" or (trait.words == FOLDED) == folded
        if typical(atlas_map, rows, [trait]).inside >= TRUE_OF
    ]
    pairs = [pair for pair in combinations(usable, 2) if pair[0].figure != pair[1].figure]
    options = [typical(atlas_map, rows, traits) for traits in (*zip(usable), *pairs)]

    def merit(option: Typical) -> tuple[bool, float]:
        cost = sum(_COSTS[trait.figure] for trait in option.traits)
        return FOLDED in option.name, option.inside - option.outside - cost

    telling = [option for option in options if option.inside >= max(TRUE_OF, option.outside + _DISTINCT)]
    return [option.name for option in sorted(telling, key=merit, reverse=True)]
