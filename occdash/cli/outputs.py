"""Options that name a file to write. Each is checked before the work begins, so that none of it is wasted."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from occdash.errors import InputError
from occdash.store.kinds import Kind
from occdash.store.writing import check_stream, check_target


def add(parser: ArgumentParser, flag: str, kind: Kind, **settings: Any) -> None:
    """Add an option that names where to write something of this kind."""
    name = parser.add_argument(flag, type=Path, **settings).dest
    parser.set_defaults(outputs=(parser.get_default("outputs") or {}) | {name: (flag, kind)})


def check(arguments: Namespace) -> None:
    given = vars(arguments)
    outputs = given.get("outputs", {})
    values = [value for name, value in given.items() if name not in outputs]
    items = [item for value in values for item in (value if isinstance(value, list) else [value])]
    inputs = [item for item in items if isinstance(item, Path)]
    check_stream(sys.stdout, inputs)
    for name, (flag, kind) in outputs.items():
        try:
            if given[name] is not None:
                check_target(given[name], kind, inputs)
        except InputError as error:
            raise InputError(f"{flag} {error}") from error
