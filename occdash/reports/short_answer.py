"""The short answer for a table with labels, on which the command, the report and both pages open."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from occdash.advice.results import Advice
from occdash.advice.terminal import SHOWN_FALSE_ALARM
from occdash.atlas.atlas import Atlas
from occdash.atlas.descriptions import surroundings
from occdash.atlas.grid import DIFFICULTIES, difficulty_of
from occdash.atlas.placement import Placement
from occdash.atlas.summary import common_name
from occdash.reports.model_card import ModelCard
from occdash.tables.table import listed

_USUAL_RATES = (0.01, 0.05)  # of false alarms
_NAMED = 5  # columns
_OVERLAPS = dict(zip(DIFFICULTIES, ("overlap", "overlap in part", "lie apart"), strict=True))
_OWN_DETECTORS = {
    "learned": "occdash's detector that learns from known outliers, and still flags rows that are odd in new ways",
    "blend": "occdash's all-round detector, which learns from normal rows alone",
}
_CHECKS = "The model is that detector, checks included: tests for extreme values, rare categories and broken rules."
_EARLIER = ("An earlier version of occdash gave this advice, which has no forecast. Place the table again for one.",)


@dataclass(frozen=True)
class Point:
    """One of the answer's four: its `title`, the sentence that says it, and those that say more."""

    title: str
    lead: str
    details: tuple[str, ...] = ()


@dataclass(frozen=True)
class ShortAnswer:
    kind: Point
    performance: Point
    help: Point
    model: Point

    @classmethod
    def of(
        cls,
        advice: Advice,
        placement: Placement,
        atlas: Atlas,
        normal_names: Sequence[str] = (),
        outlier_names: Sequence[str] = (),
        card: ModelCard | None = None,
        false_alarm: float = SHOWN_FALSE_ALARM,
        names_columns: bool = True,
    ) -> Self | None:
        """None for a table with too few outliers to measure. The `card` is the advised model's, unless one is given."""
        difficulty = difficulty_of(placement.profile)
        if not advice.ranking or difficulty is None:
            return None
        card = card or ModelCard.of(advice)
        overlap = f"For detectors that learn from normal rows alone, the classes {_OVERLAPS[difficulty]}."
        answer, *forecasts = advice.next_steps or _EARLIER
        if advice.next_steps and names_columns:
            forecasts += _columns(advice.columns, advice.noise_columns)
        if advice.next_steps and card.curves and card.curves[0].detector != "learned":
            forecasts.append("That is for “learned”, the detector that learns from known outliers.")
        others = (rate for rate in _USUAL_RATES if rate != false_alarm and rate * placement.profile.targets >= 1)
        return cls(
            Point("What kind of problem it is", overlap, (surroundings(placement, atlas),)),
            Point("What the model will do", *_performance(card, normal_names, outlier_names, [false_alarm, *others])),
            Point("What would help most", answer, tuple(forecasts)),
            Point("The model to take away", card.headline, _meanings(card)),
        )

    @property
    def points(self) -> tuple[Point, ...]:
        return self.kind, self.performance, self.help, self.model


def _performance(
    card: ModelCard, normal_names: Sequence[str], outlier_names: Sequence[str], rates: Sequence[float]
) -> tuple[str, tuple[str, ...]]:
    """At the first of the false-alarm `rates`, and then at the others."""
    if not card.curves:
        return "Nothing has measured this model on your rows.", ()
    normal, outliers = (f" ({listed(names, 3)})" if names else "" for names in (normal_names, outlier_names))
    caught = [f"about {100 * card.curves[0].caught(rate):.0f}" for rate in rates]
    alarms = [f"{100 * rate:.3g} of 100" if rate >= 0.01 else f"1 of {1 / rate:,.0f}" for rate in rates]
    lead = f"Of 100 outliers{outliers} it catches {caught[0]}, with false alarms on {alarms[0]} normal rows{normal}."
    others = (
        f"With false alarms on {few}, it catches {many}." for few, many in zip(alarms[1:], caught[1:], strict=True)
    )
    return lead, (*others, "That was measured on your rows, each judged by a model that had not seen it.")


def _columns(useful: Sequence[str], noise: Sequence[str]) -> Iterator[str]:
    if not useful:
        yield "These rows do not show any one column to be useful."
        return
    yield f"The AUC depends {'most ' if len(useful) > _NAMED else ''}on {listed(useful[:_NAMED])}."
    if noise:
        yield f"There is no sign that {listed(noise, _NAMED)} add{'s' * (len(noise) == 1)} anything but noise."


def _meanings(card: ModelCard) -> tuple[str, ...]:
    """What the names in the card's headline mean."""
    if not card.curves:
        return ()
    detector = card.curves[0].detector
    meaning = _OWN_DETECTORS.get(detector) or f"short for {common_name(detector) or 'your plugin'}"
    return (
        f"“{detector}” is {meaning}.",
        _CHECKS,
        "AUC is the chance that an outlier looks more suspect than a normal row: 0.5 is guessing, and 1 is perfect.",
    )
