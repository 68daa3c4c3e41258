"""Set your own detectors against an atlas's, on its folds. A run that was stopped resumes."""

from argparse import ArgumentParser, Namespace

import occdash
from occdash.cli import given, options, outputs
from occdash.cli.printing import report, warn


def add_arguments(parser: ArgumentParser) -> None:
    options.atlas(parser)
    options.data_dir(parser)
    options.fitting(parser)
    options.scheduler(parser)
    outputs.add(
        parser,
        "--out",
        outputs.COMPARISON,
        metavar="DIR",
        help="also write CSV files, LaTeX tables and an HTML report here",
    )
    only = parser.add_argument_group("use only some problems").add_argument
    origins = "real, or one of classes, observed, staged, simulated and outcome; may be repeated"
    only("--origin", action="append", metavar="NAME", help=origins)
    only("--domain", action="append", metavar="NAME", help="such as medical; may be repeated")
    for flag, things in (("rows", "normal rows"), ("features", "features")):
        only(f"--min-{flag}", type=options.positive, metavar="N", help=f"with at least so many {things}")
        only(f"--max-{flag}", type=options.positive, metavar="N", help=f"with at most so many {things}")


def run(arguments: Namespace) -> None:
    if arguments.out:
        arguments.out.mkdir(parents=True, exist_ok=True)  # a bad path shows now, not after the run
    limits = given.values(arguments, "origin", "domain", "min_rows", "max_rows", "min_features", "max_features")
    settings = given.values(arguments, "data_dir", "scheduler") | given.common(arguments)
    compared = occdash.compare(**settings, **limits, report=report)
    warn(compared.warnings)
    print(compared)
    if arguments.out:
        compared.save(arguments.out)


def mistake(arguments: Namespace) -> str | None:
    return "compare needs your detectors: give --plugin MODULE." if arguments.plugin is None else None
