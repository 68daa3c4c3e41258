"""Many tables in one go, through the routes that the grid uses."""

import html
import io
import json
import re
import tarfile
import zipfile

import pytest

from tests.server.harness import CHOICES, Server, Visitor, eventually, table, words


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def tarred(files):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


def read(visitor, upload):
    """The id of an upload's preview, and the answer to it as a row."""
    job = visitor.expect("POST", f"uploads/{upload}/preview").json()["job"]
    visitor.ended(job)
    return job, visitor.expect("GET", f"previews/{job}", params={"form": "row"})


def members(visitor, content):
    job, answer = read(visitor, visitor.send(content, "team"))
    assert answer.status_code == 204
    return visitor.expect("POST", f"previews/{job}/members").json()["members"]


def states(visitor, uploads):
    return [visitor.expect("GET", "progress", params={"upload": upload}).json()["jobs"][0] for upload in uploads]


@pytest.fixture
def tight(tmp_path, small_atlas_folder):
    settings = {"max_queue": 1, "max_tables": 4, "max_upload_bytes": 5000, "max_unpacked_bytes": 20_000}
    return lambda: Server(tmp_path / "home", "--atlas", small_atlas_folder, "--jobs", "1", **settings)


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_an_archive_becomes_an_upload_for_each_table(ann, pack):
    files = {"north/a.csv": table(), "south/a.csv": table(30), "../b.csv": b"\x01\x02\x03", "README.md": b"Hello"}
    found = members(ann, pack(files))
    assert [member["name"] for member in found] == ["north/a.csv", "south/a.csv", "b.csv"]
    assert set(re.findall(r'data-upload-id="(\w+)"', ann.expect("GET", "uploads").text)) == {m["id"] for m in found}
    rows = [read(ann, member["id"])[1].text for member in found]
    assert "30 normal rows, 10 outliers" in words(rows[1]) and "not a table" in rows[2]
    assert json.loads(html.unescape(re.search('data-settings="(.*?)"', rows[0])[1]))["choices"]["targets"] == ["good"]


def test_an_archive_of_one_table_is_that_table(ann):
    assert "40 normal rows" in read(ann, ann.send(zipped({"a.csv": table(), "README.md": b"Hello"})))[1].text


def test_only_the_uploader_takes_an_archives_tables_or_places_them(ann, stranger):
    job, _ = read(ann, ann.send(zipped({"a.csv": table(), "b.csv": table()})))
    assert stranger.ask("POST", f"previews/{job}/members").status_code == 403
    assert stranger.ask("POST", "batches", json={ann.send(table()): {"choices": CHOICES}}).status_code == 403


def test_limits_refuse_at_once_and_one_large_table_stops_no_other(tight):
    with tight() as server:
        ann = Visitor(server.url)
        crowd = ann.send(zipped({f"{number}.csv": b"a\n1" for number in range(5)}))
        assert "5 tables are more than the limit of 4" in read(ann, crowd)[1].text
        bomb = ann.send(tarred({"a.csv": b"1\n" * 6000, "b.csv": b"1\n" * 6000}))
        assert "unpacks to more than the limit" in read(ann, bomb)[1].text
        large, small = members(ann, zipped({"a.csv": b"1\n" * 3000, "b.csv": table()}))
        assert "larger than the limit" in large["refusal"] and "id" in small
        refused = ann.ask("POST", "batches", json={f"u{number}": {} for number in range(5)})
        assert "more than the limit of 4" in refused.json()["error"]


def test_a_batch_takes_one_place_and_turns_with_others_and_survives_a_restart(tight):
    with tight() as server:
        ann, bob = Visitor(server.url), Visitor(server.url)
        uploads = [ann.send(table(seed=seed)) for seed in range(4)]
        his = bob.send(table())
        with server.holding_up(uploads[0]), server.holding_up(uploads[2]):
            answer = ann.expect("POST", "batches", json={upload: {"choices": CHOICES} for upload in uploads})
            assert answer.json() == {"map": "unfolded"}
            job = bob.place(his)
            assert bob.state(job)["place"] == 4
            ann.expect("POST", f"jobs/{states(ann, uploads)[0]['id']}/cancel")
            assert bob.ended(job)["status"] == "done"
            eventually(lambda: states(ann, uploads)[2]["status"] == "running")
    with tight() as server:
        ann.url = server.url
        found = states(ann, uploads)
        assert [state["status"] for state in found] == ["cancelled", "done", "interrupted", "interrupted"]
        for state in found:
            ann.expect("POST", f"jobs/{state['id']}/retry")
        assert [ann.ended(state["id"])["status"] for state in found] == ["done"] * 4
