"""The example tables: scikit-learn's copy of the Wisconsin diagnostic breast cancer data, and a made-up pump."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from occdash.arrays import Floats
from occdash.tables.export import to_csv

_UNLABELLED = {"benign": 32, "malignant": 8}
_DAY = 144  # readings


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
    """A reading every ten minutes. The load follows the day, heat lags behind it, and a filter slowly clogs.

    The faults: the motor drags for three hours, the pressure sensor sticks for six, and a bearing wears out for good.
    """
    random, rows = np.random.default_rng(week), 7 * _DAY
    days = 7 * week + np.arange(rows) / _DAY

    def wander(size: float, steps: float) -> Floats:
        """Noise that remembers so many steps."""
        smooth = pd.Series(random.normal(size=rows + _DAY)).ewm(span=steps).mean().to_numpy()[_DAY:]
        return np.asarray(size * np.sqrt(steps) * smooth)

    load = 62 - 18 * np.cos(2 * np.pi * days) - 5 * np.sin(4 * np.pi * days) + wander(3, 4)
    heat = pd.Series(load).ewm(span=6).mean().to_numpy()
    frame = pd.DataFrame(
        {
            "load (%)": load,
            "current (A)": 2 + 0.1 * load + wander(0.1, 1),
            "temperature (°C)": 40 + 0.3 * heat + wander(0.5, 12) + wander(0.2, 1),
            "pressure (bar)": 6 - 0.012 * days + wander(0.012, 20) + wander(0.012, 1),
            "vibration (mm/s)": 1.9 + 0.005 * load + wander(0.1, 2),
        }
    )
    if faults:
        frame.loc[430:447, "current (A)"] += 1.4
        frame.loc[600:635, "pressure (bar)"] = frame["pressure (bar)"][600]
        frame.loc[790:, "vibration (mm/s)"] += np.linspace(0.6, 1.2, rows - 790)
    frame = frame.round({"load (%)": 1, "temperature (°C)": 1}).round(3)
    times = pd.date_range(pd.Timestamp("2025-03-03") + pd.Timedelta(weeks=week), periods=rows, freq="10min")
    frame.insert(0, "time", times.strftime("%Y-%m-%d %H:%M"))
    return to_csv(frame)


@dataclass(frozen=True)
class Example:
    """`files` gives each file's text by its name. The first is uploaded, and any other is checked against it."""

    about: str
    files: dict[str, Callable[[], str]]


EXAMPLES = {
    "unknown": Example(
        "A week of a made-up pump's log, with two passing faults and one that lasts",
        {"pump-log.csv": partial(pump_csv, 2, True)},
    ),
    "normal": Example(
        "A healthy week of that pump, and the next week to check",
        {"pump-healthy-week.csv": partial(pump_csv, 0, False), "pump-next-week.csv": partial(pump_csv, 1, True)},
    ),
    "labelled": Example("Tumours known to be benign or malignant, and 40 to judge", {"breast-cancer.csv": example_csv}),
}
