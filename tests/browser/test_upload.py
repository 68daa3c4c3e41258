"""From a file to a point on the map."""

import re
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.exploring import shown_view, wait_for_shapes, wait_for_view
from tests.browser.uploading import as_file, confirm, go_to_its_page, pick, serious_violations
from tests.server.harness import Server, frame, table

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_table_lands_in_3d_and_its_link_shows_the_same_to_someone_else(visit):
    page = visit()
    page.get_by_role("button", name="3D", exact=True).click()
    wait_for_view(page, "view.dims === 3")
    page.locator("#colour").select_option("auc:")
    page.locator("#colour-detector").select_option("gauss")
    expect(page.locator("#legend")).to_contain_text("gauss")
    pick(page, table(), "pumps.csv")
    page.get_by_label("Label column").select_option(label="state")
    expect(page.get_by_role("checkbox", name="good 40 rows")).to_be_checked()
    upload = confirm(page)
    expect(page.locator("#panel")).to_contain_text("Normal: good. Outliers: worn.")
    expect(page.locator("#panel .strip").first.locator(".tile")).to_have_count(6)
    wait_for_shapes(page, "name", "shapes[0]?.text === 'pumps.csv'")  # and so no longer provisional
    page.get_by_role("button", name="Copy link").click()

    other = visit(url=page.evaluate("navigator.clipboard.readText()"))
    assert shown_view(other) == shown_view(page)
    [star] = wait_for_shapes(other, "upload")
    assert len(star["point"]) == 3 and star["point"] == wait_for_shapes(page, "upload")[0]["point"]
    expect(other.locator("#legend")).to_contain_text("gauss")
    expect(other.get_by_role("link", name="Open its page: advice and report")).to_be_visible()
    other.get_by_role("button", name="Your uploads").click()
    expect(other.get_by_role("dialog")).to_contain_text("uploaded nothing")

    page.get_by_role("button", name="Your uploads").click()
    page.get_by_role("button", name="Delete pumps.csv").click()
    page.get_by_role("button", name="Delete it and its link").click()
    expect(page.get_by_role("dialog")).to_contain_text("uploaded nothing")
    assert upload not in page.url
    other.reload()
    expect(other.locator(".notice")).to_have_text([re.compile("may have been deleted")])
    assert upload not in other.locator("#notices").inner_text()


def test_the_preview_takes_overrides_and_choices_and_names_stay_text(visit):
    rows = frame().rename(columns={"x0": MARKUP}).replace({"worn": MARKUP})
    rows.insert(0, "serial", [f"S{number}" for number in range(50)])
    page = visit(theme="dark")
    pick(page, rows.to_csv(index=False, sep=";", decimal=",").encode("cp1252"), f"{MARKUP}.csv")
    summary = page.locator("#upload-summary")
    page.get_by_label("Label column").select_option(label="state")
    expect(summary).to_have_text("40 normal rows, 10 outliers, 3 columns")
    expect(page.get_by_role("columnheader", name="serial")).to_contain_text("left out: an id")

    page.get_by_text("How the file is read").click()
    expect(page.get_by_label("Separator").locator("option:checked")).to_have_text("Detected: semicolon")
    assert serious_violations(page, "#upload-dialog") == []
    page.get_by_label("Skip at the top").select_option(label="10 lines")
    expect(page.get_by_role("dialog")).to_contain_text("of 41 rows")
    page.get_by_label("Skip at the top").select_option(index=0)
    page.get_by_label("Label column").select_option(label="state")

    expect(summary).to_have_text("40 normal rows, 10 outliers, 3 columns")
    page.get_by_role("checkbox", name="x1").press("Space")
    expect(summary).to_contain_text("2 columns")
    expect(page.get_by_role("checkbox", name="x1")).to_be_focused()
    page.get_by_role("checkbox", name="good").uncheck()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("marks the targets")
    expect(page.locator("#upload-place")).to_be_disabled()
    page.get_by_role("checkbox", name=f"{MARKUP} 10 rows").check()
    expect(summary).to_have_text("10 normal rows, 40 outliers, 2 columns")
    confirm(page)
    expect(page.locator("#panel h2")).to_have_text(f"{MARKUP}.csv")
    expect(page.locator(".upload-status")).to_contain_text(f"Normal: {MARKUP}.")
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_on_a_phone_normal_rows_alone_land_on_the_targets_only_map_and_the_page_says_why(visit):
    page = visit(width=390, height=800)
    content = frame(outliers=0).drop(columns="state").to_csv(index=False)
    dropped = page.evaluate_handle(
        "(text) => { const sent = new DataTransfer(); sent.items.add(new File([text], 'normal.csv')); return sent }",
        content,
    )
    page.dispatch_event("body", "drop", {"dataTransfer": dropped})
    expect(page.locator("#upload-place")).to_be_in_viewport(ratio=1)
    upload = confirm(page)
    wait_for_shapes(page, "tile", f"shapes.some(({{ id }}) => id === '{upload}')")
    expect(page).to_have_url(re.compile("map=targets-only"))
    expect(page.locator(".upload-status")).to_contain_text("fewer than 3 outliers")


def test_choices_outlast_another_encoding_and_a_closed_dialog_and_a_stale_tab_deletes_nothing(visit):
    page = visit()
    content = frame().assign(batch=[5, 3] * 25).to_csv(index=False)
    dropped = page.evaluate_handle(
        """(text) => {
          const sent = new DataTransfer();
          sent.items.add(new File([text], "one.csv"));
          return sent;
        }""",
        content,
    )
    page.dispatch_event("body", "drop", {"dataTransfer": dropped})
    page.get_by_label("Time column").select_option(label="batch")
    expect(page.get_by_role("columnheader", name="batch")).to_contain_text("time")
    page.get_by_text("How the file is read").click()
    page.get_by_label("Encoding").select_option(label="Windows-1252")
    expect(page.locator("#upload-preview")).to_have_attribute("data-settings", re.compile('"batch".*cp1252'))

    second = page.context.new_page()
    second.goto(page.url)
    second.get_by_role("button", name="Your uploads").click()
    second.get_by_role("button", name="Continue one.csv").click()
    expect(second.get_by_label("Time column").locator("option:checked")).to_have_text("batch")
    go_to_its_page(second)
    visit.allow("409")
    page.get_by_role("button", name="Choose another file").click()
    expect(page.get_by_role("alert")).to_contain_text("it is kept")
    second.reload()
    expect(second.locator("h1")).to_have_text("one.csv")


@pytest.mark.skipif(sys.platform == "win32", reason="The job is held up with a named pipe.")
def test_refusals_a_reload_a_cancel_and_a_retry(visit, tmp_path, small_atlas_folder):
    with Server(tmp_path, "--atlas", small_atlas_folder, max_upload_bytes=100_000) as server:
        page = visit(url=server.url)
        dialog, status = page.get_by_role("dialog"), page.locator("main .job").first
        pick(page, b"")
        expect(dialog.get_by_role("alert")).to_contain_text("empty")
        page.get_by_role("button", name="Choose another file").click()
        page.locator("#upload-file").set_input_files(as_file(b"1" * 200_000))
        expect(dialog.get_by_role("alert")).to_contain_text("the limit is 0.1 MB")
        page.locator("#upload-file").set_input_files(as_file(table()))
        expect(page.locator("#upload-place")).to_be_enabled()

        with server.holding_up(page.locator("#upload-preview").get_attribute("data-upload-id")):
            page.locator("#upload-place").click()
            expect(status.get_by_role("progressbar")).to_be_visible()
            page.reload()
            expect(status).to_contain_text("Reading the table")
            status.get_by_role("button", name="Cancel").click()
            expect(status).to_contain_text("Cancelled")
        status.get_by_role("button", name="Try again").click()
        expect(page.locator("#advice")).to_be_visible()
        page.close()
