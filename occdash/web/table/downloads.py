"""CSV that is made from the stored rows while it is sent, with the separator and decimal mark of the user's file."""

import io
from collections.abc import Callable, Iterator, Mapping

import numpy as np
import pandas as pd

from occdash.arrays import Ints
from occdash.scoring.verdicts import added_columns, with_added
from occdash.store.rows import Row
from occdash.tables.export import write_csv
from occdash.web.table.checked import Checked

_CHUNK_CELLS = 100_000


def scored_csv(checked: Checked, flagged_only: bool) -> Iterator[str]:
    """The user's columns, then those that `occdash score` or `occdash find` adds, and the row's number."""

    def added(positions: Ints, rows: list[Row]) -> pd.DataFrame:
        notes = np.array([row.note for row in rows], dtype=object)
        frame = added_columns(checked.levels[positions], checked.scores[positions], checked.flagged[positions], notes)
        return frame.assign(row=checked.numbers[positions]).drop(columns=[] if checked.about["p_values"] else "p_value")

    return _csv(checked, np.flatnonzero(checked.flagged | (not flagged_only)), added)


def labelled_csv(checked: Checked, answers: Mapping[int, str]) -> Iterator[str]:
    """The whole table, with a column that holds each row's answer, or else its own label, or else nothing."""
    own = np.array(["normal", "outlier", None], dtype=object)[checked.store.array("label")]

    def added(positions: Ints, rows: list[Row]) -> pd.DataFrame:
        labels = [answers.get(row.number, label) for row, label in zip(rows, own[positions], strict=True)]
        return pd.DataFrame({"answer": labels})

    return _csv(checked, np.arange(len(checked.numbers)), added)


def _csv(checked: Checked, positions: Ints, added: Callable[[Ints, list[Row]], pd.DataFrame]) -> Iterator[str]:
    about, step = checked.about, max(_CHUNK_CELLS // len(checked.columns), 1)
    if about["byte_order_mark"]:
        yield "\ufeff"
    for start in range(0, max(len(positions), 1), step):
        part = positions[start : start + step]
        rows = checked.rows(part)
        frame = with_added(
            pd.DataFrame([row.cells for row in rows], columns=checked.columns, dtype=object), added(part, rows)
        )
        write_csv(frame, text := io.StringIO(), start == 0, about["separator"], about["decimal"])
        yield text.getvalue()
