"""`occdash portfolio 5` beside `occdash export`, as whole processes. Each time is the median of five runs."""

from statistics import median

from benchmarks.measure import Measurement
from benchmarks.processes import run_python


def run() -> list[Measurement]:
    commands = (("portfolio", 5), ("export",))
    turns = [[run_python("-m", "occdash", *words).seconds for words in commands] for _ in range(5)]
    chosen, exported = map(median, zip(*turns, strict=True))
    return [Measurement("a portfolio of five", chosen, "s", exported)]
