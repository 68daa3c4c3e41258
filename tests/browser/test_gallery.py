"""The map as portraits."""

import struct
import zlib
from collections import Counter
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from occdash import load_atlas
from tests.browser.exploring import (
    choose_size,
    download,
    drag,
    expect_heading,
    link_keys,
    press,
    texts_of,
    wait_for_shapes,
    wait_for_view,
)

INK = "(canvas) => canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"


def overlapping(tiles):
    pairs = combinations(tiles, 2)
    return [
        one["id"] for one, other in pairs if np.abs(np.subtract(one["middle"], other["middle"])).max() < one["size"]
    ]


def test_it_stands_for_every_problem_and_hovers_pans_and_zooms_without_the_server(visit):
    wide = load_atlas("wide")
    page = visit("atlas=wide&gallery=1")
    expect(page.get_by_role("button", name="Try an example")).to_be_visible()
    page.wait_for_load_state("networkidle")
    first = wait_for_shapes(page, "tile")
    assert sum(tile["members"] for tile in first) == len(wide.entries)
    assert not overlapping(first)
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    crowded = max(first, key=lambda tile: tile["members"])
    page.mouse.move(*crowded["middle"])
    expect(page.locator(".hover-card")).to_contain_text(wide.by_id[crowded["id"]].name)
    expect(page.locator(".hover-card canvas")).to_have_attribute(
        "data-portrait", wide.portrait(crowded["id"]).to_text()
    )
    page.wait_for_function(INK, arg=page.locator(".hover-card canvas").element_handle())

    for _ in range(2):
        press(page, "Zoom in")
    closer = wait_for_shapes(page, "tile", f"shapes.every((tile) => tile.members < {crowded['members']})")
    assert len({tile["id"] for tile in closer} - {tile["id"] for tile in first}) > 20
    assert not overlapping(closer)
    (x, y), middle = crowded["middle"], closer[len(closer) // 2]
    drag(page, (x, y), (x + 30, y))
    moved = f"tile.id === '{middle['id']}' && Math.abs(tile.middle[0] - {middle['middle'][0] + 30}) < 2"
    wait_for_shapes(page, "tile", f"shapes.some((tile) => {moved})")
    assert requests == []
    assert link_keys(page).keys() == {"v", "atlas", "gallery", "zoom"}


def test_a_portrait_selects_its_problem_and_two_that_are_compared_both_show(visit):
    paper = load_atlas("paper")
    page = visit("atlas=paper&gallery=1")
    page.wait_for_load_state("networkidle")
    tile = max(wait_for_shapes(page, "tile"), key=lambda tile: tile["members"])
    page.mouse.click(*tile["middle"])
    expect_heading(page, paper.by_id[tile["id"]].name)
    page.wait_for_function(INK, arg=page.locator(".sitter canvas").element_handle())

    page.get_by_role("button", name="Compare with").first.click()
    wait_for_view(page, "view.compare")
    both = [tile["id"], link_keys(page)["compare"]]
    assert not overlapping(
        wait_for_shapes(page, "tile", f"{both}.every((id) => shapes.some((tile) => tile.id === id))")
    )
    press(page, "Neighbours")
    wait_for_shapes(page, "tile", "!shapes.length")
    press(page, "Gallery")
    wait_for_view(page, "view.gallery && view.layout === 'mds'")


@pytest.mark.parametrize("tool", ["box", "lasso"])
def test_an_outline_round_every_picture_selects_every_problem(visit, tool):
    page = visit("atlas=paper&gallery=1")
    middles = np.array([tile["middle"] for tile in wait_for_shapes(page, "tile")])
    press(page, f"Select with a {tool}")
    left, top = (middles.min(axis=0) - 3).tolist()
    right, bottom = (middles.max(axis=0) + 3).tolist()
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    drag(page, *(corners if tool == "lasso" else corners[::2]))
    expect_heading(page, "91 problems")


def test_the_first_screen_names_both_directions_and_shows_many_families(visit):
    wide = load_atlas("wide")
    page = visit("atlas=wide&map=unfolded&gallery=1")
    ends = ["← classes overlap", "classes apart →", "← many rows for each feature", "few rows for each feature →"]
    assert sorted(texts_of(page, "direction")) == sorted(ends)
    assert {"0.6", "0.9"} <= set(texts_of(page, "tick"))
    families = Counter(wide.by_id[tile["id"]].family for tile in wait_for_shapes(page, "tile"))
    assert len(families) > 40 and max(families.values()) <= 2


def test_a_picture_has_the_tiles_of_the_screen_unfaded_and_its_true_size(visit):
    page = visit("atlas=paper&gallery=1&select=iris.iris-setosa")
    on_screen = [load_atlas("paper").by_id[tile["id"]].name for tile in wait_for_shapes(page, "tile")]
    choose_size(page, "column")
    svg = ElementTree.fromstring(download(page, "Map as SVG"))
    names = [" ".join(element.itertext()) for element in svg if element.get("class") == "name"]
    assert [name[:6] for name in names] == [name[:6] for name in on_screen]
    assert not any(element.get("opacity") for element in svg if element.get("class") == "portrait")

    png = download(page, "Map as PNG")
    [width] = struct.unpack_from(">I", png, 16)
    start = png.index(b"pHYs")
    per_metre, _, unit, checksum = struct.unpack_from(">IIBI", png, start + 4)
    assert (round(1000 * width / per_metre), round(0.0254 * per_metre), unit) == (88, 600, 1)
    assert checksum == zlib.crc32(png[start : start + 13])
