"""Ordinary public tables as they stand, none of them a time series: is the verdict calm, and the same in any order?

python -m benchmarks.everyday DIR

DIR holds each table of `everyday.csv` as NAME.csv.gz. A table is *calm* if at most 5% of its rows are flagged. It is
*steady* if the same rows are flagged as it stands, shuffled, and sorted by its most varied number. Identical rows are
interchangeable. Some tables do hold many faults.
"""

import argparse
import warnings
from collections import Counter
from pathlib import Path

import pandas as pd

import occdash

CALM = 0.05


def flagged_rows(rows: pd.DataFrame) -> Counter[int]:
    """By their content."""
    return Counter(pd.util.hash_pandas_object(rows, index=False)[occdash.find(rows.reset_index(drop=True)).flagged])


def measure(table: pd.DataFrame) -> dict[str, float]:
    key = table.select_dtypes("number").nunique().idxmax()
    orders = [table, table.sample(frac=1, random_state=0), table.sort_values(key, kind="stable")]
    as_it_stands, shuffled, ordered = map(flagged_rows, orders)
    share = as_it_stands.total() / len(table)
    return {"flagged": share, "calm": share <= CALM, "steady": as_it_stands == shuffled == ordered}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.everyday", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    folder = parser.parse_args().folder
    warnings.simplefilter("ignore")
    names = pd.read_csv(Path(__file__).with_suffix(".csv"))["name"]
    results = {name: measure(pd.read_csv(folder / f"{name}.csv.gz", low_memory=False)) for name in names}
    figures = pd.DataFrame.from_dict(results, orient="index")
    print(figures[~(figures.calm & figures.steady)].round(3).to_string(), figures.mean().round(3).to_string(), sep="\n")


if __name__ == "__main__":
    main()
