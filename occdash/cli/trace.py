"""Follow a table across the map as it changes."""

from argparse import ArgumentParser, Namespace

import occdash
from occdash.cli import given, options
from occdash.cli.printing import as_json, report


def add_arguments(parser: ArgumentParser) -> None:
    options.file(parser)
    options.atlas(parser)
    options.fitting(parser)
    options.as_json(parser)
    parser.add_argument("--vary", required=True, choices=("sample-size", "mean-shift", "label-flip", "features"))
    parser.add_argument("--values", type=float, nargs="+", metavar="N", help="the steps, in place of the usual ones")


def run(arguments: Namespace) -> None:
    from occdash.api.tracing import trace_as_json, trace_as_text

    trace = occdash.trace(
        given.table(arguments), arguments.vary, values=arguments.values, report=report, **given.common(arguments)
    )
    print(as_json(trace_as_json(trace)) if arguments.json else trace_as_text(trace))
