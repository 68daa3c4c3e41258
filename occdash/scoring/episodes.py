"""Episodes: stretches of a series in which rows are flagged far more often than chance explains."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats, Ints
from occdash.checks import phrases, tuning
from occdash.checks.series.timeline import usual_interval
from occdash.notices import Notice
from occdash.scoring.verdicts import Verdicts
from occdash.tables.cells import cell_text
from occdash.tables.structure import Structure
from occdash.tables.table import listed


@dataclass(frozen=True)
class Episode:
    """From `start` to `end`, as the file writes them, `rows` of a `series` were flagged, mostly for its `columns`.

    `reason` is that of the `worst_row`. An episode is `lasting` if it is long, and the series ends within it.
    """

    start: str
    end: str
    rows: int
    first_row: int
    last_row: int
    worst_row: int
    reason: str
    series: str = ""
    columns: tuple[str, ...] = ()
    lasting: bool = False

    def __str__(self) -> str:
        where, columns = f"{self.series}, " * bool(self.series), f", for {listed(self.columns)}" * bool(self.columns)
        advice = " It has not ended: if this is the new normal, fit the model again." * self.lasting
        return (
            f"{where}{self.start} to {self.end}: {self.rows:,} rows flagged{columns}. "
            f"The worst is row {self.worst_row}: {self.reason}.{advice}"
        )


class EpisodeLog:
    """Takes verdicts a chunk at a time, and keeps a few numbers for each row and the words for each flagged one."""

    def __init__(self, structure: Structure) -> None:
        self._structure = structure
        self._rows = 0
        self._stamps: dict[float, str] = {}  # the times before the longest steps, as the file writes them
        self._parts: list[tuple[Floats, Ints, Floats, Floats]] = []
        self._series: dict[str, int] = {}
        self._marks: dict[int, tuple[int, str]] = {}  # the number and time of each flagged or raised row
        self._flagged: dict[int, tuple[str, tuple[str, ...], bool]] = {}  # its reason's text, columns and kind

    def add(self, verdicts: Verdicts, p_values: Floats) -> None:
        judged, clock = verdicts.judged, self._structure.clock
        if not self.in_time:
            return
        codes, names = pd.factorize(judged.series)
        series = np.array([self._series.setdefault(name, len(self._series)) for name in names], dtype=np.int32)[codes]
        self._parts.append((judged.times, series, p_values, judged.scores.astype(np.float32)))
        flagged, table = verdicts.flagged & ~np.isnan(judged.scores), judged.table
        rows = np.flatnonzero(flagged | (self._structure.is_log & (judged.scores > tuning.RAISED_SCORE)))
        name, numbers = clock and table.lookup(clock.column), table.row_numbers[rows].tolist()
        stamps = map(cell_text, table.frame[name].iloc[rows]) if name else (f"row {number}" for number in numbers)
        self._marks |= zip((self._rows + rows).tolist(), zip(numbers, stamps, strict=True), strict=True)
        if name:
            order = np.lexsort((judged.times, codes))
            steps = np.diff(judged.times[order], append=np.inf)
            rows = order[np.argsort(-np.abs(steps))[: tuning.MOST_SOURCES]]
            self._stamps |= zip(judged.times[rows].tolist(), map(cell_text, table.frame[name].iloc[rows]), strict=True)
        for row in np.flatnonzero(flagged).tolist():
            why = verdicts.reasons[row]
            self._flagged[self._rows + row] = why.text, tuple(cell.column for cell in why.cells), why.of_stretch
        self._rows += len(table)

    @property
    def in_time(self) -> bool:
        return self._structure.is_log or self._structure.clock is not None

    def episodes(self, rate: float, beyond: float) -> tuple[Episode, ...]:
        """At a false-alarm `rate` up to that of the verdicts. `beyond` is a p-value that no normal row came near."""
        if not self._parts:
            return ()
        times, series, p_values, scores = map(np.concatenate, zip(*self._parts, strict=True))
        if np.isnan(times).any():
            times = np.arange(len(times), dtype=float) if self._structure.is_log else times[:0]
        flagged = np.zeros(self._rows, dtype=bool)
        flagged[list(self._flagged)] = p_values[list(self._flagged)] <= rate
        is_strong = p_values <= beyond if self._structure.is_log else flagged
        found: list[tuple[float, Episode]] = []
        for name, code in self._series.items() if len(times) else ():
            own = np.flatnonzero((series == code) & ~np.isnan(scores)).astype(np.int32)
            own = own[np.argsort(times[own], kind="stable")]
            free = 0
            for places in find_episodes(times[own], flagged[own], rate, is_strong[own]):
                start, places = self._bounds(own, places, scores, free)
                episode = self._episode(start, own[places], scores, name, _is_lasting(places, len(own)))
                found.append((times[start], episode))
                free = places[-1] + 1
                # A fault in other columns that comes and goes meanwhile is an episode of its own.
                has_others = np.zeros(len(own), dtype=bool)
                has_others[places] = [bool(self._columns(row, episode.columns)) for row in own[places].tolist()]
                for inner in find_episodes(times[own], has_others, rate, is_strong[own]):
                    if len(inner) < tuning.LATELY:
                        continue
                    rows = own[inner]
                    within = self._episode(rows[0], rows, scores, name, _is_lasting(inner, len(own)), episode.columns)
                    found.append((times[rows[0]], within))
        return tuple(episode for _, episode in sorted(found, key=lambda each: each[0]))

    def gap_notices(self) -> list[Notice]:
        """For the longest stretches in which a log has no row, unless it often pauses for so long."""
        if not (self._parts and self._structure.is_log and self._structure.clock):
            return []
        times, series = (np.concatenate([part[place] for part in self._parts]) for place in (0, 1))
        gaps = [
            (length, name, start)
            for name, code in self._series.items()
            for start, length in unusual_gaps(np.sort(times[series == code]))
        ]
        are_dates = self._structure.clock.are_dates
        told = [
            f"{phrases.duration(length) if are_dates else phrases.number(length)} after "
            f"{self._stamps.get(start) or (phrases.moment if are_dates else phrases.number)(start)}"
            + f" in {name}"
            * bool(name)
            for length, name, start in sorted(gaps, reverse=True)[: tuning.MOST_NAMED]
        ]
        more = f" It has {len(gaps) - len(told):,} more such gaps." * (len(gaps) > len(told))
        return [Notice(f"The log has no row for {', nor for '.join(told)}.{more}", kind="gap")] if gaps else []

    def _columns(self, row: int, without: tuple[str, ...]) -> list[str]:
        return [column for column in self._flagged[row][1] if column not in without]

    def _bounds(self, series: Ints, places: Ints, scores: Floats, free: int) -> tuple[int, Ints]:
        """An episode's first row, and the places in its `series` of its flagged ones. Places before `free` are taken.

        Where most rows are odd in themselves, they say when it began and ended. A slight shift shows only after a
        while, so it began when the scores started to rise.
        """
        by_itself = np.flatnonzero([not self._flagged[row][2] for row in series[places].tolist()])
        if 2 * len(by_itself) > len(places):
            places = places[by_itself[0] : by_itself[-1] + 1]
        before = scores[series[max(free, places[0] - tuning.LONG_EPISODE) : places[0]]]
        raised = max(tuning.RAISED_SCORE, tuning.SHARE_OF_BLAME * float(scores[series[places[0]]]))
        rise = np.append(0, np.cumsum(before[::-1] - raised))
        earlier = int(rise.argmax()) if rise.max() > tuning.GROSS else 0
        return int(series[places[0] - earlier]), places

    def _episode(
        self, first: int, rows: Ints, scores: Floats, series: str, lasting: bool, without: tuple[str, ...] = ()
    ) -> Episode:
        """The columns that it is to be told `without` are those of an episode around it."""
        worst = int(rows[scores[rows].argmax()])
        (first_row, start), (last_row, end), (worst_row, _) = (self._marks[row] for row in (first, rows[-1], worst))
        named = Counter(column for row in rows.tolist() for column in self._columns(row, without))
        blamed = named.most_common(tuning.MOST_NAMED + 1)
        columns = tuple(column for column, count in blamed if count >= tuning.SHARE_OF_BLAME * blamed[0][1])
        reason = self._flagged[worst][0]
        return Episode(start, end, len(rows), first_row, last_row, worst_row, reason, series, columns, lasting)


def _is_lasting(places: Ints, rows: int) -> bool:
    return bool(len(places) >= tuning.LONG_EPISODE and rows - places[-1] <= tuning.LATELY)


def unusual_gaps(times: Floats) -> list[tuple[float, float]]:
    """The start and length of each pause, in sorted times. Nights and weekends come too often to be among them."""
    steps = np.diff(times)
    pauses = np.flatnonzero(steps > tuning.PAUSE * usual_interval(times))
    alike = len(pauses) - np.sort(steps[pauses]).searchsorted(steps[pauses] / 2)
    return [(float(times[row]), float(steps[row])) for row in pauses[alike <= tuning.FEWEST_OF_A_KIND]]


def find_episodes(times: Floats, flagged: Bools, false_alarm: float, strong: Bools | None = None) -> list[Ints]:
    """The positions of each episode's flagged rows, in order of time.

    A log's false alarms come in runs, so there an episode must be long, or have some `strong` rows.
    """
    order = np.argsort(times, kind="stable")
    places = np.flatnonzero(flagged[order])
    if not len(places):
        return []
    follows_a_pause = np.diff(times[order], prepend=times[order[0]]) > tuning.PAUSE * usual_interval(times[order])
    pauses = np.cumsum(follows_a_pause.astype(int))
    joined: list[tuple[int, int]] = []
    for first, last in _runs(places, pauses, false_alarm, len(times)):
        # One fault may fade and return, the more so the longer it has lasted.
        while (
            joined
            and pauses[first] == pauses[joined[-1][1]]
            and first - joined[-1][1]
            <= max(tuning.LULL, tuning.LULL_SHARE * (last - first + joined[-1][1] - joined[-1][0]))
        ):
            first = joined.pop()[0]
        joined.append((first, last))
    episodes = (order[places[(places >= first) & (places <= last)]] for first, last in joined)
    return [
        rows
        for rows in episodes
        if strong is None or len(rows) >= tuning.LONG_EPISODE or strong[rows].sum() >= tuning.FEWEST_OF_A_KIND
    ]


def _runs(places: Ints, pauses: Ints, false_alarm: float, rows: int) -> list[tuple[int, int]]:
    """Each flagged row adds to the evidence for a run and each other row takes from it, as in a CUSUM chart.

    The bar is set so that scattered false alarms seldom reach it anywhere in the batch.
    """
    within = max(tuning.FLAGGED_IN_AN_EPISODE, (1 + false_alarm) / 2)
    gain = math.log(within / max(false_alarm, tuning.LEAST_EPISODE_RATE))
    loss = math.log((1 - false_alarm) / (1 - within))
    bar = math.log(rows) + tuning.EPISODE_EVIDENCE
    costs = np.where(np.diff(pauses[places]) > 0, np.inf, loss * (np.diff(places) - 1))
    runs, start, end, evidence, peak = [], 0, 0, 0.0, 0.0
    for number, cost in enumerate([*costs.tolist(), math.inf]):
        if (evidence := evidence + gain) > peak:
            peak, end = evidence, number
        if (evidence := evidence - cost) <= max(peak - bar, 0):
            if peak >= bar:
                runs.append((int(places[start]), int(places[end])))
            start, evidence, peak = number + 1, 0.0, 0.0
    return runs
