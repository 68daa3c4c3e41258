"""`find` beside the libraries on the slips of `planted_errors.py`, and whether its reasons name the right column.

python -m benchmarks.slips [--data-dir DIR]
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import occdash
from benchmarks import families, planted_errors, real_tables
from occdash.tables.catalogue.listing import sources
from occdash.tables.catalogue.loading import load_frame

PEERS = ("IForest", "KNN", "LOF", "ECOD")
KINDS = ["ten times", "a tenth", "misspelt", "blank"]


def class_tables(data_dir: Path | None) -> list[real_tables.Table]:
    """The largest class of one table from each family without real anomalies. No setting was chosen on these."""
    tuned_on = {source.family for source in sources().values() if source.origin != "classes"}
    fitting = {
        source.family: source
        for source in sources().values()
        if source.family not in tuned_on and source.rows >= 1000 and source.features <= 40
    }
    tables = []
    for source in fitting.values():
        frame, classes = load_frame(source, data_dir)
        columns = (
            cells.astype(float) if cells.dtype.kind in "fiub" else "c" + cells.astype(str) for _, cells in frame.items()
        )
        features = pd.DataFrame({f"x{number}": cells for number, cells in enumerate(columns)})
        others = np.asarray(classes != pd.Series(classes).mode()[0])
        tables.append(real_tables.Table.of(source.slug, source.family, features, others))
    return tables


def ours(tables: list[real_tables.Table]) -> tuple[pd.Series, float]:
    """The shares found, and the share of those whose reason opens with the column of the slip."""
    found = []
    shares = planted_errors.measure(lambda rows: found.append(occdash.find(rows)) or found[-1].scores, tables)
    named = []
    for table, scores in zip(tables, found, strict=True):
        errors, first = planted_errors.plant(table)[1], np.argsort(-scores.scores, kind="stable")[: planted_errors.READ]
        errors = errors[errors.row.isin(first)]
        named += [scores.frame["score_note"][row].split()[0] == column for row, column, _ in errors.to_numpy()]
    return shares, float(np.mean(named))


def line(method: str, shares: pd.Series, named: str = "") -> str:
    return f"| {method} | {shares.mean():.2f} | {' | '.join(f'{shares[kind]:.2f}' for kind in KINDS)} | {named} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.slips", description=__doc__)
    parser.add_argument("--data-dir", type=Path, help="the catalogue's tables; without it they are downloaded")
    data_dir = parser.parse_args().data_dir
    warnings.simplefilter("ignore")
    for title, load in {"with real anomalies": families.tables, "not tuned on": class_tables}.items():
        tables = planted_errors.usable(load(data_dir))
        print(f"\n| {len({table.family for table in tables})} families {title} | mean | {' | '.join(KINDS)} | named |")
        shares, named = ours(tables)
        print("| --- " * 7 + "|", line("occdash", shares, f"{named:.0%}"), sep="\n", flush=True)
        for peer in PEERS:
            print(line(peer, planted_errors.measure(real_tables.library_one_table(peer), tables)), flush=True)


if __name__ == "__main__":
    main()
