"""From a position to a decision."""

import io
import runpy
import shutil

import pandas as pd
from playwright.sync_api import expect

from occdash.data.example import EXAMPLE_NAME, example_csv
from tests.browser.uploading import as_file, confirm, pick, serious_violations
from tests.server.harness import frame


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).click()
    return started.value.path()


def score_sheets(page, **sheets):
    with pd.ExcelWriter(content := io.BytesIO()) as workbook:
        for name, rows in sheets.items():
            rows.to_excel(workbook, sheet_name=name, index=False)
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Score a new table").click()
    chooser.value.set_files(as_file(content.getvalue(), "new.xlsx"))


def test_the_example_gets_advice_and_its_snippet_flags_the_rows_that_the_page_flags(visit, tmp_path, monkeypatch):
    page = visit()
    page.locator("#panel").get_by_role("button", name="Try an example").click()
    confirm(page)
    expect(page.locator("#advice")).to_contain_text("95% interval")
    expect(page.get_by_role("img", name="ROC curves").locator(".scatterlayer .trace")).to_have_count(4)
    caught = page.locator("#advice-ranking button.rank > :last-child").first
    at_five_percent = int(caught.inner_text().rstrip("%"))
    page.locator("[name=catch-rate]").select_option("0.001")
    expect(page.locator("#advice-ranking")).to_contain_text("0.1% of the targets")
    assert int(caught.inner_text().rstrip("%")) < at_five_percent
    page.get_by_role("button", name="Targets only").click()
    expect(page.locator("#advice-ranking")).to_contain_text("while 5% of the targets")
    expect(page.locator("[name=catch-rate]")).to_have_value("0.05")

    scored = page.locator("#scored")
    page.get_by_role("button", name="Score 40 unlabelled rows").click()
    expect(scored).to_contain_text("of 40 rows")
    page.locator("#scoring").get_by_label("False alarms").select_option("0.1")
    page.locator("#scoring").get_by_label("Detector").select_option(label="kmeans")
    expect(scored).to_contain_text("kmeans flagged")
    page.reload()
    expect(scored).to_contain_text("rate of 10%")
    expect(page.locator("#scoring").get_by_label("False alarms")).to_have_value("0.1")
    expect(scored.locator(".suspects li").first).to_contain_text("usually")
    assert serious_violations(page, "#panel") == []
    flags = pd.read_csv(download(page, "Download 40 rows"))["outlier"]
    expect(scored).to_contain_text(f"flagged {flags.sum()} of 40")

    monkeypatch.chdir(tmp_path)
    (tmp_path / EXAMPLE_NAME).write_text(example_csv())
    page.get_by_text("The same pipeline in Python").click()
    page.get_by_role("button", name="Copy", exact=True).click()
    expect(page.locator(".notice")).to_contain_text("copied")
    (tmp_path / "snippet.py").write_text(page.evaluate("navigator.clipboard.readText()"))
    unlabelled = pd.read_csv(EXAMPLE_NAME)["diagnosis"].isna()
    assert 0 < flags.sum() < 40
    assert list(runpy.run_path("snippet.py")["flags"][unlabelled] == -1) == list(flags == 1)

    shutil.copy(download(page, "Report"), "report.html")
    assert page.locator("#advice strong").inner_text() in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_second_table_is_scored_over_time_from_the_sheet_that_lacks_no_column(visit):
    hours = pd.date_range("2024-01-01", periods=60, freq="h")
    page = visit()
    pick(page, frame(60, 0).drop(columns="state").assign(when=hours).to_csv(index=False).encode())
    page.get_by_text("Rows over time").click()
    page.get_by_label("Time column").select_option(label="when")
    confirm(page)

    new = frame(60, 0, seed=1).drop(columns="state").assign(when=hours)
    new.loc[41, "x2"] = 25
    score_sheets(page, old=pd.concat([new, new]).drop(columns="x1"), new=new)
    expect(page.locator("#scored").get_by_role("alert")).to_contain_text("x1")
    page.get_by_text("How this file is read").click()
    page.get_by_label("Sheet").select_option(label="new")
    expect(page.get_by_role("img", name="Scores over time").locator(".scatterlayer .point")).to_have_count(60)
    expect(page.locator(".suspects li").first).to_contain_text("Row 42")
    expect(page.locator(".suspects li").first).to_contain_text("x2: 25")
