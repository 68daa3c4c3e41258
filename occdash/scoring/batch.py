"""A batch of new rows as a whole: its counts, its warnings and its episodes."""

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from occdash.arrays import Bools, Floats
from occdash.errors import InputError
from occdash.scoring.drift import ColumnWatch
from occdash.scoring.episodes import Episode, find_episodes
from occdash.scoring.flagging import beyond_chance, too_few_for_discovery, too_few_for_rate
from occdash.scoring.summary import MAX_SUSPECTS, Histogram, ScoreSummary, Suspect, Timeline
from occdash.scoring.verdicts import ChunkVerdicts
from occdash.tables.cells import cell_text
from occdash.tables.table import counted, listed

if TYPE_CHECKING:
    from occdash.scoring.model import Model


class Batch:
    """Takes the verdicts a chunk at a time, and keeps only a few numbers for each row."""

    def __init__(self, model: "Model") -> None:
        self._model, self.rows = model, 0
        self._watch = ColumnWatch(model.encoder, model.fitted, model.habits)
        self._parts: list[tuple[Floats, Floats]] = []
        self._times: list[Floats] = []
        self._moments: dict[int, tuple[int, str, str]] = {}  # of flagged rows in time: number, time and reason
        self._suspects: list[Suspect] = []
        self._blamed: Counter[str] = Counter()
        self._notes: dict[str, None] = {}

    def add(self, verdicts: ChunkVerdicts) -> None:
        table, scored = verdicts.chunk.table, ~np.isnan(verdicts.scores)
        self._watch.add(verdicts.encoded.features[scored])
        self._parts.append((verdicts.p_values, verdicts.scores))
        self._blamed.update(reason.cells[0].column for reason in verdicts.reasons.values())
        self._notes |= dict.fromkeys(table.notes)
        self._add_suspects(verdicts, scored)
        self._add_times(verdicts)
        self.rows += len(table)

    def summary(self, false_alarm: float, false_discovery: float | None = None) -> ScoreSummary:
        """At the rate at which the verdicts were made, or at any lower one."""
        if not self.rows:
            raise InputError("There are no rows to score. Give a second table, or leave the label of some rows empty.")
        p_values, scores = np.hstack(self._parts)
        scored, flagged, timeline = ~np.isnan(scores), p_values <= false_alarm, None
        episodes: tuple[Episode, ...] = ()
        times = np.concatenate([np.empty(0), *self._times])
        if (clock := self._model.clock) and len(times) == self.rows and (timed := scored & ~np.isnan(times)).any():
            timeline = Timeline.of(clock.column, times[timed], clock.are_dates, scores[timed], flagged[timed])
            episodes = self._episodes(times, timed, flagged, scores, false_alarm)
        return ScoreSummary(
            detector=self._model.detector,
            false_alarm=false_alarm,
            calibration_rows=self._model.calibration.rows,
            rows=self.rows,
            scored=int(scored.sum()),
            flagged=int(flagged.sum()),
            histogram=Histogram.of(scores[scored], flagged[scored]),
            timeline=timeline,
            suspects=tuple(suspect.at_rate(false_alarm) for suspect in self._suspects),
            warnings=self._warnings(int(scored.sum()), int(flagged.sum()), false_alarm, false_discovery),
            episodes=episodes,
            false_discovery=false_discovery,
        )

    def _add_suspects(self, verdicts: ChunkVerdicts, scored: Bools) -> None:
        bar = self._suspects[-1].score if len(self._suspects) == MAX_SUSPECTS else -np.inf
        rows = np.flatnonzero(scored & (verdicts.scores > bar))
        rows = rows[np.argsort(-verdicts.scores[rows], kind="stable")[:MAX_SUSPECTS]].tolist()
        table, lacking = verdicts.chunk.table, [row for row in rows if row not in verdicts.reasons]
        reasons = verdicts.reasons | self._model.reasons(table, verdicts.encoded, np.array(lacking, dtype=int))
        self._suspects += [
            Suspect(
                int(table.row_numbers[row]),
                float(verdicts.p_values[row]),
                float(verdicts.scores[row]),
                False,
                reasons[row].cells,
            )
            for row in rows
        ]
        self._suspects = sorted(self._suspects, key=lambda suspect: -suspect.score)[:MAX_SUSPECTS]

    def _add_times(self, verdicts: ChunkVerdicts) -> None:
        table, clock = verdicts.chunk.table, self._model.clock
        try:
            if clock and (times := clock.times(table)) is not None:
                self._times.append(times)
                cells, numbers = table.cells(table.find(clock.column)), table.row_numbers
                for row, reason in verdicts.reasons.items():
                    self._moments[self.rows + row] = int(numbers[row]), cell_text(cells[row]), reason.text
        except InputError as error:
            self._notes[f"The scores cannot be shown over time. {error}"] = None

    def _episodes(
        self, times: Floats, timed: Bools, flagged: Bools, scores: Floats, rate: float
    ) -> tuple[Episode, ...]:
        episodes, positions = [], np.flatnonzero(timed)
        for found in find_episodes(times[timed], flagged[timed], rate):
            rows = positions[found]
            first, last, worst = (self._moments[row] for row in rows[[0, -1, int(scores[rows].argmax())]].tolist())
            episodes.append(Episode(first[1], last[1], len(rows), first[0], last[0], worst[0], worst[2]))
        return tuple(episodes)

    def _warnings(self, scored: int, flagged: int, rate: float, false_discovery: float | None) -> tuple[str, ...]:
        normal_rows = self._model.calibration.rows
        if false_discovery is None:
            warnings = too_few_for_rate(normal_rows, rate)
        else:
            warnings = [] if flagged else too_few_for_discovery(normal_rows, scored, false_discovery)
        warnings += [*self._model.rate_warnings, *self._notes]
        if scored < self.rows:
            warnings.append(f"{counted(self.rows - scored, 'row')} not scored, for lack of values: see score_note.")
        if beyond_chance(flagged, scored, normal_rows, rate):
            blamed = [name for name, count in self._blamed.most_common(3) if count >= self._blamed.total() / 5]
            if moved := self._watch.moved():
                cause = f"The columns that moved most: {', '.join(moved[:5])}."
            else:
                cause = f"They are most often odd in {listed(blamed)}." if blamed else "No one column explains it."
            warnings.append(
                f"{flagged / scored:.0%} of the rows are flagged, far more than the {100 * rate:.2g}% that chance "
                f"explains. {cause} If the process has changed for good, fit the model again."
            )
        return (*warnings, *self._watch.warnings())
