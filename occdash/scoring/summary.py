"""A scored table in brief."""

from dataclasses import asdict, dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats, Json
from occdash.scoring.episodes import Episode
from occdash.scoring.reasons import UnusualCell
from occdash.tables.table import counted

MAX_SUSPECTS = 20

_BINS = 40
_TIMELINE_SPANS = 700


@dataclass(frozen=True)
class Suspect:
    """A new row, by its number from 1. A score is 0 for a typical target, and higher for a more unusual row."""

    row: int
    p_value: float
    score: float
    flagged: bool
    unusual: tuple[UnusualCell, ...]

    def at_rate(self, false_alarm: float) -> Self:
        return replace(self, flagged=self.p_value <= false_alarm)


@dataclass(frozen=True)
class Histogram:
    """How many scores of rows that `passed` and that were `flagged` lie between each two `edges`."""

    edges: tuple[float, ...]
    passed: tuple[int, ...]
    flagged: tuple[int, ...]

    @classmethod
    def of(cls, scores: Floats, flagged: Bools) -> Self:
        edges = np.histogram_bin_edges(scores.round(6), _BINS)
        passed, caught = (tuple(np.histogram(scores[rows].round(6), edges)[0].tolist()) for rows in (~flagged, flagged))
        return cls(tuple(edges.tolist()), passed, caught)


@dataclass(frozen=True)
class Timeline:
    """Scores in order of time, which is numbers or ISO dates. Of many rows, it has the flagged ones and a sample."""

    column: str
    times: tuple[float | str, ...]
    scores: tuple[float, ...]
    flagged: tuple[bool, ...]

    @classmethod
    def of(cls, column: str, times: Floats, are_dates: bool, scores: Floats, flagged: Bools) -> Self:
        spans = np.array_split(np.argsort(times, kind="stable"), min(len(times), _TIMELINE_SPANS))
        ordered = [span[np.argsort(scores[span])] for span in spans]
        shown = np.union1d([span[[0, len(span) // 2, -1]] for span in ordered], np.flatnonzero(flagged))
        shown = shown[np.argsort(times[shown], kind="stable")]
        moments = pd.to_datetime(times[shown], unit="s").astype(str) if are_dates else times[shown]
        return cls(
            column, tuple(moments.tolist()), tuple(scores[shown].round(4).tolist()), tuple(flagged[shown].tolist())
        )


@dataclass(frozen=True)
class ScoreSummary:
    """Of the `rows`, those `scored` had values to go by. `suspects` are the most suspect, flagged or not."""

    detector: str
    false_alarm: float
    calibration_rows: int
    rows: int
    scored: int
    flagged: int
    histogram: Histogram
    timeline: Timeline | None
    suspects: tuple[Suspect, ...]
    warnings: tuple[str, ...]
    episodes: tuple[Episode, ...] = ()
    false_discovery: float | None = None

    @property
    def headline(self) -> str:
        count = f"{self.detector} flagged {self.flagged:,} of {counted(self.scored, 'row')}."
        if self.false_discovery is not None:
            return (
                f"{count} About {100 * self.false_discovery:g}% of such flags are false. "
                "They depend on the whole batch: among other rows, a row may get another."
            )
        return (
            f"{count} If all were normal, a false-alarm rate of {100 * self.false_alarm:g}% would flag about "
            f"{self.false_alarm * self.scored:,.0f}."
        )

    def to_json(self) -> Json:
        return asdict(self)

    @classmethod
    def from_json(cls, document: Json) -> Self:
        suspects = [
            Suspect(**{**suspect, "unusual": tuple(UnusualCell(**cell) for cell in suspect["unusual"])})
            for suspect in document["suspects"]
        ]
        nested = {
            "histogram": Histogram(**_with_tuples(document["histogram"])),
            "timeline": document["timeline"] and Timeline(**_with_tuples(document["timeline"])),
            "suspects": suspects,
            "episodes": [Episode(**episode) for episode in document.get("episodes", ())],
        }
        return cls(**_with_tuples(document | nested))


def _with_tuples(document: Json) -> Json:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in document.items()}
