"""The map as one file: on the disk, in a frame, and in a notebook."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

import occdash
from occdash.cli import main
from tests.browser.exploring import (
    download,
    drag,
    expect_heading,
    link_keys,
    loneliest,
    pixel_of,
    press,
    shown_zoom,
    wait_for_tiles,
    wait_for_trace,
    wait_for_view,
)
from tests.browser.uploading import confirm, pick, serious_violations
from tests.server.harness import eventually, table

NAME = '<img src=x onerror="console.error(1)"> &amp; %{x} <b>'


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "paper.html"
    occdash.show(atlas="paper").save(path)
    return path


def test_it_is_alive_from_the_disk_and_keeps_its_view_in_its_address(visit, saved):
    paper = occdash.load_atlas("paper")
    page = visit(url=saved.as_uri(), width=1280, height=800)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    tile = wait_for_tiles(page)[5]
    page.mouse.move(*tile["middle"])
    expect(page.locator(".hover-card canvas")).to_have_attribute("data-portrait", paper.portrait(tile["id"]).to_text())

    press(page, "2D")
    wait_for_trace(page, "regions", "trace.text.length")
    entry, point = loneliest(paper.map(), paper.map().xy)
    page.mouse.move(*pixel_of(page, point))
    expect(page.locator(".hover-card")).to_contain_text(entry.name)
    page.mouse.click(*pixel_of(page, point))
    expect_heading(page, entry.name)
    nearest = [paper.by_id[near.id].name for near in paper.map().neighbours(entry.profile)]
    expect(page.locator("#panel .tile > span")).to_have_text(nearest)
    assert serious_violations(page, "body") == []

    page.get_by_label("Colour").select_option("auc:")
    page.get_by_label("Detector", exact=True).select_option("mcd")
    failed = sum("mcd" in one.profile.failures for one in paper.entries)
    wait_for_trace(page, "missing", f"trace.x.length === {failed}")
    expect(page.locator("#legend")).to_contain_text("AUC of mcd")

    page.keyboard.press("Tab")
    page.get_by_role("searchbox").fill("iris")
    wait_for_trace(page, "dimmed", f"trace.x.length === {len(paper.entries) - 3}")
    page.get_by_role("searchbox").press("Enter")
    expect_heading(page, "Iris, setosa")
    press(page, "Zoom in")
    drag(page, (300, 300), (340, 320))
    wait_for_view(page, f"view.zoom.length && Math.abs(view.zoom[0] - {shown_zoom(page)[0]}) < 1e-4")

    other = visit(url=page.url, width=1280, height=800, theme="dark")
    expect_heading(other, "Iris, setosa")
    assert shown_zoom(other) == pytest.approx(shown_zoom(page), abs=0.003)
    press(page, "3D")
    assert wait_for_trace(page, "selected", "trace.type === 'scatter3d'")["z"] == pytest.approx(
        [paper.map().xyz[paper.map().index["iris.iris-setosa"], 2]], abs=1e-5
    )
    page.go_back()
    wait_for_view(page, "view.dims === 2")
    assert requests == []


def test_a_damaged_link_falls_back_with_a_notice_at_phone_width(visit, saved):
    page = visit(url=f"{saved.as_uri()}#colour=red&select=constructor&zoom=1,0,x&dims=3", width=390, webgl=False)
    expect(page.locator(".notice")).to_have_count(3)
    expect(page.locator("#caption")).to_contain_text("Axis 1 of the 3D map")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert link_keys(page) == {"v": "1", "atlas": "paper", "dims": "3"}


def test_it_works_in_a_frame_that_may_only_run_scripts(visit, saved):
    host = saved.with_name("host.html")
    host.write_text(
        '<iframe sandbox="allow-scripts" src="paper.html#select=sonar.rock" width=1000 height=700></iframe>'
    )
    frame = visit(url=host.as_uri(), webgl=False).frame_locator("iframe")
    frame.locator("#panel .tile").first.click()
    expect(frame.locator("#panel h2")).not_to_have_text(occdash.load_atlas("paper").by_id["sonar.rock"].name)
    expect(frame.locator("#map .point").first).to_be_visible()


def test_a_local_link_offers_the_file_which_holds_the_upload_and_its_name_as_text(
    visit, site, small_atlas_folder, tmp_path, monkeypatch
):
    page = visit(webgl=False)
    pick(page, table(outliers=0), f"{NAME}.csv")
    upload = confirm(page)
    name = page.locator("#panel h2").inner_text()
    assert "<img" in name
    press(page, "Copy link")
    expect(page.locator(".notice")).to_contain_text("Others cannot open it")
    with page.expect_download() as started:
        press(page, "Save the file")
    started.value.save_as(tmp_path / "button.html")
    monkeypatch.setenv("OCCDASH_HOME", str(site.home))
    command = ["export", "--html", str(tmp_path / "command.html"), "--view", page.url]
    assert main([*command, "--atlas", str(small_atlas_folder)]) == 0

    for file in ("button.html", "command.html"):
        other = visit(url=(tmp_path / file).as_uri(), webgl=False)
        expect_heading(other, name)
        assert wait_for_trace(other, "uploads")["x"] == wait_for_trace(page, "uploads")["x"]
        assert upload not in other.url and other.locator(".sitter").count() == 0
        press(other, "Close")
        expect(other.locator("#panel .item span").first).to_have_text(name)
        assert other.locator("img").count() == 0


def test_a_picture_for_a_column_has_its_size_and_no_text_beyond_its_edge(visit):
    page = visit("atlas=paper&colour=domain&select=breast-wisconsin.benign&labels=1", theme="dark", webgl=False)
    press(page, "Export")
    page.get_by_label("Size of the picture").select_option("column")
    press(page, "Title")
    page.keyboard.press("Escape")
    svg = download(page, "Map as SVG").decode()
    assert 'width="88mm"' in svg and "one-class problems" not in svg and "rgb(16, 18, 23)" not in svg
    page.goto("about:blank")
    page.set_content(svg)
    beyond = """() => {
      const edge = document.querySelector("svg").getBoundingClientRect();
      const texts = [...document.querySelectorAll("text")].filter((text) => text.textContent);
      const outside = ({ left, right, top, bottom }) =>
        left < edge.left || right > edge.right || top < edge.top || bottom > edge.bottom;
      return texts.filter((text) => outside(text.getBoundingClientRect())).length;
    }"""
    assert page.evaluate(beyond) == 0 and page.locator("text").count() > 20


CELLS = [
    "import occdash\nfrom sklearn.datasets import load_iris\n"
    "placed = occdash.place(load_iris(as_frame=True).frame, label='target', target=1, atlas=ATLAS, jobs=1)\nplaced",
    "occdash.show(placements={'Versicolor': placed})",
]


@pytest.fixture
def notebook(tmp_path, small_atlas_folder):
    """The address of a notebook that has not been run, in a Jupyter of its own."""
    sources = [cell.replace("ATLAS", repr(str(small_atlas_folder))) for cell in CELLS]
    empty = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    document = {"cells": [empty | {"source": text} for text in sources], "metadata": kernel}
    (tmp_path / "map.ipynb").write_text(json.dumps(document | {"nbformat": 4, "nbformat_minor": 4}))
    folders = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    folders |= {"IPYTHONDIR": str(tmp_path / "ipython"), "PYTHONPATH": str(Path(occdash.__file__).parents[1])}
    command = [sys.executable, "-m", "notebook", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | folders, stderr=subprocess.DEVNULL) as jupyter:
        [running] = eventually(
            lambda: [path for path in tmp_path.glob("RUNTIME/jpserver-*.json") if path.stat().st_size]
        )
        server = json.loads(running.read_text())
        yield f"{server['url']}notebooks/map.ipynb?token={server['token']}"
        jupyter.terminate()


def test_a_notebook_shows_a_placement_with_its_map_and_draws_the_page(visit, notebook):
    # Jupyter's own, and those of Dash's extension to it.
    for complaint in ("Failed to load resource", "/static/notebook/", "jupyterlab_dash", "opening new comm"):
        visit.allow(complaint)
    page = visit(url=notebook, webgl=False)
    expect(page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]")).to_be_attached()

    def started():
        """Jupyter shows an idle kernel a moment before it has one, and drops what is run until then."""
        page.locator(".jp-Cell .cm-content").first.click()
        for _ in CELLS:
            page.keyboard.press("Shift+Enter")
        page.wait_for_timeout(1000)
        return all(re.search(r"[*\d]", text) for text in page.locator(".jp-InputPrompt").all_inner_texts()[:2])

    eventually(started)
    image = page.get_by_alt_text(re.compile("Its place on the map"))
    expect(image).to_have_js_property("naturalWidth", 520)
    frame = page.frame_locator(".jp-OutputArea iframe")
    expect(frame.locator("#panel h2")).to_have_text("Versicolor")
    frame.get_by_role("button", name="Gallery").click()
    expect(frame.locator("canvas.gallery")).to_be_visible()
    expect(frame.get_by_role("button", name="Copy link")).to_be_hidden()
