"""The catalogue's tables with real anomalies, and means over their families."""

import tempfile
import zlib
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks import real_tables
from occdash.tables.catalogue import listing
from occdash.tables.catalogue.loading import locate


@cache
def tables(data_dir: Path | None) -> list[real_tables.Table]:
    """From the folder that holds the catalogue's files, or downloaded."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "sources.csv").symlink_to(Path(listing.__file__).with_name("sources.csv"))
        for source in listing.sources().values():
            if source.origin != "classes" and not (link := folder / source.file).exists():
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(locate(source, data_dir).resolve())
        return list(real_tables.catalogue(folder))


def was_tuned_on(family: str) -> bool:
    """Every setting of the models was chosen on this half of the families, so the other half is the fair test."""
    return zlib.crc32(family.encode()) % 2 == 0


def untuned(by_family: pd.Series) -> pd.Series:
    return by_family.loc[[not was_tuned_on(family) for family in by_family.index]]


def with_interval(by_family: pd.Series, style: str = ".3f") -> str:
    """The mean and its 95% t interval."""
    margin = stats.t.ppf(0.975, len(by_family) - 1) * by_family.std() / np.sqrt(len(by_family))
    mean = by_family.mean()
    return f"{mean:{style}} ({mean - margin:{style}} to {mean + margin:{style}})"
