"""Where state and shipped files live."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The folder for all state: OCCDASH_HOME, or the platform's user data folder."""
    return Path(os.environ.get("OCCDASH_HOME") or platformdirs.user_data_dir("occdash", appauthor=False))


def shipped(name: str) -> Path:
    """The `assets` or `precomputed` folder: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    packed = package / f"_{name}"
    return packed if packed.is_dir() else package.parent / name
