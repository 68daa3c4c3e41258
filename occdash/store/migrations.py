"""What earlier releases stored, as today's code expects it. The files themselves are left as they are."""

import re
from typing import Any

from occdash.arrays import Json
from occdash.notices import Notice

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
