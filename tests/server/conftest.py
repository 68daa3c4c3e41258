import sys
from pathlib import Path

import pytest

from tests.server.harness import Server, Visitor

APP = [sys.executable, Path(__file__).parents[2] / "app.py", "--port", "0"]


@pytest.fixture(scope="session")
def server(tmp_path_factory, small_atlas_folder):
    with Server(
        tmp_path_factory.mktemp("home"), "--atlas", small_atlas_folder, command=APP, allowed_hosts="team.example"
    ) as running:
        yield running


@pytest.fixture
def ann(server):
    return Visitor(server.url)


@pytest.fixture
def stranger(server):
    return Visitor(server.url)
