"""A view with everything that it names looked up: what figures and panels are drawn from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from typing import Any, Self

import numpy as np

from occdash.arrays import Bools, Floats, Json
from occdash.atlas.atlas import Atlas, AtlasMap, Entry, Neighbour, Region
from occdash.atlas.placement import Position
from occdash.atlas.portraits import Portrait
from occdash.atlas.profile import Profile
from occdash.atlas.summary import directions
from occdash.atlas.trace import Step, shipped_traces
from occdash.jobs.state import JobState
from occdash.method.embedding import Plane
from occdash.web.map import formatting
from occdash.web.map.columns import MapColumns, columns_of
from occdash.web.map.filters import matching
from occdash.web.map.suites import ShownSuite, shown_suite
from occdash.web.map.view import View, read_link, write_link
from occdash.web.server.workspace import RunningTrace, UploadView, Workspace, named_apart

Point = tuple[float, ...]


@dataclass(frozen=True)
class Subject:
    """A problem with a profile: an atlas's, which has an `entry`, or an upload."""

    id: str
    name: str
    profile: Profile
    entry: Entry | None = None
    portrait: Portrait | None = None

    @property
    def family(self) -> str:
        return self.entry.family if self.entry else ""


@dataclass(frozen=True)
class Scene:
    """`traces` holds None for a trace that the view names and nobody has started.

    `own_suite` is one from Python, which no link can name.
    """

    view: View
    atlas: Atlas
    uploads: Mapping[str, UploadView] = field(default_factory=dict)
    traces: Mapping[str, RunningTrace | None] = field(default_factory=dict)
    own_suite: ShownSuite | None = None

    @classmethod
    def of(cls, stored: Json, workspace: Workspace) -> Self:
        """From the browser's view, which is checked as any link is."""
        placed = cache(workspace.placed)
        view = read_link(write_link(stored), workspace.atlases, lambda *upload: bool(placed(*upload))).view
        uploads = named_apart(upload for each in view.uploads if (upload := placed(each, view.atlas)))
        traces = {name: find_trace(name, view.atlas, workspace, view.map) for name in view.traces}
        return cls(view, workspace.atlases[view.atlas], uploads, traces)

    def with_view(self, **keys: Any) -> Self:
        return replace(self, view=replace(self.view, **keys))

    @property
    def map(self) -> AtlasMap:
        return self.atlas.map(self.view.map)

    @property
    def columns(self) -> MapColumns:
        return columns_of(self.map)

    @cached_property
    def matches(self) -> Bools:
        return matching(self.columns, self.view, self.region)

    @property
    def matching_entries(self) -> list[Entry]:
        return [entry for entry, passes in zip(self.map.entries, self.matches, strict=True) if passes]

    @property
    def listed(self) -> list[str]:
        """The ids in the table: the uploads, then the problems that pass the filters."""
        return [*self.view.uploads, *(entry.id for entry in self.matching_entries)]

    @property
    def suite_ground(self) -> tuple[Entry, ...]:
        """What a suite is to stand for."""
        among = set(self.view.among)
        return tuple([entry for entry in self.map.entries if entry.id in among] if among else self.matching_entries)

    @cached_property
    def suite(self) -> ShownSuite | None:
        view = self.view
        if self.own_suite or not (view.suite or view.pick):
            return self.own_suite
        return shown_suite(self.atlas, self.map, view.suite, view.pick, self.suite_ground)

    @property
    def region(self) -> Region | None:
        """The one that the view names."""
        return self.map.region_named(self.view.region)

    @property
    def by_neighbours(self) -> bool:
        return self.view.layout == "neighbours"

    @property
    def distortion(self) -> str:
        """How far this layout can be trusted."""
        if self.by_neighbours:
            return "Laid out by t-SNE: the gaps between groups, and their sizes, mean little"
        if self.view.axes:
            return "A flat view of the 3D map: points that look close may be far apart"
        return formatting.faithfulness(self.map.stress_2d if self.view.dims == 2 else self.map.stress_3d)

    @cached_property
    def axes(self) -> list[int]:
        """The coordinates that are drawn, of the 2D map or the 3D one."""
        return [int(axis) - 1 for axis in self.view.axes.split(",")] if self.view.axes else list(range(self.view.dims))

    @cached_property
    def points(self) -> Floats:
        """Where the map's problems are drawn."""
        if self.by_neighbours:
            return self.map.xy_neighbours
        return (self.map.xy if self.view.dims == 2 else self.map.xyz)[:, self.axes]

    @property
    def directions(self) -> dict[str, Plane]:
        """The targets alone say nothing of overlap, so on their map mean AUC gets no direction, whatever its fit."""
        if self.by_neighbours:  # its long distances mean little, and so would an arrow across it
            return {}
        fitted = _directions(self.map, self.view.dims, tuple(self.axes))
        return {name: plane for name, plane in fitted.items() if (name, self.map.name) != ("mean_auc", "targets-only")}

    def heading(self, direction: str) -> str:
        """How far CSS must turn an arrow to the right, for it to point that way on a flat map."""
        return f"{-np.arctan2(*self.directions[direction].slope[::-1]):.2f}rad"

    def subjects(self, ids: Iterable[str]) -> list[Subject]:
        """Those of `ids` that have a profile by now."""
        found = []
        for name in ids:
            if entry := self.atlas.by_id.get(name):
                found.append(Subject(name, entry.name, entry.profile, entry, entry.portrait))
            elif (upload := self.uploads.get(name)) and upload.placement:
                found.append(Subject(name, upload.name, upload.placement.profile, portrait=upload.portrait))
        return found

    def name(self, subject_id: str) -> str:
        return (self.atlas.by_id.get(subject_id) or self.uploads[subject_id]).name

    def position(self, upload_id: str) -> Position | None:
        """Of an upload on this map, if it lies on it."""
        upload = self.uploads.get(upload_id)
        return upload.placement.positions.get(self.map.name) if upload and upload.placement else None

    def drawn_at(self, position: Position) -> Point:
        if self.by_neighbours and (point := self.map.point_among(position.neighbours)):
            return point
        return tuple((position.xy if self.view.dims == 2 else position.xyz)[axis] for axis in self.axes)

    def point(self, subject_id: str) -> Point | None:
        """Where a problem is drawn, if it is."""
        if (row := self.map.index.get(subject_id)) is not None:
            return tuple(self.points[row].tolist())
        position = self.position(subject_id)
        return self.drawn_at(position) if position else None

    def path(self, trace_name: str) -> list[tuple[Step, Point]]:
        """The steps of a trace that lie on this map, and where they are drawn."""
        running = self.traces[trace_name]
        steps = running.trace.steps if running and running.trace else ()
        return [(step, self.drawn_at(position)) for step in steps if (position := step.positions.get(self.map.name))]

    def region_of(self, subject_id: str) -> Region | None:
        return self.map.region_of(self.subjects([subject_id])[0].profile) if self.point(subject_id) else None

    @cached_property
    def extent(self) -> Floats:
        """The lowest and the highest corner of a box round everything that is drawn, with a margin.

        The gallery's is round the bulk of the problems, and it draws the strays in its outer cells.
        """
        own = np.quantile(self.points, [0.01, 0.99], axis=0) if self.view.gallery else self.points
        uploads = [point for name in self.uploads if (point := self.point(name))]
        steps = [point for name in self.traces for _, point in self.path(name)]
        points = np.vstack([own, *uploads, *steps])
        margin = (0.02 if self.view.gallery else 0.07) * (np.ptp(points, axis=0).max() or 1)
        return np.array([points.min(axis=0) - margin, points.max(axis=0) + margin]).round(5)

    @property
    def home_eye(self) -> Point:
        """The 3D map is first seen from the side on which its left and right are those of the 2D map."""
        side = 1 if self.map.xy[:, 0] @ self.map.xyz[:, 0] >= 0 else -1
        return 0.6 * side, -1.45 * side, 0.7

    @cached_property
    def picked(self) -> list[str]:
        """The selected problems, and the one that they are compared with."""
        return [*self.view.select, *filter(None, [self.view.compare])]

    @cached_property
    def joined(self) -> list[str]:
        """The problems that a single selected one is joined to: its counterpart, or else its nearest."""
        if len(self.view.select) != 1 or not self.point(self.view.select[0]):
            return []
        [subject] = self.subjects(self.view.select)
        return [self.view.compare] if self.view.compare else [near.id for near in self.neighbours(subject)]

    def neighbours(self, subject: Subject, distances: Floats | None = None) -> tuple[Neighbour, ...]:
        if self.map.name not in subject.profile.maps:
            return ()
        family = subject.entry.family if subject.entry and self.view.others else None
        real = self.view.real
        return self.map.neighbours(subject.profile, without_family=family, real_anomalies=real, distances=distances)


def find_trace(name: str, atlas_name: str, workspace: Workspace, map_name: str = "") -> RunningTrace | None:
    """One that came with the atlas, or else one that has been started on this server."""
    subject, _, vary = name.rpartition(":")
    for key, trace in shipped_traces(workspace.atlases[atlas_name]).items():
        if key == (subject, vary):
            return RunningTrace(trace, JobState("", "done"))
    return workspace.trace(subject, vary, atlas_name, map_name)


@lru_cache(maxsize=32)
def _directions(atlas_map: AtlasMap, dims: int, axes: tuple[int, ...]) -> dict[str, Plane]:
    return directions(atlas_map.entries, (atlas_map.xy if dims == 2 else atlas_map.xyz)[:, list(axes)])
