"""The advice for one problem, as it is shown and stored. It holds row numbers and column names, but no cell."""

from dataclasses import asdict, dataclass, field, fields
from typing import Literal, Self

import numpy as np

from occdash.arrays import Json

ROC_RATES = (0.0, 0.001, 0.002, 0.005, *(step / 100 for step in (*range(1, 10), *range(10, 101, 5))))
FACTOR = 4  # A gain is that from so many times the data.
FIRST_OUTLIERS = (5, 20)


@dataclass(frozen=True)
class Gain:
    """A forecast of a change in AUC: the `median`, and the range from `low` to `high` that holds for eight in ten."""

    low: float
    median: float
    high: float


@dataclass(frozen=True)
class Gains:
    """What four times the normal `rows`, or four times the known `outliers`, would bring.

    A table with fewer than 3 outliers has `first_5` and `first_20` in place of `outliers`: what so many would bring.
    Each is None where it does not apply, or the table is beyond the sizes that were measured.
    """

    rows: Gain | None = None
    outliers: Gain | None = None
    first_5: Gain | None = None
    first_20: Gain | None = None

    @classmethod
    def from_json(cls, document: Json) -> Self:
        return cls(**{name: Gain(**gain) for name, gain in document.items() if gain})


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
    gains : the change in AUC from four times the normal `rows` or known `outliers`, each as `low`, `median` and `high`.
    columns : those that the AUC depends on, the most useful first. `noise_columns` show no sign of any use.
    next_steps : what would help most, in words.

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
    # The advice that an earlier release stored has none of these.
    gains: Gains = field(default_factory=Gains)
    columns: tuple[str, ...] = ()
    noise_columns: tuple[str, ...] = ()
    next_steps: tuple[str, ...] = ()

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
            "gains": Gains.from_json(document.get("gains", {})),
            **{name: tuple(document.get(name, ())) for name in ("columns", "noise_columns", "next_steps")},
        }
        return cls(**{each.name: (document | nested)[each.name] for each in fields(cls)})
