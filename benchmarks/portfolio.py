"""The portfolio, which comes from stored results: the command beside `occdash export`, and the panel beside a filter.

The commands are whole processes. Each time is the median of several turns.
"""

import shutil
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.explorer import GESTURES, PAINTED, compared, open_page, serving, time_gesture
from benchmarks.measure import Measurement
from benchmarks.processes import run_python
from occdash.atlas.files import DEFAULT_ATLAS
from occdash.web.app import create_app

# Both panels have this choice of all problems, real anomalies or other classes.
FILTER = "document.querySelectorAll('#panel [aria-label^=Which] button')[argument].click()"
TIME_PANEL = f"""async (argument) => {{
  const panel = document.getElementById('panel');
  const [before, start] = [panel.querySelector('.ranking').textContent, performance.now()];
  {FILTER};
  while (panel.querySelector('.ranking').textContent === before) await new Promise(requestAnimationFrame);
  return (await {PAINTED}) - start;
}}"""


def command() -> Measurement:
    commands = (("portfolio", 5), ("export",))
    turns = [[run_python("-m", "occdash", *words).seconds for words in commands] for _ in range(5)]
    chosen, exported = map(median, zip(*turns, strict=True))
    return Measurement("`occdash portfolio 5`, beside `occdash export`", chosen, "s", exported)


def panel() -> Measurement:
    with serving(create_app, DEFAULT_ATLAS) as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        detectors, filters = (open_page(browser, f"{url}?panel={name}")[0] for name in ("detectors", "filters"))
        for page in (detectors, filters):
            page.get_by_role("button", name="Real anomalies").wait_for()
        choices = [1 + turn % 2 for turn in range(GESTURES)]
        pairs = [(detectors.evaluate(TIME_PANEL, choice), time_gesture(filters, FILTER, choice)) for choice in choices]
    return compared("The Detectors panel after a filter, beside the map alone", pairs)


def run() -> list[Measurement]:
    return [command(), panel()]
