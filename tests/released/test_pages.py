"""The uploads of each release open on their page, with what was stored. Never write these folders again."""

import json
import shutil
from pathlib import Path

import pytest

from occdash.web.app import create_app
from tests.server.harness import eventually, table, words

RELEASED = Path(__file__).parent


@pytest.fixture
def uploader(empty_home):
    for uploads in RELEASED.glob("*/uploads"):
        shutil.copytree(uploads, empty_home / "uploads", dirs_exist_ok=True)
    app = create_app(RELEASED / "1.0" / "atlas", jobs=1).server
    client = app.test_client()
    client.set_cookie("occdash_visitor", "uploader")
    yield client
    app.extensions["occdash"].jobs.close()


def settled(client, link):
    return eventually(lambda: "<progress" not in (page := client.get(link).text) and words(page))


def test_an_upload_of_the_first_release_keeps_its_advice_its_file_and_its_scored_rows(uploader):
    [upload] = (RELEASED / "1.0" / "uploads").iterdir()
    [output] = upload.glob("jobs/score-*/output.csv")
    advice = json.loads(next(upload.glob("jobs/place-*/result.json")).read_text())["content"]["advice"]
    overview = settled(uploader, f"/table/{upload.name}")
    assert advice["headline"] in overview
    assert "of 10 rows" in overview
    assert "Scored earlier: new.csv gauss flagged" in settled(uploader, f"/table/{upload.name}?tab=take")
    with uploader.get(f"/api/scores/{upload.name}-{output.parent.name}") as download:
        assert download.data == output.read_bytes()


def test_each_link_to_a_page_shows_at_once_what_it_showed(uploader):
    pages = json.loads((RELEASED / "2.0" / "pages.json").read_text(encoding="utf-8"))
    for page in pages:
        assert page["shows"] in words(uploader.get(f"/{page['link']}").text), page["link"]


def test_stored_models_check_a_new_file(uploader):
    for upload in (RELEASED / "2.0" / "uploads").iterdir():
        file = uploader.post(f"/api/uploads/{upload.name}/tables", data=table(seed=9)).json["file"]
        assert "of 50 rows are suspect" in settled(uploader, f"/table/{upload.name}?rows={file}")
