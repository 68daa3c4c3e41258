"""Rows that a worker has scored, at the rate that the page asks for. Changing the rate needs no job."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from occdash.arrays import Bools, Floats, Ints, Json
from occdash.scoring.episodes.episode import Episode
from occdash.store.jobs import StoredJob
from occdash.store.rows import Row, RowStore


class Checked:
    """A row is `proposed` if its level is at most the rate. It is `flagged` so too, unless it has an answer.

    `about` is the result of the `job`, which occdash/jobs/checking.py describes. The job that `reranked` the rows
    after the answers overrules it.
    """

    def __init__(
        self, job: StoredJob, rate: float, answers: Mapping[int, str], reranked: StoredJob | None = None
    ) -> None:
        self.store, self._ranking = RowStore(job.folder), RowStore((reranked or job).folder)
        self.about: Json = job.result() or {}
        self._after: Json = (reranked and reranked.result()) or {}
        self.columns: list[str] = self.about["columns"]
        self.rate: float = rate if rate in self.about["rates"] else self.about["default_rate"]
        self.numbers: Ints = self.store.array("number")
        self.levels: Floats = self._ranking.array("level")
        self.scores: Floats = self._ranking.array("score")
        scored = ~np.isnan(self.levels)
        self.proposed: Bools = self.levels <= self.rate if self.rate else self._ranking.array("stands_out") & scored

        found = {number: self.position(number) for number in answers}
        self.answers = {number: answers[number] for number, at in found.items() if at is not None and scored[at]}
        self.flagged: Bools = self.proposed.copy()
        for number, answer in self.answers.items():
            self.flagged[found[number]] = answer == "outlier"
        self.count, self.scored = int(self.flagged.sum()), int(scored.sum())

    @property
    def warnings(self) -> list[str]:
        return list(self._at_rate("warnings"))

    @property
    def in_episodes(self) -> Json:
        """How many episodes there are, as `count`, and how many `rows` they have."""
        return dict(self._after.get("episodes") or self._at_rate("episodes"))

    @cached_property
    def episodes(self) -> dict[int, Episode]:
        """The longest first, by their numbers in order of time."""
        return {number: Episode(**episode) for number, episode in self.in_episodes["longest"]}

    @cached_property
    def times(self) -> Floats:
        return self.store.array("time")

    @property
    def has_times(self) -> bool:
        return bool(np.isfinite(self.times + self.scores).any())

    @cached_property
    def blamed(self) -> Ints:
        """The position of the column that is oddest in each flagged row, and -1 elsewhere."""
        return np.where(self.flagged, self._ranking.array("blamed"), -1)

    def of_series(self, name: str) -> Bools:
        return np.asarray(self.store.array("series") == self.about["series"].index(name))

    def span(self, episode: Episode) -> tuple[float, float]:
        start, end = self.times[self.numbers.searchsorted([episode.first_row, episode.last_row])]
        return float(start), float(end)

    def within(self, episode: Episode) -> Bools:
        start, end = self.span(episode)
        return self.of_series(episode.series) & (self.times >= start) & (self.times <= end)

    def moment(self, row: Row) -> str:
        """A row's time, as the file writes it."""
        return f"row {row.number:,}" if self.about["time"] is None else row.cells[self.about["time"]]

    def values(self, column: int) -> Floats:
        """A column as numbers. Text is given by its place in alphabetical order."""
        return np.asarray(self.store.array("values")[column])

    def band(self, column: int, rows: Ints) -> Floats:
        """An array (rows, low and high) of what was usual in a log's column at their times. NaN if that is unknown."""
        banded = self.about.get("banded", [])
        if column not in banded:
            return np.full((len(rows), 2), np.nan)
        return np.asarray(self.store.array("band")[rows, banded.index(column)], dtype=float)

    def blame(self, rows: Ints | Bools | slice = slice(None)) -> list[tuple[int, int]]:
        """The columns that are oddest in some of these rows, each with how many, most first."""
        counts = np.bincount(self.blamed[rows] + 1)[1:]
        return [
            (column, int(counts[column])) for column in np.argsort(-counts, kind="stable").tolist() if counts[column]
        ]

    def worst(self, most: int) -> Ints:
        """The positions of the flagged rows, the most suspect first."""
        rows = np.flatnonzero(self.flagged)
        return rows[np.argsort(-self.scores[rows], kind="stable")[:most]]

    def rows(self, positions: Ints | Sequence[int]) -> list[Row]:
        """With a reason, and odd cells, only where they are flagged. Others were stored for a higher rate."""
        positions = np.asarray(positions).tolist()
        return [self._explained(at, row) for at, row in zip(positions, self.store.rows(positions), strict=True)]

    def position(self, number: int) -> int | None:
        at = int(self.numbers.searchsorted(min(max(number, 0), 2**62)))
        return at if at < len(self.numbers) and self.numbers[at] == number else None

    def _explained(self, position: int, row: Row) -> Row:
        if not self.flagged[position]:
            return row if np.isnan(self.levels[position]) else replace(row, note="", odd=())
        note, odd = self._after.get("notes", {}).get(str(position), (row.note, row.odd))
        if not odd and row.number in self.answers:
            note = "you said that it is an outlier"
        elif not odd and self._after:
            note = "nothing in it stands out, but your answers moved it up"
        return replace(row, note=note, odd=odd)

    def _at_rate(self, key: str) -> Any:
        return self.about[key][self.about["rates"].index(self.rate)]
