"""A team's tables, from the drop to the link."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

import occdash
from tests.browser.exploring import overlapping, press, texts_of, wait_for_shapes
from tests.browser.uploading import as_file, serious_violations
from tests.server.harness import csv, frame, table
from tests.server.test_batches import zipped


def drop(page, *files):
    page.get_by_role("button", name="Upload a table").click()
    page.locator("#upload-file").set_input_files(list(files))


def test_many_files_are_corrected_in_one_grid_and_placed_and_shared(visit):
    page = visit("map=unfolded")
    odd = frame(seed=1).assign(lot=["p"] * 35 + ["q"] * 15).drop(columns="state")
    archive = zipped({"copy.csv": table(), "idle.csv": csv(frame(seed=2).drop(columns="state"))})
    files = {"a.csv": table(), "broken.csv": b"\x01\x02\x03", "odd.csv": csv(odd), "more.zip": archive}
    drop(page, *(as_file(content, name) for name, content in files.items()))
    expect(page.locator("#upload-summary")).to_have_text("4 of 5 can be placed.")
    expect(page.get_by_role("row", name="broken.csv")).to_contain_text("not a table")
    page.get_by_label("Label column of odd.csv").select_option(label="lot")
    page.get_by_label("Normal class of odd.csv").select_option(label="q")
    expect(page.get_by_role("row", name="odd.csv")).to_contain_text("15 normal rows, 35 outliers")
    assert serious_violations(page, "#upload-dialog") == []

    page.keyboard.press("Escape")
    press(page, "Your uploads")
    press(page, "Continue with the 4 unfinished")
    expect(page.get_by_role("row", name="odd.csv")).to_contain_text("15 normal rows, 35 outliers")
    press(page, "Put them on the map")
    expect(page.locator("#upload-dialog")).to_be_hidden()
    page.reload()
    expect(page.locator(".own-tables tbody tr")).to_have_count(4)
    expect(page.locator("#panel progress")).to_have_count(0)
    assert sorted(texts_of(page, "name")) == ["a.csv", "copy.csv", "odd.csv"]
    assert serious_violations(page, "#panel") == []

    other = visit(url=page.url)
    for _ in range(2):
        other.locator("[data-sorts=name]").click()
    with other.expect_download() as started:
        press(other, "Save as CSV")
    rows = pd.read_csv(io.BytesIO(started.value.path().read_bytes()), index_col="name")
    assert list(rows.index) == ["odd.csv", "idle.csv", "copy.csv", "a.csv"]
    assert rows.loc["a.csv", "nearest_own"] == "copy.csv" and rows.loc["idle.csv", "detector"] == "blend"
    press(other, "Only mine")
    wait_for_shapes(other, "dimmed", "shapes.length === 12")


def test_more_files_than_the_limit_are_refused_before_any_is_sent(visit):
    page = visit()
    drop(page, *(as_file(b"a\n1", f"{number}.csv") for number in range(51)))
    expect(page.locator("#upload-error")).to_contain_text("51 tables are more than the limit of 50")
    page.keyboard.press("Escape")
    press(page, "Your uploads")
    expect(page.locator("#upload-dialog")).to_contain_text("You have uploaded nothing")


@pytest.fixture(scope="module")
def crowded(small_atlas, tmp_path_factory):
    """A saved page with fifty tables, which lie at only two points."""
    columns = {"label": "state", "target": "good"}
    placed = [occdash.place(frame(seed=seed), atlas=small_atlas, jobs=1, **columns) for seed in (0, 1)]
    path = tmp_path_factory.mktemp("pages") / "team.html"
    occdash.show(placements={f"plant {number}": placed[number % 2] for number in range(50)}).save(path)
    return path.as_uri()


@pytest.mark.parametrize(("width", "height"), [(1440, 900), (390, 800)])
def test_fifty_tables_are_all_named_and_all_have_a_cell(visit, crowded, width, height):
    page = visit(url=crowded, width=width, height=height)
    names = wait_for_shapes(page, "name")
    assert (len(names), overlapping(names)) == (50, [])
    press(page, "Gallery")
    box = page.locator("#map").bounding_box()
    cells = [tile["middle"] for tile in wait_for_shapes(page, "tile") if tile["id"].startswith("table-")]
    assert sum(0 < x - box["x"] < box["width"] and 0 < y - box["y"] < box["height"] for x, y in cells) == 50


def test_file_names_that_begin_alike_are_told_apart_in_the_gallery(visit, small_atlas, tmp_path):
    placed = occdash.place(frame(), atlas=small_atlas, jobs=1, label="state", target="good")
    names = ["pump_readings_north", "pump_readings_south"]
    occdash.show(placements=dict.fromkeys(names, placed)).save(path := tmp_path / "team.html")
    page = visit(url=path.as_uri())
    press(page, "Gallery")
    wait_for_shapes(page, "tile")
    assert set(names) <= {text.replace(" ", "") for text in texts_of(page, "name")}
