"""Importing quickly, in processes that live for only a few seconds."""

import atexit
import gc
import sys
from importlib import import_module, util


def import_quickly(*modules: str) -> None:
    """Imports make many objects and no garbage, so the collector need not search them, now or later."""
    atexit.register(gc.freeze)  # nor anything at exit
    gc.disable()
    try:
        for name in ("f2py", "testing"):  # SciPy names all that NumPy has, which would import these too
            _postpone("numpy", name)
        for module in modules:
            import_module(module)
    finally:
        gc.freeze()
        gc.enable()


def _postpone(package: str, name: str) -> None:
    """The module is imported when something in it is first used."""
    parent = import_module(package)
    spec = None if f"{package}.{name}" in sys.modules else util.find_spec(f"{package}.{name}")
    if spec and spec.loader:
        spec.loader = util.LazyLoader(spec.loader)
        module = sys.modules[spec.name] = util.module_from_spec(spec)
        spec.loader.exec_module(module)
        setattr(parent, name, module)
