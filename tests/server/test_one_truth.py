"""In every state of an upload's page, the grid, the downloads, the report and the Python code flag the same rows."""

import html
import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import occdash
from occdash.tables.example import pump_csv
from tests.server.harness import CHOICES, Table, csv, frame, listed, planted, words


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def upload(visitor, content, start, choices=None):
    Path("table.csv").write_bytes(content)
    return Table(visitor, content, start, choices)


def flagged(made, **query):
    """The numbers of the flagged rows, once all agree on them."""
    rows = set(made.rows(show="flagged", **query)["row"])
    assert re.search(rf"\b{len(rows):,} of [\d,]+ rows (is|are) suspect", words(made.page(tab="overview", **query)))
    grid = listed(made.page(tab="rows", show="flagged", **query))
    assert set(grid) <= rows and len(grid) == min(len(rows), 50)

    take = made.page(tab="take", **query)
    exec(html.unescape(re.search(r'(?s)<pre id="snippet">(.*?)</pre>', take)[1]), names := {})
    assert set(names["suspects"].index) == rows
    Path("page.model").write_bytes(made.api("GET", "model", params=query).content)
    some = names["table"].take(slice(60))
    assert occdash.load_model("page.model").score(some).scores == pytest.approx(names["model"].score(some).scores)

    link = html.unescape(re.search(r'href="../api/([^"]*/report[^"]*)"', take)[1])
    report = made.visitor.expect("GET", link).text.partition('class="suspects"')[2].partition("</table>")[0]
    reported = {int(number.replace(",", "")) for number in re.findall(r"<tr><td>([\d,]+)<", report)}
    assert reported <= rows and len(reported) == min(len(rows), 200)
    return rows


def test_an_unknown_table_before_and_after_answers(ann, stranger):
    made = upload(ann, csv(planted()), "unknown")
    assert flagged(made) >= {8, 42}
    assert len(flagged(made, top=0.1)) == 12
    model = made.api("GET", "model").content
    for row, answer in [(8, "normal"), (42, "outlier"), (100, "outlier"), (3, "skip")]:
        assert made.answer(row, answer).ok
    for query in ({}, {"top": 0.05}):
        assert flagged(made, **query) & {8, 42, 100} == {42, 100}
    assert made.api("GET", "model").content != model
    for row, said in [(8, "normal, so it is not flagged"), (100, "an outlier, so it is flagged")]:
        chosen = words(made.page(tab="rows", row=row).partition('id="chosen"')[2])
        assert said in chosen and "It is not flagged" not in chosen
    assert "2 outliers in 3 answers" in ann.expect("GET", "uploads").text

    report = f"uploads/{made.id}/report"
    for plain in (stranger.expect("GET", report).text, ann.expect("GET", report).text):
        assert re.search(r"120 rows · 3 features", words(plain)) and "x2 is 25" not in plain and "answers" not in plain
    assert stranger.ask("GET", report, params={"rows": "own"}).status_code == 403


def test_normal_rows_with_a_new_file_and_answers_under_any_model(ann):
    made = upload(ann, csv(planted(200)), "normal", {"log": False})
    Path("new.csv").write_bytes(new := csv(planted(seed=1)))
    file = made.add(new)
    assert flagged(made, rows="own") >= {8, 42}
    assert {8, 42} <= flagged(made, rows=file, rate=0.02)
    made.answer(42, "outlier"), made.answer(8, "normal")
    assert flagged(made, rows="own") & {8, 42} == {42}
    assert 42 in flagged(made, rows=file) & flagged(made, rows=file, model="gauss")
    assert "learns from this table and your 2 answers" in words(made.page())


def test_a_labelled_table_keeps_its_labels_beside_the_answers(ann):
    rows = frame(100, 20)
    rows.loc[[*range(10), 115, 116], "state"] = None
    made = upload(ann, csv(rows), "labelled", CHOICES)
    assert {116, 117} <= flagged(made)
    flagged(made, rows="own")
    made.answer(116, "normal"), made.answer(1, "outlier"), made.answer(120, "normal")
    assert flagged(made) & {1, 116, 117} == {1, 117}
    assert flagged(made, model="gauss", rate=0.1) & {1, 116} == {1} == flagged(made, rows="own") & {1, 116, 120}

    expected = rows["state"].map({"good": "normal", "worn": "outlier"})
    expected[[115, 0, 119]] = ["normal", "outlier", "normal"]
    written = pd.read_csv(io.BytesIO(made.api("GET", "answers").content))
    assert written["answer"].fillna("").tolist() == expected.fillna("").tolist()


def test_the_advice_the_curves_and_the_report_follow_the_chosen_model(ann):
    made = Table(ann, csv(frame(100, 20).sample(frac=1, random_state=0)), "labelled", CHOICES)
    assert "Use " in made.page()
    chosen = {"model": "kmeans", "rate": 0.1, "rows": "own"}
    for page in (made.page(**chosen), made.api("GET", "report", params=chosen).text):
        assert "You chose kmeans: AUC" in page and "Caught at 10%" in page
        assert re.search(r'(?s)ROC curves of the best.*?text-anchor="start"[^>]*>(\w+)', page)[1] == "kmeans"


def test_a_labelled_tables_rows_are_ranked_with_its_labels(ann):
    rows = frame(100, 20).sample(frac=1, random_state=0, ignore_index=True)
    made = Table(ann, csv(rows), "labelled", CHOICES)
    with_labels = occdash.Review(rows, label="state", target="good").scores.scores
    assert made.rows(rows="own")["score"].tolist() == pytest.approx(with_labels, abs=0.01)
    assert with_labels != pytest.approx(occdash.find(rows, drop="state").scores, abs=0.01)


def test_the_downloaded_model_flags_what_the_page_showed(ann):
    made = upload(ann, (Path(__file__).parents[1] / "cases" / "customers.csv").read_bytes(), "unknown")
    shown = made.rows(show="flagged")["row"] - 1
    made.page(tab="take")
    Path("page.model").write_bytes(made.api("GET", "model").content)
    assert len(shown) >= 3 and occdash.load_model("page.model").score("table.csv", 0.01).flagged[shown].all()
    one = made.add(csv(pd.read_csv("table.csv").head(1)))
    assert "0 of 1 row is suspect" in words(made.page(tab="overview", rows=one))


def test_the_warning_of_too_many_flags_names_the_columns_of_the_chosen_rate(ann):
    made = Table(ann, csv(frame(3000, 0, 4).drop(columns="state")), "normal")
    new = frame(1000, 0, 4, seed=1).drop(columns="state")
    new.loc[:29, "x0"] = np.resize([-9, 9], 30)
    new.loc[100:399, "x3"] = np.resize([-2.9, 2.9], 300)
    file = made.add(csv(new))
    strict, loose = (
        re.search(r"chance explains\.(.*?)If the process", words(made.page(rows=file, rate=rate)))[1]
        for rate in (0.001, 0.1)
    )
    assert ("x0" in strict, "x3" in strict, "x3" in loose) == (True, False, True)


def test_a_review_says_why_it_asks_about_a_row_that_does_not_stand_out(ann):
    made = Table(ann, csv(planted()), "unknown")
    assert 'id="why"' not in made.page(tab="review")
    made.answer(8, "skip"), made.answer(42, "skip")
    assert "because it is the most unusual of them" in words(made.page(tab="review"))


def test_the_rules_that_were_found_are_listed(ann):
    page = Table(ann, (Path(__file__).parents[1] / "cases" / "orders.csv").read_bytes(), "unknown").page()
    assert "total = quantity x unit_price" in page.partition('id="rules"')[2]
    assert 'id="tab-time"' not in page


def three_pumps():
    """One after the other in the file. Only B has faults."""
    pumps = [pd.read_csv(io.StringIO(pump_csv(week, week == 1))) for week in range(3)]
    return pd.concat(pump.assign(time=pumps[0]["time"], machine=name) for pump, name in zip(pumps, "ABC", strict=True))


def test_a_log_opens_on_time_with_the_episodes_of_the_command_and_learns_from_a_stretch(ann, stranger):
    made = upload(ann, csv(three_pumps()), "unknown")
    page = made.page()
    assert re.search(r'id="tab-time"[^>]*aria-current', page) and "with a series for each “machine”" in page
    assert "<h3>B · vibration (mm/s)</h3>" in page
    episodes = occdash.find("table.csv").episodes
    assert any(episode.lasting and episode.series == "B" for episode in episodes)
    for number, episode in enumerate(episodes, 1):
        assert f"Episode {number} {episode.series} {episode.start} {episode.end}" in words(page)
        rows = listed(made.page(tab="time", episode=number))
        assert episode.first_row <= min(rows) <= max(rows) <= episode.last_row
    assert re.search(r'id="tab-overview"[^>]*aria-current', made.page(stranger, healthy="1-400"))

    worn = set(range(1008 + 850, 2017))
    assert worn <= flagged(made, healthy="1-400", rate=0.01)
    assert "Learnt from 2025-03-03 00:00 to 2025-03-05 18:30" in made.page(healthy="1-400")
    assert len(worn & flagged(made, healthy="800-1008", rate=0.01)) < len(worn) / 4
    made.answer(2000, "normal")
    assert worn - flagged(made, healthy="1-400", rate=0.01) >= {2000}
    for stretch, cause in [
        ("1-40", "Choose one of 50 or more"),
        ("1-99", "repeats itself every 24 hours"),
        ("1-9999", "no such stretch"),
    ]:
        assert cause in made.page(healthy=stretch) and 'id="healthy"' in made.page(healthy=stretch)
        assert cause in made.page(tab="take", healthy=stretch)


def test_a_stretch_is_kept_for_the_next_visit_unless_it_is_too_short(ann, stranger):
    made = upload(ann, pump_csv(2, True).encode(), "unknown")
    assert "Learnt from" not in made.page()
    assert made.api("PUT", "stretch", json={"rows": [1, 400]}).status_code == 204
    with pytest.raises(AssertionError, match="Choose one of 50"):
        made.api("PUT", "stretch", json={"rows": [1, 9]})
    page = made.page()
    assert "Learnt from 2025-03-17 00:00 to 2025-03-19 18:30" in page and "empty label" not in made.page(
        tab="overview", healthy="1-400"
    )
    assert "Learnt from" not in made.page(stranger)
    made.api("PUT", "stretch", json={"rows": []})
    assert "Learnt from" not in made.page()


def test_the_page_and_the_report_draw_the_expected_band(ann):
    made = upload(ann, pump_csv(2, True).encode(), "unknown")
    page = made.page()
    made.page(tab="take")
    for drawn in (page, made.api("GET", "report", params={"rows": "own"}).text):
        outline = re.findall(r'class="expected" d="M([^"]+)Z"', drawn)[0]
        heights = np.array([corner.split() for corner in outline.split("L")], dtype=int)[:, 1]
        tops, bottoms = np.split(heights, 2)
        assert (tops < bottoms[::-1]).all() and np.ptp(tops) > np.median(bottoms[::-1] - tops)


def test_the_report_without_any_row_has_the_chosen_model_and_rate(ann):
    made = upload(ann, csv(frame(100, 20)), "labelled", CHOICES)
    link = re.search(
        r'href="[^"?]*\?([^"]*)" download>[^\n]{0,60}Without any row', made.page(tab="take", model="gauss", rate=0.1)
    )
    report = words(made.api("GET", f"report?{html.unescape(link[1])}").text)
    assert "You chose gauss" in report and "10%" in report


def test_a_labelled_log_without_a_clock_learns_from_a_stretch(ann):
    rows = pd.read_csv(io.StringIO(pump_csv(2, True))).drop(columns="time")
    made = upload(ann, csv(rows.assign(state=["good"] * 790 + ["worn"] * 218)), "labelled", CHOICES)
    assert "If they are a log, say so" in made.page()
    made = upload(ann, Path("table.csv").read_bytes(), "labelled", CHOICES | {"log": True})
    assert "in the order of its rows" in made.page()
    assert set(range(850, 1009)) <= flagged(made, healthy="1-420")


def test_a_log_that_is_said_to_be_none_is_judged_row_by_row(ann):
    made = upload(ann, pump_csv(2, True).encode(), "unknown", {"log": False})
    assert 'id="log"' not in made.page() and 'id="verdict"' in made.page()
    flagged(made)
