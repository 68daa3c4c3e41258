"""The main path, in a second browser."""

import os
import shutil

import pandas as pd
import pytest

import occdash
from tests.browser.firefox import running_firefox
from tests.server.harness import eventually, frame

# WebDriver's codes for keys.
SHIFT = "\ue008"
RIGHT = "\ue014"
NO_MODIFIER = "\ue000"
ENTER = "\ue007"


@pytest.fixture
def firefox(tmp_path):
    executable = shutil.which("firefox-esr") or shutil.which("firefox")
    if executable is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This test needs Firefox on PATH.")
    with running_firefox(executable, tmp_path / "profile", tmp_path) as browser:
        yield browser


def test_from_a_file_to_its_suspect_rows_an_answer_a_download_and_the_map(firefox, site, tmp_path):
    rows = frame(100, 0).drop(columns="state")
    rows.loc[41, "x2"] = 25
    rows.to_csv(tmp_path / "export.csv", index=False)
    firefox.ask("Navigate", url=site.url)
    firefox.find("#map[aria-busy=false]")
    firefox.click(".header [data-upload=open]")
    firefox.type("#upload-file", str(tmp_path / "export.csv"))
    firefox.click("#upload-place")
    firefox.wait_for("#verdict .worst li", "Row 42")

    firefox.click("#tab-rows")
    firefox.click("#row-42")
    firefox.wait_for("#chosen mark", "25")
    firefox.click("#tab-review")
    firefox.wait_for("#question", "Is row 42 an outlier?")
    firefox.type("#answer-skip", "o")
    firefox.wait_for("#found", "1 outlier in 1 answer")

    firefox.click("#tab-take")
    firefox.click("a[download][href*=flagged]")
    saved = tmp_path / "export-flagged.csv"
    eventually(lambda: saved.exists() and saved.stat().st_size)
    assert 42 in pd.read_csv(saved)["row"].tolist()

    firefox.click(".top [data-map]")
    firefox.wait_for("#panel h2", "export.csv")
    firefox.find("#map[aria-busy=false]")


def test_a_saved_page_opens_from_the_disk(firefox, tmp_path):
    occdash.show(atlas="paper", select="iris.iris-setosa").save(tmp_path / "map.html")
    firefox.ask("Navigate", url=(tmp_path / "map.html").as_uri())
    firefox.wait_for("#panel h2", "Iris, setosa")
    firefox.find("#map[aria-busy=false]")
    firefox.type("#search", "sonar")
    firefox.click("#search-results button")
    firefox.wait_for("#panel h2", "Sonar")
    firefox.click("#map-choice button:last-child")
    firefox.wait_for("#caption", "nothing of class overlap")
    firefox.click(".tabs .filters")
    firefox.click("[data-toggle=domain][data-item=speech]")
    firefox.wait_for("#count", "11 of 91")


def test_the_map_is_drawn_answers_the_keyboard_and_is_saved_as_a_picture(firefox, site, tmp_path):
    firefox.ask("Navigate", url=f"{site.url}?atlas=paper&gallery=1")
    firefox.type("#map[aria-busy=false]", SHIFT + RIGHT + NO_MODIFIER + ENTER)
    firefox.find("#panel .sitter canvas[data-portrait]")
    firefox.click("[aria-controls=export-menu]")
    firefox.click("[data-format=png]")
    saved = tmp_path / "occdash-paper.png"
    eventually(lambda: saved.exists() and saved.stat().st_size > 100_000)

    firefox.ask("Navigate", url=f"{site.url}playground?targets=20")
    firefox.find("#nearest li")
