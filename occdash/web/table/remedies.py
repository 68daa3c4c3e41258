"""The control that deals with a warning. A message names the command line's flag, which tells which one that is."""

import re

_READING = ("Change how it is read", "separator")
# By flag: the words of a button, and the control of the upload dialog that it leads to.
_REMEDIES = {
    "keep": ("Choose the columns", "columns"),
    "drop": ("Choose the columns", "columns"),
    "label": ("Choose the label", "start-labelled"),
    "target": ("Choose the normal classes", "label"),
    "time": ("Choose the time column", "time"),
    "group": ("Choose the group column", "group"),
    "sheet": ("Choose the sheet", "sheet"),
    **dict.fromkeys(
        ("separator", "decimal", "header", "no-header", "skip-rows", "encoding", "missing-markers"), _READING
    ),
}


def remedy(warning: str) -> tuple[str, str]:
    flags = [flag for flag in re.findall(r"--([a-z-]+)", warning) if flag in _REMEDIES]
    return _REMEDIES[flags[0]] if flags else ("Change the choices", "title")
