"""occdash with its defaults, beside the libraries, on the five jobs of `real_tables.py`. Prints a Markdown table.

python -m benchmarks.accuracy [--data-dir DIR] [JOB ...]
"""

import argparse
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

import occdash
from benchmarks import families, real_tables


def new_rows(normal: pd.DataFrame, rows: pd.DataFrame) -> np.ndarray:
    return occdash.fit(normal).score(rows).scores


def known(normal: pd.DataFrame, outliers: pd.DataFrame, rows: pd.DataFrame) -> np.ndarray:
    labels = np.repeat(["normal", "outlier"], [len(normal), len(outliers)])
    return occdash.fit(pd.concat([normal, outliers]), label=labels, target="normal").score(rows).scores


def one_table(rows: pd.DataFrame) -> np.ndarray:
    return occdash.find(rows).scores


def review(rows: pd.DataFrame, ask: Callable[[int], bool], fresh: pd.DataFrame) -> np.ndarray:
    session = occdash.Review(rows)
    for _ in range(real_tables.REVIEWED):
        row = session.next_row()
        session.answer(row, outlier=ask(row))
    return session.model().score(fresh).scores


# For each job: our method, and the title of each of its figures.
JOBS = {
    "new_rows": (new_rows, {"AUC": "normal rows only"}),
    "known_5": (known, {"AUC": "5 known outliers"}),
    "known_20": (known, {"AUC": "20 known outliers"}),
    "one_table": (one_table, {"AUC": "one unlabelled table"}),
    "review": (review, {"found": "30 answers: share of the outliers found", "AUC": "30 answers: AUC on fresh rows"}),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=", ".join(JOBS))
    parser.add_argument("--data-dir", type=Path, help="the catalogue's tables; without it they are downloaded")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    tables = families.tables(arguments.data_dir)
    print("| job | occdash | best library | lead | lead on the families not tuned on |\n" + "| --- " * 5 + "|")
    for name in arguments.jobs or JOBS:
        job, (method, titles) = getattr(real_tables, name), JOBS[name]
        ours = real_tables.measure(job, method, tables)
        peers = {peer: real_tables.measure(job, each, tables) for peer, each in real_tables.PEERS[job].items()}
        for figure, title in titles.items():
            best = max(peers, key=lambda peer: peers[peer][figure].mean())
            lead = ours[figure] - peers[best][figure]
            leads = " | ".join(families.with_interval(part, "+.3f") for part in (lead, families.untuned(lead)))
            print(
                f"| {title} | {ours[figure].mean():.3f} | {peers[best][figure].mean():.3f}, {best} | {leads} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
