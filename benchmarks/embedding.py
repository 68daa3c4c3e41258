"""G and both embeddings of one map, for 10,000 synthetic profiles: the wide atlas's, resampled with noise."""

import time
from dataclasses import replace

import numpy as np

from benchmarks.measure import Measurement
from benchmarks.processes import run_python
from occdash import load_atlas
from occdash.atlas.assemble import make_map

PROFILES = 10_000


def run() -> list[Measurement]:
    done = run_python("-m", __name__)
    seconds, stress = map(float, done.output.split())
    return [
        Measurement("time", seconds, "s"),
        Measurement("memory", done.gigabytes, "GB"),
        Measurement("stress in 2D", stress, ""),
    ]


def main() -> None:
    atlas, rng, entries = load_atlas(), np.random.default_rng(0), []
    for entry in rng.choice(atlas.entries, PROFILES):
        noisy = entry.profile.target_disagreement + rng.normal(0, 0.03, entry.profile.target_disagreement.shape)
        entries.append(replace(entry, profile=replace(entry.profile, target_disagreement=noisy.clip(0, 1))))
    start = time.perf_counter()
    found = make_map("all-rows", atlas.protocol, tuple(entries))
    print(time.perf_counter() - start, found.stress_2d)


if __name__ == "__main__":
    main()
