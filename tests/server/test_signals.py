"""A command that is stopped ends at once, quietly, and leaves no process."""

import os
import signal
import subprocess
import sys

import psutil
import pytest

from tests.server.harness import eventually, is_gone, table

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals.")


def workers_of(command):
    """Forks on Linux, and fresh interpreters elsewhere."""
    children = psutil.Process(command.pid).children()
    return [child for child in children if {"place", "--process-name"} & set(child.cmdline())]


@pytest.mark.parametrize(
    ("stop", "status", "lines"),
    [
        (lambda command: os.killpg(command.pid, signal.SIGINT), 130, 0),
        (lambda command: command.terminate(), 143, 0),
        (lambda command: workers_of(command)[0].kill(), 2, 1),
    ],
    ids=["Ctrl-C", "SIGTERM", "killed worker"],
)
def test_place_is_stopped_while_its_workers_start(empty_home, tmp_path, stop, status, lines):
    (tmp_path / "rows.csv").write_bytes(table(400))
    words = [sys.executable, "-m", "occdash", "place", tmp_path / "rows.csv", "--jobs", "2"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, start_new_session=True) as command:
        eventually(lambda: len(workers_of(command)) == 2)
        family = psutil.Process(command.pid).children(recursive=True)
        stop(command)
        said = command.communicate(timeout=60)[1]
    assert (command.returncode, len(said.splitlines())) == (status, lines), said
    eventually(lambda: all(map(is_gone, family)), 30)
