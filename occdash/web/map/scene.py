"""A view with everything that it names looked up: what figures and panels are drawn from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from typing import Any, Self

from occdash.arrays import Bools, Json
from occdash.atlas.atlas import Atlas, AtlasMap, Entry, Neighbour, Region
from occdash.atlas.own_tables import own_neighbours
from occdash.atlas.placement import Position
from occdash.atlas.portraits import Portrait
from occdash.atlas.profile import Profile
from occdash.atlas.suites.suite import Guest, Suite
from occdash.atlas.trace import Step, shipped_traces
from occdash.jobs.state import JobState
from occdash.web.map.columns import MapColumns, columns_of
from occdash.web.map.filters import matching
from occdash.web.map.suites import ShownSuite, shown_suite
from occdash.web.map.view import View, read_link, write_link
from occdash.web.server.workspace import RunningTrace, UploadView, Workspace, named_apart
from occdash.web.viewer.layouts import Layout, Point, layout_of

_MOST_OWN_NEIGHBOURS = 4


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

    `own_suite` is one from Python, which no link can name, and so are `compared_guests`. A scene that is not `live` is
    of a saved page, whose panels leave out the controls that need a server.
    """

    view: View
    atlas: Atlas
    uploads: Mapping[str, UploadView] = field(default_factory=dict)
    traces: Mapping[str, RunningTrace | None] = field(default_factory=dict)
    own_suite: Suite | None = None
    live: bool = True
    compared_guests: Mapping[str, Guest] = field(default_factory=dict)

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
        return matching(self.columns, self.view)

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
        if self.own_suite:
            return ShownSuite.of(self.own_suite, self.map, self.suite_ground)
        if not (view.suite or view.pick):
            return None
        return shown_suite(self.atlas, self.map, view.suite, view.pick, self.suite_ground)

    @property
    def region(self) -> Region | None:
        """The one that the view names."""
        return self.map.region_named(self.view.region)

    @property
    def layout(self) -> Layout:
        view = self.view
        named = (view.axes or "1,2,3").split(",") if view.dims == 3 else []
        return layout_of(self.map, view.layout == "neighbours", tuple(int(axis) - 1 for axis in named))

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

    def point(self, subject_id: str) -> Point | None:
        """Where a problem is drawn, if it is."""
        if (row := self.map.index.get(subject_id)) is not None:
            return tuple(self.layout.points[row].tolist())
        position = self.position(subject_id)
        return self.layout.point_of(position) if position else None

    def path(self, trace_name: str) -> list[tuple[Step, Point]]:
        """The steps of a trace that lie on this map, and where they are drawn."""
        running = self.traces[trace_name]
        steps = running.trace.steps if running and running.trace else ()
        return [(step, self.layout.point_of(at)) for step in steps if (at := step.positions.get(self.map.name))]

    def region_of(self, subject_id: str) -> Region | None:
        return self.map.region_of(self.subjects([subject_id])[0].profile) if self.point(subject_id) else None

    @property
    def nearest_ids(self) -> list[str]:
        """Of the problems nearest to the one that is selected."""
        subjects = self.subjects(self.view.select) if len(self.view.select) == 1 else []
        return [near.id for subject in subjects if self.point(subject.id) for near in self.neighbours(subject)]

    def neighbours(self, subject: Subject) -> tuple[Neighbour, ...]:
        """The nearest problems. Those of an upload include the other uploads, unless only real anomalies are wanted."""
        public = self.public_neighbours(subject)
        if subject.entry or self.view.real:
            return public
        placements = {upload.id: upload.placement for upload in self.uploads.values() if upload.placement}
        own = own_neighbours(placements, self.map).get(subject.id, [])
        # However many uploads are nearer, some of the atlas's problems remain.
        merged = sorted([*public, *own[:_MOST_OWN_NEIGHBOURS]], key=lambda near: near.distance)
        return tuple(merged[: len(public)] if public else merged)

    def public_neighbours(self, subject: Subject) -> tuple[Neighbour, ...]:
        if self.map.name not in subject.profile.maps:
            return ()
        family = subject.entry.family if subject.entry and self.view.others else None
        return _neighbours(self.map, subject, family, self.view.real)


@lru_cache(maxsize=16)  # The map and the panel both ask.
def _neighbours(atlas_map: AtlasMap, subject: Subject, family: str | None, real: bool) -> tuple[Neighbour, ...]:
    known = atlas_map.distances[atlas_map.index[subject.id]] if subject.id in atlas_map.index else None
    return atlas_map.neighbours(subject.profile, without_family=family, real_anomalies=real, distances=known)


def find_trace(name: str, atlas_name: str, workspace: Workspace, map_name: str = "") -> RunningTrace | None:
    """One that came with the atlas, or else one that has been started on this server."""
    subject, _, vary = name.rpartition(":")
    for key, trace in shipped_traces(workspace.atlases[atlas_name]).items():
        if key == (subject, vary):
            return RunningTrace(trace, JobState("", "done"))
    return workspace.trace(subject, vary, atlas_name, map_name)
