"""Set your own detectors against an atlas's, on its folds. A run that was stopped resumes."""

from argparse import ArgumentParser, Namespace

import occdash
from occdash.cli import given, options, outputs, suites
from occdash.cli.printing import report, warn
from occdash.store.kinds import COMPARISON, PAGE


def add_arguments(parser: ArgumentParser) -> None:
    options.atlas(parser)
    options.data_dir(parser)
    options.fitting(parser)
    options.scheduler(parser)
    outputs.add(
        parser,
        "--out",
        COMPARISON,
        metavar="DIR",
        help="also write CSV files, LaTeX tables, figures and an HTML report here",
    )
    outputs.add(parser, "--html", PAGE, metavar="PAGE.html", help="also write the map, coloured by the result")
    suites.suite(parser, "--problems", "use only these problems")
    suites.filters(parser, "use only some problems")


def run(arguments: Namespace) -> None:
    if arguments.out:
        arguments.out.resolve().mkdir(parents=True, exist_ok=True)  # a bad path shows now, not after the run
    settings = given.values(arguments, *suites.FILTERS, "problems", "data_dir", "scheduler") | given.common(arguments)
    compared = occdash.compare(**settings, report=report)
    warn(compared.warnings)
    print(compared)
    if arguments.out:
        compared.save(arguments.out)
    if arguments.html:
        occdash.show(compared).save(arguments.html)
    report(f"\nWhile `occdash serve` runs, this link shows the result on the map:\n{compared.link()}")


def mistake(arguments: Namespace) -> str | None:
    return "compare needs your detectors: give --plugin MODULE." if arguments.plugin is None else None
