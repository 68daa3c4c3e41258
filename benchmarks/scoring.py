"""`score`, `fit` and `find` as whole processes, CSV to CSV, on generated rows of 20 correlated columns.

The baselines are `benchmarks/library_script.py` and a bare import. Rivals take turns, and times are medians.
"""

import tempfile
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from benchmarks.measure import Measurement
from benchmarks.processes import Run, run_python

FEATURES = 20
SCRIPT = Path(__file__).with_name("library_script.py")
OCCDASH = ("-m", "occdash")


def write(path: Path, rows: int, seed: int, untidy: bool = False) -> Path:
    mixing = np.random.default_rng(0).normal(size=(FEATURES, FEATURES))
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame((rng.normal(size=(rows, FEATURES)) @ mixing).round(4)).add_prefix("x")
    if untidy:
        remarks = [f"order {number}, checked" for number in range(rows)]
        frame = frame.assign(site=rng.choice(list("ABCDEFGH"), rows), remark=remarks)
    frame.to_csv(path, index=False)
    return path


def in_turns(turns: int, *commands: tuple[object, ...]) -> list[Run]:
    runs = zip(*([run_python(*command) for command in commands] for _ in range(turns)), strict=True)
    return [Run(median(run.seconds for run in each), max(run.gigabytes for run in each), "") for each in runs]


def run() -> list[Measurement]:
    with tempfile.TemporaryDirectory() as name:
        return [
            found
            for part in (scoring, small_jobs, finding, logs, wide_log, growth, categories)
            for found in part(Path(name))
        ]


def scoring(folder: Path) -> list[Measurement]:
    files = write(folder / "normal.csv", 5000, 1), write(folder / "new.csv", 300_000, 2)
    ours, knn, forest = in_turns(3, (*OCCDASH, "score", *files), (SCRIPT, "KNN", *files), (SCRIPT, "IForest", *files))
    what = "`score`: 5,000 normal rows and 300,000 new ones, against"
    return [
        Measurement(f"{what} PyOD's KNN", ours.seconds, "s", knn.seconds),
        Measurement(f"{what} IsolationForest", ours.seconds, "s", forest.seconds),
    ]


def small_jobs(folder: Path) -> list[Measurement]:
    normal, new, model = write(folder / "normal.csv", 2400, 1), write(folder / "new.csv", 10, 2), folder / "model"
    run_python(*OCCDASH, "fit", normal, "--out", model)
    bare, fitted, saved = in_turns(
        9, ("-c", "import numpy, pandas"), (*OCCDASH, "score", normal, new), (*OCCDASH, "score", "--model", model, new)
    )
    return [
        Measurement(
            "fit on 2,400 rows and score 10, against importing NumPy and pandas", fitted.seconds, "s", bare.seconds
        ),
        Measurement("score 10 rows with a saved model, against the same", saved.seconds, "s", bare.seconds),
    ]


def finding(folder: Path) -> list[Measurement]:
    table = write(folder / "table.csv", 1_000_000, 3)
    ours, forest = in_turns(1, (*OCCDASH, "find", table), (SCRIPT, "IForest", table))
    return [
        Measurement("`find` on a million rows, against IsolationForest", ours.seconds, "s", forest.seconds),
        Measurement("its memory", ours.gigabytes, "GB", forest.gigabytes),
    ]


def logs(folder: Path) -> list[Measurement]:
    """Ten slow signals, with one reading a second. A model learns from the first 5,000 rows."""
    values = pd.DataFrame(np.random.default_rng(0).normal(size=(1_005_000, 10))).ewm(alpha=0.1).mean().round(4)
    times = pd.date_range("2026-01-01", periods=len(values), freq="s")
    kinds = {"log": values, "shuffled": values.sample(frac=1, random_state=0), "short": values[:255_000]}
    for kind, rows in kinds.items():
        frame = rows.add_prefix("x").assign(time=times[: len(rows)])
        frame[:5000].to_csv(folder / f"{kind}-history.csv", index=False)
        frame[5000:].to_csv(folder / f"{kind}.csv", index=False)
    commands = {kind: (*OCCDASH, "score", folder / f"{kind}-history.csv", folder / f"{kind}.csv") for kind in kinds}
    log, table, short = in_turns(1, commands["log"], (*commands["shuffled"], "--no-log"), commands["short"])
    return [
        Measurement("`score` on a log of a million rows x 10, against them shuffled", log.seconds, "s", table.seconds),
        Measurement("its memory, against a quarter of the log", log.gigabytes, "GB", short.gigabytes),
    ]


def wide_log(folder: Path) -> list[Measurement]:
    values = pd.DataFrame(np.random.default_rng(0).normal(size=(5000, 5000))).ewm(alpha=0.1).mean().round(2)
    frame = values.add_prefix("x").assign(time=pd.date_range("2026-01-01", periods=len(values), freq="s"))
    frame.to_csv(folder / "wide.csv", index=False)
    found = run_python(*OCCDASH, "find", folder / "wide.csv", "--top", 10)
    numbers = values.size * 8 / 1e9
    return [
        Measurement("memory of `find` on a log of 5,000 x 5,000, against its numbers", found.gigabytes, "GB", numbers)
    ]


def growth(folder: Path) -> list[Measurement]:
    normal = write(folder / "normal.csv", 5000, 1, untidy=True)
    files = [write(folder / f"{rows}.csv", rows, 2, untidy=True) for rows in (150_000, 1_500_000)]
    few, many = in_turns(1, *((*OCCDASH, "score", normal, new) for new in files))
    return [
        Measurement("`score` with a category and text: 1,500,000 rows against a tenth", many.seconds, "s", few.seconds),
        Measurement("its memory", many.gigabytes, "GB", few.gigabytes),
    ]


def categories(folder: Path) -> list[Measurement]:
    """A small file that becomes many features."""
    rng, values = np.random.default_rng(0), [f"k{number}" for number in range(90)]
    for name, rows in (("normal.csv", 5000), ("new.csv", 250_000)):
        pd.DataFrame(rng.choice(values, (rows, 4))).add_prefix("x").to_csv(folder / name, index=False)
    scored = run_python(*OCCDASH, "score", folder / "normal.csv", folder / "new.csv")
    return [Measurement("memory of `score` on 250,000 rows of four categories of 90 values", scored.gigabytes, "GB")]
