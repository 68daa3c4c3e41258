"""The catalogue's lists: the source tables, the paper's problems among them, and the tables of ADBench."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

_ADBENCH = {
    **dict.fromkeys(("header", "drop", "categorical", "missing", "origin", "time", "notes"), ""),
    **{"format": "npz", "data_key": "X", "label": "y", "class_names": "0=normal;1=anomaly", "classes": 2},
    **{"kind": "anomaly", "normal_label": "normal", "licence": "BSD-2-Clause (repository licence)"},
    "credit": "As prepared for ADBench (Han, Hu, Huang, Jiang and Zhao, 2022), which names the table's creators",
}


@dataclass(frozen=True)
class Source:
    """A public table and the recipe for reading it: one row of sources.csv, described in docs/credits.md."""

    slug: str
    title: str
    family: str
    domain: str
    file: str
    format: str
    header: bool
    data_key: str
    label: str
    drop: tuple[str, ...]
    categorical: tuple[str, ...]
    missing: str
    class_names: dict[str, str]
    kind: str
    normal_label: str
    rows: int
    features: int
    classes: int
    url: str
    sha256: str
    credit: str
    licence: str
    notes: str
    origin: str
    time: str


@dataclass(frozen=True)
class PaperProblem:
    """A problem of Tax and Duin: the class `target` of the table `source`, against the table's other classes."""

    paper_id: int | None
    name: str
    source: str
    target: str
    status: str
    notes: str


@cache
def sources() -> dict[str, Source]:
    """Every source, by slug."""
    return {row["slug"]: _source(row) for row in _rows("sources.csv")}


@cache
def adbench_sources() -> dict[str, Source]:
    """ADBench's tables, by slug. They are in no atlas, but are placed on one as a suite."""
    found = {}
    for row in _rows("adbench.csv"):
        name = row.pop("name")
        slug = f"adbench.{name.lower().replace('.', '-')}"
        found[slug] = _source(_ADBENCH | row | {"slug": slug, "title": f"ADBench {name}"})
    return found


def source_named(slug: str) -> Source:
    return sources().get(slug) or adbench_sources()[slug]


@cache
def paper_problems() -> tuple[PaperProblem, ...]:
    return tuple(
        PaperProblem(
            paper_id=int(row["paper_id"]) if row["paper_id"] else None,
            name=row["name"],
            source=row["source"],
            target=row["target_label"],
            status=row["status"],
            notes=row["notes"],
        )
        for row in _rows("paper_problems.csv")
    )


def _source(row: dict[str, Any]) -> Source:
    row |= {count: int(row[count]) for count in ("rows", "features", "classes")}
    row |= {names: tuple(filter(None, row[names].split(";"))) for names in ("drop", "categorical", "class_names")}
    row["class_names"] = dict(pair.split("=", 1) for pair in row["class_names"])
    row["header"] = row["header"] == "yes"
    return Source(**row)


def _rows(name: str) -> list[dict[str, str]]:
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
