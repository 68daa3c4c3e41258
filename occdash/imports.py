"""Importing quickly, in processes that live for only a few seconds."""

import atexit
import gc
from importlib import import_module


def import_quickly(*modules: str) -> None:
    """Imports make many objects and no garbage, so the collector need not search them, now or later."""
    atexit.register(gc.freeze)  # nor anything at exit
    gc.disable()
    try:
        for module in modules:
            import_module(module)
    finally:
        gc.freeze()
        gc.enable()
