"""Rows that a worker has scored, at the rate that the page asks for. Changing the rate needs no job."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from occdash.arrays import Bools, Floats, Ints, Json
from occdash.scoring.episodes import find_episodes
from occdash.store.rows import Row, RowStore


@dataclass(frozen=True)
class Episode:
    """`number` counts from 1 in order of time, and the rest are positions of rows."""

    number: int
    rows: Ints
    worst: int


class Checked:
    """A row is flagged if its `level` is at most the rate: its p-value, or without those its rank as a share.

    `about` is the job's result; occdash/jobs/checking.py says what it holds.
    """

    def __init__(self, folder: Path, about: Json, rate: float) -> None:
        self.store, self.about = RowStore(folder), about
        self.columns: list[str] = about["columns"]
        self.rate: float = rate if rate in about["rates"] else about["default_rate"]
        self.numbers: Ints = self.store.array("number")
        self.levels: Floats = self.store.array("level")
        self.scores: Floats = self.store.array("score")
        self.flagged: Bools = self.levels <= self.rate
        self.count, self.scored = int(self.flagged.sum()), int(np.count_nonzero(~np.isnan(self.levels)))

    @property
    def warnings(self) -> list[str]:
        return list(self.about["warnings"][self.about["rates"].index(self.rate)])

    @cached_property
    def times(self) -> Floats | None:
        return None if self.about["time"] is None else self.values(self.about["time"])

    @cached_property
    def blamed(self) -> Ints:
        """The position of the column that is oddest in each flagged row, and -1 elsewhere."""
        return np.where(self.flagged, self.store.array("blamed"), -1)

    @cached_property
    def episodes(self) -> list[Episode]:
        if self.times is None:
            return []
        timed = np.flatnonzero(~np.isnan(self.times + self.levels))
        spells = [timed[rows] for rows in find_episodes(self.times[timed], self.flagged[timed], self.rate)]
        return [Episode(number, rows, int(rows[self.scores[rows].argmax()])) for number, rows in enumerate(spells, 1)]

    def episode(self, number: int) -> Episode | None:
        return self.episodes[number - 1] if number > 0 and number <= len(self.episodes) else None

    def values(self, column: int) -> Floats:
        """A column as numbers. Text is given by its place in alphabetical order."""
        return np.asarray(self.store.array("values")[column])

    def blame(self, rows: Ints | slice = slice(None)) -> list[tuple[int, int]]:
        """The columns that are oddest in some of these rows, each with how many, most first."""
        counts = np.bincount(self.blamed[rows] + 1)[1:]
        return [
            (column, int(counts[column])) for column in np.argsort(-counts, kind="stable").tolist() if counts[column]
        ]

    def worst(self, most: int) -> list[Row]:
        rows = np.flatnonzero(self.flagged)
        return self.store.rows(rows[np.argsort(-self.scores[rows], kind="stable")[:most]])

    def alike(self, row: Row) -> list[Row]:
        return self.store.normal_rows(row.alike)

    def position(self, number: int) -> int | None:
        found = np.flatnonzero(self.numbers == number)
        return int(found[0]) if len(found) else None

    def note(self, position: int, row: Row) -> str:
        """Why a row is flagged or was not scored. Reasons are stored for the highest rate, so others have one too."""
        return row.note if self.flagged[position] or np.isnan(self.levels[position]) else ""
