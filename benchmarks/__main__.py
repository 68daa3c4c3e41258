"""Run the benchmarks, or those named, and print a Markdown table for each. Use a quiet machine."""

import argparse
from importlib import import_module

from benchmarks.measure import Measurement

BENCHMARKS = ("placing", "detectors", "scaling", "embedding", "reading", "scoring", "explorer", "shared_server")


def rounded(number: float) -> str:
    return f"{float(f'{number:.3g}'):,g}"


def row(found: Measurement) -> str:
    figure = found.value if found.baseline is None else found.value / found.baseline
    baseline = "" if found.baseline is None else f"{rounded(found.baseline)} {found.unit}"
    ratio = baseline and rounded(figure)
    target = (
        "" if found.limit is None else f"at most {found.limit:g}: {'met' if figure <= found.limit else '**missed**'}"
    )
    return f"| {found.what} | {rounded(found.value)} {found.unit} | {baseline} | {ratio} | {target} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    for name in parser.parse_args().names or BENCHMARKS:
        module = import_module(f"benchmarks.{name}")
        print(f"## {name}\n\n{module.__doc__.strip()}\n")
        print("| what | measured | baseline | ratio | target |\n| --- | --- | --- | --- | --- |")
        print(*map(row, module.run()), "", sep="\n", flush=True)


if __name__ == "__main__":
    main()
