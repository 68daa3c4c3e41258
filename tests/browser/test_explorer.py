"""Finding one's way on the map."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import occdash
from occdash.atlas.files import load_atlas
from tests.browser.exploring import (
    download,
    drag,
    expect_heading,
    link_keys,
    loneliest,
    pixel_of,
    press,
    shown_eye,
    shown_view,
    shown_zoom,
    texts_of,
    wait_for_map,
    wait_for_shapes,
    wait_for_view,
)
from tests.server.harness import eventually


@pytest.fixture(scope="module")
def paper_map():
    return load_atlas("paper").map()


def parts_asked_for(page):
    """A set that grows by the name of each part that the page asks its server for."""
    names = set()

    def note(request):
        if "_dash-update-component" in request.url:
            names.update(request.post_data_json["inputs"][0]["value"].get("names", ()))

    page.on("request", note)
    return names


def colour_by_auc(page, detector):
    page.locator("#colour").select_option("auc:")
    page.get_by_label("Detector", exact=True).select_option(detector)


def test_gestures_keep_the_zoom_and_a_copied_link_restores_them_all(visit, paper_map):
    page = visit("atlas=paper")
    asked = parts_asked_for(page)
    home = shown_zoom(page)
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
    wait_for_view(page, "view.passing.includes(false)")
    press(page, "Labels")
    labels = texts_of(page, "label")
    assert shown_view(page)["zoom"] == pytest.approx(zoom, abs=1e-4)
    assert "colouring" in asked and not asked & {"atlas", "layout"}

    press(page, "Copy link")
    other = visit(url=page.evaluate("navigator.clipboard.readText()"))
    assert shown_view(other) == shown_view(page)
    assert texts_of(other, "label") == labels
    expect(other.locator("#colour-detector")).to_have_value("mcd")
    expect(other.get_by_label("Features, to").locator("option:checked")).to_have_text("300")

    press(other, "Show the whole map")
    wait_for_view(other, "!view.zoom.length")
    assert shown_zoom(other)[2:] == pytest.approx(home[2:], abs=1e-4)


def test_the_camera_survives_a_selection_a_recolouring_and_a_reload(visit, paper_map):
    page = visit("atlas=paper&dims=3", width=900, height=600)
    home = shown_eye(page)
    entry, point = loneliest(paper_map, paper_map.xyz)
    page.mouse.move(*pixel_of(page, point), steps=2)
    expect(page.locator(".hover-card")).to_contain_text(entry.name)
    page.mouse.down()
    page.mouse.up()
    expect_heading(page, entry.name)
    wait_for_shapes(page, "selected")
    assert "camera" not in link_keys(page)

    drag(page, (60, 250), (160, 270))
    wait_for_view(page, "view.camera.length")
    turned = shown_eye(page)
    assert turned != pytest.approx(home, abs=0.1)
    page.locator("#colour").select_option("mean_auc")
    expect(page.locator("#legend")).to_contain_text("Mean AUC")
    assert shown_eye(page) == pytest.approx(turned, abs=0.01)

    page.mouse.wheel(0, -200)
    wait_for_view(page, f"Math.hypot(...view.camera.slice(0, 3)) < {0.95 * np.linalg.norm(turned)}")
    eye = [float(number) for number in link_keys(page)["camera"].split(",")[:3]]
    page.locator("#colour").select_option("features")
    expect(page.locator("#legend")).to_contain_text("Dimensionality")
    assert shown_eye(page) == pytest.approx(eye, abs=0.01)
    assert link_keys(page)["select"] == entry.id

    page.reload()
    wait_for_map(page)
    assert shown_eye(page) == pytest.approx(eye, abs=0.01)
    page.get_by_label("Axes", exact=True).select_option("2,3")
    flat = wait_for_shapes(page, "problem", "shapes[0].point.length === 2")
    assert np.array([dot["point"] for dot in flat]) == pytest.approx(paper_map.xyz[:, 1:], abs=1e-5)
    assert "camera" not in link_keys(page)


def test_box_lasso_and_table_share_one_selection_which_can_be_exported(visit, paper_map):
    page = visit("atlas=paper&table=1")
    rows, ids = page.locator("#table .ag-row"), np.array(list(paper_map.index))
    expect(rows.first).to_be_visible()
    wait_for_map(page)
    x, y = paper_map.xy.T
    # A frontier in the widest gap between problems, so that no pixel decides.
    ordered = np.sort(y)
    frontier = ordered[np.diff(ordered[:-5]).argmax() + np.array([0, 1])].mean()
    left, right, top = x.min() - 0.005, x.max() + 0.005, y.max() + 0.005
    above = set(ids[y > frontier])

    press(page, "Select with a box")
    drag(page, pixel_of(page, (left, top)), pixel_of(page, (right, frontier)))
    expect_heading(page, f"{len(above)} problems")
    assert set(link_keys(page)["select"].split(",")) == above
    exported = pd.read_csv(io.BytesIO(download(page, "Selection as CSV")))
    assert set(exported["id"]) == above

    page.get_by_role("columnheader", name="Features").click()
    fewest = min(entry.profile.features for entry in paper_map.entries)
    first = page.locator("#table .ag-row[row-index='0']")
    expect(first.locator("[col-id=features]")).to_have_text(str(fewest))
    first.locator("[col-id=name]").click()
    expect_heading(page, paper_map.entries[paper_map.index[first.get_attribute("row-id")]].name)
    wait_for_shapes(page, "selected", f"`${{shapes.map(({{ id }}) => id)}}` === '{first.get_attribute('row-id')}'")

    press(page, "Select with a lasso")
    bottom = y.min() - 0.005
    drag(page, *(pixel_of(page, corner) for corner in [(left, top), (right, top), (right, bottom), (left, bottom)]))
    expect_heading(page, f"{len(ids)} problems")
    expect(page.locator("#table .ag-row:not(.ag-row-selected)")).to_have_count(0)

    page.get_by_role("searchbox").fill("setosa")
    expect(page.locator("#table [col-id=name][role=gridcell]")).to_have_text(["Iris, setosa"])
    assert pd.read_csv(io.BytesIO(download(page, "Table as CSV")))["paper_id"].tolist() == [501]
    assert pd.read_csv(io.BytesIO(download(page, "Distances as CSV"))).shape == (len(ids), len(ids) + 2)
    assert download(page, "Map as PNG").startswith(b"\x89PNG")
    svg = download(page, "Map as SVG").decode()
    assert "Sample size" in svg and "<image" not in svg
    assert all(text in svg for text in ("pass the filter: search “setosa”", "left out by the filter", ">selected<"))
    across = [float(x) for x in re.findall(r'd="M([\d.]+),[^>]*class="dimmed"', svg)]
    assert max(across) > 800  # of 1,200, whatever the shape of the map on screen


def test_a_selection_too_long_for_a_request_line_still_opens(visit, site):
    ids = [f"blobs-{number}" for number in range(12)]
    page = visit(url=f"{site.url}#select={','.join(ids)}&search={'+' * 1000}")
    expect_heading(page, "12 problems")
    assert "?" not in page.url
    assert link_keys(page)["select"] == ",".join(ids)


def test_back_and_forward_step_through_the_meaningful_changes(visit):
    page = visit("colour=nonsense&select=blobs-3,gone&labels=1")
    expect(page.locator(".notice")).to_have_count(2)
    expect_heading(page, "Blobs 3")
    assert link_keys(page) == {"v": "1", "atlas": "small", "select": "blobs-3", "labels": "1"}

    colour_by_auc(page, "ecod")
    press(page, "Zoom in")
    wait_for_view(page, "view.zoom.length")
    zoom = shown_zoom(page)
    for text in ("1", "11"):
        page.get_by_role("searchbox").fill(text)
        wait_for_view(page, f"view.search === '{text}'")
    page.get_by_label("Atlas", exact=True).select_option("paper")
    expect(page.locator(".notice").nth(2)).to_contain_text("The atlas paper has no colour “auc:ecod”")
    assert link_keys(page) == {"v": "1", "atlas": "paper", "labels": "1", "search": "11"}  # it has no ecod, no blobs

    page.go_back()
    expect(page.locator("#count")).to_contain_text("1 of 12")
    page.go_back()
    expect(page.locator("#count")).to_have_text("12 problems")
    expect(page.get_by_role("searchbox")).to_have_value("")
    expect(page.locator("#colour-detector")).to_have_value("ecod")
    assert shown_zoom(page) == pytest.approx(zoom, abs=1e-4)
    page.go_back()
    expect(page.locator("#legend")).to_contain_text("AUC of gauss")
    page.go_forward()
    expect(page.locator("#legend")).to_contain_text("AUC of ecod")
    press(page, "Targets only")
    expect(page.locator("#caption")).to_contain_text("nothing of class overlap")


def test_the_keyboard_alone_finds_selects_compares_and_moves(visit):
    page = visit()
    page.keyboard.press("/")
    page.keyboard.type("blobs 7")
    expect(page.locator("#search-results button")).to_have_count(1)
    page.keyboard.press("Enter")
    expect_heading(page, "Blobs 7")
    expect(page.locator("#panel")).to_be_focused()

    page.get_by_role("button", name="What if").press("Enter")
    expect(page.get_by_role("heading", name="What if")).to_be_focused()
    expect(page.get_by_role("heading", name="What if")).to_be_in_viewport()

    family = page.get_by_role("button", name="Leave out its own family")
    page.get_by_text("4 more").press("Enter")
    expect(page.locator("#panel .strip li")).to_have_count(10)
    family.press("Enter")
    page.get_by_text("3 more").wait_for()
    expect(family).to_be_focused()
    assert family.evaluate("(button) => getComputedStyle(button).outlineStyle") == "solid"

    frame = page.locator("#map")
    left, right, *_ = shown_zoom(page)
    frame.press("ArrowRight")
    wait_for_view(page, f"view.zoom[0] > {left}")
    frame.press("+")
    wait_for_view(page, f"view.zoom[1] - view.zoom[0] < {0.8 * (right - left)}")
    frame.press("Escape")
    expect(page.get_by_role("button", name="Try an example")).to_be_visible()
    wait_for_map(page)
    frame.press("Shift+ArrowLeft")
    pointed = page.locator(".hover-card strong").inner_text()
    frame.press("Enter")
    expect_heading(page, pointed)

    press(page, "Filters")
    press(page, "Clear all")
    expect_heading(page, "12 of 12 problems")
    box = page.locator("[data-range=features] .histogram").bounding_box()
    drag(page, (box["x"] + 2, box["y"] + 20), (box["x"] + 0.3 * box["width"], box["y"] + 20))
    expect_heading(page, "6 of 12 problems")


def test_the_page_recovers_from_a_switch_of_atlas_while_the_network_was_cut(visit):
    page = visit()
    visit.allow("")
    page.route(re.compile("_dash-update-component"), lambda route: route.abort())
    page.get_by_label("Atlas", exact=True).select_option("paper")
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    expect(page.get_by_label("Atlas", exact=True)).to_have_value("small")
    press(page, "Detectors")
    page.unroute_all(behavior="wait")
    page.locator("#colour").select_option("features")  # The first request that gets through brings all up to date.
    expect_heading(page, "Detectors")
    expect(page.locator("#offline")).to_be_hidden()

    page.route(re.compile("_dash-update-component"), lambda route: route.fulfill(status=500), times=1)
    press(page, "Filters")
    expect(page.locator("#offline")).to_be_visible()
    page.evaluate("dispatchEvent(new Event('online'))")
    expect_heading(page, "12 of 12 problems")


def test_enter_waits_for_the_results_of_the_whole_text(visit):
    page = visit("atlas=paper")
    page.get_by_role("searchbox").press_sequentially("i")
    expect(page.locator("#search-results button").first).to_be_visible()
    page.keyboard.type("ris, v")
    page.keyboard.press("Enter")
    expect_heading(page, load_atlas("paper").by_id["iris.iris-versicolor"].name)
    page.get_by_role("searchbox").fill("mcd")
    page.keyboard.press("Enter")
    expect_heading(page, "mcd")


def test_the_table_fits_exports_as_sorted_and_adds_to_a_selection_that_it_hides(visit, paper_map):
    page = visit("atlas=paper&table=1&select=nist16.0,nist16.1&search=iris", width=1280, height=720)
    rows = page.locator("#table .ag-row")
    expect(rows).to_have_count(3)
    edge = page.locator("#table-holder").bounding_box()["width"]
    # The grid draws its rows a moment before it shares out the width.
    page.wait_for_function(
        f"""() => {{
          const cells = [...document.querySelectorAll('#table .ag-cell')];
          const fits = (cell) => cell.scrollWidth <= cell.clientWidth && cell.getBoundingClientRect().right <= {edge};
          return cells.length === 30 && cells.every(fits);
        }}"""
    )

    rows.first.locator("[col-id=name]").click(modifiers=["Control"])
    expect_heading(page, "3 problems")
    page.get_by_role("columnheader", name="Mean AUC").click()
    expect(page.get_by_role("columnheader", name="Mean AUC")).to_have_attribute("aria-sort", "ascending")
    assert pd.read_csv(io.BytesIO(download(page, "Table as CSV")))["mean_auc"].is_monotonic_increasing
    page.reload()
    expect(page.get_by_role("columnheader", name="Mean AUC")).to_have_attribute("aria-sort", "ascending")
    header = page.locator("#table [col-id=mean_auc] .ag-header-cell-text")
    assert (
        header.evaluate(
            "(text) => { const all = new Range(); all.selectNodeContents(text); return all.getClientRects().length }"
        )
        <= 2
    )


def test_a_place_name_opens_its_region_and_gives_way_on_zooming_in(visit, paper_map):
    page = visit("atlas=paper&layout=neighbours")
    expect(page.locator("#caption")).to_contain_text("long distances mean little")
    name = wait_for_shapes(page, "region")[0]
    region = paper_map.region_named(name["region"])
    page.mouse.click(*name["middle"])
    expect_heading(page, region.name.capitalize())
    expect(page.locator("#count")).to_contain_text(f"{len(region.rows)} of 91")
    assert "select" not in link_keys(page)

    press(page, "Close")
    for _ in range(4):
        press(page, "Zoom in")
    wait_for_shapes(page, "label")
    wait_for_shapes(page, "region", "!shapes.length")


def test_a_dot_beneath_a_name_wins_and_neither_shift_nor_a_lasso_opens_a_region(visit, paper_map):
    page = visit("atlas=paper&select=nist16.0,nist16.1")
    x, y = wait_for_shapes(page, "region")[0]["middle"]
    page.keyboard.down("Shift")
    page.mouse.click(x, y)
    page.keyboard.up("Shift")
    assert "nist16.0,nist16.1" in link_keys(page)["select"]

    press(page, "Select with a lasso")
    drag(page, (x, y), (x + 150, y - 150), (x + 150, y + 150), (x - 150, y + 150), (x - 150, y - 150), (x, y))
    wait_for_view(page, "view.select.length > 3")
    assert "region" not in link_keys(page)

    page = visit("atlas=wide")
    names = wait_for_shapes(page, "region")
    dot = next(
        dot
        for dot in wait_for_shapes(page, "problem")
        if any(np.all(2 * np.abs(np.subtract(dot["middle"], name["middle"])) < name["box"]) for name in names)
    )
    page.mouse.click(*dot["middle"])
    wait_for_view(page, "view.select.length === 1 && !view.region")


def test_a_search_result_comes_into_view_and_ends_the_search(visit, paper_map):
    page = visit("atlas=paper&zoom=-0.2,-0.1,0.1,0.2")
    page.get_by_role("searchbox").fill("setosa")
    page.keyboard.press("Enter")
    x, y = paper_map.xy[paper_map.index["iris.iris-setosa"]]
    wait_for_view(page, f"view.zoom[0] < {x} && {x} < view.zoom[1] && view.zoom[2] < {y} && {y} < view.zoom[3]")
    expect(page.get_by_role("searchbox")).to_have_value("")
    expect(page.locator("#count")).to_have_text("91 problems")


@pytest.mark.parametrize("motion", [True, False])
def test_the_points_move_from_one_map_to_the_other_unless_motion_is_reduced(visit, motion):
    page = visit("atlas=paper", motion=motion)
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    first_dot = "document.getElementById('map').shapes.find(({ kind }) => kind === 'problem').at"
    places = [page.evaluate(first_dot)]
    press(page, "Unfolded")
    eventually(lambda: page.clock.run_for(1) or "Two lie close when detectors do" in page.inner_text("#caption"))
    for milliseconds in (400, 1000):
        page.clock.run_for(milliseconds)
        places.append(page.evaluate(first_dot))
    start, midway, end = places
    assert start != midway and (midway != end) == motion


@pytest.mark.parametrize(
    "filters", ["search=IRIS+v", "domain=speech,medical&targets=48,200", "region=easy-many-rows-per-feature&auc=0.95,1"]
)
def test_the_browser_filters_as_python_does(visit, filters):
    page = visit(f"atlas=paper&{filters}")
    passing = [entry.id for entry in occdash.show(f"atlas=paper&{filters}").scene.matching_entries]
    assert [dot["id"] for dot in wait_for_shapes(page, "problem")] == passing != []


def test_the_page_works_where_storage_is_blocked(visit):
    page = visit(theme="dark")
    for name in ("localStorage", "sessionStorage"):
        page.add_init_script(f"Object.defineProperty(window, '{name}', {{ get() {{ throw new DOMException() }} }})")
    page.reload()
    wait_for_map(page)
    press(page, "Switch between light and dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "light")
    page.get_by_role("link", name="Take the tour").click()
    press(page, "End the tour")
    expect(page.locator("#count")).to_have_text("12 problems")
