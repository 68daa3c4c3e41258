"""What the page and the workers must agree on when the one asks the other about an upload's rows."""

from dataclasses import replace

import numpy as np

from occdash import checks
from occdash.arrays import Bools, Json
from occdash.checks import phrases
from occdash.detectors import registry
from occdash.errors import InputError
from occdash.store.jobs import StoredJob
from occdash.store.rows import RowStore
from occdash.tables.choices import Choices
from occdash.tables.structure import FEWEST_IN_A_LOG
from occdash.tables.table import counted

OWN, UNLABELLED = "own", "unlabelled"  # rows to check, beside those of an added file
REVIEWED = "review"  # a model, beside the detectors
MODEL_FILE = "fitted.model"
# The edition of every job that judges rows, so that another scorer judges them again.
SCORER = f"{registry.REVISION}.{checks.REVISION}"

_RATES = (0.001, 0.005, 0.01, 0.02, 0.05, 0.1)


def rates_from(lowest: float) -> list[float]:
    """The rates on offer where none below `lowest` could flag a row."""
    return [rate for rate in _RATES if rate >= lowest] or [next((rate for rate in (0.2, 0.5) if rate >= lowest), 0.5)]


def without_label(choices: Choices) -> Choices:
    return replace(choices, label=None, targets=(), drop=(*choices.drop, choices.label)) if choices.label else choices


def as_keywords(choices: Choices) -> Json:
    """As `find`, `fit` and `Review` take them, without those that are left open."""
    given = {name: value for name, value in choices.to_json().items() if value not in (None, [])}
    return {"target" if name == "targets" else name: value for name, value in given.items()}


def stretch_of(log: RowStore, first: int, last: int) -> Bools:
    """The rows of every series from the time of one row to that of another. Both go by their numbers."""
    times = log.array("time")
    if not (0 < first <= len(times) and 0 < last <= len(times)):
        raise InputError("This log has no such stretch. Choose one again under Time.")
    start, end = sorted(times[[first - 1, last - 1]])
    stretch: Bools = (times >= start) & (times <= end)
    return stretch


def healthy_stretch(log: StoredJob, first: int, last: int) -> Bools:
    """As `stretch_of`, if that is long enough to learn from: for each series, and for a whole cycle."""
    store = RowStore(log.folder)
    stretch = stretch_of(store, first, last)
    series = store.array("series")
    is_long = np.bincount(series) >= FEWEST_IN_A_LOG
    within = np.bincount(series[stretch], minlength=len(is_long))
    if (rows := int(within[is_long].min() if is_long.any() else within.max())) < FEWEST_IN_A_LOG:
        of_one = " of one series" * (len(within) > 1)
        raise InputError(f"That stretch has {counted(rows, 'row')}{of_one}. Choose one of {FEWEST_IN_A_LOG} or more.")
    if np.ptp(store.array("time")[stretch]) < (cycle := (log.result() or {}).get("cycle", 0)):
        length = phrases.duration(cycle)
        raise InputError(f"This log repeats itself every {length}. Choose a stretch that is at least as long.")
    return stretch
