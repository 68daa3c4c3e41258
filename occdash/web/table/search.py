"""The search box of the Rows tab: any text, or a comparison of one column with a number, a date or a word."""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats
from occdash.errors import InputError
from occdash.store.rows import folded
from occdash.tables.cells import Cells, is_date
from occdash.tables.columns.dates import best_format, to_seconds
from occdash.tables.notation import Notation
from occdash.web.table.checked import Checked

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    **{"<=": operator.le, ">=": operator.ge, "!=": operator.ne, "==": operator.eq},
    **{"<": operator.lt, ">": operator.gt, "=": operator.eq},
}
_SIGN = re.compile("|".join(_OPERATORS))
_ZONE = r"(:\d\d(?:\.\d+)?) ?(?:Z|[+-]\d\d:?\d\d)$"


@dataclass(frozen=True)
class Found:
    """`said` tells how a comparison was understood, or why nothing was found."""

    rows: Bools
    said: str = ""


def search(checked: Checked, text: str) -> Found:
    columns: dict[str, int | str] = {"row": "row", "score": "score"}
    columns |= {folded(name): at for at, name in enumerate(checked.columns)}
    # A column's name may itself hold such a sign.
    splits = [(text[: sign.start()].strip(), sign[0], text[sign.end() :].strip()) for sign in _SIGN.finditer(text)]
    for name, sign, value in splits:
        if (column := columns.get(folded(_unquoted(name)))) is not None:
            try:
                return _compared(checked, column, sign, _unquoted(value))
            except InputError as error:
                return Found(np.zeros(len(checked.numbers), dtype=bool), str(error))
    rows = np.zeros(len(checked.numbers), dtype=bool)
    rows[checked.store.holding(text)] = True
    if rows.any():
        return Found(rows)
    if splits and (name := splits[0][0]):
        close = get_close_matches(name, checked.columns, n=1)
        return Found(rows, f"There is no column “{name}”." + (f" Did you mean “{close[0]}”?" if close else ""))
    return Found(rows, f"No cell holds “{text}”. To compare numbers or dates, name their column first, then =, < or >.")


def _compared(checked: Checked, column: int | str, sign: str, value: str) -> Found:
    compare, decimal = _OPERATORS[sign], checked.about["decimal"]
    if isinstance(column, str):
        return _by_number(checked.numbers if column == "row" else checked.scores, column, sign, value, decimal)
    name, is_equality = checked.columns[column], compare in (operator.eq, operator.ne)
    # Words may stand among numbers, and a long id is too long for a float.
    is_word = is_equality and (math.isnan(_number(value, decimal)) or (value.isdecimal() and len(value) > 15))
    if column in checked.about["numeric"] and not is_word and not is_date(value):
        return _by_number(checked.values(column), name, sign, value, decimal)
    codes, cells = pd.factorize(np.array(checked.store.column(column), dtype=object))
    if (is_date(value) or re.fullmatch(r"\d{4}", value)) and any(map(is_date, cells[:5])):
        return Found(_by_date(cells, name, compare, value)[codes], f"Rows whose {name} {sign} {value}, as a date.")
    if not is_equality:
        raise InputError(f"“{name}” cannot be compared with “{value}”. Use = or != for text.")
    rows = np.array([compare(folded(cell.strip()), folded(value)) for cell in cells], dtype=bool)[codes]
    close = [] if rows.any() else get_close_matches(value, cells[:1000].tolist(), n=1)
    hint = f" Did you mean “{close[0]}”?" if close else ""
    return Found(rows, "" if rows.any() else f"No row has {name} {sign} “{value}”.{hint}")


def _by_number(values: Floats | Any, name: str, sign: str, value: str, decimal: str) -> Found:
    if math.isnan(number := _number(value, decimal)):
        raise InputError(f"“{name}” holds numbers, and “{value}” is none.")
    rows = _OPERATORS[sign](values, number) & ~np.isnan(values)
    return Found(rows, f"Rows whose {name} {sign} {f'{number:.15g}'.replace('.', decimal)}.")


def _number(text: str, decimal: str) -> float:
    """As the table's own cells are read."""
    return Notation(decimal).read(text)


def _by_date(cells: Cells, name: str, compare: Callable[[Any, Any], Any], value: str) -> Bools:
    """A year, a month, a day or a minute stands for all of it. Times are compared as they are written, in any zone."""
    written, asked = (pd.Series(each, dtype=str).str.replace(_ZONE, r"\1", regex=True) for each in (cells, [value]))
    like = "%d" if any("." in cell[:3] for cell in cells[:5]) else "%m"
    seconds, [start] = to_seconds(written, like), to_seconds(asked, best_format(written, like) or "%d")
    if math.isnan(start):
        raise InputError(f"“{value}” is no date. Write it as 2024-03-31.")
    if re.fullmatch(r"\d{4}(-\d\d)?", value):
        end = (pd.Period(value) + 1).start_time.timestamp()
    else:
        end = start + {0: 86400, 1: 60}.get(asked[0].count(":"), 1)
    return np.asarray(compare((seconds >= end).astype(int) - (seconds < start), 0) & ~np.isnan(seconds))


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] in "\"'“" and text[-1] in "\"'”" else text
