"""The control that deals with a notice."""

from occdash.notices import as_notice

_READING = "Change how it is read"
# By option: the words of a button, and the control of the upload dialog that it leads to.
_REMEDIES = {
    "keep": ("Choose the columns", "columns"),
    "drop": ("Choose the columns", "columns"),
    "label": ("Choose the label", "start-labelled"),
    "target": ("Choose the normal classes", "label"),
    "log": ("Say how the rows hang together", "log"),
    "time": ("Choose the time column", "time"),
    "group": ("Choose the group column", "group"),
    "sheet": ("Choose the sheet", "sheet"),
    **{
        name: (_READING, name)
        for name in ("separator", "decimal", "header", "skip_rows", "encoding", "missing_markers")
    },
}


def remedy(warning: str) -> tuple[str, str]:
    options = [option for option in as_notice(warning).options if option in _REMEDIES]
    return _REMEDIES[options[0]] if options else ("Change the choices", "title")
