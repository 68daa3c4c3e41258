"""Every face of the page is accessible in both themes, and fits a phone."""

import pytest
from playwright.sync_api import expect

from occdash import load_atlas
from tests.browser.exploring import VIEWER, expect_heading, open_link, overlapping, press, wait_for_shapes
from tests.browser.uploading import serious_violations

REGION = load_atlas("paper").map().regions[0]
FACES = {
    "tour=2&table=1": "Which outlier detector suits your data?",
    "select=nist16.0&traces=nist16.0:label-flip": "Concordia, digit 0",
    "select=nist16.0&compare=iris.iris-setosa": "Comparison",
    "select=nist16.0,nist16.1": "2 problems",
    "panel=detectors": "Detectors",
    "panel=detectors&detector=mcd&colour=shortfall:mcd": "mcd",
    "panel=filters&domain=speech&colour=domain&shape=round": "11 of 91 problems",
    f"layout=neighbours&region={REGION.id}": REGION.name.capitalize(),
    "gallery=1&select=iris.iris-setosa": "Iris, setosa",
    "panel=about": "How it works",
}


@pytest.mark.parametrize(("theme", "width"), [("light", 1440), ("dark", 390)])
def test_no_face_has_a_serious_violation_or_runs_off_the_page(visit, theme, width):
    page = visit("atlas=paper", theme=theme, width=width)
    expect(page.locator("html")).to_have_attribute("data-theme", theme)
    for query, heading in FACES.items():
        open_link(page, f"atlas=paper&{query}")
        expect_heading(page, heading)
        if "table" in query:
            expect(page.locator("#table .ag-row").first).to_be_visible()
        assert serious_violations(page, "html") == [], query
        assert page.evaluate("document.documentElement.scrollWidth") <= width, query


@pytest.mark.parametrize("width", [1440, 390])
def test_no_text_on_the_map_is_cut_off_or_covered(visit, width):
    wide = load_atlas("wide").map()
    page = visit(f"atlas=wide&select={wide.entries[wide.xy[:, 1].argmin()].id}", width=width)
    texts = [*wait_for_shapes(page, "name"), *wait_for_shapes(page, "region")]
    assert len(texts) > 4 and not overlapping(texts)
    frame = page.locator("#map").bounding_box()
    for text in texts:
        assert frame["x"] <= text["middle"][0] - text["box"][0] / 2 <= frame["x"] + frame["width"] - text["box"][0]


def test_the_theme_reaches_the_map_and_is_remembered(visit):
    page = visit(theme="light")
    corner = f"{VIEWER}.firstChild.getContext('2d').getImageData(1, 1, 1, 1).data[0]"
    assert page.evaluate(corner) == 255
    press(page, "Switch between light and dark")
    page.wait_for_function(f"{corner} < 50")
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
