"""The portfolio, the map of the detectors and a comparison, on the dashboard and in a saved page."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import occdash
from occdash.atlas.suites.selection import Selection
from occdash.comparison.running import Outcome
from tests.browser.exploring import expect_heading, link_keys, press, wait_for_shapes
from tests.browser.uploading import serious_violations


@pytest.mark.parametrize("is_saved", [False, True])
def test_by_keyboard_from_a_comparison_to_the_portfolio_and_a_detector(visit, small_atlas, tmp_path, is_saved):
    suite = occdash.Suite("some", small_atlas, small_atlas.entries[:5])
    compared = occdash.Compared(suite, Selection(), {"mine": (Outcome(0.9, "", 1, False),) * 5}, {})
    if is_saved:
        occdash.show(compared).save(tmp_path / "map.html")
    page = visit(urlsplit(compared.link()).fragment, url=(tmp_path / "map.html").as_uri() if is_saved else None)
    wait_for_shapes(page, "problem", "shapes.length === 5")
    expect(page.locator("#colour")).to_have_value("lead:mine")
    expect(page.locator("#legend")).to_contain_text("not compared (7)")

    def enter(name):
        page.get_by_role("button", name=name, exact=True).press("Enter")

    enter("Detectors")
    enter("2 members")
    enter("Colour the map by the best member")
    chosen = occdash.portfolio(2, small_atlas)
    expect(page.locator("#panel")).to_contain_text(chosen.headline)
    expect(page.locator("#colour-key")).to_contain_text("".join(chosen.detectors))
    assert {"members": "2", "colour": "winner"}.items() <= link_keys(page).items()
    press(page, "Real anomalies")
    expect(page.locator("#colour-key")).to_contain_text("chosen for the filtered problems")
    press(page, "All")
    expect(page.locator("#panel")).to_contain_text(chosen.headline)
    assert not serious_violations(page, "#panel")

    enter("nn")
    expect_heading(page, "nn")
    expect(page.locator(".detector-map .chosen")).to_be_focused()
    press(page, "Real anomalies")
    expect(page.locator("#panel")).to_contain_text("by the filter: real anomalies")
    press(page, "All")
    page.get_by_role("searchbox").fill("blobs 1")
    remark = "no figures for your own filters" if is_saved else "by the filter: search"
    expect(page.locator("#panel").get_by_text(remark)).to_be_in_viewport()
    page.get_by_role("searchbox").fill("")
    page.locator("#colour").select_option("lead:mine")
    wait_for_shapes(page, "dimmed", "shapes.length === 7")
