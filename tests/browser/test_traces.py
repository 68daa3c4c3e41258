"""What-if traces, and the tour."""

from playwright.sync_api import expect

from occdash.jobs.runner import JobRunner
from occdash.web.map.panels.tour import STOPS
from occdash.web.map.view import TOUR_TRACES
from tests.browser.exploring import link_keys, press, texts_of, wait_for_shapes
from tests.browser.uploading import confirm, pick
from tests.server.harness import table


def test_an_uploads_trace_can_be_cancelled_run_again_and_shared(visit, monkeypatch):
    page = visit()
    pick(page, table(), "pumps.csv")
    page.get_by_label("Label column").select_option(label="state")
    expect(page.get_by_role("checkbox", name="good 40 rows")).to_be_checked()
    upload = confirm(page)

    expect(page.get_by_role("navigation", name="Sections").get_by_role("button")).to_have_text(
        ["Detectors", "Nearest", "What if"]
    )

    answer = page.locator("[data-answer=sample-size]")
    with monkeypatch.context() as patch:
        patch.setattr(JobRunner, "_dispatch", lambda runner: None)  # or it might end before the click
        press(page, "Trace: With fewer normal rows")
        answer.get_by_role("button", name="Cancel").click()
        expect(answer).to_contain_text("Cancelled")
    answer.get_by_role("button", name="Try again").click()
    expect(answer).to_contain_text("The best detector's AUC")
    expect(answer.locator(".job")).to_have_count(0)
    expect(answer).to_contain_text("At 6 normal rows, mcd drops out")
    wait_for_shapes(page, "step", "shapes.length >= 3")
    assert link_keys(page)["traces"] == f"{upload}:sample-size"

    other = visit(url=page.url + "&dims=3", width=900, height=600)
    assert texts_of(other, "step-label")[0] == texts_of(page, "step-label")[0]
    expect(other.locator("[data-answer=sample-size] .chart .curve")).to_have_count(3)
    press(other, "Hide the trace: With fewer normal rows")
    wait_for_shapes(other, "path", "!shapes.length")


def test_enter_steps_through_the_tour_as_ordinary_links_and_leads_back_to_the_start(visit):
    page = visit("colour=features")
    page.get_by_role("link", name="Take the tour").press("Enter")
    for number, stop in enumerate(STOPS, 1):
        expect(page.locator("#tour h2")).to_have_text(stop.title)
        assert link_keys(page)["tour"] == str(number)
        if number in TOUR_TRACES:
            wait_for_shapes(page, "path", f"shapes.length === {len(link_keys(page)['traces'].split(','))}")
        if number < len(STOPS):
            expect(page.get_by_role("link", name="Next")).to_be_focused()
            page.keyboard.press("Enter")
    assert link_keys(page)["map"] == "unfolded"
    expect(page.locator(".notice")).to_have_count(0)
    expect(page.get_by_role("button", name="Finish")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#tour")).to_be_empty()
    assert link_keys(page) == {"v": "1", "atlas": "small", "colour": "features"}
