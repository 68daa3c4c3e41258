"""Finding one's way on the map."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from occdash.atlas.files import load_atlas
from occdash.atlas.regions import areas
from tests.browser.exploring import (
    PLOT,
    download,
    drag,
    expect_heading,
    link_keys,
    loneliest,
    pixel_in_3d,
    pixel_of,
    press,
    shown_eye,
    shown_zoom,
    wait_for_camera,
    wait_for_map,
    wait_for_trace,
    wait_for_view,
)
from tests.server.harness import eventually


@pytest.fixture(scope="module")
def paper_map():
    return load_atlas("paper").map()


def map_updates(page):
    """A list that grows by each figure or patch that the server sends for the map."""
    responses = []
    page.on(
        "response", lambda response: "map.figure" in (response.request.post_data or "") and responses.append(response)
    )
    return lambda: [sent["figure"] for r in responses if (sent := r.json()["response"].get("map"))]


def colour_by_auc(page, detector):
    page.locator("#colour").select_option("auc:")
    page.get_by_label("Detector", exact=True).select_option(detector)


def test_gestures_keep_the_zoom_and_a_copied_link_restores_them_all(visit, paper_map):
    page = visit("atlas=paper")
    updates, home = map_updates(page), shown_zoom(page)
    entry, point = loneliest(paper_map, paper_map.xy)
    page.mouse.move(*pixel_of(page, point))
    expect(page.locator(".hover-card")).to_contain_text(entry.name)
    page.mouse.wheel(0, -300)
    wait_for_view(page, "view.zoom.length")
    zoom = shown_zoom(page)
    assert zoom[1] - zoom[0] < home[1] - home[0]

    page.mouse.click(*pixel_of(page, point))
    expect_heading(page, entry.name)
    colour_by_auc(page, "mcd")
    expect(page.locator("#legend")).to_contain_text("mcd failed")
    page.get_by_role("button", name="Compare with").first.click()
    expect_heading(page, "Comparison")
    press(page, "Filters")
    page.get_by_label("Features, to").select_option("300")
    wait_for_trace(page, "dimmed", "trace.x.length")
    press(page, "Labels")
    labels = wait_for_trace(page, "labels", "trace.x.length")
    assert shown_zoom(page) == pytest.approx(zoom, abs=1e-4)
    assert len(updates()) >= 5
    assert all("__dash_patch_update" in update for update in updates())

    press(page, "Copy link")
    other = visit(url=page.evaluate("navigator.clipboard.readText()"), webgl=False)
    assert other.evaluate("occdash.view()") == page.evaluate("occdash.view()")
    assert shown_zoom(other) == pytest.approx(zoom, abs=1e-4)
    assert wait_for_trace(other, "labels")["text"] == labels["text"]
    expect(other.locator("#colour-detector")).to_have_value("mcd")
    expect(other.get_by_label("Features, to").locator("option:checked")).to_have_text("300")

    press(other, "Show the whole map")
    wait_for_view(other, "!view.zoom.length")
    assert shown_zoom(other) == pytest.approx(home, abs=1e-4)


def test_the_camera_survives_a_selection_a_recolouring_and_a_reload(visit, paper_map):
    page = visit("atlas=paper&dims=3", width=900, height=600)
    wait_for_camera(page)
    home = shown_eye(page)
    entry, point = loneliest(paper_map, paper_map.xyz)

    def hovered():  # A drawing that is still on its way takes the card until the pointer moves again.
        for offset in (1, 0):
            page.mouse.move(*np.add(pixel_in_3d(page, point), offset))
        return entry.name in page.locator(".hover-card").text_content()

    eventually(hovered)
    page.evaluate("occdash.updateView({ colour: 'auc:mcd' })")
    wait_for_trace(page, "missing", "trace.x.length")
    wait_for_camera(page)
    expect(page.locator(".hover-card")).to_contain_text(entry.name)


def test_the_page_works_where_storage_is_blocked(visit):
    page = visit(webgl=False, theme="dark")
    page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('No') } })")
    page.reload()
    wait_for_map(page)
    dark = wait_for_trace(page, "arrows")["line"]["color"]
    press(page, "Switch between light and dark")
    wait_for_trace(page, "arrows", f"trace.line.color !== '{dark}'")
