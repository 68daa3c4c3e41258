"""Run the dashboard. Plain `occdash` does the same."""

import os
from argparse import ArgumentParser, Namespace

import occdash
from occdash.cli import given, options


def add_arguments(parser: ArgumentParser) -> None:
    options.atlas(parser)
    options.fitting(parser)
    options.data_dir(parser)
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8050, help="0 takes any free port (default: %(default)s)")
    parser.add_argument("--prefix", default="/", help="the path under which a reverse proxy serves the page")


def run(arguments: Namespace) -> None:
    if given.plugins(arguments):
        os.environ["OCCDASH_PLUGIN"] = arguments.plugin  # for the server's worker processes
    occdash.serve(**given.values(arguments, "host", "port", "atlas", "data_dir", "prefix", "jobs"))
