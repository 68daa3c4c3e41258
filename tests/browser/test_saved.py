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
    choose_size,
    download,
    drag,
    expect_heading,
    link_keys,
    loneliest,
    open_link,
    overlapping,
    pixel_of,
    press,
    shown_zoom,
    wait_for_shapes,
    wait_for_view,
)
from tests.browser.uploading import confirm, pick, serious_violations
from tests.server.harness import eventually, frame, table

NAME = '<img src=x onerror="console.error(1)"> &amp; %{x} <b>'


def drawn_star(page):
    press(page, "2D")
    return wait_for_shapes(page, "upload", "shapes[0]?.point")[0]["point"]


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
    tile = wait_for_shapes(page, "tile")[5]
    page.mouse.move(*tile["middle"])
    expect(page.locator(".hover-card canvas")).to_have_attribute("data-portrait", paper.portrait(tile["id"]).to_text())

    press(page, "2D")
    press(page, "Paper's map")
    wait_for_view(page, "view.map === 'all-rows' && !view.gallery")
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
    wait_for_shapes(page, "missing", f"shapes.length === {failed}")
    expect(page.locator("#legend")).to_contain_text("AUC of mcd")

    page.keyboard.press("Tab")
    page.get_by_role("searchbox").fill("iris")
    wait_for_shapes(page, "dimmed", f"shapes.length === {len(paper.entries) - 3}")
    page.get_by_role("searchbox").press("Enter")
    expect_heading(page, "Iris, setosa")
    press(page, "Zoom in")
    drag(page, (300, 300), (340, 320))
    wait_for_view(page, f"view.zoom.length && Math.abs(view.zoom[0] - {shown_zoom(page)[0]}) < 1e-4")

    other = visit(url=page.url, width=1280, height=800, theme="dark")
    expect_heading(other, "Iris, setosa")
    assert shown_zoom(other) == pytest.approx(shown_zoom(page), abs=0.003)
    press(page, "3D")
    [ring] = wait_for_shapes(page, "selected", "shapes[0]?.point.length === 3")
    assert ring["point"] == pytest.approx(paper.map().xyz[paper.map().index["iris.iris-setosa"]], abs=1e-5)
    page.go_back()
    wait_for_view(page, "view.dims === 2")
    press(page, "Filters")
    page.locator("[data-toggle=domain][data-item=speech]").click()
    expect_heading(page, "11 of 91 problems")
    assert requests == [] and "table" not in page.locator("#map").get_attribute("aria-label")


def test_its_panels_are_those_of_the_dashboard(visit, saved):
    live = visit("atlas=paper")
    page = visit(url=saved.as_uri())
    faces = {"select=sonar.rock": "Sonar", "panel=detectors&detector=mcd": "mcd", "panel=about": "How it works"}
    for keys, heading in faces.items():
        open_link(live, f"v=1&atlas=paper&{keys}")
        page.goto(f"{saved.as_uri()}#v=1&{keys}")
        for one in (live, page):
            expect(one.locator("#panel h2")).to_contain_text(heading)
        on_live, on_saved = (set(one.locator("#panel :is(p, dd, .rank)").all_text_contents()) for one in (live, page))
        assert len(on_saved) > 8 and [text for text in on_saved if text not in " ".join(on_live)] == []


def test_the_names_of_uploads_at_one_place_do_not_print_over_each_other(visit, small_atlas, tmp_path):
    placed = occdash.place(frame(), label="state", target="good", atlas=small_atlas, jobs=1)
    occdash.show(placements={f"Table {number}": placed for number in range(12)}).save(tmp_path / "map.html")
    page = visit(url=(tmp_path / "map.html").as_uri())
    assert not overlapping(wait_for_shapes(page, "name", "shapes.length === 12"))


def test_a_damaged_link_falls_back_with_a_notice_at_phone_width(visit, saved):
    page = visit(url=f"{saved.as_uri()}#colour=red&select=constructor&zoom=1,0,x&dims=3", width=390)
    expect(page.locator(".notice")).to_have_count(3)
    wait_for_shapes(page, "floor")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert link_keys(page) == {"v": "1", "atlas": "paper", "dims": "3"}


def test_it_works_in_a_frame_that_may_only_run_scripts(visit, saved):
    host = saved.with_name("host.html")
    host.write_text(
        '<iframe sandbox="allow-scripts" src="paper.html#select=sonar.rock" width=1000 height=700></iframe>'
    )
    inner = visit(url=host.as_uri()).frame_locator("iframe")
    inner.locator("#panel .tile").first.click()
    expect(inner.locator("#panel h2")).not_to_have_text(occdash.load_atlas("paper").by_id["sonar.rock"].name)
    expect(inner.locator("#map")).to_have_attribute("aria-busy", "false")


def test_a_local_link_offers_the_file_which_holds_the_upload_and_its_name_as_text(
    visit, site, small_atlas_folder, tmp_path, monkeypatch
):
    page = visit()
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
        other = visit(url=(tmp_path / file).as_uri())
        expect_heading(other, name)
        assert drawn_star(other) == drawn_star(page)
        assert upload not in other.url and other.locator(".sitter").count() == 0
        press(other, "Close")
        expect(other.locator("#panel .item span").first).to_have_text(name)
        assert other.locator("img").count() == 0


def test_a_picture_for_a_column_has_its_size_and_no_text_beyond_its_edge(visit):
    page = visit("atlas=paper&colour=domain&select=breast-wisconsin.benign&labels=1", theme="dark")
    choose_size(page, "column")
    press(page, "Export")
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


def test_a_notebook_shows_a_placement_with_its_map_and_draws_the_page(visit, notebook, tmp_path):
    # Jupyter's own, and those of Dash's extension to it.
    for complaint in ("Failed to load resource", "/static/notebook/", "jupyterlab_dash", "opening new comm"):
        visit.allow(complaint)
    page = visit(url=notebook)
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
    inner = page.frame_locator(".jp-OutputArea iframe")
    expect(inner.locator("#panel h2")).to_have_text("Versicolor")
    inner.get_by_role("button", name="Gallery").click()
    expect(inner.locator("#caption")).to_contain_text("Each picture")
    expect(inner.get_by_role("button", name="Copy link")).to_be_hidden()
    still = page.get_by_alt_text(re.compile("A still picture"))
    expect(still).to_be_hidden()

    # A colleague's Jupyter has not signed the notebook, and so strips the frame.
    saved_notebook = tmp_path / "map.ipynb"
    eventually(
        lambda: page.keyboard.press("Control+s") or "occdash-still" in saved_notebook.read_text(encoding="utf-8")
    )
    (tmp_path / "theirs.ipynb").write_text(
        saved_notebook.read_text(encoding="utf-8").replace("placed", "theirs"), "utf-8"
    )
    page = visit(url=notebook.replace("map.ipynb", "theirs.ipynb"))
    expect(page.get_by_alt_text(re.compile("A still picture"))).to_have_js_property("naturalWidth", 680)
    expect(page.get_by_alt_text(re.compile("A still picture"))).to_be_visible()
    expect(page.locator(".jp-OutputArea iframe")).to_have_count(0)
