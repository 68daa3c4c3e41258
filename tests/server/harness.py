"""A real server process on loopback, and a visitor who uses its routes as the page does."""

import html
import io
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import numpy as np
import pandas as pd
import psutil
import requests

CHOICES = {"label": "state", "targets": ["good"]}
SERVE = [sys.executable, "-m", "occdash", "serve"]


def eventually(look, seconds=120):
    """The first true value of `look()`."""
    deadline = time.monotonic() + seconds
    while not (value := look()):
        assert time.monotonic() < deadline, "Waited in vain."
        time.sleep(0.05)
    return value


def frame(targets=40, outliers=10, features=3, seed=0):
    rows = np.random.default_rng(seed).normal(size=(targets + outliers, features))
    rows[targets:] += 3
    columns = [f"x{index}" for index in range(features)]
    return pd.DataFrame(rows.round(4), columns=columns).assign(state=["good"] * targets + ["worn"] * outliers)


def table(*args, **kwargs):
    return frame(*args, **kwargs).to_csv(index=False).encode()


def listed(page):
    return [int(number) for number in re.findall(r'<a id="row-(\d+)"', page)]


def csv(rows, **options):
    return rows.to_csv(index=False, **options).encode()


def planted(rows=120, seed=0):
    """Rows 8 and 42 are wrong, in x0 and x2."""
    values = frame(rows, 0, seed=seed).drop(columns="state")
    values.loc[7, "x0"], values.loc[41, "x2"] = -15, 25
    return values


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


class Server:
    """Each of `settings` is an OCCDASH_ variable, in lower case and without that prefix."""

    def __init__(self, home, *arguments, command=(*SERVE, "--port", "0"), **settings):
        self.home = home
        home.mkdir(exist_ok=True)
        self.log = home / "server.log"
        variables = {f"OCCDASH_{name.upper()}": str(value) for name, value in (settings | {"home": home}).items()}
        with self.log.open("w") as log:
            self.process = subprocess.Popen([*command, *map(str, arguments)], stderr=log, env=os.environ | variables)
        self.url = eventually(self._address)
        eventually(lambda: requests.get(f"{self.url}health", timeout=120).ok)

    def _address(self):
        assert self.process.poll() is None, self.log.read_text()
        found = re.search(r"(http://[\w.:]+)(\S*)\s", self.log.read_text())
        return found and found[1] + (found[2] or "/")

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def workers(self):
        return psutil.Process(self.process.pid).children()

    @contextmanager
    def holding_up(self, upload):
        """Jobs on an upload never end, since its file is for the time being a pipe that nobody writes to."""
        file = self.home / "uploads" / upload / "table"
        content = file.read_bytes()
        file.unlink()
        os.mkfifo(file)
        yield
        file.unlink()
        file.write_bytes(content)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(60)


class Visitor:
    """One browser: it keeps its cookie."""

    def __init__(self, url):
        self.url = url
        self.cookies = requests.cookies.RequestsCookieJar()

    def ask(self, method, path, **options):
        response = requests.request(method, f"{self.url}api/{path}", cookies=self.cookies, timeout=120, **options)
        self.cookies.update(response.cookies)
        return response

    def expect(self, method, path, **options):
        response = self.ask(method, path, **options)
        assert response.ok, response.text
        return response

    def send(self, content, name="table.csv"):
        return self.expect("POST", "uploads", params={"name": name}, data=content).json()["id"]

    def preview(self, upload, options=None, **choices):
        settings = {"options": options or {}, "choices": choices}
        job = self.expect("POST", f"uploads/{upload}/preview", json=settings).json()["job"]
        self.ended(job)
        return self.expect("GET", f"previews/{job}").text

    def place(self, upload, choices=CHOICES):
        return self.expect("POST", f"uploads/{upload}/place", json={"choices": choices}).json()["job"]

    def state(self, job):
        return self.expect("GET", "progress", params={"job": job}).json()["jobs"][0]

    def ended(self, job, seconds=120):
        eventually(lambda: self.state(job)["status"] not in ("queued", "running"), seconds)
        return self.state(job)


class Table:
    """An upload whose choices are confirmed."""

    def __init__(self, visitor, content, start, choices=None, name="table.csv"):
        self.visitor, self.id = visitor, visitor.send(content, name)
        self.api("POST", "place", json={"start": start, "choices": choices or {}})

    def api(self, method, path, **options):
        return self.visitor.expect(method, f"uploads/{self.id}/{path}", **options)

    def add(self, content, name="new.csv"):
        return self.api("POST", "tables", params={"name": name}, data=content).json()["file"]

    def page(self, visitor=None, patience=120, **query):
        """Once no job is under way on it."""

        def settled():
            visiting = visitor or self.visitor
            response = requests.get(f"{visiting.url}table/{self.id}", query, cookies=visiting.cookies, timeout=120)
            assert response.ok, response.text
            return not re.search('data-status="(queued|running)"', response.text) and response.text

        return eventually(settled, patience)

    def rows(self, **query):
        self.page(tab="rows", **query)
        return pd.read_csv(io.BytesIO(self.api("GET", "rows", params=query).content))

    def answer(self, row, answer):
        return self.visitor.ask("PUT", f"uploads/{self.id}/answers/{row}", json={"answer": answer})

    def asked(self):
        return int(re.search(r"Is row (\d+) an outlier", self.page(tab="review"))[1])


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())
