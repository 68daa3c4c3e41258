"""What the report and an upload's page say of the model that is chosen, which need not be the advised one."""

from dataclasses import dataclass, field
from typing import Self

from occdash.advice.results import Advice, Ranked
from occdash.detectors.registry import DETECTORS


@dataclass(frozen=True)
class ModelCard:
    """`curves` are the model's own and then the best others, or none where nothing has measured it."""

    headline: str
    reasons: tuple[str, ...]
    assumes: dict[str, str] = field(default_factory=dict)
    curves: tuple[Ranked, ...] = ()

    @classmethod
    def of(cls, advice: Advice, detector: str | None = None) -> Self:
        detector = detector or advice.detector
        ran = {ranked.detector: ranked for ranked in advice.ranking if not ranked.failure}
        assumes = {member: DETECTORS[member].assumes for member in detector.split("+")}
        own, advised = ran.get(detector), ran.get(advice.detector)
        curves = tuple(ran[name] for name in dict.fromkeys([detector, advice.detector, *ran]) if own and name in ran)
        if detector == advice.detector:
            return cls(advice.headline, advice.reasons, assumes, curves[:3])
        if not (own and advised):
            reason = f"Nothing has measured it on your rows. The advice is {advice.detector}."
            return cls(f"You chose {detector}.", (reason,), assumes)
        return cls(
            f"You chose {detector}: AUC {own.auc:.3f} on your rows (95% interval {own.low:.3f} to {own.high:.3f}).",
            (
                f"The advice is {advised.detector}, with AUC {advised.auc:.3f}.",
                f"On these rows {detector} {'cannot be told from' if own.tied else 'is clearly behind'} the best.",
            ),
            assumes,
            curves[:3],
        )
