"""Each kind of table, from its file to a download."""

import io
import re
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

from occdash.tables.example import pump_csv
from tests.browser.uploading import as_file, go_to_its_page, pick, serious_violations
from tests.server.harness import frame


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).click()
    return started.value.path()


def open_tab(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()
    expect(page.locator(".tabs [aria-current]")).to_have_text(name)


def expect_accessible(page):
    assert serious_violations(page, "html") == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def expect_whole_reasons(page):
    """Each reason, and each cell at fault, lies within the grid's width and is not cut short."""
    fitting = page.locator("#grid tbody :is(.reason:not(:empty), .fault > span)").evaluate_all(
        """(cells) => cells.map((cell) => cell.scrollWidth <= cell.clientWidth && cell.scrollHeight <= cell.clientHeight
          && cell.getBoundingClientRect().right <= cell.closest("#grid").getBoundingClientRect().right)"""
    )
    assert fitting and all(fitting)


def test_the_portrait_and_the_grid_point_at_each_other_and_an_answer_changes_both(visit):
    page = visit(width=1200, height=800)
    pick(page, (Path(__file__).parents[1] / "cases" / "orders.csv").read_bytes())
    go_to_its_page(page)
    open_tab(page, "Rows")
    expect_whole_reasons(page)
    page.locator("#row-403").hover()
    dot = page.locator("#portrait [data-row='403']")
    expect(page.locator("#portrait .pointed")).to_have_attribute("cx", dot.get_attribute("cx"))

    page.get_by_role("link", name="Row", exact=True).click()
    expect(page.locator("#row-403")).to_have_count(0)
    dot.click(force=True)
    expect(page.locator("#chosen h2")).to_contain_text("Row 403")
    expect(page.locator("#grid tr[aria-current]")).to_be_in_viewport()
    expect_whole_reasons(page)
    page.get_by_role("button", name="It is normal").click()
    expect(page.locator("#grid tr[aria-current]")).to_contain_text("you said normal")
    expect(dot).to_have_class("listed")
    expect_accessible(page)

    open_tab(page, "Overview")
    page.get_by_label("Show it in links").check()
    expect(page.locator(".notice")).to_contain_text("Anyone with the link")
    page.reload()
    expect(page.get_by_label("Show it in links")).to_be_checked()


def test_a_double_entry_opens_its_twin_and_the_headers_stay_over_their_cells(visit):
    page = visit(width=1200, height=800)
    pick(page, (Path(__file__).parents[1] / "cases" / "entered_twice.csv").read_bytes())
    go_to_its_page(page)
    open_tab(page, "Rows")
    page.locator("#grid .reason").get_by_role("link", name="row 121").click()
    expect(page.locator("#chosen h2")).to_contain_text("Row 121")
    page.keyboard.press("Escape")
    expect(page.locator("#chosen")).to_have_count(0)
    page.goto(page.url.partition("?")[0] + "?tab=rows")
    page.locator("#grid .reason").get_by_role("link", name="row 651").press("Enter")
    expect(page.locator("#chosen h2")).to_contain_text("Row 651")
    lefts = "(cells) => cells.filter((cell) => cell.offsetWidth).map((cell) => cell.getBoundingClientRect().left)"
    headers = page.locator("#grid thead tr > *").evaluate_all(lefts)
    cells = page.locator("#grid tr[aria-current] > *").evaluate_all(lefts)
    assert len(headers) == 3 and cells == headers
    expect_whole_reasons(page)


def test_a_healthy_stretch_is_chosen_by_mouse_keyboard_and_finger_and_a_log_can_be_denied(visit):
    page = visit(width=1200, height=900, touch=True)
    pick(page, pump_csv(2, faults=True).encode())
    page.locator("#upload-place").click()
    chart, learnt = page.locator("#timeline"), page.locator("#healthy")

    def at(share):
        box = page.locator("#timeline .plot").first.bounding_box()
        return {"x": box["x"] + share * box["width"], "y": box["y"] + 20}

    page.mouse.move(**at(0.95))  # It begins and ends on an episode, which must not open.
    page.mouse.down()
    page.mouse.move(**at(0.8), steps=4)
    page.mouse.up()
    page.get_by_role("button", name="Learn from this stretch").click()
    expect(learnt).to_contain_text(re.compile("Learnt from 2025-03-22 14:.* to 2025-03-23 15:"))
    expect(chart.locator(".healthy")).to_be_visible()

    page.locator("#stretch summary").press("Enter")
    page.get_by_role("slider", name="From").press("Home")
    expect(page.get_by_role("slider", name="From")).to_have_attribute("aria-valuetext", "2025-03-17 00:00")
    expect_accessible(page)
    page.get_by_role("button", name="Learn from this stretch").press("Enter")
    expect(learnt).to_contain_text("Learnt from 2025-03-17 00:00 to 2025-03-23")

    finger = page.context.new_cdp_session(page)
    for kind, points in [("touchStart", [0]), *(("touchMove", [share]) for share in (0.1, 0.2, 0.4)), ("touchEnd", [])]:
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [*map(at, points)]})
        page.wait_for_timeout(150)  # After a flick, the browser takes the next tap for the wish to stop it.
    page.get_by_role("button", name="Learn from this stretch").tap()
    expect(learnt).to_contain_text("Learnt from 2025-03-17 00:00 to 2025-03-19 19:")
    expect(page.locator("#episodes")).to_contain_text("It has not ended")
    learnt.click()
    expect(page.get_by_label("Rows to flag")).to_be_visible()

    page.get_by_role("button", name="It is no log").click()
    expect(page.get_by_label("The rows are")).to_be_focused()
    page.get_by_label("The rows are").select_option(label="independent")
    expect(page.locator("#upload-structure")).to_contain_text("Each row is judged by itself")
    go_to_its_page(page)
    expect(page.locator("#log")).to_have_count(0)


def test_an_unknown_log_on_a_dark_phone_is_reviewed_and_its_answers_taken_away(visit):
    page = visit(width=390, height=800, theme="dark")
    pick(page, pump_csv(2, faults=True).encode(), "export.csv")
    expect(page.get_by_role("radio", name="know nothing about")).to_be_checked()
    expect(page.get_by_label("The rows are").locator("option:checked")).to_have_text("Detected: a log")
    page.locator("#upload-place").click()
    expect(page.locator("#timeline")).to_be_visible()
    expect_accessible(page)
    open_tab(page, "Overview")
    expect(page.locator("#verdict")).to_contain_text("of 1,008 rows are suspect")
    expect_accessible(page)

    open_tab(page, "Time")
    page.locator("#episodes tr", has_text="vibration").first.get_by_role("link").click()
    expect(page.locator("#grid mark").first).to_be_visible()
    expect(page.locator("#timeline h3")).to_contain_text(["Score", "vibration"])
    expect_whole_reasons(page)
    page.locator("#grid tbody td").first.click()
    expect(page.locator("#chosen")).to_be_in_viewport()
    expect_accessible(page)
    page.keyboard.press("Escape")
    expect(page.locator("#chosen")).to_have_count(0)

    open_tab(page, "Review")
    question, found = page.locator("#question h2"), page.locator("#found")
    expect(question).to_contain_text("Is row")
    first = question.inner_text()
    for key, tally in [("s", "1 skipped"), ("u", "most suspect row")]:
        expect(page.get_by_role("button", name="Skip")).to_be_enabled()
        page.keyboard.press(key)
        expect(found).to_contain_text(tally)
    expect(question).to_have_text(first)
    page.get_by_role("button", name="Outlier").click()
    expect(found).to_contain_text("1 outlier in 1 answer")
    expect(question).to_contain_text("Is row")
    expect(page.get_by_role("button", name="Skip")).to_be_enabled()
    page.keyboard.press("n")
    expect(found).to_contain_text("in 2 answers")
    page.reload()
    expect(found).to_contain_text("1 outlier in 2 answers")
    expect_accessible(page)

    open_tab(page, "Take it away")
    answers = pd.read_csv(download(page, "The table with 2 answers"))["answer"]
    assert answers[int(re.sub(r"\D", "", first)) - 1] == "outlier"
    expect(page.get_by_role("link", name="The model file")).to_be_visible()
    expect_accessible(page)


def test_normal_rows_check_a_workbook_from_the_sheet_that_lacks_no_column(visit):
    page = visit()
    pick(page, frame(120, 0).drop(columns="state").to_csv(index=False).encode())
    page.get_by_role("radio", name="I know are normal").check()
    expect(page.locator("#upload-summary")).to_contain_text("120 normal rows")
    go_to_its_page(page)

    new = frame(60, 0, seed=1).drop(columns="state")
    new.loc[41, "x2"] = 25
    with pd.ExcelWriter(content := io.BytesIO()) as workbook:
        pd.concat([new, new]).drop(columns="x1").to_excel(workbook, sheet_name="old", index=False)
        new.to_excel(workbook, sheet_name="new", index=False)
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose files").click()
    chooser.value.set_files(as_file(content.getvalue(), "new.xlsx"))
    expect(page.get_by_role("alert")).to_contain_text("x1")
    page.get_by_label("Sheet").select_option(label="new")
    expect(page.locator(".worst li").first).to_contain_text("Row 42 x2 is 25")

    open_tab(page, "Rows")
    page.get_by_label("Find rows").press_sequentially("x2 > 20", delay=120)
    expect(page.locator("#count")).to_have_text("1 row")
    expect(page.get_by_label("Find rows")).to_be_focused()
    page.get_by_role("link", name="42", exact=True).press("Enter")
    expect(page.locator("#chosen")).to_be_focused()
    expect(page.locator("#chosen")).to_contain_text("Normal rows most like it")
    expect_accessible(page)
    open_tab(page, "Take it away")
    assert 42 in pd.read_csv(download(page, "flagged row"))["row"].tolist()


def test_known_outliers_give_advice_and_a_failed_request_resets_its_control(visit):
    page = visit()
    page.get_by_role("button", name="Upload a table").click()
    page.get_by_role("button", name="some known outliers").click()
    expect(page.get_by_role("checkbox", name="benign")).to_be_checked()
    go_to_its_page(page)
    expect(page.locator(".title")).to_contain_text("normal rows are “benign”; outliers are “malignant”")
    expect(page.locator("#verdict")).to_contain_text("of 40 rows are suspect")
    rate = page.get_by_label("False alarms to allow")
    rate.select_option("0.01")
    expect(page.locator("#caught")).to_contain_text("1% of the normal rows")
    page.get_by_text("Compare all").click()
    expect_accessible(page)

    visit.allow("ERR_INTERNET_DISCONNECTED")
    page.context.set_offline(True)
    rate.select_option("0.1")
    expect(page.locator(".notice")).to_contain_text("cannot be reached")
    expect(rate).to_have_value("0.01")
    page.context.set_offline(False)

    flagged = int(page.locator("#verdict h2 strong").inner_text())
    open_tab(page, "Take it away")
    assert 0 < flagged == pd.read_csv(download(page, "All 40 rows"))["outlier"].sum()
    assert "diagnosis" in download(page, "The report").read_text(encoding="utf-8")
    page.get_by_role("link", name="Show on the map").click()
    page.get_by_role("link", name="Open its page").click()
    expect(page.locator("#verdict")).to_be_visible()
