from collections import defaultdict
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from occdash.atlas.files import load_atlas
from occdash.atlas.placement import place
from occdash.jobs.state import JobState
from occdash.web.map.marks import every_mark
from occdash.web.map.markup import markup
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
    """A scene's marks, by their kind."""

    def make(scene):
        kinds = defaultdict(list)
        for mark in every_mark(scene):
            kinds[mark["kind"]].append(mark)
        return kinds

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
def select():
    """The elements of some components that match a CSS selector."""
    return lambda parts, selector: BeautifulSoup(markup(parts), "html.parser").select(selector)


@pytest.fixture(scope="session")
def words():
    """The text of some components, with a space between their pieces."""
    return lambda parts: BeautifulSoup(markup(parts), "html.parser").get_text(" ", strip=True)
