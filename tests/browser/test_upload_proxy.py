"""The dashboard behind nginx, configured as the manual says."""

import os
import re
import shutil
import socket
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.uploading import confirm, pick
from tests.server.harness import eventually, table


@pytest.fixture
def proxied(site, tmp_path):
    executable = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if executable is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The proxy test needs nginx.")
    manual = (Path(__file__).parents[2] / "docs" / "server.md").read_text(encoding="utf-8")
    location = re.search(r"(?s)```nginx\n(.*?)```", manual)[1].replace("127.0.0.1:8050", urlsplit(site.url).netloc)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    folders = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (tmp_path / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {} "
        f"http {{ access_log off; {folders} server {{ listen 127.0.0.1:{port}; {location} }} }}"
    )
    with subprocess.Popen([executable, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            eventually(lambda: nginx.poll() is not None or psutil.Process(nginx.pid).net_connections())
            yield f"http://127.0.0.1:{port}/tools/occdash/"
        finally:
            nginx.kill()


def test_uploads_links_and_downloads_work_under_a_prefix(proxied, visit):
    page = visit(url=proxied)
    pick(page, table() + b"\n" * 1_100_000)  # More than nginx takes by default.
    confirm(page)
    assert page.url.startswith(f"{proxied}?")
    other = visit(url=page.url)
    expect(other.locator("#panel h2")).to_have_text("table.csv")
    other.get_by_role("link", name="Open its page").click()
    other.get_by_role("link", name="Take it away").click()
    with other.expect_download() as report:
        other.get_by_role("link", name="The report").click()
    assert report.value.suggested_filename == "table-report.html"
