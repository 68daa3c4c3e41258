"""Learn from normal rows, and save the model."""

from argparse import ArgumentParser, Namespace

import occdash
from occdash.cli import given, options, outputs
from occdash.cli.printing import report, report_findings, warn
from occdash.imports import import_quickly
from occdash.store.kinds import MODEL


def add_arguments(parser: ArgumentParser) -> None:
    options.file(parser)
    options.detector(parser)
    options.atlas(parser)
    options.fitting(parser)
    outputs.add(parser, "--out", MODEL, required=True, metavar="MODEL", help="the file for the model")


def run(arguments: Namespace) -> None:
    import_quickly("occdash.api.scoring")
    model = occdash.fit(given.table(arguments), **given.values(arguments, "detector"), **given.common(arguments))
    warn(model.warnings)
    report_findings(model.rules, ())
    model.save(arguments.out)
    report(f"{model} It is saved in {arguments.out}.")
