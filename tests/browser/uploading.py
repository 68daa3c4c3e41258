"""Going through the upload dialog as a user does."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.exploring import wait_for_map


def as_file(content, name="table.csv"):
    return {"name": name, "mimeType": "text/csv", "buffer": content}


def pick(page, content, name="table.csv"):
    page.get_by_role("button", name="Upload a table").click()
    page.locator("#upload-file").set_input_files(as_file(content, name))
    expect(page.locator("#upload-preview")).to_be_visible()


def go_to_its_page(page):
    """Returns the upload's id once its overview has the map."""
    before = page.url
    page.locator("#upload-place").click()
    page.wait_for_url(lambda url: url != before and "/table/" in url)
    page.locator("#tab-overview").click()
    expect(page.locator("#region")).to_be_visible()
    expect(page.locator(".job[data-status=running], .job[data-status=queued]")).to_have_count(0)
    return page.locator("body").get_attribute("data-upload-id")


def confirm(page):
    """Returns the upload's id once it is placed, and the page is back on the map."""
    upload = go_to_its_page(page)
    page.get_by_role("link", name="Show on the map").click()
    wait_for_map(page)
    expect(page.get_by_role("link", name="Open its page")).to_be_visible()
    return upload


def serious_violations(page, selector):
    found = Axe().run(page, selector).response["violations"]
    return [(item["id"], item["nodes"][0]["html"]) for item in found if item["impact"] in ("serious", "critical")]
