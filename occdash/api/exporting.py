"""`export`: one map of an atlas as a table."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from occdash.arrays import Json
from occdash.atlas.atlas import Atlas, AtlasMap
from occdash.atlas.files import DEFAULT_ATLAS, load_atlas

_ABOUT = ("id", "name", "family", "domain", "paper_id")
_MEASURED = ("targets", "targets_used", "outliers", "features", "sample_size", "mean_auc")


@dataclass(frozen=True, eq=False, repr=False)
class Export:
    atlas: Atlas
    map: AtlasMap

    def to_json(self) -> Json:
        """What `occdash export --json` prints."""
        problems = [
            {key: getattr(entry, key) for key in _ABOUT}
            | {key: getattr(entry.profile, key) for key in _MEASURED}
            | {"auc": entry.profile.auc_by_detector, "failures": entry.profile.failures, "xy": xy, "xyz": xyz}
            for entry, xy, xyz in zip(self.map.entries, self.map.xy.tolist(), self.map.xyz.tolist(), strict=True)
        ]
        return {
            "atlas": self.atlas.name,
            "map": self.map.name,
            "detectors": list(self.atlas.detectors),
            "stress": {"2d": self.map.stress_2d, "3d": self.map.stress_3d},
            "problems": problems,
            "left_out": dict(self.atlas.left_out),
        }

    def to_frame(self) -> pd.DataFrame:
        """A row for each problem: who it is, its sizes, its positions, and a column `auc:NAME` for each detector."""
        rows = [
            {key: problem[key] for key in _ABOUT + _MEASURED}
            | dict(zip(("x", "y", "x3", "y3", "z3"), problem["xy"] + problem["xyz"], strict=True))
            | {f"auc:{name}": auc for name, auc in problem["auc"].items()}
            for problem in self.to_json()["problems"]
        ]
        return pd.DataFrame(rows).astype({"paper_id": "Int64"})


def export(atlas: str | Path | Atlas = DEFAULT_ATLAS, *, map: str | None = None) -> Export:
    """The "all-rows" map unless "targets-only" is asked for, or is the atlas's only one."""
    loaded = load_atlas(atlas)
    return Export(loaded, loaded.map(map))
