"""How far a position on the map can be trusted: `python -m studies.trust`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform

from occdash import Atlas, load_atlas
from occdash.arrays import Floats
from occdash.atlas.atlas import Entry
from occdash.atlas.placement import position_on
from occdash.atlas.profiling import profile_problem
from occdash.atlas.sources import problem_of
from occdash.method.protocol import Protocol
from studies.tables import data_folder, table

NEAREST = 10
RESEEDED, UNCAPPED = 30, 8  # problems drawn for each experiment, each from another family
MOST_FEATURES_UNCAPPED = 60


def nearest(distances: Floats) -> list[set[int]]:
    return [set(row[:NEAREST]) for row in (distances + np.diag(np.full(len(distances), np.inf))).argsort(axis=1)]


def pictures() -> Iterator[Sequence[object]]:
    for atlas in map(load_atlas, ("wide", "paper")):
        for found in atlas.maps.values():
            true = nearest(found.distances)
            kept = [
                np.mean([len(a & b) for a, b in zip(true, nearest(squareform(pdist(points))), strict=True)])
                for points in (found.xy, found.xyz, found.xy_neighbours)
            ]
            stress = f"{found.stress_2d:.3f} / {found.stress_3d:.3f}"
            yield atlas.name, found.name, len(found.entries), stress, " / ".join(f"{count:.1f}" for count in kept)


def draw(entries: Sequence[Entry], count: int) -> list[Entry]:
    shuffled = [entries[at] for at in np.random.default_rng(0).permutation(len(entries))]
    return list({entry.family: entry for entry in shuffled}.values())[:count]


def moves(
    change: str, atlas: Atlas, entries: list[Entry], protocol: Protocol, data_dir: Path | None
) -> Iterator[Sequence[object]]:
    """How far the problems move under another protocol, as a share of the mean distance between two problems."""
    again = [profile_problem(problem_of(entry, data_dir), protocol) for entry in entries]
    for found in atlas.maps.values():
        by_distance, in_2d, kept = [], [], []
        for entry, profile in zip(entries, again, strict=True):
            before, after = position_on(found, entry.profile), position_on(found, profile)
            by_distance.append(found.distances_to(profile)[found.index[entry.id]] / squareform(found.distances).mean())
            in_2d.append(cdist([before.xy], [after.xy]).item() / pdist(found.xy).mean())
            others = [near.id for near in found.neighbours(profile, NEAREST + 1) if near.id != entry.id][:NEAREST]
            kept.append(len({near.id for near in before.neighbours} & set(others)))
        shares = (f"{np.median(values):.0%} ({np.max(values):.0%})" for values in (by_distance, in_2d))
        yield change, found.name, len(entries), *shares, f"{np.mean(kept):.1f}"


def main() -> None:
    data_dir, atlas = data_folder(__doc__), load_atlas("wide")
    print(
        table(["atlas", "map", "problems", "stress, 2D / 3D", "10 nearest kept, 2D / 3D / Neighbours"], pictures()),
        flush=True,
    )
    large = [e for e in atlas.entries if e.profile.targets >= 2000 and e.profile.features <= MOST_FEATURES_UNCAPPED]
    doubled = replace(atlas.protocol, max_targets=2000, max_outliers=2000)
    rows = [
        *moves("another seed", atlas, draw(atlas.entries, RESEEDED), replace(atlas.protocol, seed=1), data_dir),
        *moves("a row cap of 2,000", atlas, draw(large, UNCAPPED), doubled, data_dir),
    ]
    print(table(["change", "map", "problems", "move by the map's distance", "move in 2D", "10 nearest kept"], rows))


if __name__ == "__main__":
    main()
