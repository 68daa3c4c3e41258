"""A real browser on a real server. A page fails its test by any console error or request to another host."""

import os
import re
import shutil
import threading
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright
from waitress import create_server

from occdash.web.app import create_app
from tests.browser.exploring import wait_for_map

PATIENCE_MS = 60_000


@dataclass(frozen=True)
class Site:
    url: str
    home: Path


@pytest.fixture(scope="session")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    executable = next(filter(None, map(shutil.which, names)), None)
    if executable is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The browser tests need Chromium on PATH.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture(scope="session")
def site(browser, small_atlas_folder, tmp_path_factory):
    """The dashboard under a path prefix, with the small atlas as its default."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OCCDASH_HOME", str(home := tmp_path_factory.mktemp("site")))
        app = create_app(small_atlas_folder, prefix="/tools/occdash/")
    server = create_server(app.server, host="127.0.0.1", port=0, threads=8)
    threading.Thread(target=server.run, daemon=True).start()
    return Site(f"http://127.0.0.1:{server.effective_port}/tools/occdash/", home)


class Visitor:
    """Opens each page in a browser context of its own, as another person would."""

    def __init__(self, browser, url):
        self.browser, self.url = browser, url
        self.contexts, self.complaints, self.allowed = [], [], []

    def __call__(self, query="", width=1440, height=900, theme="light", url=None, motion=False, touch=False):
        """Without `motion`, the visitor prefers reduced motion, and so no test waits for points to move."""
        address = url or f"{self.url}?{query}"
        context = self.browser.new_context(
            viewport={"width": width, "height": height},
            color_scheme=theme,
            has_touch=touch,
            reduced_motion="no-preference" if motion else "reduce",
            permissions=["clipboard-read", "clipboard-write"],
        )
        context.set_default_timeout(PATIENCE_MS)
        self.contexts.append(context)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and self.complaints.append(message.text))
        page.on("pageerror", lambda error: self.complaints.append(error.stack))
        page.on("request", lambda request: self._check_host(request.url, address))
        page.goto(address)
        if not re.search("/playground|/notebooks/|/host", address):
            wait_for_map(page)
        return page

    def allow(self, text):
        """Expect console errors that hold this text."""
        self.allowed.append(text)

    def leave(self):
        unexpected = [said for said in self.complaints if not any(text in said for text in self.allowed)]
        for context in self.contexts:
            context.close()
        assert not unexpected

    def _check_host(self, requested, address):
        if not requested.startswith(("data:", "blob:")) and urlsplit(requested).netloc != urlsplit(address).netloc:
            self.complaints.append(f"An outside request: {requested}")


@pytest.fixture
def visit(browser, site):
    visitor = Visitor(browser, site.url)
    yield visitor
    visitor.leave()
