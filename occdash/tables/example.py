"""The example tables: scikit-learn's copy of the Wisconsin diagnostic breast cancer data, and a made-up pump."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from occdash.tables.choices import Choices
from occdash.tables.export import to_csv

EXAMPLE_NAME = "breast-cancer.csv"
EXAMPLE_CHOICES = Choices(label="diagnosis", targets=("benign",))

_UNLABELLED = {"benign": 32, "malignant": 8}


def example_csv() -> str:
    """569 tumours with an id, 30 measurements and a diagnosis, left blank for 40 so that there are rows to score."""
    from sklearn.datasets import load_breast_cancer

    data = load_breast_cancer(as_frame=True)
    random = np.random.default_rng(0)
    frame = data.data.assign(diagnosis=data.target_names[data.target])
    frame = frame.iloc[random.permutation(len(frame))].reset_index(drop=True)
    frame.insert(0, "sample id", [f"S{number:03}" for number in range(1, len(frame) + 1)])
    for diagnosis, rows in _UNLABELLED.items():
        frame.loc[frame.index[frame["diagnosis"] == diagnosis][-rows:], "diagnosis"] = ""
    return to_csv(frame)


def pump_csv(week: int, faults: bool) -> str:
    """A reading every ten minutes. The faults are three spells and three slips, most within their column's range."""
    random, rows = np.random.default_rng(week), 7 * 144
    times = pd.date_range(pd.Timestamp("2025-03-03") + pd.Timedelta(weeks=week), periods=rows, freq="10min")
    load = 60 - 20 * np.cos(2 * np.pi * np.arange(rows) / 144) + random.normal(0, 5, rows)
    frame = pd.DataFrame(
        {
            "load (%)": load,
            "current (A)": 2 + 0.1 * load + random.normal(0, 0.15, rows),
            "temperature (°C)": 40 + 0.3 * load + random.normal(0, 1, rows),
            "pressure (bar)": 6 - 0.02 * load + random.normal(0, 0.08, rows),
            "vibration (mm/s)": random.normal(2.2, 0.2, rows),
        }
    )
    if faults:
        frame.loc[290:301, "current (A)"] += 2.5
        frame.loc[560:575, "temperature (°C)"] += np.linspace(8, 20, 16)
        frame.loc[850:858, "vibration (mm/s)"] += 2
        frame.loc[[97, 433, 731], "pressure (bar)"] *= [10, 0.1, 0.8]
    frame = frame.round(2)
    frame.insert(0, "time", times.strftime("%Y-%m-%d %H:%M"))
    return to_csv(frame)


@dataclass(frozen=True)
class Example:
    """`files` gives each file's text by its name. The first is uploaded, and any other is checked against it."""

    about: str
    files: dict[str, Callable[[], str]]


EXAMPLES = {
    "unknown": Example(
        "A week of a made-up pump's log, with faults in it", {"pump-log.csv": partial(pump_csv, 2, True)}
    ),
    "normal": Example(
        "A healthy week of that pump, and the next week to check",
        {"pump-healthy-week.csv": partial(pump_csv, 0, False), "pump-next-week.csv": partial(pump_csv, 1, True)},
    ),
    "labelled": Example("Tumours known to be benign or malignant, and 40 to judge", {EXAMPLE_NAME: example_csv}),
}
