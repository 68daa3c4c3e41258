"""Slips of the hand and of the network, and the list of uploads."""

import re

from playwright.sync_api import expect

from tests.browser.exploring import shown_view, wait_for_map
from tests.browser.test_table import open_tab
from tests.browser.uploading import as_file, confirm, go_to_its_page, pick, serious_violations
from tests.server.harness import Server, frame, table


def test_uploads_stay_on_the_map_and_are_renamed_and_shown_from_the_list(visit):
    page = visit()
    pick(page, table(), "a.csv")
    first = confirm(page)
    page.get_by_role("link", name="Open its page").click()
    pick(page, table(seed=1), "a.csv")
    second = confirm(page)
    assert shown_view(page)["uploads"] == [first, second]
    expect(page.locator("#panel h2")).to_have_text("a.csv (2)")

    page.get_by_role("button", name="Your uploads").click()
    page.get_by_role("button", name="Rename a.csv (2)").click()
    page.keyboard.type("June\n")
    expect(page.get_by_role("button", name="Open June")).to_be_visible()
    expect(page.locator("#panel h2")).to_have_text("June")
    assert serious_violations(page, "#upload-dialog") == []
    page.get_by_role("button", name="Show on the map a.csv").click()
    expect(page.locator("#panel h2")).to_have_text("a.csv")
    page.get_by_role("link", name="Open its page").click()
    page.get_by_role("link", name="occdash", exact=True).click()
    wait_for_map(page)
    assert shown_view(page)["uploads"] == [first, second]


def test_a_double_tap_answers_once_and_the_focus_stays_in_the_review(visit):
    page = visit()
    pick(page, frame().drop(columns="state").to_csv(index=False).encode())
    go_to_its_page(page)
    open_tab(page, "Review")
    page.get_by_role("button", name="Normal").focus()
    # The second tap comes the moment that the next row is drawn.
    page.evaluate("""() => new MutationObserver((_, watch) => {
      watch.disconnect();
      setTimeout(() => document.getElementById("answer-outlier")?.click());
    }).observe(document.querySelector("main"), { childList: true })""")
    page.keyboard.press("Enter")
    expect(page.locator("#found")).to_contain_text("in 1 answer")
    expect(page.get_by_role("button", name="Normal")).to_be_enabled()
    expect(page.get_by_role("button", name="Normal")).to_be_focused()
    page.keyboard.press("s")
    expect(page.locator("#found")).to_contain_text("0 outliers in 1 answer, and 1 skipped")


def test_the_preview_outlasts_a_cut_and_another_encoding_and_drops_a_refused_file(visit):
    page = visit()
    pick(page, b"\0\1\2" * 50, "noise.bin")
    with page.expect_response(re.compile("only=draft")):
        page.keyboard.press("Escape")
    page.get_by_role("button", name="Your uploads").click()
    expect(page.get_by_role("dialog")).to_contain_text("uploaded nothing")
    page.keyboard.press("Escape")

    rows = frame().rename(columns={"x0": "ток", "state": "итог"}).replace({"good": "годен", "worn": "брак"})
    pick(page, rows.to_csv(index=False).encode("cp1251"))
    expect(page.locator(".upload-encoding")).to_contain_text("If letters look wrong")
    page.get_by_role("radio", name="some known outliers").check()
    page.get_by_label("Label column").select_option(index=4)
    page.get_by_role("checkbox", name="10 rows").check()
    expect(page.locator("#upload-summary")).to_contain_text("50 normal rows")
    page.get_by_role("checkbox", name="40 rows").uncheck()
    expect(page.locator("#upload-summary")).to_contain_text("10 normal rows")

    visit.allow("ERR_INTERNET_DISCONNECTED")
    page.context.set_offline(True)
    page.locator("#upload-column-0").uncheck()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#upload-summary")).to_have_text("10 normal rows, 40 outliers, 2 columns")

    page.get_by_label("Encoding").select_option(label="Windows-1251")
    expect(page.get_by_role("checkbox", name="брак")).to_be_checked()
    expect(page.get_by_role("checkbox", name="ток")).not_to_be_checked()


def test_one_cancel_serves_the_page_also_if_it_is_drawn_again_under_the_pointer(visit, tmp_path, small_atlas_folder):
    with Server(tmp_path, "--atlas", small_atlas_folder) as server:
        page = visit(url=server.url)
        page.get_by_role("button", name="Upload a table").click()
        page.locator("#upload-file").set_input_files(as_file(table()))
        page.get_by_role("radio", name="know nothing about").check()
        expect(page.locator("#upload-summary")).to_contain_text("50 rows")
        with server.holding_up(page.locator("#upload-preview").get_attribute("data-upload-id")):
            page.locator("#upload-place").click()
            expect(page.locator(".job[data-cancellable]")).to_have_count(2)
            page.get_by_role("button", name="Cancel").hover()
            page.mouse.down()
            page.locator(".job").first.evaluate("(card) => card.replaceWith(card.cloneNode(true))")
            page.mouse.up()
            expect(page.locator(".job[data-status=cancelled]")).to_have_count(2)
        page.close()


def test_a_refused_file_is_dropped_when_the_dialog_is_closed_with_escape(visit):
    page = visit()
    pick(page, b"")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("empty")
    with page.expect_response(lambda response: response.request.method == "DELETE"):
        page.keyboard.press("Escape")
    page.get_by_role("button", name="Your uploads").click()
    expect(page.get_by_role("dialog")).to_contain_text("uploaded nothing")
