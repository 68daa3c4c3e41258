"""`export`: one map of an atlas as a table. The page's CSV is made of the same rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from occdash.arrays import Json
from occdash.atlas.atlas import Atlas, AtlasMap, Entry, Identity
from occdash.atlas.files import DEFAULT_ATLAS, load_atlas
from occdash.atlas.placement import Position
from occdash.atlas.profile import Profile

_ABOUT = ("id", "name", "family", "domain", "paper_id")
_MEASURED = ("targets", "targets_used", "outliers", "features", "sample_size", "mean_auc")


@dataclass(frozen=True, eq=False, repr=False)
class Export:
    """One map of an atlas, as `export` returns it.

    Example
    -------
    >>> occdash.export("paper").to_frame()[["name", "features", "region"]]
    """

    atlas: Atlas
    map: AtlasMap

    def to_json(self) -> Json:
        """What `occdash export --json` prints."""
        return {
            "atlas": self.atlas.name,
            "map": self.map.name,
            "detectors": list(self.atlas.detectors),
            "stress": {"2d": self.map.stress_2d, "3d": self.map.stress_3d},
            "problems": [entry_record(self.map, entry) for entry in self.map.entries],
            "left_out": dict(self.atlas.left_out),
        }

    def to_frame(self) -> pd.DataFrame:
        """A row for each problem: who it is, its sizes, its positions, and a column `auc:NAME` for each detector."""
        return records_frame(self.to_json()["problems"])


def export(atlas: str | Path | Atlas = DEFAULT_ATLAS, *, map: str | None = None) -> Export:
    """An atlas's problems with their sizes, AUCs, positions and regions.

    Parameters
    ----------
    atlas : "wide", "paper", the folder of an atlas, or an `Atlas`.
    map : "unfolded", "all-rows" or "targets-only". The default is "all-rows", where the atlas has it.

    Example
    -------
    >>> occdash.export("paper").to_frame().groupby("region")["mean_auc"].median()
    """
    loaded = load_atlas(atlas)
    return Export(loaded, loaded.map(map))


def entry_record(atlas_map: AtlasMap, entry: Entry) -> Json:
    """A problem of the atlas. What it lacks, such as a position on this map, is None."""
    row, region = atlas_map.index.get(entry.id), atlas_map.region_by_id.get(entry.id)
    layouts = {key: getattr(atlas_map, key) for key in ("xy", "xyz", "xy_neighbours")}
    points = {key: None if row is None else found[row].tolist() for key, found in layouts.items()}
    return _record(entry, entry.profile) | points | {"region": region and region.name}


def placed_record(atlas_map: AtlasMap, identity: Identity, profile: Profile, position: Position | None) -> Json:
    """As `entry_record`, for a table that was placed on the atlas."""
    if position is None:
        return _record(identity, profile)
    point = atlas_map.point_among(position.neighbours)
    places = {"xy": position.xy, "xyz": position.xyz, "xy_neighbours": point}
    return _record(identity, profile) | places | {"region": atlas_map.region_of(profile).name}


def records_frame(records: Iterable[Json]) -> pd.DataFrame:
    def columns(names: tuple[str, ...], point: Iterable[float | None] | None) -> Json:
        return dict(zip(names, point or [None] * len(names), strict=True))

    rows = [
        {key: record[key] for key in _ABOUT + _MEASURED}
        | columns(("x", "y"), record["xy"])
        | columns(("x3", "y3", "z3"), record["xyz"])
        | {f"auc:{name}": auc for name, auc in record["auc"].items()}
        | {key: record[key] for key in ("origin", "region")}
        | columns(("x_neighbours", "y_neighbours"), record["xy_neighbours"])
        for record in records
    ]
    return pd.DataFrame(rows).astype({"paper_id": "Int64"})


def _record(identity: Identity, profile: Profile) -> Json:
    return (
        {key: getattr(identity, key) for key in _ABOUT}
        | {key: getattr(profile, key) for key in _MEASURED}
        | {"auc": profile.auc_by_detector, "failures": profile.failures, "xy": None, "xyz": None}
        | {"origin": identity.origin or None, "region": None, "xy_neighbours": None}
    )
