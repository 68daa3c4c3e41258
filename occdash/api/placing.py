"""`place`: where a table lands, and which detector to use."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Unpack

from occdash.advice.advising import advise
from occdash.advice.results import Advice
from occdash.advice.wording import advice_text
from occdash.api.inputs import ColumnOptions, to_prepared
from occdash.arrays import Json
from occdash.atlas.atlas import Atlas, Neighbour
from occdash.atlas.files import DEFAULT_ATLAS, load_atlas
from occdash.atlas.placement import FoldProgress, Placement, locate, validate
from occdash.atlas.profile import MapName, Profile
from occdash.data.preparation import Prepared
from occdash.data.table import counted
from occdash.detectors.plugin import Plugins

_SHOWN_NEIGHBOURS = 5


@dataclass(frozen=True, eq=False, repr=False)
class Placed:
    """A table's place on an atlas, and the advice for it. `placement.positions` has its place on both maps."""

    prepared: Prepared
    atlas: Atlas
    placement: Placement
    advice: Advice

    @property
    def map(self) -> MapName:
        return self.placement.map

    @property
    def xy(self) -> tuple[float, ...]:
        return self.placement.position.xy

    @property
    def xyz(self) -> tuple[float, ...]:
        return self.placement.position.xyz

    @property
    def neighbours(self) -> tuple[Neighbour, ...]:
        return self.placement.position.neighbours

    @property
    def profile(self) -> Profile:
        return self.placement.profile

    @property
    def auc(self) -> dict[str, float | None]:
        return self.profile.auc_by_detector

    @property
    def mean_auc(self) -> float | None:
        return self.profile.mean_auc

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self.prepared.warnings, *self.placement.warnings, *self.advice.warnings)

    def to_json(self) -> Json:
        """What `occdash place --json` prints."""
        position = self.placement.position
        sizes = ("targets", "targets_used", "outliers", "outliers_used", "features", "sample_size")
        return {
            "atlas": self.atlas.name,
            "map": self.map,
            **{size: getattr(self.profile, size) for size in sizes},
            "xy": list(self.xy),
            "xyz": list(self.xyz),
            "stress": {"2d": position.stress_2d, "3d": position.stress_3d},
            "mean_auc": self.mean_auc,
            "auc": self.auc,
            "failures": self.profile.failures,
            "neighbours": [asdict(found) | {"name": self.atlas.by_id[found.id].name} for found in self.neighbours],
            "advice": self.advice.to_json(),
            "warnings": list(self.warnings),
        }

    def to_html(self) -> str:
        """A self-contained report, for someone with no access to occdash."""
        from occdash.advice.report import html_report

        name = self.prepared.problem.name or "Your table"
        return html_report(name, self.placement, self.advice, self.atlas, self.prepared.warnings)

    def __repr__(self) -> str:
        profile, (x, y) = self.profile, self.xy
        sizes = [
            counted(count, noun) + (f" ({used:,} used)" if used < count else "")
            for noun, count, used in (
                ("target", profile.targets, profile.targets_used),
                ("outlier", profile.outliers, profile.outliers_used),
                ("feature", profile.features, profile.features),
            )
        ]
        mean_auc = "" if self.mean_auc is None else f", mean AUC {self.mean_auc:.3f}"
        lines = [
            f"{', '.join(sizes)}; sample size {profile.sample_size:.3g}{mean_auc}.",
            f"It lies at ({x:.3f}, {y:.3f}) on the {self.map} map of the atlas {self.atlas.name}; "
            f"the flat picture distorts its distances by {self.placement.position.stress_2d:.0%}.",
            "\nNearest problems, by G:",
            *(
                f"  {near.distance:.3f}  {self.atlas.by_id[near.id].name}"
                for near in self.neighbours[:_SHOWN_NEIGHBOURS]
            ),
            "",
            advice_text(self.advice).rstrip(),
            *(f"{name} failed: {reason}" for name, reason in profile.failures.items()),
        ]
        return "\n".join(lines)


def place(
    data: Any,
    *,
    atlas: str | Path | Atlas = DEFAULT_ATLAS,
    plugins: Plugins | None = None,
    jobs: int = -1,
    on_progress: Callable[[FoldProgress], None] | None = None,
    **columns: Unpack[ColumnOptions],
) -> Placed:
    """Profile a table, place it on an atlas, and advise a detector.

    `data` is a file's path, a DataFrame or an array (rows, features); see `ColumnOptions` for `label`, `target` and the
    rest. `jobs` counts worker processes as joblib does. A table seen before answers from the cache.
    """
    loaded, prepared = load_atlas(atlas), to_prepared(data, **columns)
    held = validate(prepared.problem, loaded, plugins=plugins, jobs=jobs, on_progress=on_progress)
    placement = locate(Profile.of(prepared.problem, held), loaded)
    return Placed(prepared, loaded, placement, advise(prepared, loaded, held, plugins=plugins, jobs=jobs))
