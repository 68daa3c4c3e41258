"""The playground, by mouse, finger and keyboard."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.exploring import drag, link_keys, press, wait_for_shapes
from tests.browser.uploading import serious_violations

PICTURE = "document.getElementById('large').toDataURL()"
PAINTED = """(canvas) => canvas.width === canvas.height &&
  canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"""


@pytest.fixture
def play(visit, site):
    visit.allow("503")  # while a dropped request still has its turn

    def open_it(query="", **screen):
        page = visit(url=f"{site.url}playground?{query}", **screen)
        expect(page.locator("#plots")).to_have_attribute("aria-busy", "false")
        return page

    return open_it


def rows_of(page):
    with page.expect_download() as started:
        press(page, "Download the rows as CSV")
    return pd.read_csv(io.BytesIO(started.value.path().read_bytes()))


def test_a_slider_moves_the_boundary_and_the_star(play):
    page = play("targets=20&pair=gauss,parzen")
    expect(page.locator("#large-text")).to_contain_text("They disagree on")
    expect(page.locator("#nearest li")).to_have_count(3)
    assert not serious_violations(page, "body")
    picture = page.evaluate(PICTURE)
    [star] = wait_for_shapes(page, "upload")
    page.get_by_label("Separation").press("Home")
    page.wait_for_function(f"(before) => {PICTURE} !== before && location.search.includes('separation=0')", arg=picture)
    expect(page.locator("body")).not_to_have_class("stale")
    wait_for_shapes(page, "upload", f"shapes[0]?.point[0] < {star['point'][0]}")  # toward the overlapping classes


def test_points_drawn_by_mouse_and_keyboard_travel_in_the_link(play):
    page = play("shape=none&detectors=nn")
    expect(page.locator("#whereabouts")).to_contain_text("at least 10 normal rows")
    press(page, "× Outlier")
    box = page.locator("#large").bounding_box()
    page.mouse.click(box["x"] + box["width"] * 0.75, box["y"] + box["height"] * 0.25)
    press(page, "● Normal")
    for key in ("Space", "Shift+ArrowLeft", "Space", "Shift+ArrowDown", "Space"):
        page.locator("#large").press(key)
    press(page, "Erase")
    page.locator("#large").press("Space")
    press(page, "Copy link")
    expect(page.get_by_text("Link copied")).to_be_visible()
    rows = rows_of(play(page.evaluate("navigator.clipboard.readText()").partition("?")[2]))
    assert rows["class"].tolist() == ["target", "target", "outlier"]
    assert rows[["x", "y"]].to_numpy().ravel() == pytest.approx([0, 0, -1.2, 0, 3, 3], abs=0.05)


def test_undo_takes_back_one_stroke_and_a_clearing(play):
    page = play("shape=none&detectors=gauss")
    press(page, "● Normal")
    box = page.locator("#large").bounding_box()
    drawings = []
    for height in (0.3, 0.6):
        drag(page, *((box["x"] + share * box["width"], box["y"] + height * box["height"]) for share in (0.2, 0.4, 0.6)))
        drawings.append(rows_of(page))
    assert 1 < len(drawings[0]) < len(drawings[1])
    press(page, "Clear my drawing")
    press(page, "Undo")
    assert rows_of(page).equals(drawings[1])
    page.keyboard.press("Control+z")
    assert rows_of(page).equals(drawings[0])


def test_it_tries_again_when_the_server_is_back(play, visit):
    page = play("targets=20&detectors=gauss")
    visit.allow("Failed to load resource")
    page.route("**/api/playground/*", lambda route: route.abort(), times=4)
    picture = page.evaluate(PICTURE)
    page.get_by_label("Separation").press("Home")
    page.wait_for_function(f"(before) => {PICTURE} !== before", arg=picture)
    expect(page.locator("body")).not_to_have_class("stale")


def test_a_finger_erases_at_phone_width(play):
    page = play("shape=gaussian&outliers=inside&targets=10&detectors=gauss&noise=1", width=360, height=740, touch=True)
    expect(page.locator("#slice")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    slider, star = (page.locator(part).bounding_box() for part in ("#targets", "#map"))
    assert 0 < star["y"] + star["height"] - slider["y"] < 740
    page.get_by_role("button", name="Erase").tap()
    page.locator("#large").tap()
    page.wait_for_url("**erased=*")
    rows = rows_of(page)
    assert len(rows) == 110 - len(link_keys(page)["erased"].split(",")) and (rows.x**2 + rows.y**2).min() > 0.35**2


def test_a_lesson_opens_and_back_leaves_it_and_a_bad_value_is_told(play):
    page = play("targets=5&detectors=gauss")
    expect(page.get_by_text("It runs from 10 to 300")).to_be_visible()
    page.get_by_role("link", name="Few rows").click()
    expect(page.get_by_text("With 12 normal rows")).to_be_visible()
    expect(page.locator("#targets")).to_have_value("12")
    page.go_back()
    expect(page.locator("#targets")).to_have_value("100")


def test_a_detectors_panel_shows_its_boundary_and_leads_here(visit):
    visit.allow("503")
    page = visit("panel=detectors&detector=pca")
    page.wait_for_function(f"[...document.querySelectorAll('#panel .boundary')].some({PAINTED})")
    page.get_by_role("link", name="Try it in the playground").click()
    expect(page.locator("#large-title")).to_have_text("pca")
