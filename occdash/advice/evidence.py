"""What the evaluation of the advice found: an atlas's advice.json."""

import json
from dataclasses import asdict, dataclass, field
from typing import Self

from occdash.advice.gains import Reliability
from occdash.arrays import Floats, Json
from occdash.atlas.atlas import Atlas
from occdash.atlas.files import DEFAULT_ATLAS, atlas_folder
from occdash.atlas.summary import HOME_GROUND
from occdash.errors import InputError
from occdash.scoring.models.fitting import ALL_ROUND as ALL_ROUND_DETECTOR

FORMAT = 1
LABEL_COUNTS = (3, 5, 10, 20)
FAR_SHORT = 0.1
ALL_ROUND = "no outliers: the all-round choice"


def labelled_strategy(outliers: int) -> str:
    return f"{outliers} labelled outliers"


@dataclass(frozen=True)
class Interval:
    """A mean over families, and its 95% interval."""

    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class Strategy:
    """A way of choosing a detector: its AUC, and its lead over three others on the same rows."""

    auc: Interval
    over_nn: Interval
    over_iforest: Interval
    over_all_round: Interval


@dataclass(frozen=True)
class Comparison:
    problems: int
    families: int
    strategies: dict[str, Strategy]

    @classmethod
    def from_json(cls, document: Json) -> Self:
        strategies = {
            name: Strategy(**{figure: Interval(**interval) for figure, interval in figures.items()})
            for name, figures in document["strategies"].items()
        }
        return cls(document["problems"], document["families"], strategies)


@dataclass(frozen=True)
class AllRound:
    """The choice for a problem without outliers, and how it fared against each problem's best detector."""

    detector: str
    atlas: str
    problems: int
    mean_auc: float
    mean_shortfall: float
    share_short: float  # by more than HOME_GROUND
    share_far_short: float  # by more than FAR_SHORT

    @classmethod
    def of(cls, detector: str, atlas: str, aucs: Floats, best: Floats, weights: Floats) -> Self:
        shortfall = (best - aucs).clip(0)
        figures = (aucs, shortfall, shortfall > HOME_GROUND, shortfall > FAR_SHORT)
        return cls(detector, atlas, len(aucs), *(round(float(weights @ figure), 4) for figure in figures))


@dataclass(frozen=True, repr=False)
class Evidence:
    """What `occdash.evaluate` found.

    Attributes
    ----------
    all_round : how the choice for a table without outliers fared against each problem's best detector.
    comparisons : the AUC of each way of choosing, for "all" problems and for the kinds that are reported apart.
    forecasts : how often the range of each of `Advice.gains` held on families left out, and how wide it was.

    Example
    -------
    >>> occdash.evaluate("our-atlas", data_dir="tables").all_round.mean_shortfall
    """

    atlas_fingerprint: str
    all_round: AllRound
    comparisons: dict[str, Comparison]
    forecasts: dict[str, Reliability] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"Evidence({self.all_round}, comparisons: {', '.join(self.comparisons)})"

    def gain(self, outliers: int) -> Interval:
        """What labelling so many outliers adds to the all-round choice's AUC."""
        return self.comparisons["all"].strategies[labelled_strategy(outliers)].over_all_round

    def to_json(self) -> Json:
        return {"format": FORMAT, **asdict(self)}

    @classmethod
    def from_json(cls, document: Json) -> Self:
        if document["format"] > FORMAT:
            raise InputError(f"advice.json has format {document['format']}, from a newer occdash. Please upgrade.")
        comparisons = {name: Comparison.from_json(found) for name, found in document["comparisons"].items()}
        forecasts = {name: Reliability(**found) for name, found in document.get("forecasts", {}).items()}
        return cls(document["atlas_fingerprint"], AllRound(**document["all_round"]), comparisons, forecasts)


def evidence_for(atlas: Atlas) -> Evidence | None:
    """The atlas's own evaluation or else the default atlas's, provided that it is of today's all-round choice."""
    own, shipped = atlas.extras.get("advice"), atlas_folder(DEFAULT_ATLAS) / "advice.json"
    for document in (own, json.loads(shipped.read_bytes()) if shipped.is_file() else None):
        if document and (evidence := Evidence.from_json(document)).all_round.detector == ALL_ROUND_DETECTOR:
            return evidence
    return None


def evidence_markdown(evidence: Evidence) -> str:
    choice = evidence.all_round
    lines = [
        f"The all-round choice is `{choice.detector}`. Over {choice.problems} problems, with each family "
        f"counted once, its mean AUC is {choice.mean_auc:.3f}, "
        f"on average {choice.mean_shortfall:.3f} short of each problem's best detector. It is "
        f"more than {HOME_GROUND} short on {choice.share_short:.0%} of them, and more than {FAR_SHORT} short on "
        f"{choice.share_far_short:.0%}."
    ]
    titles = {"anomaly": "Tables with real anomalies", "class": "One class against the rest"}
    for name, comparison in evidence.comparisons.items():
        title = titles.get(name, f"{name.capitalize()} tables")
        lines += [
            f"\n**{title}**: {comparison.problems} problems in {comparison.families} families.\n",
            "| choice | mean AUC | over always `nn` | over always `iforest` | over the all-round choice |",
            "| --- | --- | --- | --- | --- |",
        ]
        for strategy, found in comparison.strategies.items():
            leads = (_cell(lead, "+") for lead in (found.over_nn, found.over_iforest, found.over_all_round))
            lines.append(f"| {strategy} | {_cell(found.auc)} | {' | '.join(leads)} |")
    if evidence.forecasts:
        lines += [
            "\n**What more data would bring**, forecast for each family from the others.\n",
            "| forecast | samples | families | the range holds | its mean width | that of one range for all |",
            "| --- | --- | --- | --- | --- | --- |",
        ]
    lines += [
        f"| {name} | {one.samples:,} | {one.families} | {one.holds:.0%} | {one.width:.3f} | {one.plain_width:.3f} |"
        for name, one in evidence.forecasts.items()
    ]
    return "\n".join(lines) + "\n"


def _cell(interval: Interval, sign: str = "") -> str:
    if interval == Interval(0, 0, 0):
        return ""
    high = min(interval.high, 1)  # a t interval over a few families can reach past any AUC
    return f"{interval.mean:{sign}.3f} ({interval.low:{sign}.3f} to {high:{sign}.3f})"
