"""How a table's rows hang together: whether they are a log, by which clock, and which of them share a source."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats, Ints, Json, rows_of
from occdash.errors import InputError
from occdash.notices import Notice
from occdash.tables.choices import Choices
from occdash.tables.columns.counters import CLOCK
from occdash.tables.columns.encoder import Encoded, Encoder
from occdash.tables.columns.roles import ColumnRole
from occdash.tables.columns.time_column import Clock
from occdash.tables.table import Table

FEWEST_IN_A_LOG = 50

_ROWS, _COLUMNS = 20_000, 100
_MOST_SERIES = 100
_RESEMBLING = 0.25  # the correlation of a column's value with the next
_STEADY = 0.75  # the share of a steady clock's steps that are alike, as four of a working week's five are


@dataclass(frozen=True)
class Structure:
    """Rows that share a value of `group`, a place among the encoder's checked columns, have one source.

    A log's rows follow each other by its `clock`, or else as they stand, and each group is a series of its own.
    A table without a clock is a log only if the user says so. It `is_serial` if its rows resemble the next.
    """

    is_log: bool = False
    clock: Clock | None = None
    group: int | None = None
    is_serial: bool = False

    @property
    def is_in_order(self) -> bool:
        """Whether neighbouring rows may be alike, and so are held out together."""
        return self.is_log or self.is_serial or self.clock is not None

    def notices(self, encoder: Encoder, choices: Choices) -> Iterator[Notice]:
        """What was found, and not said."""
        group = "" if self.group is None else encoder.checked[self.group].name
        if self.is_log and choices.log is None and choices.time is None:
            assert self.clock is not None
            order = f"in the order of “{self.clock.column}”"
            each = f", with a series for each “{group}”" if group else ""
            text = f"This is read as a log {order}{each}, so a row is also judged by its time."
            yield Notice(f"{text} If the rows are independent, say so.", "log", kind="log", hint="--no-log")
        if self.is_serial:
            text = "Rows resemble the next, but no column tells the time, so each is judged by itself."
            yield Notice(f"{text} If they are a log, say so.", "log", kind="serial")
        if group and choices.group is None and not self.is_log:
            text = f"Rows with the same “{group}” are taken to belong together. If they do not, leave it out."
            yield Notice(text, "drop", columns=[group], kind="group")

    def named(self, encoder: Encoder) -> Json:
        """With its columns by name, under the names that `Choices` gives them."""
        group = None if self.group is None else encoder.checked[self.group].name
        return {"log": self.is_log, "time": self.clock.column if self.clock else None, "group": group}

    def to_json(self) -> Json:
        return asdict(self)

    @classmethod
    def from_json(cls, document: Json) -> Self:
        fields: Json = document | {"clock": document["clock"] and Clock(**document["clock"])}
        return cls(**fields)


def find_structure(
    table: Table, choices: Choices, columns: tuple[ColumnRole, ...], encoder: Encoder, encoded: Encoded, rows: Bools
) -> Structure:
    """As the `rows` show it, where the `choices` leave it open."""
    at = np.flatnonzero(rows)[:_ROWS]
    numbers = np.flatnonzero(encoder.is_number & ~encoder.is_date)[:_COLUMNS]
    ranks, words = pd.DataFrame(encoded.values[at[:, None], numbers]).rank(pct=True), rows_of(encoded.values, at)
    roles = [column.role for column in encoder.checked]
    given = roles.index("group") if "group" in roles else None
    sources = [
        column
        for column in np.flatnonzero(encoder.has_words).tolist()
        if 1 < (count := len(encoder.checked[column].keys)) <= _MOST_SERIES
        and (count <= len(at) / 20 or _comes_in_blocks(words[:, column]))
    ][:10]
    named = None if choices.time is None else Clock.of(table, table.find(choices.time))

    is_serial = False
    if choices.log is not False and (len(at) >= FEWEST_IN_A_LOG or choices.log):
        for clock in [named] if named else [*_clocks(table, columns), None]:
            times = clock.times(table.take(slice(at[-1] + 1))) if clock else None
            times = None if times is None else times[at]
            group = given if given is not None else _series(ranks, times, words, sources)
            series = np.zeros(len(at)) if group is None else np.nan_to_num(words[:, group], nan=-1)
            is_plain = encoder.has_words.sum() <= (group is not None) and not any(c.reason == "an id" for c in columns)
            if np.median(np.unique(series, return_counts=True)[1]) >= (2 if choices.log else FEWEST_IN_A_LOG / 2) and (
                choices.log or named or _is_log(ranks, times, series, is_plain and bool(clock and clock.are_dates))
            ):
                if clock or choices.log:
                    return Structure(True, clock, group)
                is_serial = True
    if given is None and (ids := np.flatnonzero(encoder.is_id).tolist()):
        given = max(
            ids,
            key=lambda column: (
                -np.nansum((ranks - ranks.groupby(words[:, column]).transform("mean")) ** 2)
                / (len(at) - len(np.unique(words[:, column])) + 1)
            ),
        )
    return Structure(False, named, given, is_serial)


def _clocks(table: Table, columns: tuple[ColumnRole, ...]) -> Iterator[Clock]:
    """The first few columns that tell the time, and that have the most different values first."""
    names = [column.name for column in columns if column.reason == CLOCK][:4]
    for name in sorted(names, key=lambda name: -table.frame[name].head(_ROWS).nunique()):
        with suppress(InputError):
            yield Clock.of(table, name)


def _series(ranks: pd.DataFrame, times: Floats | None, words: Floats, sources: list[int]) -> int | None:
    """The column that tells apart rows of one moment, or else series that follow each other or take turns."""
    if not sources or ranks.empty:
        return None
    if times is None:
        changes = {column: np.count_nonzero(words[1:, column] != words[:-1, column]) for column in sources}
        if stacked := [column for column in sources if _comes_in_blocks(words[:, column])]:
            return max(stacked, key=lambda column: changes[column])
        turns = [column for column in sources if changes[column] > len(words) / 2]
        telling = {column: np.nanmean(_likeness(ranks, np.arange(len(ranks)), words[:, column])[0]) for column in turns}
        return max(telling, key=lambda column: telling[column], default=None)

    def distinct(column: int) -> float:
        return 1 - float(pd.DataFrame({"time": times, "word": words[:, column]}).duplicated().mean())

    best, alone = max(sources, key=distinct), 1 - float(pd.Series(times).duplicated().mean())
    if distinct(best) > 0.9 and alone < 0.8:
        return best
    in_order = np.argsort(times, kind="stable")
    by_turns = _series(ranks.iloc[in_order], None, words[in_order], sources)
    if by_turns is None:
        return None
    apart, together = (np.nanmean(_likeness(ranks, times, each)[0]) for each in (words[:, by_turns], 0 * times))
    return by_turns if apart > together + 0.1 else None


def _comes_in_blocks(words: Floats) -> bool:
    """Whether each word fills one stretch of rows, or a few, as where sorted files were joined."""
    return bool(0 < np.count_nonzero(words[1:] != words[:-1]) < min(3 * len(np.unique(words)), len(words) / 2))


def _is_log(ranks: pd.DataFrame, times: Floats | None, series: Floats, is_plain: bool) -> bool:
    """Whether rows resemble their neighbours, and not for having been sorted. A bare, steady clock says so too."""
    near, far = _likeness(ranks, np.arange(len(ranks)) if times is None else times, series)
    order = np.lexsort((np.arange(len(ranks)) if times is None else times, series))
    same = series[order][1:] == series[order][:-1]
    steps = np.diff(ranks.to_numpy()[order], axis=0)[same]
    rises, falls = (steps > 0).sum(axis=0), (steps < 0).sum(axis=0)
    is_sorted, varied = (
        (np.minimum(rises, falls) <= 0.02 * np.maximum(rises, falls)) & (rises + falls > 0),
        rises + falls > 0,
    )
    resembling = (near > max(_RESEMBLING, 4 / np.sqrt(len(ranks)))) & ~is_sorted
    if times is None:
        # Rows that come class by class are as like the next as the twentieth.
        return not is_sorted.any() and 3 * np.sum(resembling & (1 - near < 0.6 * (1 - far))) >= max(varied.sum(), 1)
    pauses = np.diff(times[order])[same]
    if np.mean(pauses == 0) > 0.3:
        return (
            bool(np.median(pauses[pauses > 0]) < 3600 and 2 * resembling.sum() >= varied.sum())
            if pauses.any()
            else False
        )
    step = np.median(pauses)
    is_steady = is_plain and np.mean(np.abs(pauses - step) <= step / 4) > _STEADY
    return bool(is_steady or 4 * resembling.sum() >= max(varied.sum(), 1))


def _likeness(ranks: pd.DataFrame, times: Floats | Ints, series: Floats) -> tuple[Floats, Floats]:
    """Each column's correlation with the next row of its series, and with the twentieth."""
    order = np.lexsort((times, series))
    centred = (ranks - ranks.groupby(series).transform("mean")).fillna(0).to_numpy()[order]
    variance = (centred**2).mean(axis=0)
    near, far = (
        np.where(variance > 0, 1 - ((centred[lag:] - centred[:-lag]) ** 2).mean(axis=0) / (2 * variance + 1e-300), 0)
        for lag in (1, min(20, len(order) // 2))
    )
    return near, far
