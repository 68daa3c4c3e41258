"""A digest of a plugin's code, by which the cache notices an edit.

It reads the code that is loaded, not its file: a notebook has no file, and a file may be edited during a run.
"""

import dis
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any


def code_digest(estimator: object) -> str:
    """Covers the estimator's state and all the code and constants that it refers to, down to installed libraries."""
    digest, waiting = sha256(), [estimator]
    seen: dict[int, tuple[int, object]] = {}  # it holds each object, so that no other can get its id
    while waiting:
        value = waiting.pop()
        if isinstance(value, str | bytes | int | float | complex | None):
            digest.update(f"{value!r},".encode())
        elif id(value) in seen:
            digest.update(f"#{seen[id(value)][0]},".encode())
        else:
            if not isinstance(value, tuple | frozenset | CodeType):  # which Python may or may not share
                seen[id(value)] = len(seen), value
            waiting += [*(parts := _parts(value)), len(parts)]
    return digest.hexdigest()


def _parts(value: Any) -> list[Any]:
    if isinstance(value, ModuleType):
        return _release(value) or _members(value)
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, property):
        return [value.fget, value.fset]
    if isinstance(value, CodeType):
        return [value.co_code, value.co_consts, value.co_names]
    if isinstance(value, Mapping):
        return list(value.items())
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    with suppress(AttributeError, KeyError):
        if release := _release(sys.modules[value.__module__]):
            return [value.__qualname__, *release]
    if isinstance(value, type):
        return [value.__bases__, *_members(value)]
    if isinstance(value, FunctionType):
        return [value.__code__, value.__defaults__, value.__kwdefaults__, *_referred_to(value, value.__code__)]
    with suppress(AttributeError):
        return [value.__wrapped__]  # a static method, or a function that is cached or compiled
    with suppress(Exception):
        return [value.__reduce_ex__(4)]  # what pickle would store
    return [type(value), getattr(value, "__dict__", None)]


def _members(holder: type | ModuleType) -> list[Any]:
    """Without Python's own entries, some of which appear only once the holder has been used."""
    return [item for item in vars(holder).items() if not item[0].startswith("__") or callable(item[1])]


def _referred_to(function: FunctionType, code: CodeType) -> Iterator[object]:
    """What a function takes from around it, and the modules that it imports as it runs."""
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # an empty cell
            yield cell.cell_contents
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for at, step in enumerate(steps):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield function.__globals__.get(step.argval)
        elif step.opname == "IMPORT_NAME":
            with suppress(Exception):  # the plugin will meet the same error, or never reach this line
                yield __import__(step.argval, function.__globals__, None, steps[at - 1].argval, steps[at - 2].argval)
        elif isinstance(step.argval, CodeType):
            yield from _referred_to(function, step.argval)


def _release(module: ModuleType) -> list[Any]:
    """What tells one installation of a library from the next; nothing for the user's own code."""
    package = module.__name__.partition(".")[0]
    if package in sys.builtin_module_names or package == "occdash":
        return [module.__name__]
    file = Path(vars(module).get("__file__") or "")
    if {"site-packages", "dist-packages"} & set(file.parts) or file.is_relative_to(sysconfig.get_path("stdlib")):
        return [module.__name__, str(vars(sys.modules[package]).get("__version__")), file.stat().st_mtime]
    return []
