"""The map on a phone, by touch."""

import numpy as np
import pytest
from playwright.sync_api import expect

from occdash.atlas.files import load_atlas
from tests.browser.exploring import (
    expect_heading,
    link_keys,
    loneliest,
    pixel_of,
    shown_eye,
    shown_zoom,
    wait_for_shapes,
    wait_for_view,
)

PHONE = {"width": 390, "height": 844, "touch": True}


@pytest.fixture(scope="module")
def paper_map():
    return load_atlas("paper").map()


def swipe(page, *fingers):
    """Each finger follows its list of pixels. They land one after the other, as real ones do."""
    session = page.context.new_cdp_session(page)

    def send(kind, pixels):
        points = [{"x": float(x), "y": float(y), "id": number} for number, (x, y) in enumerate(pixels)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    first, *later = zip(*fingers, strict=True)
    for count in range(len(fingers)):
        send("touchStart", first[: count + 1])
    for pixels in later:
        send("touchMove", pixels)
    send("touchEnd", [])


def spread_two_fingers(page):
    """To twice their distance."""
    frame = page.locator("#map-frame").bounding_box()
    x, y = frame["x"] + frame["width"] / 2, frame["y"] + frame["height"] / 2
    swipe(page, *([(x + side * gap, y) for gap in (40, 60, 80)] for side in (-1, 1)))


def test_a_pinch_zooms_and_a_lasso_selects(visit, paper_map):
    page = visit("atlas=paper", **PHONE)
    left, right, *_ = shown_zoom(page)
    spread_two_fingers(page)
    wait_for_view(page, f"Math.abs(view.zoom[1] - view.zoom[0] - {(right - left) / 2}) < 0.001")
    assert link_keys(page).keys() == {"v", "atlas", "zoom"}

    page.get_by_role("button", name="Show the whole map").tap()
    wait_for_view(page, "!view.zoom.length")
    page.get_by_role("button", name="Select with a lasso").tap()
    (west, south), (east, north) = paper_map.xy.min(axis=0) - 0.005, paper_map.xy.max(axis=0) + 0.005
    swipe(page, [pixel_of(page, corner) for corner in [(west, north), (east, north), (east, south), (west, south)]])
    expect_heading(page, f"{len(paper_map.entries)} problems")


def test_in_3d_a_tap_selects_and_a_pinch_zooms(visit, paper_map):
    page = visit("atlas=paper&dims=3", **PHONE)
    entry, point = loneliest(paper_map, paper_map.xyz)
    page.touchscreen.tap(*pixel_of(page, point))
    expect_heading(page, entry.name)

    distance = np.linalg.norm(shown_eye(page))
    spread_two_fingers(page)
    wait_for_view(page, f"view.camera.length && Math.hypot(...view.camera.slice(0, 3)) < {0.8 * distance}")


def test_what_a_tap_opens_comes_into_view_and_the_header_suits_a_finger(visit):
    page = visit("select=blobs-3", **PHONE)
    assert min(button.bounding_box()["height"] for button in page.locator(".header .button:visible").all()) >= 44
    page.get_by_role("button", name="Compare with").last.tap()
    expect(page.get_by_role("heading", name="Comparison")).to_be_in_viewport()

    page.get_by_role("button", name="Close", exact=True).tap()
    expect_heading(page, "Blobs 3")
    page.get_by_role("button", name="Close", exact=True).tap()
    page.get_by_role("link", name="Take the tour").tap()
    expect(page.locator("#tour h2")).to_be_in_viewport()


def test_a_tap_on_a_portrait_offers_the_details_below_and_the_table_comes_into_view(visit):
    page = visit("atlas=paper&gallery=1", **PHONE | {"height": 700})
    tile = wait_for_shapes(page, "tile")[0]
    page.touchscreen.tap(*tile["middle"])
    name = load_atlas("paper").by_id[tile["id"]].name
    page.locator("#cue", has_text=name).tap()
    expect(page.get_by_role("heading", name=name)).to_be_in_viewport()
    expect(page.locator("#cue")).to_be_hidden()

    page.evaluate("scrollTo(0, 0), document.querySelector('[data-toggle=table]').click()")
    expect(page.locator("#table-holder")).to_be_in_viewport(ratio=0.9)
