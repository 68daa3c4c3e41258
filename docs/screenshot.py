"""Takes the README's screenshot: the example table on the default atlas. Run `python -m docs.screenshot`."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.explorer import WINDOW, serving
from occdash.web.app import create_app

if __name__ == "__main__":
    with serving(create_app, None) as url, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(viewport=WINDOW)
        page.set_default_timeout(180_000)
        page.goto(url)
        page.get_by_role("button", name="Try an example").click()
        page.get_by_role("button", name="Place it on the map").click()
        page.locator("#advice").wait_for()
        page.mouse.move(0, 0)
        page.wait_for_timeout(3000)  # for the charts
        page.screenshot(path=Path(__file__).with_name("screenshot.png"))
