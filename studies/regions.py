"""How stable the regions are under another seed: `python -m studies.regions`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.cluster import contingency_matrix

from occdash import Atlas, load_atlas
from occdash.atlas.assemble import without_gaps
from occdash.atlas.atlas import AtlasMap
from occdash.atlas.profiling import profile_problem
from occdash.atlas.regions import named_regions
from occdash.atlas.sources import problem_of
from studies.tables import data_folder, table
from studies.trust import RESEEDED, draw

Rows = Iterator[Sequence[object]]
SEEDS = range(1, 11)


def agreement(one: AtlasMap, other: AtlasMap) -> tuple[float, float]:
    """The adjusted Rand index, and the share of problems that stay when regions are paired."""
    labels = [[found.region_by_id[entry.id].name for entry in one.entries] for found in (one, other)]
    counts = contingency_matrix(*labels)
    staying = counts[linear_sum_assignment(counts, maximize=True)].sum() / len(one.entries)
    return adjusted_rand_score(*labels), staying


def divided_again(atlases: Sequence[Atlas]) -> Rows:
    for atlas in atlases:
        for found in atlas.maps.values():
            distances = without_gaps(found.distances)
            again = [replace(found, regions=named_regions(found, distances, seed)) for seed in SEEDS]
            figures = np.array([agreement(found, other) for other in again])
            mean, worst = figures.mean(axis=0), figures.min(axis=0)
            staying = f"{mean[1]:.0%} ({worst[1]:.0%})"
            yield atlas.name, found.name, len(found.regions), f"{mean[0]:.2f} ({worst[0]:.2f})", staying


def measured_again(atlas: Atlas, data_dir: Path | None) -> Rows:
    """Problems are profiled with other folds, and placed as uploads are, but without their own entry."""
    entries = draw(atlas.entries, RESEEDED)
    again = [profile_problem(problem_of(entry, data_dir), replace(atlas.protocol, seed=1)) for entry in entries]
    for found in atlas.maps.values():
        same = 0
        for entry, profile in zip(entries, again, strict=True):
            others = [near for near in found.neighbours(profile, 11) if near.id != entry.id][:10]
            same += found.region_among(others) == found.region_by_id[entry.id]
        yield atlas.name, found.name, f"{same} of {len(entries)}"


def main() -> None:
    data_dir, atlases = data_folder(__doc__), [load_atlas("paper"), load_atlas("wide")]
    header = ["atlas", "map", "regions", "adjusted Rand index", "problems that stay"]
    print(table(header, divided_again(atlases)), flush=True)
    print(table(["atlas", "map", "get their own region"], measured_again(atlases[1], data_dir)))


if __name__ == "__main__":
    main()
