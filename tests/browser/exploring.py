"""Reading and working the map as a user does."""

import json
from itertools import combinations
from urllib.parse import parse_qsl, urlsplit

import numpy as np
from playwright.sync_api import expect

VIEWER = "document.getElementById('map')"
IS_AT_REST = f"""(() => {{
  const viewer = {VIEWER};
  const isCurrent = viewer?.ariaBusy === "false" && viewer.parentElement.ariaBusy !== "true";
  return isCurrent && viewer.sheet.height === viewer.clientHeight;
}})()"""


def wait_for_map(page):
    """At its final size, since the points move when the frame gives way to the key and the toolbar."""
    page.wait_for_function(f"() => {IS_AT_REST}")


def wait_for_shapes(page, kind, condition="shapes.length"):
    """The map's shapes of one kind, once `condition` holds of `shapes`.

    Each has its `middle` on the page, and if it stands for something, that one's `id`, `point` and number of `members`.
    """
    return page.wait_for_function(
        f"""() => {{
          if (!{IS_AT_REST}) return false;
          const {{ x, y }} = {VIEWER}.getBoundingClientRect();
          const shapes = {VIEWER}.shapes.filter((shape) => shape.kind === {json.dumps(kind)}).map(
            ({{ target, members, at, lines, ...rest }}) => ({{
              ...rest, id: target?.id, point: target?.point, members: members?.length,
              middle: at && [x + at[0], y + at[1]], text: lines?.join(" "),
            }}));
          return ({condition}) && shapes;
        }}"""
    ).json_value()


def texts_of(page, kind):
    return [shape["text"] for shape in wait_for_shapes(page, kind)]


def overlapping(texts):
    """The pairs of texts that print over each other."""
    return [
        (one["text"], other["text"])
        for one, other in combinations(texts, 2)
        if np.all(2 * np.abs(np.subtract(one["middle"], other["middle"])) < np.add(one["box"], other["box"]) - 1e-6)
    ]


def open_link(page, query):
    """Without loading the page again, as Back and Forward do."""
    page.evaluate(
        "(query) => { history.pushState(null, '', `?${query}`); dispatchEvent(new Event('popstate')); }", query
    )


def shown_view(page):
    wait_for_map(page)
    return page.evaluate(f"{VIEWER}.view")


def link_keys(page):
    address = urlsplit(page.url)
    return dict(parse_qsl(address.query or address.fragment))


def wait_for_view(page, condition):
    page.wait_for_function(f"() => {{ const view = {VIEWER}?.view; return view && {IS_AT_REST} && ({condition}); }}")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_heading(page, text):
    expect(page.locator("#panel h2")).to_have_text(text)


def pixel_of(page, point):
    """Where a point of the map is on the page."""
    wait_for_map(page)
    return page.evaluate(
        f"""(point) => {{
          const [x, y] = {VIEWER}.sheet.projection.pixel(point), box = {VIEWER}.getBoundingClientRect();
          return [box.x + x, box.y + y];
        }}""",
        [float(value) for value in point],
    )


def drag(page, *path):
    page.mouse.move(*path[0])
    page.mouse.down()
    for pixel in path[1:]:
        page.mouse.move(*pixel, steps=2)
    page.mouse.up()


def shown_zoom(page):
    wait_for_map(page)
    return page.evaluate(f"{VIEWER}.sheet.projection.zoom")


def shown_eye(page):
    wait_for_map(page)
    return page.evaluate(f"{VIEWER}.sheet.projection.eye")


def choose_size(page, size):
    press(page, "Export")
    page.get_by_label("Size of the picture").select_option(size)
    page.keyboard.press("Escape")


def download(page, label):
    press(page, "Export")
    with page.expect_download() as started:
        press(page, label)
    return started.value.path().read_bytes()


def loneliest(atlas_map, points):
    """The problem that is easiest to aim at."""
    apart = np.linalg.norm(points[:, None] - points, axis=2) + np.diag(np.full(len(points), np.inf))
    row = apart.min(axis=1).argmax()
    return atlas_map.entries[row], points[row]
