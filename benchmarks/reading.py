"""Reading a clean CSV file and preparing its problem, beside `pandas.read_csv` alone. The best of three runs."""

import tempfile
import timeit
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import Measurement
from occdash.tables.choices import Choices
from occdash.tables.preparation import prepare
from occdash.tables.reading import read_table


def measure(rows: int, features: int) -> Measurement:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(rows, features)).round(5)).add_prefix("x")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        frame.assign(state=rng.choice(["good", "bad"], rows, p=[0.9, 0.1])).to_csv(path, index=False)
        steps = (lambda: prepare(read_table(path), Choices("state", ("good",))), lambda: pd.read_csv(path))
        ours, baseline = (min(timeit.repeat(step, number=1, repeat=3)) for step in steps)
    return Measurement(f"{rows:,} rows x {features:,} features", ours, "s", baseline)


def run() -> list[Measurement]:
    return [measure(100_000, 50), measure(100, 10_000)]
