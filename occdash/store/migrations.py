"""What earlier releases stored, as today's code expects it. The files themselves are left as they are."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from occdash.arrays import Json
from occdash.notices import Notice

READER = 2  # Jobs name the edition of the reader. Raise it when the reader guesses otherwise.
MODEL_FORMAT = 3

_MESSAGES = {"warnings", "message", "error", "refusal", "notes", "headline", "reasons", "text"}
_FLAGS = re.compile(r" \((--[^)]*)\)|: see score_note")


def with_notices(item: Json) -> Json:
    """Up to release 2.0 a message was a mere string, with its remedy as a flag in brackets."""
    return item | {key: _as_notice(item[key]) for key in _MESSAGES & item.keys()}


def _as_notice(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_notice(each) for each in value]
    if type(value) is not str or not _FLAGS.search(value):
        return value
    options = [flag.replace("-", "_") for flag in re.findall(r"--([a-z-]+)", " ".join(_FLAGS.findall(value)))]
    return Notice.restore(value, _FLAGS.sub("", value), options, (), "")


def read_as_before(options: Json, results: Iterable[Json]) -> Json:
    """An upload's read options, with what an earlier edition of the reader detected, as its jobs' `results` tell.

    Choices go by the columns' names and answers by the rows' numbers, so a better guess of today must not move them.
    """
    detected: Json = {}
    for result in results:
        if "decimal" in result:
            detected.setdefault("decimal", result["decimal"])
        elif "preview" in result and _given(result["settings"]["options"]) == _given(options):
            found = result["preview"]["detected"]
            detected |= {name: found[name] for name in ("decimal", "header", "skip_rows")}
            detected["encoding"] = None if str(found["encoding"]).startswith("utf") else found["encoding"]
    return _given(detected) | _given(options)


def _given(options: Json) -> Json:
    return {name: value for name, value in options.items() if value is not None}


def upgraded_model(about: Json, arrays: dict[str, NDArray[Any]]) -> tuple[Json, dict[str, NDArray[Any]]]:
    """A model's description and arrays in today's format. An earlier one's rows are kept, and not its calibration."""
    if about["format"] == 1:
        about, arrays = _model_2_from_1(about, arrays)
    return (about, arrays) if about["format"] == MODEL_FORMAT else _model_3_from_2(about, arrays)


def _model_3_from_2(about: Json, arrays: dict[str, NDArray[Any]]) -> tuple[Json, dict[str, NDArray[Any]]]:
    """Format 2 kept the checks' measures by their position in a list, and all of a log's columns but not its zone."""
    for name in [name for name in arrays if name.endswith("/times")]:
        arrays[name.replace("times", "local")] = arrays[name]
        arrays[name.replace("times", "shifts")] = np.zeros(len(arrays[name]))
        arrays[name.replace("times", "followed")] = np.arange(arrays[name.replace("times", "past")].shape[1])
    return about | {"checks": [], "trims": False, "scorers": about["baselines"]}, arrays


def _model_2_from_1(about: Json, arrays: dict[str, NDArray[Any]]) -> tuple[Json, dict[str, NDArray[Any]]]:
    """Format 1 held a detector's features, with a 0 or 1 for each word and with missing-value codes still in them."""
    words = [len(column["keys"]) for column in about["encoder"]["columns"]]
    starts = np.cumsum([0, *(count if count > 2 else 1 for count in words)])
    values = arrays["normal_rows"][:, starts[:-1]]
    for column, count in enumerate(words):
        if count:
            word = (
                arrays["normal_rows"][:, starts[column] : starts[column + 1]]
                @ np.arange(count)[-1 if count < 3 else 0 :]
            )
            values[:, column] = word
    upgraded = {
        "revision": None,
        "encoder": about["encoder"] | {"extras": []},
        "structure": {"is_log": False, "clock": about["clock"], "group": None},
        "fillers": None,
        "baselines": [{"source": "", "fitted": len(values)}],
        "run_rows": about["habit_rows"],
        "warnings": _as_notice(about["warnings"]),
        "rate_warnings": _as_notice(about["rate_warnings"]),
    }
    rows = {"0/values": values, "0/gaps": np.isnan(values).astype(np.int8), "0/positions": arrays["row_numbers"] - 1}
    return about | upgraded, rows | {"0/outliers": arrays["outliers"], "runs": arrays["runs"][:, starts[:-1]]}
