"""A link gives away only the uploads that its sender sees."""

from playwright.sync_api import expect

from tests.browser.exploring import VIEWER, link_keys, press, wait_for_map, wait_for_shapes, wait_for_view
from tests.browser.uploading import confirm, pick
from tests.server.harness import table


def copied(page):
    press(page, "Copy link")
    return page.evaluate("navigator.clipboard.readText()")


def test_a_link_holds_only_the_uploads_on_show_and_says_which(visit):
    page = visit("atlas=small")
    pick(page, table(outliers=0), "private.csv")
    private = confirm(page)
    wait_for_view(page, "view.map === 'targets-only'")
    pick(page, table(), "pumps.csv")
    page.get_by_label("Label column").select_option(label="state")
    expect(page.get_by_role("checkbox", name="good 40 rows")).to_be_checked()
    pumps = confirm(page)
    wait_for_view(page, "view.map === 'unfolded'")
    page.wait_for_function(f"!location.href.includes('{private}')")

    assert pumps in copied(page)
    assert private not in copied(page)
    expect(page.locator(".notice").last).to_contain_text("column names of pumps.csv, but no rows")

    page.reload()  # the sender's own tab still knows both
    wait_for_map(page)
    press(page, "Targets only")
    wait_for_shapes(page, "upload", "shapes.length === 2")
    page.wait_for_function(f"location.href.includes('{private}')")
    press(page, "Take it off the map")
    assert link_keys(page)["uploads"] == private
    page.go_back()
    wait_for_shapes(page, "upload", "shapes.length === 2")


def test_others_get_an_uploads_portrait_only_while_its_owner_shows_it(visit):
    owner = visit()
    pick(owner, table(outliers=0), "private.csv")
    confirm(owner)
    portrait = owner.locator(".sitter canvas").get_attribute("data-portrait")

    def seen_by_another():
        page = visit(url=owner.url)
        expect(page.get_by_text("detectors have")).to_be_visible()
        expect(page.get_by_role("button", name="Show it in links")).to_have_count(0)
        in_figure = portrait in page.evaluate(f"JSON.stringify({VIEWER}.data)")
        return page.locator(".sitter canvas").count(), in_figure

    assert seen_by_another() == (0, False)
    for said, seen in [("Anyone with the link sees it.", (1, True)), ("Only you see it.", (0, False))]:
        press(owner, "Show it in links")
        expect(owner.get_by_text(said)).to_be_visible()
        assert seen_by_another() == seen


def test_the_notice_of_a_copied_link_goes_away(visit):
    page = visit()
    page.clock.install()
    press(page, "Copy link")
    expect(page.locator(".notice")).to_contain_text("Link copied")
    page.clock.run_for(30_000)
    expect(page.locator(".notice")).to_have_count(0)
