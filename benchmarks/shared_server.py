"""Twenty people browsing one server while five uploads run or wait.

The requests of each change of view are recorded from a real browser, and sent again by one thread a person.
"""

import random
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import requests
from playwright.sync_api import sync_playwright

from benchmarks.measure import Measurement
from occdash.atlas.files import DEFAULT_ATLAS, load_atlas
from tests.browser.exploring import open_link, wait_for_map
from tests.server.harness import CHOICES, Server, Visitor, table

PEOPLE = 20
UPLOADS = 5
TABLE = {"targets": 20_000, "outliers": 200, "features": 30}
MEAN_PAUSE_SECONDS = 2
IDLE_SECONDS = 12
POLL_SECONDS = 0.4  # as the page does
PATIENCE_SECONDS = 600
CALLBACK = "_dash-update-component"


def record_changes(url, atlas):
    """For each of some recolourings, selections and panels, the bodies that the page posts."""
    queries = [f"colour=auc:{name}" for name in atlas.detectors[:3]]
    queries += [f"select={entry.id}" for entry in atlas.map().entries[:3]]
    queries += ["table=1&search=heart", "panel=detectors"]
    changes = [[]]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(url)
        wait_for_map(page)
        page.on("request", lambda sent: CALLBACK in sent.url and changes[-1].append(sent.post_data_json))
        for query in queries:
            changes.append([])
            with page.expect_response(lambda answer: CALLBACK in answer.url):
                open_link(page, f"map=unfolded&gallery=1&{query}")
            page.wait_for_timeout(500)
    return changes[1:]


def change_view(session, url, bodies):
    """Milliseconds until all is answered, or NaN after an error."""
    start = time.perf_counter()
    try:
        for body in bodies:
            session.post(url + CALLBACK, json=body, timeout=60).raise_for_status()
    except requests.RequestException:
        return np.nan
    return 1000 * (time.perf_counter() - start)


def browse(url, changes, is_over):
    def person(seed):
        rng, times = random.Random(seed), []
        with requests.Session() as session:
            while not is_over():
                time.sleep(rng.uniform(0, 2 * MEAN_PAUSE_SECONDS))
                times.append(change_view(session, url, rng.choice(changes)))
        return times

    with ThreadPoolExecutor(PEOPLE) as people:
        return np.concatenate(list(people.map(person, range(PEOPLE))))


def upload(url, content):
    """Whether it was placed."""
    visitor = Visitor(url)
    sent = visitor.send(content)
    visitor.preview(sent, **CHOICES)
    job = visitor.place(sent)
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (status := visitor.state(job)["status"]) in ("queued", "running") and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    return status == "done"


def run(atlas_name=DEFAULT_ATLAS) -> list[Measurement]:
    tables = [table(**TABLE, seed=seed) for seed in range(UPLOADS)]
    with tempfile.TemporaryDirectory() as home, Server(Path(home), "--atlas", atlas_name) as server:
        changes = record_changes(server.url, load_atlas(atlas_name))
        with requests.Session() as session:
            alone = [change_view(session, server.url, bodies) for bodies in changes * 10]
        end = time.monotonic() + IDLE_SECONDS
        idle = browse(server.url, changes, lambda: time.monotonic() > end)
        with ThreadPoolExecutor(UPLOADS) as uploaders:
            uploads = [uploaders.submit(upload, server.url, content) for content in tables]
            busy = browse(server.url, changes, lambda: all(sent.done() for sent in uploads))
    errors = np.isnan([*alone, *idle, *busy]).sum() + sum(not sent.result() for sent in uploads)
    slow, slow_idle, slow_alone = (float(np.nanpercentile(times, 95)) for times in (busy, idle, alone))
    what = f"View changes, 95th percentile, {PEOPLE} browsing during {UPLOADS} uploads"
    return [
        Measurement(f"{what}, against {PEOPLE} browsing with no upload", slow, "ms", baseline=slow_idle),
        Measurement(f"{what}, against one person alone", slow, "ms", baseline=slow_alone),
        Measurement("Failed view changes and uploads", int(errors), "errors"),
    ]
