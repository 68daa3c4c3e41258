"""Two tabs, races and damaged files lose nothing that they should not."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from occdash.store import uploads
from occdash.web.app import create_app
from tests.server.harness import CHOICES, Visitor, table


def test_discarding_removes_only_a_draft(ann):
    draft, placed = ann.send(table()), ann.send(table())
    ann.place(placed)
    assert [ann.ask("DELETE", f"uploads/{upload}?only=draft").status_code for upload in (draft, placed)] == [204, 409]
    listed = ann.expect("GET", "uploads").text
    assert (draft in listed, placed in listed) == (False, True)


@pytest.mark.parametrize(("method", "statuses"), [("POST", [200, 400, 400, 400]), ("DELETE", [204, 404, 404, 404])])
def test_of_requests_that_race_one_wins(empty_home, small_atlas_folder, monkeypatch, method, statuses):
    def read_slowly(*args, **kinds):
        content = read(*args, **kinds)
        time.sleep(0.05)
        return content

    def ask(number):
        path = f"/api/uploads/{upload}{'/place' if method == 'POST' else ''}"
        return client.open(path, method=method, json={"choices": {"drop": [f"x{number}"]}}).status_code

    app, read = create_app(small_atlas_folder).server, uploads.read_document
    client = app.test_client()
    upload = client.post("/api/uploads", data=table()).json["id"]
    monkeypatch.setattr(uploads, "read_document", read_slowly)
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(ask, range(4))) == statuses
    app.extensions["occdash"].jobs.close()


@pytest.mark.parametrize(
    "file",
    ["upload.json", "settings.json", *(f"jobs/place-*/{name}.json" for name in ("request", "result", "outcome"))],
)
def test_a_damaged_file_affects_only_its_upload_which_can_be_deleted(server, ann, file):
    other, upload = ann.send(table()), ann.send(table())
    ann.preview(upload, **CHOICES)
    ann.ended(ann.place(upload))
    [path] = (server.home / "uploads" / upload).glob(file)
    path.write_text('{"format": 1, "content": {"name": 3}}')
    listed = ann.expect("GET", "uploads").text
    assert (other in listed, upload in listed) == (True, True)
    assert "damaged" in json.dumps(ann.expect("GET", "progress", params={"upload": upload}).json())
    assert Visitor(server.url).ask("DELETE", f"uploads/{upload}").status_code == 403
    ann.expect("DELETE", f"uploads/{upload}")
    assert not path.exists()
