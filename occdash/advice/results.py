"""The advice for one problem, as it is shown and stored. It holds row numbers and column names, but no cell."""

from dataclasses import asdict, dataclass, fields
from typing import Literal, Self

import numpy as np

from occdash.arrays import Json

ROC_RATES = (0.0, 0.001, 0.002, 0.005, *(step / 100 for step in (*range(1, 10), *range(10, 101, 5))))


@dataclass(frozen=True)
class Ranked:
    """A detector's AUC with its 95% interval, and whether it is `tied`: not to be told from the best.

    `roc` is the share of outliers caught at each of ROC_RATES. A detector with a `failure` counts as AUC 0.5.
    """

    detector: str
    auc: float
    low: float
    high: float
    tied: bool
    roc: tuple[float, ...]
    failure: str | None = None

    def caught(self, false_alarm: float) -> float:
        return float(np.interp(false_alarm, ROC_RATES, self.roc))

    @classmethod
    def from_json(cls, document: Json) -> Self:
        return cls(**{**document, "roc": tuple(document["roc"])})


@dataclass(frozen=True)
class Finding:
    kind: Literal["few-rows", "overlap", "inside", "easy", "suspect-rows"]
    text: str


@dataclass(frozen=True)
class SuspectRow:
    """A row that stands out among the normal ones, and the column in which it is most unusual."""

    row: int
    column: str


@dataclass(frozen=True, repr=False)
class Advice:
    """Which detector to use on a table, and why.

    Attributes
    ----------
    detector : its name, as `fit` and `score` take it.
    basis, folds : what the advice rests on. With too few outliers to measure, that is the atlas.
    headline, reasons, warnings : the advice in words.
    ranking : the AUC of each detector's model, with its interval, the best first; empty if the basis is the atlas.
    findings, suspects : what the numbers say of the table, and the normal rows that look out of place.

    Example
    -------
    >>> advice = occdash.place("pump.csv", label="state", target="ok").advice
    >>> advice.detector, advice.ranking[0].auc
    """

    detector: str
    basis: Literal["cross-validation", "atlas"]
    folds: Literal["shuffled", "time", "group"]
    headline: str
    reasons: tuple[str, ...]
    ranking: tuple[Ranked, ...]
    findings: tuple[Finding, ...]
    suspects: tuple[SuspectRow, ...]
    warnings: tuple[str, ...]

    def __repr__(self) -> str:
        return f"Advice({self.headline})"

    def to_json(self) -> Json:
        return asdict(self)

    @classmethod
    def from_json(cls, document: Json) -> Self:
        nested: Json = {
            "reasons": tuple(document["reasons"]),
            "ranking": tuple(map(Ranked.from_json, document["ranking"])),
            "findings": tuple(Finding(**finding) for finding in document["findings"]),
            "suspects": tuple(SuspectRow(suspect["row"], suspect["column"]) for suspect in document["suspects"]),
            "warnings": tuple(document["warnings"]),
        }
        return cls(**{field.name: (document | nested)[field.name] for field in fields(cls)})
