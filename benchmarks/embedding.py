"""One map of 10,000 synthetic profiles: the wide atlas's, resampled with noise.

The map is G, both embeddings, the neighbour layout and the regions. Its baseline is scikit-learn's t-SNE alone on the
same G. The baseline of the pick, which includes the estimate of its error, is the map.
"""

import sys
import time
from dataclasses import replace

import numpy as np
from sklearn.manifold import TSNE

from benchmarks.measure import Measurement
from benchmarks.processes import run_python
from occdash import load_atlas, pick
from occdash.atlas.assemble import make_map
from occdash.method.distances import distance_matrix

PROFILES = 10_000


def run() -> list[Measurement]:
    ours, baseline = run_python("-m", __name__, "map"), run_python("-m", __name__, "t-sne")
    mapping, picking, stress = map(float, ours.output.split())
    return [
        Measurement("the map", mapping, "s", float(baseline.output)),
        Measurement("picking 40", picking, "s", mapping),
        Measurement("memory", ours.gigabytes, "GB", baseline.gigabytes),
        Measurement("stress in 2D", stress, ""),
    ]


def main(what: str) -> None:
    atlas, rng, entries = load_atlas(), np.random.default_rng(0), []
    for number, entry in enumerate(rng.choice(atlas.entries, PROFILES)):
        noisy = entry.profile.target_disagreement + rng.normal(0, 0.03, entry.profile.target_disagreement.shape)
        entries.append(
            replace(entry, id=str(number), profile=replace(entry.profile, target_disagreement=noisy.clip(0, 1)))
        )
    if what == "t-sne":
        disagreements = np.array([atlas.map().disagreement(entry.profile) for entry in entries])
        distances, start = distance_matrix(disagreements, len(atlas.detectors)), time.perf_counter()
        TSNE(metric="precomputed", init="random", perplexity=20, random_state=0).fit(distances)
        print(time.perf_counter() - start)
        return
    start = time.perf_counter()
    found = make_map("all-rows", atlas.protocol, tuple(entries))
    mapped = time.perf_counter()
    assert pick(40, replace(atlas, entries=found.entries, maps={"all-rows": found})).error
    print(mapped - start, time.perf_counter() - mapped, found.stress_2d)


if __name__ == "__main__":
    main(sys.argv[1])
