"""What the page shows of a scored table."""

from dataclasses import asdict, dataclass
from typing import Self

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats, Json

MAX_SUSPECTS = 20

_BINS = 40
_TIMELINE_SPANS = 700


@dataclass(frozen=True)
class UnusualCell:
    """`usual` says what the targets have there, as in “usually 3.1 to 4.5”."""

    column: str
    value: str
    usual: str


@dataclass(frozen=True)
class Suspect:
    """A new row, by its number from 1. A score is 0 for a typical target, and higher for a more unusual row."""

    row: int
    p_value: float
    score: float
    flagged: bool
    unusual: tuple[UnusualCell, ...]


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
    """Scores in order of time, which is numbers or ISO dates. Of many rows, each span's lowest, middle and highest."""

    column: str
    times: tuple[float | str, ...]
    scores: tuple[float, ...]
    flagged: tuple[bool, ...]

    @classmethod
    def of(cls, column: str, times: Floats, are_dates: bool, scores: Floats, flagged: Bools) -> Self:
        spans = np.array_split(np.argsort(times, kind="stable"), min(len(times), _TIMELINE_SPANS))
        ordered = [span[np.argsort(scores[span])] for span in spans]
        shown = np.unique([span[[0, len(span) // 2, -1]] for span in ordered])
        shown = shown[np.argsort(times[shown], kind="stable")]
        moments = pd.to_datetime(times[shown], unit="s").astype(str) if are_dates else times[shown]
        return cls(
            column, tuple(moments.tolist()), tuple(scores[shown].round(4).tolist()), tuple(flagged[shown].tolist())
        )


@dataclass(frozen=True)
class ScoreSummary:
    """Of the `rows`, those `scored` had no missing value. `suspects` are the most suspect, flagged or not."""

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

    @property
    def headline(self) -> str:
        return (
            f"{self.detector} flagged {self.flagged:,} of {self.scored:,} rows. If all were normal, a false-alarm rate "
            f"of {100 * self.false_alarm:g}% would flag about {self.false_alarm * self.scored:,.0f}."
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
        }
        return cls(**_with_tuples(document | nested))


def _with_tuples(document: Json) -> Json:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in document.items()}
