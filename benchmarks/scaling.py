"""`occdash place` on larger generated tables, as a whole process with an empty cache. A tenth of the rows are outliers.

Memory is the peak sum over the process and its workers.
"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import Measurement
from benchmarks.processes import Run, run_python


def place(rows: int, features: int) -> Run:
    rng = np.random.default_rng(0)
    is_outlier = rng.random(rows) < 0.1
    values = rng.normal(size=(rows, 5)) @ rng.normal(size=(5, features)) + rng.normal(size=(rows, features))
    frame = pd.DataFrame(values + is_outlier[:, None]).add_prefix("x")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        frame.assign(state=np.where(is_outlier, "bad", "good")).to_csv(path, index=False, float_format="%.5f")
        return run_python("-m", "occdash", "place", path, "--label", "state", "--target", "good", "--json")


def run() -> list[Measurement]:
    long, wide = place(100_000, 50), place(100, 10_000)
    return [
        Measurement("100,000 rows x 50, against 10,000 rows", long.seconds, "s", place(10_000, 50).seconds),
        Measurement("its memory", long.gigabytes, "GB"),
        Measurement("100 rows x 10,000 features, against 1,000", wide.seconds, "s", place(100, 1000).seconds),
        Measurement("its memory", wide.gigabytes, "GB"),
    ]
