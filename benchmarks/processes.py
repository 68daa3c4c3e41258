"""Timing a command as a whole process, with the memory of all its workers."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Run:
    seconds: float
    gigabytes: float  # the highest sum of resident memory seen
    output: str
    processor_seconds: float = 0  # with those of its workers


def run_python(*words: object, home: Path | None = None, status: int = 0) -> Run:
    """Run `python WORDS`, with its state in `home` or else in an empty folder. It must exit with `status`."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("w+") as output:
        environment = os.environ | {"OCCDASH_HOME": str(home or scratch)}
        before = os.times()
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen([sys.executable, *map(str, words)], stdout=output, env=environment)
        watched = psutil.Process(process.pid)
        while process.returncode is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in [watched, *watched.children()]))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.25)
        seconds = time.perf_counter() - start
        after = os.times()
        used = after.children_user + after.children_system - before.children_user - before.children_system
        if process.returncode != status:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        output.seek(0)
        return Run(seconds, peak / 1e9, output.read(), used)
