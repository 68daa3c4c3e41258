"""Run the benchmarks, or those named, and print a Markdown table for each. Use a quiet machine."""

import argparse
import compileall
from importlib import import_module

import occdash
from benchmarks.measure import Measurement

BENCHMARKS = (
    "scoring",
    "reviewing",
    "placing",
    "portfolio",
    "playground",
    "detectors",
    "solver",
    "scaling",
    "embedding",
    "reading",
    "limits",
    "explorer",
    "table_page",
    "shared_server",
)


def rounded(number: float) -> str:
    return f"{float(f'{number:.3g}'):,g}"


def row(found: Measurement) -> str:
    baseline = "" if found.baseline is None else f"{rounded(found.baseline)} {found.unit}"
    ratio = "" if found.baseline is None else rounded(found.value / found.baseline)
    return f"| {found.what} | {rounded(found.value)} {found.unit} | {baseline} | {ratio} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    compileall.compile_dir(occdash.__path__[0], quiet=1)  # as an install does
    for name in parser.parse_args().names or BENCHMARKS:
        module = import_module(f"benchmarks.{name}")
        print(f"## {name}\n\n{module.__doc__.strip()}\n")
        print("| what | measured | baseline | ratio |\n| --- | --- | --- | --- |")
        print(*map(row, module.run()), "", sep="\n", flush=True)


if __name__ == "__main__":
    main()
