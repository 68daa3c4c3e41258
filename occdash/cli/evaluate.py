"""Measure how good the advice is on an atlas."""

from argparse import ArgumentParser, Namespace

import occdash
from occdash.cli import given, options
from occdash.cli.printing import as_json, report


def add_arguments(parser: ArgumentParser) -> None:
    options.atlas(parser)
    options.data_dir(parser)
    options.as_json(parser)
    parser.add_argument(
        "--save", action="store_true", help="store the result in the atlas, whose advice then quotes it"
    )
    parser.add_argument("--only-gains", action="store_true", help="measure only what more data brings to the model")


def run(arguments: Namespace) -> None:
    from occdash.advice.evidence import evidence_markdown

    evidence = occdash.evaluate(**given.values(arguments, "atlas", "data_dir", "save", "only_gains"), report=report)
    print(as_json(evidence.to_json()) if arguments.json else evidence_markdown(evidence).rstrip())
