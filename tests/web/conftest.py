from dataclasses import replace

import pytest
from dash.development.base_component import Component

from occdash.atlas.files import load_atlas
from occdash.atlas.placement import place
from occdash.jobs.state import JobState
from occdash.web.map.figures.canvas import Canvas
from occdash.web.map.figures.colouring import colouring
from occdash.web.map.figures.map import map_figure
from occdash.web.map.scene import Scene
from occdash.web.map.view import View
from occdash.web.server.workspace import UploadView


@pytest.fixture(scope="session")
def paper():
    return load_atlas("paper")


@pytest.fixture(scope="session")
def scene_of(paper):
    """A scene on the paper's atlas, or on `atlas`, from the keys of its view."""

    def make(atlas=paper, uploads=(), traces=None, **keys):
        view = View(atlas.name, uploads=tuple(upload.id for upload in uploads), traces=tuple(traces or ()), **keys)
        return Scene(view, atlas, {upload.id: upload for upload in uploads}, traces or {})

    return make


@pytest.fixture(scope="session")
def draw():
    """A scene's figure, with its traces by name beside it."""

    def make(scene, **canvas):
        surface = Canvas(solid=len(scene.axes) == 3, **canvas)
        figure = map_figure(scene, colouring(scene, surface.theme), surface)
        return figure, {trace["name"]: trace for trace in figure["data"]}

    return make


@pytest.fixture(scope="session")
def upload_of(small_atlas, blobs):
    def make(name="mine.csv", outliers=20, number=1):
        placement = place(blobs(outliers=outliers, seed=90 + number), small_atlas, jobs=1)
        return UploadView(f"u{number:031x}", name, JobState("", "done"), placement=placement)

    return make


@pytest.fixture(scope="session")
def renamed(small_atlas):
    """The small atlas with some fields of its first problem changed."""

    def make(**changes):
        entries = (replace(small_atlas.entries[0], **changes), *small_atlas.entries[1:])
        maps = {name: replace(atlas_map, entries=entries) for name, atlas_map in small_atlas.maps.items()}
        return replace(small_atlas, entries=entries, maps=maps)

    return make


@pytest.fixture(scope="session")
def words():
    """The text of some components, with a space between their pieces."""

    def read(node):
        if isinstance(node, Component):
            return read(getattr(node, "children", None))
        if isinstance(node, list | tuple):
            return " ".join(filter(None, map(read, node)))
        return "" if node is None else str(node).strip()

    return read
