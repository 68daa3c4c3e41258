"""All that a model has learnt: how to read rows, and a baseline for each source of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from occdash.arrays import Ints
from occdash.checks.all_round import Recipe
from occdash.checks.past import Past
from occdash.checks.rows import Rows
from occdash.method.protocol import DetectorSpec
from occdash.scoring.calibration import Baseline
from occdash.scoring.drift import LongestRuns
from occdash.scoring.intake import ANY_SOURCE, Intake, in_time
from occdash.scoring.verdicts import Judged
from occdash.tables.table import ReadOptions, Table


@dataclass(frozen=True, eq=False)
class Fitted:
    """`baselines` go by a group's key. That of ANY_SOURCE judges the rows of every other group, or of none."""

    spec: DetectorSpec
    reading: ReadOptions
    intake: Intake
    baselines: dict[str, Baseline]
    runs: LongestRuns
    table_warnings: tuple[str, ...]
    rate_warnings: tuple[str, ...] = ()  # why the false-alarm rate may not hold

    @property
    def recipe(self) -> Recipe:
        return self.baselines[ANY_SOURCE].scorer.all_round.recipe

    @property
    def held_rows(self) -> int:
        return min(len(baseline.held_scores) for baseline in self.baselines.values())

    @property
    def learnt_rows(self) -> int:
        return len(self.baselines[ANY_SOURCE].rows)

    @cached_property
    def rules(self) -> tuple[str, ...]:
        return tuple(self.baselines[ANY_SOURCE].scorer.rules())

    def judge(self, table: Table, pasts: dict[str, Past] | None = None) -> Judged:
        """`pasts` has each series of a log up to the chunk before, and is brought up to date."""
        encoded, pasts = self.intake.encoder.encode(table), {} if pasts is None else pasts
        rows, usable, times = self.intake.rows(table, encoded), self.intake.usable(encoded), self.intake.times(table)
        parts, (scores, p_values) = [], np.full((2, len(rows)), np.nan)
        for source, places in self._by_baseline(rows, np.flatnonzero(usable)).items():
            baseline, part = self.baselines[source], rows if len(places) == len(rows) else rows.take(places)
            if history := baseline.rows.past:
                # Only a clock can tell that new rows go on where the history ended.
                follows = history if not np.isnan(history.times[-1] + times[places[0]]) else None
                part = in_time(part, times[places], history.rhythm, pasts.get(source, follows))
                pasts[source] = part.stretch[0]
            scores[part.positions] = baseline.scores(part)
            p_values[part.positions] = baseline.p_values(scores[part.positions])
            parts.append((baseline.scorer, part))
        return Judged(self.intake, rows, times, parts, scores, p_values)

    def in_order(self, chunks: Iterable[Table]) -> bool:
        """Whether no chunk holds a row that belongs before one of an earlier chunk."""
        if not (self.intake.structure.is_log and self.intake.structure.clock):
            return True
        latest, group = dict[str, float](), self.intake.structure.group
        for table in chunks:
            times = self.intake.times(table)
            sources = {ANY_SOURCE: slice(None)} if group is None else self.intake.sources(self.intake.rows(table))
            for source, places in sources.items():
                if times[places].min() < latest.get(source, -np.inf):
                    return False
                latest[source] = times[places].max()
        return True

    def _by_baseline(self, rows: Rows, usable: Ints) -> dict[str, Ints]:
        if len(self.baselines) == 1 or not len(usable):
            return {ANY_SOURCE: usable} if len(usable) else {}
        places: dict[str, list[Ints]] = {}
        for source, at in self.intake.sources(rows.take(usable)).items():
            places.setdefault(source if source in self.baselines else ANY_SOURCE, []).append(usable[at])
        return {source: np.sort(np.concatenate(each)) for source, each in places.items()}
