"""How fast the page answers, beside a bare Dash page that recolours a scatter of as many points.

Both run on the same server software, in the same browser, with plots of the same size, and take turns.
"""

import multiprocessing
import os
import shutil
import statistics
import tempfile
from contextlib import contextmanager

import numpy as np
from dash import Dash, Input, Output, Patch, dcc, html
from playwright.sync_api import sync_playwright
from waitress import create_server

from benchmarks.measure import Measurement
from occdash.atlas.files import DEFAULT_ATLAS, load_atlas
from occdash.web.app import create_app

GESTURES = 11
FIRST_PAINTS = 3
WINDOW = {"width": 1440, "height": 900}
PLOT = {"width": "1040px", "height": "750px"}

# A frame counts as painted once the browser has begun the one after it.
PAINTED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now()))))"
WATCH_FIRST_PAINT = f"""window.firstPaint = new Promise((done) => {{
  const look = () => {{
    const map = document.getElementById('map');
    const drawn = map?.shapes?.length || map?.querySelector('.js-plotly-plot')?._fullData?.length;
    drawn ? done({PAINTED}) : setTimeout(look, 10);
  }};
  look();
}})"""
# The viewer draws at once what it can. A gesture ends with the drawing after which no part of the map is awaited.
TIME_GESTURE = """async (argument) => {{
  const map = document.getElementById('map');
  const drawn = new Promise((done, fail) => {{
    map.querySelector('.js-plotly-plot')?.once('plotly_afterplot', done);
    map.addEventListener('drawn', () => map.parentElement.ariaBusy === 'false' && done());
    setTimeout(fail, 20000, 'The map was not redrawn.');
  }});
  const start = performance.now();
  {gesture};
  await drawn;
  return (await {painted}) - start;
}}"""
BARE_RECOLOUR = "document.getElementById('recolour').click()"
RECOLOUR = (
    "document.getElementById('colour').value = 'auc:';"
    "Object.assign(document.getElementById('colour-detector'), {value: argument})"
    ".dispatchEvent(new Event('change', {bubbles: true}))"
)
SELECT = "document.getElementById('map').report('pick', {ids: [argument]})"  # as a click on a dot or a portrait does
FILTER = "document.querySelectorAll('[data-toggle=domain]')[argument].click()"
TIME_DETAILS = f"""async (argument) => {{
  const subject = () => document.querySelector('#panel > [data-subject]').dataset.subject;
  const [before, start] = [subject(), performance.now()];
  {SELECT};
  while (subject() === before) await new Promise(requestAnimationFrame);
  return (await {PAINTED}) - start;
}}"""


def bare_app(count):
    x, y, *colours = np.random.default_rng(0).random((4, count)).round(5).tolist()
    trace = {"type": "scattergl", "mode": "markers", "x": x, "y": y, "marker": {"color": colours[0], "size": 8}}
    app = Dash(__name__, include_assets_files=False)
    graph = dcc.Graph(id="map", figure={"data": [trace]}, style=PLOT)
    app.layout = html.Div([html.Button("Recolour", id="recolour"), graph])

    @app.callback(Output("map", "figure"), Input("recolour", "n_clicks"), prevent_initial_call=True)
    def recolour(clicks):
        patch = Patch()
        patch["data"][0]["marker"]["color"] = colours[clicks % 2]
        return patch

    return app


def _serve(make, argument, home, pipe):
    os.environ["OCCDASH_HOME"] = home
    server = create_server(make(argument).server, host="127.0.0.1", port=0, threads=8)
    pipe.send(server.effective_port)
    server.run()


@contextmanager
def serving(make, argument):
    """The address of `make(argument)`, a Dash app, served by a process of its own."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    with tempfile.TemporaryDirectory() as home:
        process = context.Process(target=_serve, args=(make, argument, home, theirs))
        process.start()
        theirs.close()
        try:
            yield f"http://127.0.0.1:{ours.recv()}/"
        finally:
            process.kill()
            process.join()


def open_page(browser, url):
    """A page opened with an empty cache, and the milliseconds until its points were painted."""
    page = browser.new_context(viewport=WINDOW).new_page()
    page.add_init_script(WATCH_FIRST_PAINT)
    page.goto(url)
    return page, page.wait_for_function("window.firstPaint", timeout=60_000).json_value()


def first_paint(browser, url):
    page, milliseconds = open_page(browser, url)
    page.context.close()
    return milliseconds


def time_gesture(page, gesture, argument=None):
    milliseconds = page.evaluate(TIME_GESTURE.format(gesture=gesture, painted=PAINTED), argument)
    page.wait_for_timeout(350)  # what follows the paint, such as the panel, must not be charged to the next gesture
    return milliseconds


def compared(what, pairs):
    ours, bare = map(statistics.median, zip(*pairs, strict=True))
    return Measurement(what, ours, "ms", baseline=bare)


def run(atlas_name=DEFAULT_ATLAS) -> list[Measurement]:
    entries = load_atlas(atlas_name).map().entries
    with (
        serving(create_app, atlas_name) as url,
        serving(bare_app, len(entries)) as bare_url,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        # The first round warms both servers and the browser's graphics process.
        _, *paints = [(first_paint(browser, url), first_paint(browser, bare_url)) for _ in range(FIRST_PAINTS + 1)]
        results = [compared(f"First paint of the gallery of {len(entries)}, empty cache", paints)]
        bare, _ = open_page(browser, bare_url)
        gestures = {
            "Recolouring": (RECOLOUR, entries[0].profile.detectors),
            "Selecting": (SELECT, [entry.id for entry in entries[:: len(entries) // GESTURES]]),
            "Filtering": (FILTER, [0, 1, 2] * GESTURES),
        }
        for view, query in {"dots": "", "gallery": "&gallery=1"}.items():
            page, _ = open_page(browser, f"{url}?atlas={atlas_name}{query}")
            for name, (gesture, arguments) in gestures.items():
                if gesture == FILTER:
                    page.get_by_role("button", name="Filters").click()
                    page.locator("[data-toggle=domain]").first.wait_for()
                pairs = [
                    (time_gesture(page, gesture, argument), time_gesture(bare, BARE_RECOLOUR))
                    for argument in arguments[:GESTURES]
                ]
                results.append(compared(f"{name} in the {view}, from gesture to paint", pairs))
            page.context.close()
        page, _ = open_page(browser, url)
        pairs = [
            (page.evaluate(TIME_DETAILS, name), time_gesture(bare, BARE_RECOLOUR)) for name in gestures["Selecting"][1]
        ]
        results.append(compared("Selecting in the gallery, until the details are painted too", pairs))
    return results
