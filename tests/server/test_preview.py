"""The dialog's preview, as the server gives it."""

import gzip
import html
import json
import re

import pandas as pd
import pytest

from tests.server.harness import frame, table


def settings_of(page):
    return json.loads(html.unescape(re.search(r'data-settings="([^"]*)"', page)[1]))


def test_it_suggests_only_what_was_left_open(ann):
    upload = ann.send(frame().rename(columns={"state": "label"}).to_csv(index=False).encode())
    suggested = ann.preview(upload)
    assert settings_of(suggested)["choices"]["targets"] == ["good"]
    assert "only a suggestion" in suggested
    assert "40 targets, 10 outliers, 3 features" in suggested
    assert "10 targets, 40 outliers, 2 features" in ann.preview(upload, label="label", targets=["worn"], drop=["x0"])
    assert "50 targets, 0 outliers" in ann.preview(upload, label=None)


def test_choices_that_make_no_problem_cannot_be_confirmed(ann):
    page = ann.preview(ann.send(table(targets=9)), label="state", targets=["good"])
    assert "At least 10 target rows" in page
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
    assert "1,000 features" in page
    assert page.count("<th ") == 220


def test_a_workbook_offers_its_sheets(ann, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        frame().to_excel(book, sheet_name="May", index=False)
        frame(targets=25).to_excel(book, sheet_name="June", index=False)
    upload = ann.send((tmp_path / "book.xlsx").read_bytes(), "book.xlsx")
    page = ann.preview(upload, {"sheet": "June"}, label="state")
    assert re.search(r'(?s)name="sheet".*>May<.*selected>June<', page)
    assert "25 targets" in page


@pytest.mark.parametrize("body", ["[]", "{", '{"choices": {"colour": 1}}', '{"options": {"decimal": "x"}}'])
def test_nonsense_settings_are_refused(ann, body):
    refusal = ann.ask("POST", f"uploads/{ann.send(table())}/place", data=body)
    assert refusal.status_code == 400
    assert refusal.json()["error"]
