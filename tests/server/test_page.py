"""An upload's page, as the server draws it."""

import html
import io
import re
import runpy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import requests

import occdash
from occdash.notices import plainly
from tests.server.harness import CHOICES, Server, Table, Visitor, csv, eventually, frame, listed, planted, table, words

CASES = Path(__file__).parents[1] / "cases"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def normal(server):
    """Normal rows, and a new file to check against them."""
    made = Table(Visitor(server.url), csv(frame(300, 0, seed=5).drop(columns="state")), "normal", name="good.csv")
    made.new = csv(planted().assign(serial=[f"S{120 - number:03}" for number in range(120)], level="-5 dB"))
    made.file = made.add(made.new)
    return made


def test_the_page_the_download_the_code_and_the_command_flag_the_same_rows(normal, tmp_path, monkeypatch):
    chosen = {"rows": normal.file, "model": "gauss", "rate": 0.01}
    rows, page = normal.rows(**chosen), normal.page(tab="take", **chosen)
    flagged = rows["row"][rows["outlier"] == 1].tolist()
    assert {8, 42} <= set(flagged) == set(normal.rows(show="flagged", **chosen)["row"])
    assert f"{len(flagged)} of 120 rows are suspect" in words(normal.page(**chosen))

    monkeypatch.chdir(tmp_path)
    Path("good.csv").write_bytes(csv(frame(300, 0, seed=5).drop(columns="state")))
    Path("new.csv").write_bytes(normal.new)
    Path("good.model").write_bytes(normal.api("GET", "model", params=chosen).content)
    command, code = (html.unescape(text) for text in re.findall(r"(?s)<pre[^>]*>(.*?)</pre>", page))
    Path("snippet.py").write_text(code)
    assert ("'gauss'" in code, "0.01" in code, "new.csv" in code) == (True, True, True)
    assert runpy.run_path("snippet.py")["scores"].p_values == pytest.approx(rows["p_value"])
    printed = subprocess.run([sys.executable, "-m", *command.split()], capture_output=True, check=True).stdout
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(printed)), rows.drop(columns="row"))


def test_the_rate_needs_no_job_and_only_rates_that_the_data_can_give_are_offered(normal, server):
    def jobs():
        return sorted((server.home / "uploads" / normal.id / "jobs").iterdir())

    page, before = normal.page(rows=normal.file), jobs()
    offered = re.findall(r'value="([\d.]+)"[^>]*>[^<]* of normal rows', page)
    assert offered == ["0.005", "0.01", "0.02", "0.05", "0.1"]
    counts = [normal.rows(rows=normal.file, rate=rate)["outlier"].sum() for rate in offered]
    assert 2 <= counts[0] < counts[-1]
    assert jobs() == before


def test_the_grid_is_sorted_filtered_and_paged(normal):
    def grid(**query):
        return listed(normal.page(tab="rows", rows=normal.file, **query))

    assert grid()[:2] == [42, 8]
    assert grid(sort="row", page=3) == grid(sort="row", page=99) == list(range(101, 121))
    assert (grid(sort="0")[0], grid(sort="-2")[0], grid(sort="3")[:2]) == (8, 42, [120, 119])
    assert (grid(find="x2 > 20"), grid(find="s113"), grid(find="row=5"), grid(find="%")) == ([42], [8], [5], [])
    assert grid(odd=0)[0] == 8
    assert grid(sort="row", row=77) == list(range(51, 101))
    assert grid(sort="-nonsense", page="x", rate="nan", row=-3, episode=4)[:2] == [42, 8]
    chosen = words(normal.page(tab="rows", rows=normal.file, row=42).partition('id="chosen"')[2])
    assert re.search(r"Normal rows most like it Row \d+ .* x2 25.0 -\S+ to ", chosen)


def test_each_file_stays_and_comes_back_as_it_was_written(normal):
    german = normal.add(csv(planted(seed=2), sep=";", decimal=","), "de.csv")
    normal.page(rows=german)
    text = normal.api("GET", "rows", params={"rows": german}).text
    assert text.splitlines()[0] == "x0;x1;x2;p_value;outlier;score_note;score;row"
    assert not re.search(r"\d\.\d*(;|$)", re.sub(r"[^;]*[a-z ][^;]*;", ";", text), re.MULTILINE)
    assert pd.read_csv(io.StringIO(text), sep=";", decimal=",")["p_value"].dtype == float
    assert "apostrophe" not in normal.page(tab="take", rows=german)
    assert "In “level”, text that starts with" in normal.page(tab="take", rows=normal.file)
    assert set(normal.rows(rows=normal.file)["level"]) == {"'-5 dB"}


def test_a_file_that_lacks_a_column_says_so(normal):
    assert re.search('role="alert">[^<]*x2', normal.page(rows=normal.add(table(features=2))))


def test_a_link_shows_the_advice_and_no_row_answer_or_model(normal, stranger):
    assert "all-round" in normal.page(stranger)
    for tab in ("overview", "rows", "time", "review", "take"):
        assert not re.search(r"Row \d|S113|new\.csv|/model", normal.page(stranger, tab=tab, rows=normal.file, row=8))
    for method, path in [("GET", "rows"), ("GET", "answers"), ("GET", "model"), ("PUT", "answers/1")]:
        assert stranger.ask(method, f"uploads/{normal.id}/{path}").status_code == 403
    assert requests.get(f"{stranger.url}table/{normal.visitor.send(table())}").status_code == 404


def test_the_portrait_marks_the_suspects_and_a_link_shows_it_only_if_the_owner_chooses(ann, stranger):
    made = Table(ann, csv(planted()), "unknown")
    page = made.page()
    assert page.index('id="region"') < page.index('id="portrait"') < page.index('id="verdict"')
    assert set(re.findall(r'<circle class="suspect"[^>]*data-row="(\d+)"', page)) == {"8", "42"}
    assert "is not shared" in made.page(stranger)
    made.api("PUT", "shared-portrait")
    shared = made.page(stranger).partition("own-portrait")[2]
    assert "data-portrait" in shared and "data-row" not in shared


def test_a_table_of_two_numbers_gets_its_boundaries_for_the_uploader_alone(ann, stranger):
    made = Table(ann, table(features=2), "labelled", CHOICES)
    assert made.page().count('<canvas class="boundary"') >= 3
    assert '<canvas class="boundary"' not in made.page(stranger)


def test_the_report_names_the_column_and_classes_and_no_flag(ann):
    made = Table(ann, csv(frame().assign(id=range(50))), "labelled", CHOICES)
    assert re.search(r'(?s)Left out: “id”.*data-control="columns"', made.page())
    report = made.api("GET", "report").text
    assert "In the column “state”, normal rows are “good”; outliers are “worn”." in report
    assert "Left out" in report
    assert "--" not in report.partition("<body>")[2]
    assert re.search(
        r"Model: [^ ]+, AUC .* label “state”, normal: “good” · 50 rows", words(ann.expect("GET", "uploads").text)
    )


def test_dates_keep_the_order_of_the_whole_table(ann):
    choices = {"label": "state", "targets": ["ok"], "time": "timestamp"}
    page = Table(ann, (CASES / "log_mdy.csv").read_bytes(), "labelled", choices).page(tab="time")
    ticks = re.findall(r'--at: ([\d.]+)%">0?4/0?(\d)', page)
    assert [int(day) for _, day in ticks] == sorted(int(day) for _, day in ticks)
    # Read as months, the rows of each day would fall on one spot.
    across = {int(x) for x in re.findall(r"M(\d+) ", page.partition("<h3>Score")[2].partition("</svg>")[0])}
    assert (len(ticks), np.diff(sorted(across)).max() < 60) == (5, True)


def test_a_long_log_draws_its_flagged_rows_at_the_files_own_times(ann):
    rows = planted(10_000)
    rows.loc[5000:5019, "x1"] += 12
    rows.insert(0, "when", pd.date_range("2024-05-01 20:40+09:00", periods=len(rows), freq="min"))
    made = Table(ann, csv(rows), "unknown")
    page = made.page(tab="time", top=0.05)
    assert "500 suspect rows" in page
    eventually(lambda: re.search(r"\d suspect rows no label · 10,000 rows", words(ann.expect("GET", "uploads").text)))
    assert 300 < re.search(r'class="flagged" d="([^"]*)"', page)[1].count("M") <= 500  # Some share a pixel.
    assert "2024-05-01 20:40:00+09:00" in page
    episode = re.search(r"Episode (\d+) 2024-05-05 08:00:00\+09:00", words(made.page(tab="time")))[1]
    rows = listed(made.page(tab="time", episode=episode, show="flagged", sort="row"))
    assert rows[:20] == list(range(5001, 5021))


def test_answers_survive_two_tabs_and_a_killed_server_and_match_python(tmp_path, small_atlas_folder):
    rows = planted().rename(columns={"x2": MARKUP})
    review = occdash.Review(rows)
    with Server(tmp_path, "--atlas", small_atlas_folder) as server:
        made = Table(Visitor(server.url), csv(rows), "unknown")
        for verdict in ("outlier", "outlier", "normal"):
            row = made.asked()
            assert row == review.next_row() + 1
            review.answer(row - 1, outlier=verdict == "outlier")
            assert made.answer(row, verdict).status_code == 204
        assert made.answer(row, None).ok
        assert made.asked() == row
        assert "<img" not in made.page(tab="review") + made.page(tab="rows", row=42) + made.page()
        assert [made.answer(*wrong).status_code for wrong in [(121, "normal"), (3, "maybe")]] == [400, 400]
        with ThreadPoolExecutor(4) as tabs:
            assert all(tabs.map(lambda row: made.answer(row, "normal").ok, range(100, 108)))
        assert made.answer(made.asked(), "skip").ok
        server.process.kill()

    with Server(tmp_path, "--atlas", small_atlas_folder) as again:
        made.visitor.url = again.url
        assert "2 outliers in 10 answers, and 1 skipped" in words(made.page(tab="review"))
        labelled = pd.read_csv(io.BytesIO(made.api("GET", "answers").content))["answer"].dropna()
        assert labelled.to_dict() == {7: "outlier", 41: "outlier"} | dict.fromkeys(range(99, 107), "normal")
        made.page(tab="take")
        (tmp_path / "model").write_bytes(made.api("GET", "model").content)
        assert occdash.load_model(tmp_path / "model").score(rows).flagged[[7, 41]].all()


@pytest.mark.skipif(sys.platform == "win32", reason="The other job is held up with a named pipe.")
def test_a_review_does_not_wait_for_someone_elses_job(server, ann, stranger):
    with server.holding_up(other := stranger.send(table())):
        endless = stranger.place(other)
        made = Table(ann, csv(planted()), "unknown")
        made.answer(first := made.asked(), "outlier")
        assert {first, made.asked()} == {8, 42}
        stranger.expect("POST", f"jobs/{endless}/cancel")


def test_a_double_entry_links_to_its_twin(ann):
    made = Table(ann, (CASES / "entered_twice.csv").read_bytes(), "unknown")
    for query in ({}, {"tab": "rows"}):
        assert re.search(r'every cell is the same as in <a href="[^"]*row=121">row 121</a>', made.page(**query))
    assert re.search(r"invoice</span> <mark>R-10033</mark>", made.page(tab="rows"))
    assert "the same as in <a" in made.page(tab="review")


def test_a_labelled_table_opens_on_the_commands_answer_and_has_its_warnings(server, tmp_path):
    rows = frame(60, 20, seed=8)
    rows.iloc[[3, 70, 71], 0] = np.nan
    made = Table(Visitor(server.url), csv(rows), "labelled", CHOICES)
    text = words(made.page(atlas="paper"))
    (tmp_path / "table.csv").write_bytes(csv(rows))
    placed = occdash.place(tmp_path / "table.csv", label="state", target=CHOICES["targets"], atlas="paper", jobs=1)
    leads = [point.lead for point in placed._answer.points]
    places = [text.index(sentence) for sentence in (*leads, "See the rows")]
    assert places == sorted(places)
    assert any("Removed 3 rows (2 outliers among them)" in warning for warning in placed.warnings)
    assert all(plainly(warning) in text for warning in placed.warnings)
