import pytest

from occdash.atlas.files import save_atlas
from tests.server.harness import Server, Visitor


@pytest.fixture(scope="session")
def atlas_folder(small_atlas, tmp_path_factory):
    folder = tmp_path_factory.mktemp("atlas")
    save_atlas(small_atlas, folder)
    return folder


@pytest.fixture(scope="package")
def server(tmp_path_factory, atlas_folder):
    with Server(tmp_path_factory.mktemp("home"), "--atlas", atlas_folder, allowed_hosts="team.example") as running:
        yield running


@pytest.fixture
def ann(server):
    return Visitor(server.url)


@pytest.fixture
def stranger(server):
    return Visitor(server.url)
