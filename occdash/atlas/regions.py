"""Place names: each region of a map is named after the traits that set its problems apart."""

from dataclasses import dataclass, replace

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.atlas.atlas import AtlasMap, Region
from occdash.method.neighbourhoods import divide, neighbour_layout

_DISTINCT = 0.15  # by how much a trait's share of a region must exceed its share of the other problems
_PLAIN_KINDS = 3  # rows, features and outliers say more to a reader than the other kinds, so they are preferred


@dataclass(frozen=True)
class Trait:
    """Something true of most problems of a region: of the share `inside`, and of `outside` among the rest."""

    words: str
    meaning: str
    inside: float
    outside: float
    kind: int  # traits of one kind, such as the number of rows, exclude each other


def with_regions(atlas_map: AtlasMap, distances: Floats) -> AtlasMap:
    """The map with its named regions and its neighbour layout, both from G."""
    layout = neighbour_layout(distances, atlas_map.xy)
    return replace(atlas_map, regions=named_regions(atlas_map, distances), xy_neighbours=layout)


def named_regions(atlas_map: AtlasMap, distances: Floats, seed: int = 0) -> tuple[Region, ...]:
    labels = divide(distances, seed)
    members = [_central_first(np.flatnonzero(labels == label), distances) for label in np.unique(labels)]
    return tuple(map(Region, _names(atlas_map, members), (tuple(rows.tolist()) for rows in members)))


def _central_first(rows: Ints, distances: Floats) -> Ints:
    order: Ints = distances[np.ix_(rows, rows)].sum(axis=1).argsort(kind="stable")
    return rows[order]


def traits(atlas_map: AtlasMap, rows: Ints) -> list[Trait]:
    """What sets these problems apart from the map's others, the most telling first, and one trait of a kind."""
    inside = np.isin(np.arange(len(atlas_map.entries)), rows)
    found = []
    for number, kind in enumerate(_kinds(atlas_map)) if not inside.all() else ():
        options = [Trait(*key, holds[inside].mean(), holds[~inside].mean(), number) for key, holds in kind.items()]
        if options := [trait for trait in options if trait.inside > 0.5 and _lead(trait) >= _DISTINCT]:
            found.append(max(options, key=_lead))
    return sorted(found, key=lambda trait: (max(trait.kind + 1, _PLAIN_KINDS), -_lead(trait)))


def _lead(trait: Trait) -> float:
    return trait.inside - trait.outside


def _names(atlas_map: AtlasMap, members: list[Ints]) -> list[str]:
    """Two traits each. A region whose name a larger one has takes a third, and failing that its central problem."""
    names: list[str] = []
    for rows in members:
        found, central = traits(atlas_map, rows), atlas_map.entries[rows[0]]
        options = [_words(found[:2]), *(_words([*found[:2], third]) for third in found[2:])]
        options += [[*_words(found[:1]), f"like {central.name.partition(',')[0]}"], [f"like {central.id}"]]
        names.append(next(name for name in map(", ".join, options) if name and name not in names))
    return names


def _words(chosen: list[Trait]) -> list[str]:
    return [trait.words for trait in sorted(chosen, key=lambda trait: trait.kind)]


def _kinds(atlas_map: AtlasMap) -> list[dict[tuple[str, str], Bools]]:
    """Every trait, as its words and their meaning, with the problems that have it."""
    entries = atlas_map.entries
    rows, features, auc = (
        np.array([getattr(entry.profile, name) for entry in entries], dtype=float)
        for name in ("targets", "features", "mean_auc")
    )
    discord = np.nanmean(atlas_map.disagreements, axis=1)
    low, high = np.quantile(discord, [1 / 3, 2 / 3])
    domains = np.array([entry.domain for entry in entries])
    outliers = {
        ("outliers inside the normal rows", "mean AUC below 0.5"): auc < 0.5,
        ("outliers among the normal rows", "mean AUC below 0.7"): auc < 0.7,
        ("outliers close by", "mean AUC from 0.65 to 0.9"): (auc >= 0.65) & (auc < 0.9),
        ("outliers far out", "mean AUC of 0.9 or more"): auc >= 0.9,
    }
    return [
        {
            ("very few rows", "fewer than 30 targets"): rows < 30,
            ("few rows", "fewer than 100 targets"): rows < 100,
            ("mid-sized tables", "50 to 249 targets"): (rows >= 50) & (rows < 250),
            ("many rows", "250 targets or more"): rows >= 250,
        },
        {
            ("few features", "at most 20 features"): features <= 20,
            ("dozens of features", "21 to 99 features"): (features > 20) & (features < 100),
            ("many features", "100 features or more"): features >= 100,
            ("very many features", "500 features or more"): features >= 500,
        },
        outliers if atlas_map.name == "all-rows" else {},
        {(f"mostly {name}", f"the domain is {name}"): domains == name for name in sorted(set(domains) - {""})},
        {
            ("detectors agree", "they disagree less than on two thirds of the map"): discord < low,
            ("detectors disagree", "more than on two thirds of the map"): discord > high,
        },
    ]
