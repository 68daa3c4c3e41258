"""A placement and its advice as one HTML file, which loads nothing and runs nothing."""

from collections.abc import Callable, Iterator, Sequence
from html import escape

from occdash.advice.results import Advice, Ranked
from occdash.advice.terminal import SHOWN_FALSE_ALARM
from occdash.atlas.atlas import Atlas
from occdash.atlas.placement import Placement, region_of
from occdash.detectors.registry import DETECTORS
from occdash.reports.markup import document, table, tag
from occdash.reports.placement_charts import interval_chart, map_chart, roc_chart
from occdash.tables.choices import Choices
from occdash.tables.table import counted, listed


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
    profile = placement.profile
    sizes = [
        counted(profile.targets, "normal row"),
        counted(profile.outliers, "outlier"),
        counted(profile.features, "feature"),
    ]
    if (profile.targets_used < profile.targets) or (0 < profile.outliers_used < profile.outliers):
        sizes.append(
            f"measured on a sample of {profile.targets_used:,} normal rows and {profile.outliers_used:,} outliers"
        )
    body = [
        tag("h1", name),
        tag("p", " · ".join(sizes), "muted"),
        tag("p", description, "muted"),
        *_advice(advice, worded),
        *(
            tag("p", worded(text), "warning")
            for text in dict.fromkeys([*advice.warnings, *placement.warnings, *warnings])
        ),
        *_assumptions(advice.detector),
        *_position(placement, atlas),
        *_ranking(advice.ranking),
        tag("p", "Made with occdash, after Tax and Duin, “Characterizing one-class datasets”.", "muted"),
    ]
    return document(f"{name}: occdash report", body)


def _advice(advice: Advice, worded: Callable[[str], str]) -> Iterator[str]:
    yield tag("p", worded(advice.headline), "headline")
    yield tag("p", worded(" ".join(advice.reasons)))
    yield from (tag("p", worded(finding.text)) for finding in advice.findings)


def _assumptions(detector: str) -> Iterator[str]:
    yield tag("h2", "What the detector assumes")
    for member in detector.split("+"):
        yield f"<p>{tag('b', member)}: {escape(DETECTORS[member].assumes)}</p>"


def _position(placement: Placement, atlas: Atlas) -> Iterator[str]:
    atlas_map, position = atlas.map(placement.map), placement.position
    caption = (
        f"The {placement.map} map of the {atlas.name} atlas. Each of its {len(atlas_map.entries):,} points is a "
        "problem, and problems lie close together when detectors disagree on them in the same way. The nearest are "
        f"blue. A flat picture distorts this table's distances by about {position.stress_2d:.0%}."
    )
    yield tag("h2", "Where it lands")
    if region := region_of(placement, atlas):
        yield tag("p", f"In the region “{region.name}”.")
    yield f"<figure>{map_chart(atlas_map, position)}{tag('figcaption', caption)}</figure>"
    rows = []
    for neighbour in position.neighbours[:5]:
        entry = atlas.by_id[neighbour.id]
        auc = "" if entry.profile.mean_auc is None else f"{entry.profile.mean_auc:.3f}"
        cells = (
            entry.name,
            f"{entry.profile.targets:,}",
            f"{entry.profile.features:,}",
            auc,
            f"{neighbour.distance:.3f}",
        )
        rows.append([escape(cell) for cell in cells])
    yield table(["Nearest problems", "Targets", "Features", "Mean AUC", "Distance"], rows)


def _ranking(ranking: Sequence[Ranked]) -> Iterator[str]:
    if not (ran := [ranked for ranked in ranking if not ranked.failure]):
        return
    yield tag("h2", "The detectors on this table")
    yield tag(
        "p",
        "AUC is the chance that an outlier looks more suspect than a normal row. Blue: not to be told from the best.",
    )
    yield table(
        ["Detector", "AUC", "95% interval", "From 0 to 1", f"Caught at {SHOWN_FALSE_ALARM:.0%} false alarms"],
        (
            [
                escape(ranked.detector),
                f"{ranked.auc:.3f}",
                f"{ranked.low:.3f}–{ranked.high:.3f}",
                interval_chart(ranked),
                f"{ranked.caught(SHOWN_FALSE_ALARM):.0%}",
            ]
            for ranked in ran
        ),
    )
    yield from (
        tag("p", f"{ranked.detector} failed. {ranked.failure}", "muted") for ranked in ranking if ranked.failure
    )
    yield f"<figure>{roc_chart(ran)}{tag('figcaption', 'ROC curves of the first three, on held-out rows.')}</figure>"
