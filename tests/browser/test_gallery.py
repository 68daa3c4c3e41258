"""The map as portraits."""

from itertools import combinations

import numpy as np
from playwright.sync_api import expect

from occdash import load_atlas
from tests.browser.exploring import (
    PLOT,
    download,
    drag,
    expect_heading,
    link_keys,
    press,
    wait_for_tiles,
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
    page = visit("atlas=wide&gallery=1", webgl=False)
    expect(page.get_by_role("button", name="Try an example")).to_be_visible()
    page.wait_for_load_state("networkidle")
    first = wait_for_tiles(page)
    assert sum(1 + tile["others"] for tile in first) == len(wide.entries)
    assert not overlapping(first)
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    crowded = max(first, key=lambda tile: tile["others"])
    page.mouse.move(*crowded["middle"])
    expect(page.locator(".hover-card")).to_contain_text(wide.by_id[crowded["id"]].name)
    expect(page.locator(".hover-card canvas")).to_have_attribute(
        "data-portrait", wide.portrait(crowded["id"]).to_text()
    )
    page.wait_for_function(INK, arg=page.locator(".hover-card canvas").element_handle())

    for _ in range(2):
        press(page, "Zoom in")
    closer = wait_for_tiles(page, f"tiles.every((tile) => tile.others < {crowded['others']})")
    assert len({tile["id"] for tile in closer} - {tile["id"] for tile in first}) > 20
    assert not overlapping(closer)
    (x, y), middle = crowded["middle"], closer[len(closer) // 2]
    drag(page, (x, y), (x + 30, y))
    moved = f"tile.id === '{middle['id']}' && Math.abs(tile.middle[0] - {middle['middle'][0] + 30}) < 2"
    wait_for_tiles(page, f"tiles.some((tile) => {moved})")
    assert requests == []
    assert link_keys(page).keys() == {"v", "atlas", "gallery", "zoom"}


def test_a_portrait_selects_its_problem_and_two_that_are_compared_both_show(visit):
    paper = load_atlas("paper")
    page = visit("atlas=paper&gallery=1", webgl=False)
    page.wait_for_load_state("networkidle")
    tile = max(wait_for_tiles(page), key=lambda tile: tile["others"])
    page.mouse.click(*tile["middle"])
    expect_heading(page, paper.by_id[tile["id"]].name)
    page.wait_for_function(INK, arg=page.locator(".sitter canvas").element_handle())

    page.get_by_role("button", name="Compare with").first.click()
    wait_for_view(page, "view.compare")
    both = [tile["id"], link_keys(page)["compare"]]
    assert not overlapping(wait_for_tiles(page, f"{both}.every((id) => tiles.some((tile) => tile.id === id))"))
    assert b"<image" in download(page, "Map as SVG")
    press(page, "2D")
    expect(page.locator(".gallery")).to_be_hidden()


def test_a_box_selects_every_problem_beneath_it(visit):
    page = visit("atlas=paper&gallery=1", webgl=False)
    tiles = wait_for_tiles(page)
    press(page, "Select with a box")
    page.wait_for_function(f"{PLOT}._fullLayout.dragmode === 'select'")
    middles = np.array([tile["middle"] for tile in tiles])
    drag(page, middles.min(axis=0).tolist(), middles.max(axis=0).tolist())
    wait_for_view(page, f"view.select.length > {len(tiles)}")
