"""Going through the upload dialog as a user does."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def as_file(content, name="table.csv"):
    return {"name": name, "mimeType": "text/csv", "buffer": content}


def pick(page, content, name="table.csv"):
    page.get_by_role("button", name="Upload a table").click()
    page.locator("#upload-file").set_input_files(as_file(content, name))
    expect(page.locator("#upload-preview")).to_be_visible()


def confirm(page):
    """Returns the upload's id once it is placed and has its advice."""
    page.get_by_role("button", name="Place it on the map").click()
    expect(page.locator("#advice")).to_be_visible()
    return page.evaluate("occdash.view().select[0]")


def serious_violations(page, selector):
    found = Axe().run(page, selector).response["violations"]
    return [(item["id"], item["nodes"][0]["html"]) for item in found if item["impact"] in ("serious", "critical")]
