"""All that a model has learnt: how to encode rows, and a scorer for each source of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from occdash.arrays import Ints
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.series.past import Past
from occdash.method.protocol import DetectorSpec
from occdash.scoring.encoding import ANY_SOURCE, Encoding
from occdash.scoring.models.drift import LongestRuns
from occdash.scoring.scorer.scorer import Scorer
from occdash.scoring.verdicts import Judged
from occdash.tables.table import ReadOptions, Table


@dataclass(frozen=True, eq=False)
class Fitted:
    """`scorers` go by a group's key. That of ANY_SOURCE judges the rows of every other group, or of none."""

    spec: DetectorSpec
    reading: ReadOptions
    encoding: Encoding
    scorers: dict[str, Scorer]
    runs: LongestRuns
    table_warnings: tuple[str, ...]
    rate_warnings: tuple[str, ...] = ()  # why the false-alarm rate may not hold

    @property
    def reference(self) -> Reference:
        """That of all the sources together."""
        return self.scorers[ANY_SOURCE].reference

    @property
    def held_rows(self) -> int:
        return min(len(scorer.calibration.scores) for scorer in self.scorers.values())

    @cached_property
    def rules(self) -> tuple[str, ...]:
        return tuple(self.scorers[ANY_SOURCE].checks.rules())

    def judge(self, table: Table, pasts: dict[str, Past] | None = None) -> Judged:
        """`pasts` has each series of a log up to the chunk before, and is brought up to date."""
        pasts = {} if pasts is None else pasts
        encoded = self.encoding.encoder.encode(table)
        rows = self.encoding.rows(table, encoded)
        times = self.encoding.times(table)
        scores, p_values = np.full((2, len(rows)), np.nan)
        parts: list[tuple[Scorer, Rows]] = []
        for source, places in self._by_scorer(rows, np.flatnonzero(self.encoding.usable(encoded))).items():
            scorer = self.scorers[source]
            part = rows.at(places)
            if history := scorer.reference.normal.past:
                part = self.encoding.following(part, times, pasts.get(source, history), goes_on=source in pasts)
                assert part.past is not None
                pasts[source] = part.past
            scores[part.positions] = scorer.scores(part)
            p_values[part.positions] = scorer.p_values(scores[part.positions])
            parts.append((scorer, part))
        return Judged(self.encoding, rows, times, parts, scores, p_values, [part for _, part in parts if part.past])

    def in_order(self, chunks: Iterable[Table]) -> bool:
        """Whether no chunk holds a row that belongs before one of an earlier chunk."""
        if not (self.encoding.structure.is_log and self.encoding.structure.clock):
            return True
        latest: dict[str, float] = {}
        group = self.encoding.structure.group
        for table in chunks:
            times = self.encoding.times(table)
            sources = {ANY_SOURCE: slice(None)} if group is None else self.encoding.sources(self.encoding.rows(table))
            for source, places in sources.items():
                if times[places].min() < latest.get(source, -np.inf):
                    return False
                latest[source] = times[places].max()
        return True

    def _by_scorer(self, rows: Rows, usable: Ints) -> dict[str, Ints]:
        if len(self.scorers) == 1 or not len(usable):
            return {ANY_SOURCE: usable} if len(usable) else {}
        places: dict[str, list[Ints]] = {}
        for source, at in self.encoding.sources(rows.take(usable)).items():
            places.setdefault(source if source in self.scorers else ANY_SOURCE, []).append(usable[at])
        return {source: np.sort(np.concatenate(each)) for source, each in places.items()}
