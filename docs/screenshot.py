"""Takes the README's screenshots: the example table's page, and the gallery. `python -m docs.screenshot`."""

import shutil
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.explorer import serving
from occdash.web.app import create_app
from tests.browser.exploring import wait_for_map


def take(page: Page, name: str) -> None:
    page.mouse.move(0, 0)
    page.wait_for_timeout(3000)  # for the charts
    page.screenshot(path=Path(__file__).with_name(name))


if __name__ == "__main__":
    with serving(create_app, None) as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 800})
        page.set_default_timeout(180_000)
        page.goto(url)
        page.get_by_role("button", name="Try an example").click()
        page.locator("#upload-place").click()
        page.locator("#episodes").wait_for()
        page.set_viewport_size({"width": 1200, "height": page.evaluate("document.documentElement.scrollHeight")})
        take(page, "rows.png")

        page = browser.new_page(viewport={"width": 1440, "height": 860})
        page.goto(url)
        wait_for_map(page)
        take(page, "screenshot.png")
