"""Picking a benchmark on the page, and taking it away."""

from playwright.sync_api import expect

import occdash
from tests.browser.exploring import expect_heading, link_keys, press, wait_for_trace
from tests.browser.uploading import serious_violations


def test_a_pick_from_the_filters_is_drawn_and_taken_away(visit):
    page = visit("atlas=paper&panel=filters&features=1,30", webgl=False)
    press(page, "Pick 20")
    expect_heading(page, "20 picked")
    ids = occdash.pick(20, "paper", max_features=30).ids
    assert wait_for_trace(page, "suite", "trace.x.length")["customdata"] == ids
    assert link_keys(page)["pick"] == "20" and not serious_violations(page, "#panel")
    with page.expect_download() as started:
        press(page, "suite.txt")
    assert occdash.cover(started.value.path(), "paper").suite.ids == ids
    page.locator("#panel").get_by_role("button", name="Copy link").click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    other = visit(url=page.evaluate("navigator.clipboard.readText()"), webgl=False, width=390)
    assert wait_for_trace(other, "suite", "trace.x.length")["customdata"] == ids


def test_a_search_shows_adbench_by_keyboard(visit):
    page = visit("atlas=wide", webgl=False)
    page.get_by_role("searchbox").fill("adbench")
    expect(page.locator("#search-results button").first).to_contain_text("ADBench")
    page.keyboard.press("Enter")
    expect_heading(page, "ADBench")
    wait_for_trace(page, "gaps", "trace.x.length > 100")
