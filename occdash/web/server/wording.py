"""The reader's options and messages, as the page words them."""

import re

from occdash.data.table import counted

# By the field of ReadOptions: its title, and the words for each value that is offered.
READ_CHOICES: dict[str, tuple[str, dict[object, str]]] = {
    "separator": (
        "Separator",
        {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "spaces", "  ": "two or more spaces"},
    ),
    "decimal": ("Decimal mark", {".": "point (1.5)", ",": "comma (1,5)"}),
    "header": ("Header", {True: "column names", False: "no header"}),
    "skip_rows": ("Skip at the top", {lines: counted(lines, "line") for lines in range(51)}),
    "encoding": (
        "Encoding",
        {
            "utf-8": "UTF-8",
            "utf-16": "UTF-16",
            "cp1252": "Windows-1252",
            "cp1250": "Windows-1250",
            "cp1251": "Windows-1251",
            "cp932": "Shift JIS",
            "gb18030": "GB 18030",
        },
    ),
}


def without_flags(message: str) -> str:
    """Messages name the command line's flag in brackets. On the page there is a control instead."""
    return re.sub(r" \(--[^)]*\)", "", message)
