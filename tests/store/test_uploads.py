import errno
import io
import json
import os

import pytest

from occdash.errors import InputError
from occdash.store.documents import FORMAT, read_document, write_document
from occdash.store.jobs import StoredJob
from occdash.store.migrations import READER
from occdash.store.uploads import UploadStore, is_upload_id


@pytest.fixture
def store(tmp_path):
    return UploadStore(tmp_path / "uploads", quota_bytes=10_000)


def add(store, content=b"a,b\n1,2\n", name="t.csv", owner="ann"):
    return store.add(io.BytesIO(content), len(content), name, owner)


def test_an_upload_is_found_by_a_later_store(store):
    upload = add(store)
    found = UploadStore(store.root, 10_000).get(upload.id)
    assert found == upload
    assert found.path.read_bytes() == b"a,b\n1,2\n"


def test_the_same_file_twice_gives_two_uploads(store):
    first, second = add(store), add(store)
    store.delete(first)
    assert is_upload_id(second.id)
    assert store.get(first.id) is None
    assert store.get(second.id) == second


@pytest.mark.parametrize("name", ["../../x.csv", "/etc/x", "é\n<b>.csv", "upload.json"])
def test_a_name_is_kept_and_never_reaches_the_disk(store, name):
    upload = add(store, name=name)
    assert store.get(upload.id).name == name
    assert sorted(path.name for path in store.root.parent.rglob("*") if path.is_file()) == ["table", "upload.json"]


def test_ids_never_become_paths(store):
    upload = add(store)
    job = StoredJob.asking(upload.folder, "place", {})
    job.begin({"question": {}})
    assert store.job(job.id) == job
    for detour in (f"shared/../{upload.id}", f"./{upload.id}", str(upload.folder), f"{upload.id}/"):
        assert store.get(detour) is None
        assert store.job(f"{detour}-{job.folder.name}") is None
    assert store.job(f"{upload.id}-../jobs/{job.folder.name}") is None


def test_each_owner_lists_only_their_own(store):
    older, _, newer = add(store), add(store, owner="bo"), add(store)
    assert store.owned_by("ann") == [newer, older]


def test_the_quota_refuses_the_new_and_keeps_the_old(store):
    old = add(store, b"x" * 6000)
    with pytest.raises(InputError, match="used up"):
        add(store, b"x" * 6000)
    assert store.owned_by("ann") == [old]
    store.delete(old)
    assert add(store, b"x" * 6000).path.stat().st_size == 6000


def test_a_file_that_arrives_in_part_is_not_kept(store):
    with pytest.raises(InputError, match="Only part"):
        store.add(io.BytesIO(b"a,b\n1,"), 100, "t.csv", "ann")
    assert store.used_bytes() == 0


def test_a_failed_write_keeps_what_was_there_and_leaves_nothing(store, monkeypatch):
    upload = add(store)
    write_document(upload.folder / "result.json", {"n": 1})
    before = sorted(store.root.rglob("*"))

    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(OSError, match="No space"):
        write_document(upload.folder / "result.json", {"n": 2})
    with pytest.raises(OSError, match="No space"):
        add(store)
    assert read_document(upload.folder / "result.json") == {"n": 1}
    assert sorted(store.root.rglob("*")) == before


@pytest.mark.parametrize(
    ("content", "message"), [(json.dumps({"format": FORMAT + 1}), "newer occdash"), ('{"form', "damaged")]
)
def test_an_unreadable_upload_is_refused_left_alone_and_hides_no_other(store, content, message):
    unreadable, other = add(store), add(store)
    record = unreadable.folder / "upload.json"
    record.write_text(content)
    with pytest.raises(InputError, match=message):
        store.get(unreadable.id)
    store.sweep(older_than=-1)
    assert store.owned_by("ann") == [other]
    assert record.read_text() == content


def test_settings_are_given_once(store):
    upload = add(store)
    upload.confirm({"label": "a"})
    upload.confirm({"label": "a"})
    with pytest.raises(InputError, match="already placed"):
        upload.confirm({"label": "b"})
    assert upload.settings() == {"label": "a"}


def test_sweeping_removes_only_old_leftovers(store):
    for name in (".old", ".in-progress"):
        (store.root / name).mkdir()
    os.utime(store.root / ".old", (0, 0))
    store.sweep()
    assert [folder.name for folder in store.root.glob(".*")] == [".in-progress"]


def test_a_job_knows_its_editions_on_other_builds_of_the_atlas(store):
    holder = add(store).folder
    old, new = (StoredJob.asking(holder, "place", {"atlas": "wide"}, build) for build in ("old", "new"))
    for job in (old, new, StoredJob.asking(holder, "place", {"atlas": "paper"}, "old")):
        job.begin({"question": {}})
    assert new.other_editions() == [old]


@pytest.mark.parametrize(("edition", "kept"), [({}, {"skip_rows": 2, "encoding": "cp1252"}), ({"reader": READER}, {})])
def test_an_upload_is_read_as_it_was_when_its_columns_were_chosen(store, edition, kept):
    upload, settings = add(store), {"options": {}, "choices": {"label": "òåìï"}}
    upload.confirm(settings)
    detected = {"decimal": None, "header": None, "skip_rows": 2, "encoding": "cp1252"}
    for kind, result in (("preview", {"preview": {"detected": detected}, "settings": settings}), ("place", {})):
        (job := StoredJob.asking(upload.folder, kind, {})).begin({"question": {}, "scorer": "1.1", **edition})
        job.save_result(result)
    assert upload.options() == kept
