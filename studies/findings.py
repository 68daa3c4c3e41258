"""The evidence for each claim of the paper, on both atlases: `python -m studies.findings`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr
from sklearn.cluster import KMeans
from sklearn.metrics import roc_auc_score, silhouette_score

from occdash import Atlas, Trace, load_atlas
from occdash.arrays import Floats
from occdash.atlas.assemble import make_map
from occdash.atlas.atlas import ORIGINS, AtlasMap
from occdash.atlas.paper_traces import PAPER_TRACES
from occdash.atlas.sources import problem_of
from occdash.atlas.summary import HOME_GROUND, family_weights, quantities, shortfalls
from occdash.atlas.trace import run_trace, shipped_traces
from occdash.method.embedding import fit_plane
from studies.tables import data_folder, table

Rows = Iterator[Sequence[object]]
HOLE = range(300, 1001)  # the numbers of features that the paper's problems lack
# The quantity along whose direction the paper says that a trace moves, and whether up or down.
EXPECTED = {
    "sample-size": ("sample_size", -1),
    "mean-shift": ("mean_auc", 1),
    "label-flip": ("mean_auc", -1),
    "features": ("mean_auc", -1),
}


def papers_maps(atlas: Atlas) -> list[AtlasMap]:
    """Those by G alone. The unfolded map has difficulty as an axis by construction, so it is no evidence."""
    return [atlas.map("all-rows"), atlas.map("targets-only")]


def main_directions(atlases: Sequence[Atlas]) -> Rows:
    for atlas in atlases:
        for found in papers_maps(atlas):
            values = quantities(found.entries)
            values["targets"] = np.log10([entry.profile.targets_used for entry in found.entries])
            planes = [fit_plane(found.xy, values[name]) for name in ("sample_size", "mean_auc", "targets", "features")]
            angle = np.degrees(np.arccos(unit(planes[0].slope) @ unit(planes[1].slope)))
            yield atlas.name, found.name, *(f"{plane.r_squared:.2f}" for plane in planes), f"{angle:.0f}°"


def trace_moves(atlases: Sequence[Atlas], data_dir: Path | None) -> Rows:
    """The paper atlas's traces are shipped; the same problems and steps are traced on the other."""
    shipped = shipped_traces(load_atlas("paper"))
    for atlas in atlases:
        traces: dict[tuple[str, str], Trace] = dict(shipped_traces(atlas)) or {
            (problem, vary): list(
                run_trace(problem_of(atlas.by_id[problem], data_dir), atlas, vary, values=trace.values)
            )[-1]
            for (problem, vary), trace in shipped.items()
        }
        found = atlas.map()
        for vary in PAPER_TRACES:
            quantity, sign = EXPECTED[vary]
            expected = sign * unit(fit_plane(found.xy, quantities(found.entries)[quantity]).slope)
            paths = [
                np.array([step.positions[found.name].xy for step in trace.steps if step.positions])
                for (_, varied), trace in traces.items()
                if varied == vary
            ]
            angles = [np.degrees(np.arccos(unit(path[-1] - path[0]) @ expected)) for path in paths]
            forward = np.concatenate([np.diff(path, axis=0) @ expected > 0 for path in paths])
            lengths = [(path[-1] - path[0]) @ expected / np.ptp(found.xy @ expected) for path in paths]
            steps = f"{forward.sum()} of {len(forward)}"
            yield atlas.name, vary, ", ".join(f"{angle:.0f}°" for angle in angles), steps, f"{np.median(lengths):.0%}"


def mcd_band(atlases: Sequence[Atlas]) -> Rows:
    for atlas in atlases:
        found, mcd = atlas.map(), atlas.detectors.index("mcd")
        profiles = [entry.profile for entry in found.entries]
        auc, short = np.array([profile.auc[mcd] for profile in profiles]), shortfalls(profiles)[:, mcd]
        ran, mean_auc = ~np.isnan(auc), quantities(found.entries)["mean_auc"]
        points = found.xy[ran]
        curved = np.column_stack([points, points**2, points.prod(axis=1)])  # a band is a ridge, so not a plane
        fits = (fit_plane(curved, auc[ran]), fit_plane(mean_auc[ran, None], auc[ran]), fit_plane(curved, short[ran]))
        thirds = np.array_split(np.argsort(-points[:, 1]), 3)
        at_home = " / ".join(f"{np.mean(short[ran][third] <= HOME_GROUND):.0%}" for third in thirds)
        yield atlas.name, f"{ran.sum()} of {len(ran)}", *(f"{fit.r_squared:.2f}" for fit in fits), at_home


def third_axis(atlases: Sequence[Atlas]) -> Rows:
    for atlas in atlases:
        found = atlas.map()
        features = quantities(found.entries)["features"]
        by_axis = (f"{abs(spearmanr(axis, features).statistic):.2f}" for axis in found.xyz.T)
        yield atlas.name, *by_axis, *(f"{fit_plane(found.xyz[:, :dims], features).r_squared:.2f}" for dims in (2, 3))


def clusters(paper: Atlas, wide: Atlas) -> Rows:
    """Figure 7's view, the second and third axes: is it split at the hole, and does filling the hole close the gap?"""
    holed = tuple(entry for entry in wide.map().entries if entry.profile.features not in HOLE)
    maps: dict[str, AtlasMap] = {"paper": paper.map(), "wide": wide.map()}
    maps["wide, without 300 to 1,000 features"] = make_map("all-rows", wide.protocol, holed)
    for name, found in maps.items():
        features, view = np.array([entry.profile.features for entry in found.entries]), found.xyz[:, 1:]
        high, low = features >= HOLE.stop, features < HOLE.start
        between, outside = ~high & ~low, high | low
        best = silhouette_score(view, KMeans(2, n_init=10, random_state=0).fit_predict(view))
        axis = view[high].mean(axis=0) - view[low].mean(axis=0)
        way = (view[between] - view[low].mean(axis=0)) @ axis / (axis @ axis)
        counts = f"{low.sum()} / {between.sum()} / {high.sum()}"
        at_hole = silhouette_score(view[outside], high[outside])
        yield name, counts, f"{at_hole:.2f}", f"{best:.2f}", f"{way.mean():.0%}" if between.any() else ""


def real_anomalies(atlas: Atlas) -> Rows:
    """Do they lie apart? Only other families count as neighbours, and each family counts once.

    They also tend to have many rows, so the same is asked of neighbours by the numbers of targets and features alone.
    """
    for found in papers_maps(atlas):
        real = np.array([entry.real_anomalies for entry in found.entries])
        family = np.array([entry.family for entry in found.entries])
        weights = family_weights(found.entries)
        sizes = np.log([[entry.profile.targets_used, entry.profile.features] for entry in found.entries])
        for name, distances in {"G": found.distances, "size alone": squareform(pdist(sizes))}.items():
            nearest = np.where(family[:, None] == family, np.inf, distances).argsort(axis=1, kind="stable")[:, :10]
            share = real[nearest].mean(axis=1)
            among = (f"{np.average(share[side], weights=weights[side]):.0%}" for side in (real, ~real))
            yield found.name, name, *among, f"{roc_auc_score(real, share, sample_weight=weights):.2f}"


def by_origin(atlas: Atlas) -> Rows:
    found = atlas.map()
    for origin in ORIGINS:
        entries = [entry for entry in found.entries if entry.origin == origin]
        aucs = family_weights(entries) @ [[entry.profile.mean_auc, entry.profile.best_auc] for entry in entries]
        [(region, count)] = Counter(found.region_by_id[entry.id].name for entry in entries).most_common(1)
        families = len({entry.family for entry in entries})
        yield origin, f"{len(entries)} ({families})", *(f"{auc:.2f}" for auc in aucs), f"{region} ({count})"


def unit(vector: Floats) -> Floats:
    return vector / np.linalg.norm(vector)


def main() -> None:
    data_dir, atlases = data_folder(__doc__), [load_atlas("paper"), load_atlas("wide")]
    tables = [
        (
            ["atlas", "map", "R², sample size", "R², mean AUC", "R², targets", "R², features", "angle"],
            main_directions(atlases),
        ),
        (
            ["atlas", "trace", "angle of each trace", "steps that way", "distance covered"],
            trace_moves(atlases, data_dir),
        ),
        (
            ["atlas", "runs on", "R², AUC on map", "R², AUC on mean AUC", "R², shortfall on map", "at home"],
            mcd_band(atlases),
        ),
        (["atlas", "axis 1", "axis 2", "axis 3", "R², axes 1 and 2", "R², all three"], third_axis(atlases)),
        (
            ["atlas", "low / middle / high", "silhouette at the hole", "of the best split", "middle lies at"],
            clusters(*atlases),
        ),
        (["origin", "problems (families)", "mean AUC", "best AUC", "commonest region"], by_origin(atlases[1])),
        (["map", "nearest by", "near a real anomaly", "near a class problem", "AUC"], real_anomalies(atlases[1])),
    ]
    for header, rows in tables:
        print(table(header, rows), flush=True)


if __name__ == "__main__":
    main()
