"""A placement and its advice as one HTML file, which loads nothing and runs nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from occdash.advice.results import Advice
from occdash.advice.terminal import SHOWN_FALSE_ALARM
from occdash.atlas.atlas import Atlas
from occdash.atlas.descriptions import surroundings
from occdash.atlas.placement import Placement
from occdash.reports import placement_charts
from occdash.reports.model_card import ModelCard
from occdash.reports.rendering import render
from occdash.reports.short_answer import ShortAnswer
from occdash.reports.strips import BOX, Strip
from occdash.tables.choices import Choices
from occdash.tables.table import listed


def describe(choices: Choices, outlier_names: Sequence[str], unknown: bool = False) -> str:
    """Which column and classes were used, in the user's own names."""
    if choices.label is None:
        sentences = ["No row is known to be normal or wrong." if unknown else "Every row counts as normal."]
    else:
        outliers = f"; outliers are {listed(outlier_names, 5)}" if outlier_names else ""
        sentences = [f"In the column “{choices.label}”, normal rows are {listed(choices.targets, 5)}{outliers}."]
    roles = {"Time": choices.time, "Groups": choices.group}
    sentences += [f"{role}: “{column}”." for role, column in roles.items() if column]
    return " ".join(sentences + ([f"Not used: {listed(choices.drop, 5)}."] if choices.drop else []))


@dataclass(frozen=True)
class Suspects:
    """What an upload's page says of its rows. `rows` are the most suspect: each one's number, name and reason."""

    headline: str
    basis: str
    count: int
    rows: Sequence[tuple[int, str, str]]
    episodes: Sequence[str]
    rules: Sequence[str]
    strips: Sequence[Strip] = ()  # a log's columns over time
    span: str = ""  # the times at their two ends


def html_report(
    name: str,
    placement: Placement,
    advice: Advice,
    atlas: Atlas,
    warnings: Sequence[str] = (),
    description: str = "",
    worded: Callable[[str], str] = str,
    *,
    card: ModelCard | None = None,
    false_alarm: float = SHOWN_FALSE_ALARM,
    suspects: Suspects | None = None,
    unknown: bool = False,
    answer: ShortAnswer | None = None,
) -> str:
    """`warnings` are added to those of the placement and the advice. No cell of the table is in it but by `suspects`.

    `description` is from `describe`, and `worded` rewrites each message for the reader. The `card` is that of the
    advised model, unless one is given. Of an `unknown` table, no row is known to be normal. With an `answer`, the
    report opens on that.
    """
    return str(
        render(
            "placement.html",
            name=name,
            description=description,
            placement=placement,
            advice=advice,
            card=card or ModelCard.of(advice),
            suspects=suspects,
            strip_box=BOX,
            unknown=unknown,
            answer=answer,
            atlas=atlas,
            surroundings=surroundings(placement, atlas),
            warnings=dict.fromkeys([*advice.warnings, *placement.warnings, *warnings]),
            worded=worded,
            false_alarm=false_alarm,
            charts=placement_charts,
        )
    )
