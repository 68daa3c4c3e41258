"""The uploads of each release open on their page, with what was stored. Never write these folders again."""

import html
import io
import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

from occdash.store.answers import read_answers
from occdash.store.jobs import StoredJob
from occdash.store.rows import RowStore
from occdash.store.uploads import Upload
from occdash.web.app import create_app
from tests.server.harness import eventually, table, words

RELEASED = Path(__file__).parent
READ_OTHERWISE = RELEASED / "2.0" / "read-otherwise"  # uploads of files that the reader now understands better


@pytest.fixture
def uploader(empty_home):
    for uploads in [*RELEASED.glob("*/uploads"), READ_OTHERWISE]:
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


def stored_files(home):
    return {path: path.read_bytes() for path in (home / "uploads").rglob("*") if path.is_file()}


def test_each_link_to_a_page_shows_its_rows_judged_again_and_says_so(uploader, empty_home):
    before = stored_files(empty_home)
    links = [page["link"] for page in json.loads((RELEASED / "2.0" / "pages.json").read_text(encoding="utf-8"))]
    overview, time, review, rows = pages = [settled(uploader, f"/{link}") for link in links]
    assert all("verdicts can differ" in page for page in pages)
    assert all(re.search(r"\d suspect rows and", page) for page in (overview, time))
    assert "1 outlier in 2 answers, and 1 skipped" in review
    assert re.search(r"1 row .* Row Score .* 42 [\d.]+ suspect x2 25", rows)
    assert before.items() <= stored_files(empty_home).items()


@pytest.mark.parametrize(
    ("name", "flagged", "stray"),
    [
        ("settings_below.csv", 3, 44),
        ("subtotals.xlsx", 2, 63),
        ("point_thousands.txt", 6, None),
        ("survey_three_headers.csv", 6, None),
    ],
)
def test_answers_stay_with_their_rows_where_a_file_would_now_be_read_otherwise(
    uploader, name, flagged, stray, monkeypatch
):
    [folder] = [upload for upload in READ_OTHERWISE.iterdir() if name in (upload / "upload.json").read_text()]
    [earlier] = StoredJob.all_in(folder, "rows")
    link = f"/table/{folder.name}"
    assert f"{len(read_answers(Upload.read(folder)))} answer" in settled(uploader, f"{link}?tab=review")
    assert (f"answers for “{stray}” are kept" in settled(uploader, f"{link}?tab=take")) == bool(stray)

    text = uploader.get(f"/api/uploads/{folder.name}/rows?show=flagged").text
    rows = pd.read_csv(io.StringIO(text), sep=earlier.result()["separator"], dtype=str).set_index("row")
    assert rows.loc[str(flagged)].iloc[1] == RowStore(earlier.folder).rows([flagged - 1])[0].cells[1]
    monkeypatch.chdir(RELEASED.parent / "cases")
    code = re.search(r'(?s)<pre id="snippet">(.*?)</pre>', uploader.get(f"{link}?tab=take").text)[1]
    exec(html.unescape(code), names := {})
    assert names["suspects"].index.tolist() == rows.index.astype(int).tolist()


def test_a_log_of_the_third_release_keeps_its_choices_its_answers_and_its_link(uploader):
    [page] = json.loads((RELEASED / "3.0" / "pages.json").read_text(encoding="utf-8"))
    assert page["shows"] in settled(uploader, f"/{page['link']}")
    link = f"/{page['link'].partition('?')[0]}"
    assert "1 outlier in 2 answers, and 1 skipped" in settled(uploader, f"{link}?tab=review")
    assert "This is read as a log" in (rows := settled(uploader, f"{link}?tab=rows&row=110"))
    assert "You said that it is an outlier, so it is flagged" in rows


def test_the_uploads_check_a_new_file(uploader):
    for upload in (RELEASED / "2.0" / "uploads").iterdir():
        file = uploader.post(f"/api/uploads/{upload.name}/tables", data=table(seed=9)).json["file"]
        assert "of 50 rows are suspect" in settled(uploader, f"/table/{upload.name}?tab=overview&rows={file}")
