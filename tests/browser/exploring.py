"""Reading and working the map as a user does."""

import json
from urllib.parse import parse_qsl, urlsplit

import numpy as np
from playwright.sync_api import expect

PLOT = "document.querySelector('#map .js-plotly-plot')"


def wait_for_map(page):
    """After each load, since the panel may come before Plotly does.

    At its final size, since the points move when the frame gives way to the legend and the toolbar.
    """
    page.wait_for_function(
        f"""() => {{
          const layout = {PLOT}?._fullLayout;
          if (!layout?.meta?.home || !document.querySelector('#map-choice button')) return false;
          return Math.abs(layout.height - document.getElementById('map-frame').clientHeight) <= 1;
        }}"""
    )


def wait_for_trace(page, name, condition="true"):
    """The map's trace of that name, once `condition` holds of `trace`."""
    found = f"{PLOT}.data.find((trace) => trace.name === {json.dumps(name)} && ({condition}))"
    return page.wait_for_function(found).json_value()


def wait_for_tiles(page, condition="true"):
    """The gallery's tiles in view, once `condition` holds of `tiles`: each one's `id`, `size` and `middle`."""
    return page.wait_for_function(
        f"""() => {{
          const {{ x, y }} = document.getElementById('map-frame').getBoundingClientRect();
          const tiles = occdash.tiles().map(({{ mark, left, top, size, others }}) =>
            ({{ id: mark.id, size, others, middle: [x + left + size / 2, y + top + size / 2] }}));
          return tiles.length && ({condition}) && tiles;
        }}"""
    ).json_value()


def link_keys(page):
    address = urlsplit(page.url)
    return dict(parse_qsl(address.query or address.fragment))


def wait_for_view(page, condition):
    page.wait_for_function(f"() => {{ const view = occdash.view(); return {condition}; }}")


def wait_for_camera(page):
    """Until it rests where the figure has it. For half a second after a drawing, Plotly lets nothing move it."""
    page.wait_for_function(
        f"""() => {{
          const plot = {PLOT}, scene = plot._fullLayout.scene._scene;
          const drift = Math.abs(scene.getCamera().eye.x - plot.layout.scene.camera.eye.x);
          return scene.camera.view.lastT() < performance.now() && drift < 1e-3;
        }}"""
    )


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_heading(page, text):
    expect(page.locator("#panel h2")).to_have_text(text)


def pixel_of(page, point):
    """Where a point of the 2D map is on the page."""
    return page.evaluate(
        f"""([x, y]) => {{
          const plot = {PLOT}, {{ xaxis, yaxis }} = plot._fullLayout, box = plot.getBoundingClientRect();
          return [box.x + xaxis._offset + xaxis.l2p(x), box.y + yaxis._offset + yaxis.l2p(y)];
        }}""",
        [float(value) for value in point],
    )


def pixel_in_3d(page, point):
    return page.evaluate(
        f"""(point) => {{
          const plot = {PLOT}, scene = plot._fullLayout.scene._scene, box = plot.getBoundingClientRect();
          const times = (matrix, v) => v.map((_, row) => v.reduce((sum, at, k) => sum + matrix[4 * k + row] * at, 0));
          const {{ model, view, projection }} = scene.glplot.cameraParams;
          const scaled = [...point.map((at, axis) => at * scene.dataScale[axis]), 1];
          const [x, y, , w] = times(projection, times(view, times(model, scaled)));
          return [box.x + (box.width * (1 + x / w)) / 2, box.y + (box.height * (1 - y / w)) / 2];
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
    return page.evaluate(f"[...{PLOT}._fullLayout.xaxis.range, ...{PLOT}._fullLayout.yaxis.range]")


def shown_eye(page):
    return page.evaluate(f"Object.values({PLOT}._fullLayout.scene._scene.getCamera().eye)")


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
