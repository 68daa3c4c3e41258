"""Keeping uploads in order: old views, names, added files, a second server and a rush."""

import io
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import psutil
import pytest

from occdash.store.answers import read_answers
from occdash.store.uploads import UploadStore
from tests.server.harness import SERVE, Server, Table, Visitor, frame, table, words

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's pipes and limits")


def seen(visitor, upload):
    return re.search(rf'"{upload}" data-seen="(\w+)"', visitor.expect("GET", "uploads").text)[1]


def test_a_second_server_on_one_home_is_refused(server, small_atlas_folder, monkeypatch):
    monkeypatch.setenv("OCCDASH_HOME", str(server.home))
    second = subprocess.run([*SERVE, "--port", "0"], capture_output=True, text=True, timeout=120)
    assert second.returncode == 2 and "Another occdash already serves" in second.stderr


def test_answers_from_several_processes_are_all_kept(tmp_path):
    upload = UploadStore(tmp_path / "uploads", 10**6).add(io.BytesIO(b"x"), 1, "a.csv", "ann")
    program = """
import sys, pathlib
from occdash.store.answers import Upload, save_answer
for row in range(int(sys.argv[2]), 120, 3):
    save_answer(Upload.read(pathlib.Path(sys.argv[1])), row, "normal")
"""
    writers = [subprocess.Popen([sys.executable, "-c", program, upload.folder, first]) for first in "012"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert sorted(read_answers(upload)) == list(range(120))


def test_an_old_list_changes_nothing(ann):
    upload = ann.send(table())
    old = seen(ann, upload)
    ann.place(upload)
    for method in ("PATCH", "DELETE"):
        assert ann.ask(method, f"uploads/{upload}?seen={old}", json={"title": "x"}).status_code == 409
    ann.expect("DELETE", f"uploads/{upload}?seen={seen(ann, upload)}")


def test_an_old_tab_replaces_no_answer(ann):
    made = Table(ann, table(), "unknown")
    row = made.asked()
    sent = [("outlier", ""), ("outlier", ""), ("skip", ""), (None, "normal")]
    path = f"uploads/{made.id}/answers/{row}"
    statuses = [ann.ask("PUT", path, json={"answer": new, "seen": old}).status_code for new, old in sent]
    assert statuses == [204, 204, 409, 409]
    assert "1 outlier in 1 answer" in words(made.page(tab="review"))


def test_uploads_are_told_apart_and_renamed_and_the_code_keeps_the_files_name(ann, stranger):
    ann.send(table(), "a.csv")
    second = Table(ann, table(), "unknown", name="a.csv")
    assert re.findall("<strong>(.*)</strong>", ann.expect("GET", "uploads").text) == ["a.csv (2)", "a.csv"]
    assert stranger.ask("PATCH", f"uploads/{second.id}", json={"title": "Mine"}).status_code == 403
    ann.expect("PATCH", f"uploads/{second.id}", json={"title": "May / June"})
    page = second.page(tab="take")
    assert ">May / June</h1>" in page and "a.csv" in page.partition('id="snippet"')[2]


def test_a_refused_file_is_not_offered_and_a_file_can_be_removed(server, ann):
    made = Table(ann, table(60, 0), "normal")
    good, wrong = made.add(table(seed=1), "good.csv"), made.add(table(features=2), "wrong.csv")
    assert "lack the column" in made.page(rows=wrong)
    page = made.page()
    assert "wrong.csv could not be checked" in page and f'value="{wrong}"' not in page
    assert f'value="{good}" selected' in page
    for file in (wrong, good):
        made.api("DELETE", f"tables/{file}")
    assert "good.csv" not in made.page(rows=good)
    folder = server.home / "uploads" / made.id
    assert not any(good in path.read_text() for path in folder.rglob("*.json")) and not list(folder.glob("table-*"))


def test_the_search_reads_numbers_words_and_dates_as_people_write_them(ann):
    rows = frame(40, 0).assign(
        total=np.arange(40) * 100.0, town=["Örebro", "Umeå"] * 20, day=pd.date_range("2024-02-20", periods=40)
    )
    made = Table(ann, rows.to_csv(index=False, date_format="%d/%m/%Y").encode(), "unknown")
    expected = {
        **dict.fromkeys(["total > 3,000", "total>3000", "TOTAL > $3 000"], "> 3000. 9 rows"),
        **dict.fromkeys(["örebro", "town = örebro", 'town != "Umeå"'], "20 rows"),
        **dict.fromkeys(["day = 2024-03-02", "day = 02/03/2024"], "as a date. 1 row"),
        **dict.fromkeys(["day < 2024-03-01", "day <= 2024-02-29", "day = 2024-02"], "10 rows"),
        "twon = Umeå": "There is no column “twon”. Did you mean “town”?",
        "town = Umea": "No row has town = “Umea”. Did you mean “Umeå”?",
        "total > much": "“total” holds numbers",
        "2024-03-02": "No cell holds",
    }
    for text, said in expected.items():
        assert said in words(made.page(tab="rows", find=text)), text


@pytest.mark.parametrize("kind", ["xlsx", "parquet", "csv"])
def test_a_download_has_the_cells_that_went_in(ann, kind):
    rows = frame(30, 0).assign(remark="two\nlines,  spaced", level=-0.44)
    content = io.BytesIO()
    if kind == "xlsx":
        rows.to_excel(content, index=False)
    elif kind == "parquet":
        rows.astype({"level": "float32"}).to_parquet(content)
    else:
        rows.to_csv(content, index=False, encoding="utf-8-sig")
    made = Table(ann, content.getvalue(), "unknown")
    made.page()
    text = made.api("GET", "rows").content.decode()
    assert text.count('"two\nlines,  spaced",-0.44,') == 30
    assert text.startswith("\ufeff") == (kind != "parquet")


@linux
def test_a_rush_of_uploads_waits_and_a_full_disk_is_named_in_a_review(tmp_path, small_atlas_folder):
    with Server(tmp_path, "--atlas", small_atlas_folder) as server:
        ann = Visitor(server.url)
        with server.holding_up(first := ann.send(table())), ThreadPoolExecutor(8) as pool:
            ann.place(first)
            *_, last = pool.map(lambda _: Table(ann, table(), "unknown"), range(20))
            psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_FSIZE, (20, psutil.RLIM_INFINITY))
            assert "disk is full" in last.page(tab="review")
            assert ann.ask("PUT", f"uploads/{last.id}/answers/1", json={"answer": None}).status_code == 507
