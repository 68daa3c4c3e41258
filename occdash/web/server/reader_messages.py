"""The reader's options, as the page words them."""

from collections.abc import Iterable

from occdash.arrays import Json
from occdash.notices import as_notice
from occdash.tables.table import counted

# What a person may start from: its title, and what it leads to.
STARTS = {
    "unknown": ("One table that I know nothing about", "Find the rows that stand out from the rest."),
    "normal": ("Rows that I know are normal", "Learn what normal looks like, then check new files."),
    "labelled": ("Normal rows and some known outliers", "A column says which is which. Learn from both."),
}

# The roles of a column that need a word more than their names.
ROLES = {
    "code": "code: a name, not a quantity",
    "id": "id: rows that share one belong together",
}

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
            "cp1253": "Windows-1253",
            "cp949": "EUC-KR",
            "cp932": "Shift JIS",
            "gb18030": "GB 18030",
        },
    ),
    "missing_markers": (
        "Missing values",
        {
            "": "only empty cells",
            "?,NA,N/A,NaN,null": "also NA, ? and null",
            "?,NA,N/A,NaN,null,-999,-9999": "also -999 and -9999",
        },
    ),
}


def as_choice(option: object) -> object:
    """A stored option as READ_CHOICES names it."""
    return ",".join(option) if isinstance(option, list) else option


def log_in_words(structure: Json) -> str:
    """`structure` is as `Structure.named` gives it."""
    if not structure.get("log"):
        return ""
    order = f"“{structure['time']}”" if structure["time"] else "its rows"
    each = f", with a series for each “{structure['group']}”" if structure["group"] else ""
    return f"This is read as a log in the order of {order}{each}, so a row is also judged by its time."


def worth_saying(warnings: Iterable[str], structure: Json) -> list[str]:
    """Without what `log_in_words` says better: that it is a log, and that its clock is no feature."""
    clock = ("keep",), (structure.get("time"),)
    notices = map(as_notice, warnings)
    return [notice for notice in notices if notice.kind != "log" and (notice.options, notice.columns) != clock]
