"""Picking a benchmark on the page, and taking it away."""

from playwright.sync_api import expect

import occdash
from tests.browser.exploring import expect_heading, link_keys, press, wait_for_shapes
from tests.browser.uploading import serious_violations


def test_a_pick_from_the_filters_is_drawn_and_taken_away(visit):
    page = visit("atlas=paper&panel=filters&features=1,30")
    press(page, "Pick 20")
    expect_heading(page, "20 picked")
    ids = occdash.pick(20, "paper", max_features=30).ids
    assert [mark["id"] for mark in wait_for_shapes(page, "suite")] == ids
    assert link_keys(page)["pick"] == "20" and not serious_violations(page, "#panel")
    with page.expect_download() as started:
        press(page, "suite.txt")
    assert occdash.cover(started.value.path(), "paper").suite.ids == ids
    page.locator("#panel").get_by_role("button", name="Copy link").click()
    expect(page.get_by_text("Link copied.")).to_be_visible()
    other = visit(url=page.evaluate("navigator.clipboard.readText()"), width=390)
    assert [mark["id"] for mark in wait_for_shapes(other, "suite")] == ids
    assert other.locator("#panel .facts").inner_text() == page.locator("#panel .facts").inner_text()


def test_a_search_shows_adbench_by_keyboard(visit):
    page = visit("atlas=wide")
    page.get_by_role("searchbox").fill("adbench")
    expect(page.locator("#search-results button").first).to_contain_text("ADBench")
    page.keyboard.press("Enter")
    expect_heading(page, "ADBench")
    wait_for_shapes(page, "gap", "shapes.length > 100")


def test_in_the_gallery_a_suites_problems_show_and_no_halo_covers_a_picture(visit):
    page = visit("atlas=wide&map=unfolded&gallery=1&suite=adbench")
    assert len(wait_for_shapes(page, "suite")) > 10
    assert not any(halo.get("fill") for halo in wait_for_shapes(page, "gap"))
