"""Where the paper's map folds, and what unfolding it changes: `python -m studies.unfolding`. It needs no table."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr

from occdash import Atlas, load_atlas
from occdash.atlas.fold import holds_both_kinds
from occdash.atlas.placement import place
from occdash.atlas.summary import quantities
from occdash.method.embedding import fit_plane
from occdash.tables.problem import Problem
from studies.tables import table

Rows = Iterator[Sequence[object]]
MAPS = ("all-rows", "unfolded")


def both_maps(atlases: Sequence[Atlas]) -> Rows:
    for atlas in atlases:
        g = squareform(atlas.map("all-rows").distances, checks=False)
        for found in map(atlas.map, MAPS):
            values = quantities(found.entries)
            on_fold = 0
            errors = []
            for entry in found.entries:
                nearest = [atlas.by_id[near.id].profile for near in found.neighbours(entry.profile)]
                on_fold += holds_both_kinds([entry.profile, *nearest])
                errors.append(abs(np.mean([profile.mean_auc for profile in nearest]) - entry.profile.mean_auc))
            planes = [fit_plane(found.xy, values[name]) for name in ("mean_auc", "sample_size")]
            yield (
                atlas.name,
                found.name,
                f"{on_fold} of {len(found.entries):,}",
                f"{np.mean(errors):.3f}",
                ", ".join(f"{plane.r_squared:.2f}" for plane in planes),
                f"{spearmanr(pdist(found.xy), g).statistic:.2f}",
            )


def parting_gaussians(atlas: Atlas) -> Rows:
    """Two in the plane, of 100 rows each."""
    targets, outliers = np.random.default_rng(0).normal(size=(2, 100, 2))
    for sigmas in range(6):
        placed = place(Problem(targets, outliers + np.array([sigmas, 0])), atlas, jobs=1)
        points = ("({:.2f}, {:.2f})".format(*placed.positions[name].xy) for name in MAPS)
        yield sigmas, f"{placed.profile.mean_auc:.2f}", *points


def main() -> None:
    atlases = [load_atlas("paper"), load_atlas("wide")]
    header = ["atlas", "map", "on the fold", "neighbours' error", "R², mean AUC and sample size", "agreement with G"]
    print(table(header, both_maps(atlases)), flush=True)
    print(table(["sigmas apart", "mean AUC", *MAPS], parting_gaussians(atlases[1])))


if __name__ == "__main__":
    main()
