"""The commands, one module each. A command calls the function of the same name, and prints the result."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from pathlib import Path

from occdash.cli import (
    build,
    compare,
    cover,
    credits,
    evaluate,
    example,
    export,
    find,
    fit,
    outputs,
    pick,
    place,
    portfolio,
    score,
    serve,
    trace,
    upgrade,
)
from occdash.cli.printing import flush_or_abandon, in_words, prepare_stdout, report
from occdash.cli.signals import ending_cleanly
from occdash.errors import InputError

# Each has `add_arguments(parser)` and `run(arguments)`, and its docstring is its help.
COMMANDS = (
    serve,
    example,
    place,
    find,
    fit,
    score,
    trace,
    export,
    build,
    pick,
    cover,
    portfolio,
    compare,
    upgrade,
    evaluate,
    credits,
)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
    prepare_stdout()
    status = None
    try:
        outputs.check(arguments)
        # A server ends its own workers, and a program that calls this keeps its signals.
        with ending_cleanly() if argv is None and arguments.command != "serve" else nullcontext():
            status = arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # as with `| head`
        status = (status or 141) if score.is_gate(arguments) else 0
    except (InputError, OSError, MemoryError) as error:
        with suppress(OSError):
            report(f"occdash: {in_words(error)}")
        status = 2
    except KeyboardInterrupt:
        status = 130
    flush_or_abandon()
    return status or 0


def parse_arguments(words: Sequence[str]) -> argparse.Namespace:
    """Without a command, the words are those of `serve`."""
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words = ["serve", *words]
    parser = _parser()
    arguments, rest = parser.parse_known_args(words)
    # argparse gives up on further positionals once it has met an option, as in `score FILE --label y NEW`.
    while rest and not rest[0].startswith("-") and hasattr(arguments, "files"):
        arguments.files.append(Path(rest.pop(0)))
    if mistake := arguments.mistake(arguments):
        parser.error(mistake)
    if rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    return arguments


class _Version(argparse.Action):
    """Unlike argparse's own action, it looks the version up only when asked, since that is slow."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"occdash {version('occdash')}")
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    description = "A map of one-class datasets: see where your table lands, and find its suspect rows."
    parser = argparse.ArgumentParser(prog="occdash", description=description, allow_abbrev=False)
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    commands = parser.add_subparsers(title="commands", dest="command", required=True, metavar="COMMAND")
    for module in COMMANDS:
        name, summary = module.__name__.rpartition(".")[2], module.__doc__
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.set_defaults(run=module.run, mistake=getattr(module, "mistake", lambda arguments: None))
        module.add_arguments(command)
    return parser
