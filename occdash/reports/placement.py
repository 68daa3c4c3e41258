"""A placement and its advice as one HTML file, which loads nothing and runs nothing."""

from collections.abc import Callable, Sequence

from occdash.advice.results import Advice
from occdash.advice.terminal import SHOWN_FALSE_ALARM
from occdash.atlas.atlas import Atlas
from occdash.atlas.descriptions import surroundings
from occdash.atlas.placement import Placement
from occdash.detectors.registry import DETECTORS
from occdash.reports import placement_charts
from occdash.reports.rendering import render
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


def html_report(
    name: str,
    placement: Placement,
    advice: Advice,
    atlas: Atlas,
    warnings: Sequence[str] = (),
    description: str = "",
    worded: Callable[[str], str] = str,
) -> str:
    """`warnings` are added to those of the placement and the advice. No row of the table is in the report.

    `description` is from `describe`, and `worded` rewrites each message for the reader.
    """
    return str(
        render(
            "placement.html",
            name=name,
            description=description,
            placement=placement,
            advice=advice,
            atlas=atlas,
            surroundings=surroundings(placement, atlas),
            warnings=dict.fromkeys([*advice.warnings, *placement.warnings, *warnings]),
            worded=worded,
            detectors=DETECTORS,
            false_alarm=SHOWN_FALSE_ALARM,
            charts=placement_charts,
        )
    )
