"""A link gives away only the uploads that its sender sees."""

from playwright.sync_api import expect

from tests.browser.exploring import link_keys, press, wait_for_map, wait_for_trace, wait_for_view
from tests.browser.uploading import confirm, pick
from tests.server.harness import table


def copied(page):
    press(page, "Copy link")
    return page.evaluate("navigator.clipboard.readText()")


def test_a_link_holds_only_the_uploads_on_show_and_says_which(visit):
    page = visit(webgl=False)
    pick(page, table(outliers=0), "private.csv")
    private = confirm(page)
    wait_for_view(page, "view.map === 'targets-only'")
    pick(page, table(), "pumps.csv")
    page.get_by_label("Label column").select_option(label="state")
    expect(page.get_by_role("checkbox", name="good 40 rows")).to_be_checked()
    pumps = confirm(page)
    wait_for_view(page, "view.map === 'all-rows'")
    page.wait_for_function(f"!location.href.includes('{private}')")

    assert pumps in copied(page)
    assert private not in copied(page)
    expect(page.locator(".notice").last).to_contain_text("column names of pumps.csv, but no rows")

    page.reload()  # the sender's own tab still knows both
    wait_for_map(page)
    press(page, "Targets only")
    wait_for_trace(page, "uploads", "trace.x.length === 2")
    page.wait_for_function(f"location.href.includes('{private}')")
    press(page, "Take it off the map")
    assert link_keys(page)["uploads"] == private
    page.go_back()
    wait_for_trace(page, "uploads", "trace.x.length === 2")
