"""Every face of the page is accessible in both themes, and fits a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.exploring import expect_heading, press, wait_for_trace
from tests.browser.uploading import serious_violations

FACES = {
    "tour=2&table=1": "Which outlier detector suits your data?",
    "select=nist16.0&traces=nist16.0:label-flip": "Concordia, digit 0",
    "select=nist16.0&compare=iris.iris-setosa": "Comparison",
    "select=nist16.0,nist16.1": "2 problems",
    "panel=detectors": "Leaderboard",
    "panel=detectors&detector=mcd&colour=shortfall:mcd": "mcd",
    "panel=filters&domain=speech&colour=domain&shape=round": "11 of 91 problems",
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
def test_the_text_on_the_map_is_not_cut_off_in_a_wide_font(visit, width):
    page = visit("atlas=wide&select=nist16.0", width=width, webgl=False)
    page.add_style_tag(content="#map text { font-family: 'DejaVu Sans', Verdana !important }")
    texts = page.locator("#map .textpoint text")
    expect(texts).to_have_count(3)
    frame = page.locator("#map-frame").bounding_box()
    for text in texts.all():
        box = text.bounding_box()
        assert frame["x"] <= box["x"] <= frame["x"] + frame["width"] - box["width"], text.text_content()


def test_the_theme_reaches_the_map_and_is_remembered(visit):
    page = visit(theme="light", webgl=False)
    light = wait_for_trace(page, "arrows")["line"]["color"]
    press(page, "Switch between light and dark")
    wait_for_trace(page, "arrows", f"trace.line.color !== '{light}'")
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
