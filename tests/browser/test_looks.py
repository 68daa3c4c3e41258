"""Every face of the page is accessible in both themes, and fits a phone."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from occdash import load_atlas
from tests.browser.exploring import expect_heading, press, wait_for_trace
from tests.browser.uploading import serious_violations

REGION = load_atlas("paper").map().regions[0]
FACES = {
    "tour=2&table=1": "Which outlier detector suits your data?",
    "select=nist16.0&traces=nist16.0:label-flip": "Concordia, digit 0",
    "select=nist16.0&compare=iris.iris-setosa": "Comparison",
    "select=nist16.0,nist16.1": "2 problems",
    "panel=detectors": "Leaderboard",
    "panel=detectors&detector=mcd&colour=shortfall:mcd": "mcd",
    "panel=filters&domain=speech&colour=domain&shape=round": "11 of 91 problems",
    f"layout=neighbours&region={REGION.id}": REGION.name.capitalize(),
    "gallery=1&select=iris.iris-setosa": "Iris, setosa",
    "panel=about": "How it works",
}


@pytest.mark.parametrize(("theme", "width"), [("light", 1440), ("dark", 390)])
def test_no_face_has_a_serious_violation_or_runs_off_the_page(visit, theme, width):
    page = visit("atlas=paper", theme=theme, width=width, webgl=False)
    expect(page.locator("html")).to_have_attribute("data-theme", theme)
    for query, heading in FACES.items():
        page.evaluate("(query) => occdash.open(query)", f"atlas=paper&{query}")
        expect_heading(page, heading)
        if "table" in query:
            expect(page.locator("#table .ag-row").first).to_be_visible()
        assert serious_violations(page, "html") == [], query
        assert page.evaluate("document.documentElement.scrollWidth") <= width, query


@pytest.mark.parametrize("width", [1440, 1024, 390])
def test_no_text_on_the_map_is_cut_off_or_covered_in_a_wide_font(visit, width):
    wide = load_atlas("wide").map()
    page = visit(f"atlas=wide&select={wide.entries[wide.xy[:, 1].argmin()].id}", width=width, webgl=False)
    page.add_style_tag(content="#map text { font-family: 'DejaVu Sans', Verdana !important }")
    texts = page.locator("#map .textpoint text")
    expect(texts.nth(5)).to_be_visible()
    frame = page.locator("#map-frame").bounding_box()
    for text in texts.all():
        box = text.bounding_box()
        assert frame["x"] <= box["x"] <= frame["x"] + frame["width"] - box["width"], text.text_content()
    boxes = texts.evaluate_all("(texts) => texts.map((text) => text.getBoundingClientRect().toJSON())")
    for one, other in combinations(boxes, 2):
        apart = [
            max(one[low] - other[high], other[low] - one[high]) for low, high in (("left", "right"), ("top", "bottom"))
        ]
        assert max(apart) >= 0


def test_the_theme_reaches_the_map_and_is_remembered(visit):
    page = visit(theme="light", webgl=False)
    light = wait_for_trace(page, "arrows")["line"]["color"]
    press(page, "Switch between light and dark")
    wait_for_trace(page, "arrows", f"trace.line.color !== '{light}'")
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
