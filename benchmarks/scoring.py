"""`occdash score` as a whole process: 20,000 generated targets, and a million fresh normal rows of 20 features.

The detector is the advised one. The rate asked for is 1 in 1,000.
"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import Measurement
from benchmarks.processes import run_python

TARGETS, NEW_ROWS, FEATURES, RATE = 20_000, 1_000_000, 20, 0.001


def run() -> list[Measurement]:
    rng = np.random.default_rng(0)
    mixing = rng.normal(size=(FEATURES, FEATURES))
    with tempfile.TemporaryDirectory() as folder:
        known, new = Path(folder) / "known.csv", Path(folder) / "new.csv"
        for path, rows in ((known, TARGETS), (new, NEW_ROWS)):
            frame = pd.DataFrame((rng.normal(size=(rows, FEATURES)) @ mixing).round(4))
            frame.add_prefix("x").to_csv(path, index=False)
        scored = run_python("-m", "occdash", "score", known, new, "--false-alarm", RATE)
    flagged = scored.output.count("most unusual")
    return [
        Measurement("a million rows", scored.seconds, "s"),
        Measurement("its memory", scored.gigabytes, "GB", limit=2),
        Measurement("rows flagged, against the rate asked for", 1000 * flagged / NEW_ROWS, "in 1,000", 1000 * RATE),
    ]
