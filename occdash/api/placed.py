"""The result of `place`, as values, as JSON and in words."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property

from occdash.advice.results import Advice
from occdash.advice.terminal import advice_text, bulleted
from occdash.arrays import Json
from occdash.atlas.atlas import Atlas, Neighbour
from occdash.atlas.descriptions import auc_text, surroundings
from occdash.atlas.placement import Placement, Position
from occdash.atlas.portraits import Portrait, portrait_of
from occdash.atlas.profile import MapName, Profile
from occdash.reports.short_answer import ShortAnswer
from occdash.tables.preparation import Prepared
from occdash.tables.table import counted

_SHOWN_NEIGHBOURS = 5


@dataclass(frozen=True, eq=False, repr=False)
class Placed:
    """A table's place on an atlas, and the advice for it.

    `unfolded` is its place on the unfolded map. `map`, `xy`, `xyz` and the neighbours are those of the paper's map,
    or of the targets-only map if there are fewer than 3 outliers.

    Example
    -------
    >>> placed = occdash.place("pump.csv", label="state", target="ok")
    >>> placed.region, placed.unfolded.neighbours[0].id, placed.auc[placed.advice.detector]
    """

    prepared: Prepared
    atlas: Atlas
    placement: Placement
    _advise: Callable[[], Advice]

    @cached_property
    def advice(self) -> Advice:
        """Which detector to use. It takes cross-validation of its own, so it is worked out when first asked for."""
        return self._advise()

    @property
    def name(self) -> str:
        return self.prepared.problem.name or "Your table"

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
    def unfolded(self) -> Position | None:
        """Its `xy`, `xyz` and `neighbours` on the unfolded map. None with fewer than 3 outliers."""
        return self.placement.positions.get("unfolded")

    @property
    def profile(self) -> Profile:
        return self.placement.profile

    @cached_property
    def portrait(self) -> Portrait:
        """A sample of its targets and outliers in the plane, as the atlas has of its own problems."""
        return portrait_of(self.prepared.problem, self.atlas.protocol.scaling)

    @property
    def auc(self) -> dict[str, float | None]:
        """By detector, and None where there is none. `learned` and `blend` are in it, but not in `mean_auc`."""
        measured = self.profile.auc_by_detector
        return measured | {found.detector: found.auc for found in self.advice.ranking if found.detector not in measured}

    @property
    def region(self) -> str:
        """Its difficulty and its sample size in words, such as "hard, few rows per feature"."""
        return self.atlas.map(self.map).region_of(self.profile).name

    @property
    def real_neighbours(self) -> tuple[Neighbour, ...]:
        """The nearest problems whose outliers are real anomalies, and not merely other classes."""
        return self.atlas.map(self.map).neighbours(self.profile, real_anomalies=True)

    @property
    def mean_auc(self) -> float | None:
        return self.profile.mean_auc

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self.placement_warnings, *self.advice.warnings)

    @property
    def placement_warnings(self) -> tuple[str, ...]:
        """Those that need no advice."""
        return (*self.prepared.warnings, *self.prepared.cell_warnings, *self.placement.warnings)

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
            "neighbours": self._named(self.neighbours),
            "advice": self.advice.to_json(),
            "warnings": list(self.warnings),
            "region": self.region,
            "real_neighbours": self._named(self.real_neighbours),
            "xy_neighbours": self.atlas.map(self.map).point_among(self.neighbours),
            "unfolded": self.unfolded and self._unfolded_json(self.unfolded),
        }

    def _unfolded_json(self, position: Position) -> Json:
        atlas_map = self.atlas.map("unfolded")
        return {
            "xy": list(position.xy),
            "xyz": list(position.xyz),
            "stress": {"2d": position.stress_2d, "3d": position.stress_3d},
            "neighbours": self._named(position.neighbours),
            "real_neighbours": self._named(atlas_map.neighbours(self.profile, real_anomalies=True)),
            "xy_neighbours": atlas_map.point_among(position.neighbours),
        }

    def to_html(self) -> str:
        """A self-contained report, for someone with no access to occdash."""
        from occdash.reports.placement import describe, html_report

        description = describe(self.prepared.choices, self.prepared.outlier_names)
        return html_report(
            self.name, self.placement, self.advice, self.atlas, self.prepared.warnings, description, answer=self._answer
        )

    @property
    def _answer(self) -> ShortAnswer | None:
        names = (self.prepared.target_names, self.prepared.outlier_names)
        return ShortAnswer.of(self.advice, self.placement, self.atlas, *names)

    def _named(self, neighbours: tuple[Neighbour, ...]) -> list[Json]:
        return [asdict(found) | {"name": self.atlas.by_id[found.id].name} for found in neighbours]

    def _listed(self, title: str, neighbours: tuple[Neighbour, ...]) -> list[str]:
        lines = []
        for entry in (self.atlas.by_id[near.id] for near in neighbours):
            auc = entry.profile.mean_auc
            lines.append(f"  {entry.name}" + ("" if auc is None else f" (mean AUC {auc_text(auc)})"))
        return [f"\n{title}:", *lines] if lines else []

    def _repr_html_(self) -> str:
        from occdash.reports.placement_charts import map_image
        from occdash.scoring.scores import as_paragraphs

        position = self.placement.main_position
        nearest = ", ".join(self.atlas.by_id[near.id].name for near in position.neighbours[:3])
        place = surroundings(self.placement, self.atlas)
        if answer := self._answer:
            lines = [" ".join([f"{point.title}: {point.lead}", *point.details]) for point in answer.points]
        else:
            lines = [self.advice.headline, " ".join(self.advice.reasons), " ".join(self.advice.next_steps), place]
        lines.append(f"Its nearest problems: {nearest}.")
        words = as_paragraphs("\n".join([*lines, *(f"Warning: {text}" for text in self.warnings)]))
        return words + str(map_image(self.atlas.map(self.placement.main_map), position))

    def _answer_lines(self, answer: ShortAnswer) -> list[str]:
        texts = [bulleted(point.lead, point.details) for point in answer.points]
        texts[-1] += "\n  To keep it, give the same table and options to `occdash fit`, with `--out FILE`."
        return [f"\n{point.title}:\n{text}" for point, text in zip(answer.points, texts, strict=True)]

    def __repr__(self) -> str:
        profile = self.profile
        atlas_map = self.atlas.map(self.placement.main_map)
        nearest = self.placement.main_position.neighbours[:_SHOWN_NEIGHBOURS]
        sizes = [
            counted(count, noun) + (f" ({used:,} used)" if used < count else "")
            for noun, count, used in (
                ("target", profile.targets, profile.targets_used),
                ("outlier", profile.outliers, profile.outliers_used),
                ("feature", profile.features, profile.features),
            )
        ]
        lines = [
            f"{', '.join(sizes)}.",
            *(self._answer_lines(answer) if (answer := self._answer) else [surroundings(self.placement, self.atlas)]),
            *self._listed(f"Nearest problems on {atlas_map.title} of the atlas {self.atlas.name}", nearest),
            *self._listed("Nearest with real anomalies", atlas_map.neighbours(profile, 3, real_anomalies=True)),
            "",
            advice_text(self.advice).rstrip(),
            *(f"{name} failed: {reason}" for name, reason in profile.failures.items()),
        ]
        return "\n".join(lines)
