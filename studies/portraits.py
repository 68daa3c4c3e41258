"""How true the portraits are, and where the map folds: `python -m studies.portraits`. It needs no table."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.stats import spearmanr

from occdash import Atlas, load_atlas
from occdash.atlas.descriptions import portrait_caveat
from occdash.atlas.likeness import fold_at
from occdash.atlas.placement import place
from occdash.atlas.traits import HOPELESS
from occdash.tables.problem import Problem
from studies.tables import table

Rows = Iterator[Sequence[object]]


def truth(atlases: Sequence[Atlas]) -> Rows:
    for atlas in atlases:
        entries = [entry for entry in atlas.map().entries if entry.portrait.auc is not None]
        shown, mean = np.array([(entry.portrait.auc, entry.profile.mean_auc) for entry in entries]).T
        warned = np.array([bool(portrait_caveat(entry.portrait, entry.profile)) for entry in entries])
        shares = (f"{(warned & side).mean():.0%}" for side in (shown < mean, shown > mean))
        yield atlas.name, f"{spearmanr(shown, mean)[0]:.2f}", *shares


def folded(atlases: Sequence[Atlas]) -> Rows:
    for atlas in atlases:
        found = atlas.map()
        aucs = np.array([entry.profile.mean_auc for entry in found.entries])
        nearest = [found.neighbours(entry.profile) for entry in found.entries]
        theirs = np.array([aucs[[found.index[one.id] for one in near]].mean() for near in nearest])
        on = np.array([bool(fold_at(found, e.profile, near)) for e, near in zip(found.entries, nearest, strict=True)])
        errors = (f"{np.abs(theirs - aucs)[side].mean():.2f}" for side in (on, ~on))
        [(region, count)] = Counter(found.region_by_id[e.id].name for e in np.array(found.entries)[on]).most_common(1)
        hopeless = f"{(on & (aucs < HOPELESS)).sum()} of {(aucs < HOPELESS).sum()}"
        yield atlas.name, f"{on.sum()} of {len(on):,}", hopeless, *errors, f"{region} ({count})"


def gaussians(atlas: Atlas) -> Rows:
    """Two in the plane, of 100 rows each."""
    targets, outliers = np.random.default_rng(0).normal(size=(2, 100, 2))
    for apart in (0, 2, 4):
        placed = place(Problem(targets, outliers + np.array([apart, 0])), atlas, jobs=1)
        (x, y), warned = placed.position.xy, fold_at(atlas.map(), placed.profile, placed.position.neighbours)
        yield apart, f"{placed.profile.mean_auc:.2f}", f"({x:.2f}, {y:.2f})", "yes" if warned else "no"


def main() -> None:
    atlases = [load_atlas("paper"), load_atlas("wide")]
    print(table(["atlas", "rank correlation", "hide a separation", "show a false one"], truth(atlases)))
    header = ["atlas", "on the fold", "of the hopeless", "error there", "error elsewhere", "commonest region"]
    print(table(header, folded(atlases)), flush=True)
    print(table(["sigmas apart", "mean AUC", "position", "warned"], gaussians(atlases[1])))


if __name__ == "__main__":
    main()
