"""occdash with no option given, beside two peers, on the series of `real_series.py`. Prints a Markdown table.

python -m benchmarks.series DIR

DIR has a file NAME.csv.gz for each row of `real_series.csv`: a column `time`, and then that source's values.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import occdash
from benchmarks import real_series

FIGURES = ["calm", "spike", "wrong season"]


def find(rows: pd.DataFrame) -> np.ndarray:
    return occdash.find(rows).flagged


def score(history: pd.DataFrame, later: pd.DataFrame, rate: float) -> np.ndarray:
    return occdash.score(history, later, false_alarm=rate).flagged


def line(title: str, by_series: pd.DataFrame) -> str:
    return f"| {title} | {' | '.join(f'{figure:.2f}' for figure in by_series[FIGURES].mean())} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.series", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    folder = parser.parse_args().folder
    warnings.simplefilter("ignore")
    print(f"| | {' | '.join(FIGURES)} |", "| --- " * 4 + "|", sep="\n")
    for job, by_series in real_series.measure(find, score, folder).groupby("job"):
        print(line(f"`{job}`", by_series), flush=True)
    for peer, method in {"Hampel": real_series.hampel, "STL": real_series.stl_fences(folder)}.items():
        print(line(peer, real_series.measure(method, None, folder)), flush=True)


if __name__ == "__main__":
    main()
