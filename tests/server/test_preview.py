"""The dialog's preview, as the server gives it."""

import gzip
import html
import json
import re
from pathlib import Path

import pandas as pd
import pytest

from occdash.tables.example import pump_csv
from tests.server.harness import Table, csv, frame, table, words

CASES = Path(__file__).parents[1] / "cases"


def settings_of(page):
    return json.loads(html.unescape(re.search(r'data-settings="([^"]*)"', page)[1]))


def test_it_suggests_only_what_was_left_open(ann):
    upload = ann.send(frame().rename(columns={"state": "label"}).to_csv(index=False).encode())
    suggested = ann.preview(upload)
    assert settings_of(suggested)["choices"]["targets"] == ["good"]
    assert "only a suggestion" in suggested
    assert "40 normal rows, 10 outliers, 3 columns" in suggested
    assert "10 normal rows, 40 outliers, 2 columns" in ann.preview(upload, label="label", targets=["worn"], drop=["x0"])
    assert "50 rows, 4 columns" in ann.preview(upload, label=None)


def test_choices_that_make_no_problem_cannot_be_confirmed(ann):
    page = ann.preview(ann.send(table(targets=9)), label="state", targets=["good"])
    assert "At least 10 " in page
    assert re.search(r'id="upload-place"[^>]*disabled', page)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (bytes(range(256)) * 9, "binary|not a table"), (gzip.compress(table())[:-300], "cut|truncated")],
    ids=["empty", "binary", "truncated"],
)
def test_an_unreadable_file_gets_its_cause_and_the_overrides(ann, content, cause):
    page = ann.preview(ann.send(content))
    assert re.search(f'role="alert">[^<]*({cause})', page)
    assert 'name="separator"' in page
    assert 'id="upload-place"' not in page


def test_a_very_wide_table_shows_its_ends_and_its_label(ann):
    wide = frame(features=1000)
    page = ann.preview(ann.send(wide.to_csv(index=False).encode()), label="state", targets=["good"])
    assert "1,000 columns" in page
    assert page.count("<th ") == 220


def test_a_workbook_offers_its_sheets(ann, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        frame().to_excel(book, sheet_name="May", index=False)
        frame(targets=25).to_excel(book, sheet_name="June", index=False)
    upload = ann.send((tmp_path / "book.xlsx").read_bytes(), "book.xlsx")
    page = ann.preview(upload, {"sheet": "June"}, label="state")
    assert re.search(r'(?s)name="sheet".*>May<.*selected>June<', page)
    assert "25 normal rows" in page


@pytest.mark.parametrize("body", ["[]", "{", '{"choices": {"colour": 1}}', '{"options": {"decimal": "x"}}'])
def test_nonsense_settings_are_refused(ann, body):
    refusal = ann.ask("POST", f"uploads/{ann.send(table())}/place", data=body)
    assert refusal.status_code == 400
    assert refusal.json()["error"]


@pytest.mark.parametrize(("name", "start"), [("export.csv", "unknown"), ("good_parts.csv", "normal")])
def test_without_a_label_the_name_suggests_the_start(ann, name, start):
    assert settings_of(ann.preview(ann.send(csv(frame().drop(columns="state")), name)))["start"] == start


@pytest.mark.parametrize(
    ("content", "is_log"),
    [(pump_csv(0, False).encode(), True), (csv(pd.read_csv(CASES / "orders.csv").sort_values("order_date")), False)],
    ids=["a pump", "orders by date"],
)
def test_whether_it_is_a_log_is_said_and_left_to_the_commands_rule(ann, content, is_log):
    page = ann.preview(upload := ann.send(content))
    assert ("This is read as a log in the order of “time”" in page) == is_log
    assert not {"time", "log", "group"} & {name for name, value in settings_of(page)["choices"].items() if value}
    assert ("This is read as a log" in ann.preview(upload, log=not is_log)) != is_log


def test_codes_and_ids_are_named_as_such(ann):
    rows = frame(200, 0).assign(postcode=[10115, 80331] * 100, patient=[f"P{row // 5:03}" for row in range(200)])
    page = words(ann.preview(ann.send(csv(rows))))
    assert "postcode code: a name, not a quantity patient id: rows that share one belong together" in page


@pytest.mark.parametrize(
    ("classes", "summary"),
    [
        (["ok"] * 40 + ["fraud"] * 10, "40 normal rows, 10 outliers"),
        ([0] * 37 + [None] * 3 + [1] * 10, "37 normal rows, 10 outliers"),
        ([None] * 40 + ["fraud"] * 10, "40 normal rows, 10 outliers"),
        (["setosa"] * 40 + ["virginica"] * 10, "50 normal rows, 3 columns"),
    ],
)
def test_rows_that_are_called_normal_are_not_learnt_so_where_their_label_marks_a_fault(ann, classes, summary):
    upload = ann.send(csv(frame().drop(columns="state").assign(label=classes)))
    job = ann.expect("POST", f"uploads/{upload}/preview", json={"start": "normal"}).json()["job"]
    ann.ended(job)
    page = ann.expect("GET", f"previews/{job}").text
    assert summary in page
    ann.ended(ann.expect("POST", f"uploads/{upload}/place", json=settings_of(page)).json()["job"])
    assert summary.partition(",")[0] in ann.expect("GET", f"uploads/{upload}/report").text


def test_a_program_that_calls_faulty_rows_normal_is_told_so(ann):
    content = csv(frame().drop(columns="state").assign(label=["ok"] * 40 + ["fraud"] * 10))
    assert "“label” marks 10 rows as “fraud”" in Table(ann, content, "normal").page(tab="overview")


def test_choices_that_no_longer_apply_are_suggested_anew(ann):
    page = ann.preview(ann.send(table()), label="state", targets=["gone"], time="absent", drop=["x0", "x9"])
    choices = settings_of(page)["choices"]
    assert (choices["targets"], choices["time"], choices["drop"]) == (["good"], None, ["x0"])


def test_an_empty_sheet_leaves_the_choice_of_sheet(ann, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        frame().to_excel(book, sheet_name="May", index=False)
        pd.DataFrame().to_excel(book, sheet_name="June")
    page = ann.preview(ann.send((tmp_path / "book.xlsx").read_bytes(), "book.xlsx"), {"sheet": "June"})
    assert re.search(r'(?s)name="sheet".*>May<.*selected>June<.*role="alert"', page)
