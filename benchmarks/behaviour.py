"""How the default models behave: false alarms, new kinds of outlier, and the cap on fitted rows.

python -m benchmarks.behaviour [--data-dir DIR] [PART ...]
"""

import argparse
import warnings
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import occdash
from benchmarks import families
from occdash.checks import tuning
from occdash.tables.catalogue.listing import sources
from occdash.tables.catalogue.loading import load_frame

RATE = 0.05
# A model fits more rows where they bring neighbours nearer than this ratio.
CAPS = {"always 2,000": 0.0, "as occdash chooses": tuning.FINER_DETAIL, "all": np.inf}


def by_family(figures: list[dict]) -> pd.DataFrame:
    return pd.DataFrame(figures).groupby("family").mean()


def with_outliers(normal: pd.DataFrame, outliers: pd.DataFrame) -> occdash.Model:
    labels = np.repeat(["normal", "outlier"], [len(normal), len(outliers)])
    return occdash.fit(pd.concat([normal, outliers]), label=labels, target="normal", detector="learned")


def rates(data_dir: Path | None) -> Iterator[str]:
    """The share of fresh normal rows that is flagged at 5%. The Gaussian tables have 10 columns."""
    yield "| normal rows | detector | mean rate | its standard deviation over tables |\n| --- | --- | --- | --- |"
    for detector in ("blend", "nn", "gauss", "iforest"):
        flagger, shares = occdash.OutlierFlagger(detector, RATE), []
        for seed in range(100):
            rows = np.random.default_rng(seed).normal(size=(3100, 10))
            shares.append(np.mean(flagger.fit(rows[:100]).predict(rows[100:]) == -1))
        yield f"| 100 Gaussian rows | `{detector}` | {np.mean(shares):.1%} | {100 * np.std(shares):.1f} points |"
    figures = []
    for table in families.tables(data_dir):
        half = len(table.normal) // 2
        models = occdash.fit(table.normal[:half]), with_outliers(table.normal[:half], table.anomalies[:20])
        figures.append({model.detector: model.score(table.normal[half:], RATE).flagged.mean() for model in models})
    for detector, shares in pd.DataFrame(figures).items():
        yield f"| half of each real table | `{detector}` | {shares.mean():.1%} | {100 * shares.std():.1f} points |"


def new_kinds(data_dir: Path | None) -> Iterator[str]:
    """The largest class is normal, 20 rows of the second are the known outliers, and the third is a new kind."""
    from sklearn.ensemble import RandomForestClassifier

    figures = []
    for source in sources().values():
        if source.classes < 3 or source.features > 300:
            continue
        frame, classes = load_frame(source, data_dir)
        names = pd.Series(classes).value_counts().index
        normal, known, new = (frame[classes == name].sample(frac=1, random_state=0)[:800] for name in names[:3])
        if len(normal) < 100 or len(known) < 40 or len(new) < 20:
            continue
        half = len(normal) // 2
        numbers = pd.get_dummies(frame).astype(float)
        seen, truth = [*normal.index[:half], *known.index[:20]], np.arange(half + 20) >= half
        forest = RandomForestClassifier(class_weight="balanced", random_state=0).fit(numbers.loc[seen], truth)
        models = {"`learned`": with_outliers(normal[:half], known[:20]), "`blend`": occdash.fit(normal[:half])}
        parts = normal[half:], known[20:], new
        scores = {name: [model.score(part, 1e-9).scores for part in parts] for name, model in models.items()}
        scores["a random forest"] = [forest.predict_proba(numbers.loc[part.index])[:, 1] for part in parts]
        for name, (of_normal, *others) in scores.items():
            caught = [np.mean(found > np.quantile(of_normal, 1 - RATE)) for found in others]
            figures.append({"family": source.family, "model": name, "known": caught[0], "new": caught[1]})
    means = pd.DataFrame(figures).groupby(["model", "family"], sort=False).mean()
    yield f"| caught at 5% false alarms, in {len(means) // 3} families | the known kind | the new kind |"
    yield "| --- | --- | --- |"
    for name, (known, new) in means.groupby("model", sort=False).mean().iterrows():
        yield f"| {name} | {known:.0%} | {new:.0%} |"


def cap(data_dir: Path | None) -> Iterator[str]:
    """On the real tables with 12,000 normal rows or more: fit on 10,000 of them."""
    figures = []
    for source in sources().values():
        if source.origin == "classes" or source.rows < 12_000:
            continue
        frame, classes = load_frame(source, data_dir)
        normal, odd = (
            frame[side].sample(frac=1, random_state=0)
            for side in (classes == source.normal_label, classes != source.normal_label)
        )
        if len(normal) < 12_000:
            continue
        rows = pd.concat([normal[10_000:12_000], odd[:1000]])
        figures.append({"family": source.family})
        for title, ratio in CAPS.items():
            with patch.object(tuning, "FINER_DETAIL", ratio):
                scores = occdash.fit(normal[:10_000]).score(rows, 1e-9).scores
            figures[-1][title] = roc_auc_score(np.arange(len(rows)) >= 2000, np.nan_to_num(scores))
    aucs = by_family(figures)
    yield f"| rows fitted | mean AUC of {len(aucs)} families | the worst loss against all rows |\n| --- | --- | --- |"
    for title, column in aucs.items():
        yield f"| {title} | {column.mean():.3f} | {(aucs['all'] - column).max():.3f} |"


PARTS = {part.__name__: part for part in (rates, new_kinds, cap)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.behaviour", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--data-dir", type=Path, help="the catalogue's tables; without it they are downloaded")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    for name in arguments.parts or PARTS:
        print(f"## {name}\n\n{PARTS[name].__doc__}\n", *PARTS[name](arguments.data_dir), "", sep="\n", flush=True)


if __name__ == "__main__":
    main()
