"""The regions of the map: their list, and one at a time."""

from collections import Counter
from typing import Any

import numpy as np
from dash import html
from dash.development.base_component import Component

from occdash.atlas.atlas import Region
from occdash.atlas.regions import traits
from occdash.atlas.summary import leaderboard
from occdash.tables.table import counted
from occdash.web.map import formatting
from occdash.web.map.components import data_table, facts, link_button, section, sets
from occdash.web.map.panels.pieces import heading, medians, problem_button, rank, ranking, shares
from occdash.web.map.scene import Scene

_DETECTORS_SHOWN, _EXAMPLES = 4, 6


def region_link(region: Region) -> html.Button:
    return link_button(region.name, **_opens(region))


def region_list(scene: Scene) -> html.Section:
    if not scene.map.regions:
        hint = "This atlas has none yet. Whoever runs the server can add them with: occdash upgrade FOLDER"
        return section("Regions", hint=hint)
    items = [
        html.Li(
            html.Button(
                [html.Span(_title(region)), html.Small(counted(len(region.rows), "problem"))],
                className="item",
                **_opens(region),
            )
        )
        for region in scene.map.regions
    ]
    hint = "Groups of problems that are alike, each named after what sets it apart."
    return section("Regions", html.Ul(items, className="items"), hint=hint)


def one_region(scene: Scene, region: Region) -> list[Component]:
    entries = [scene.map.entries[row] for row in region.rows]
    # The most central problem of each family, or the examples might all be classes of one table.
    examples = [entry for at, entry in enumerate(entries) if entry.family not in {e.family for e in entries[:at]}]
    about = f"A region of {counted(len(entries), 'problem')}, from {counted(len(examples), 'family', 'families')}"
    if real := sum(entry.real_anomalies for entry in entries):
        about += f"; {real:,} with real anomalies"
    items = [html.Li(problem_button(e.id, e.name, formatting.sizes(e.profile))) for e in examples[:_EXAMPLES]]
    return [
        heading(_title(region), about, region=""),
        facts(medians([entry.profile for entry in entries])),
        _typical(scene, region),
        *_detectors(scene, region),
        section("Examples", html.Ul(items, className="items"), hint="The most central. The table lists them all."),
    ]


def _typical(scene: Scene, region: Region) -> html.Section:
    rows = [
        (html.Span([trait.words, html.Small(trait.meaning)]), f"{trait.inside:.0%}", f"{trait.outside:.0%}")
        for trait in traits(scene.map, np.array(region.rows))
    ]
    table = html.Div(data_table(("Trait", "Here", "Elsewhere"), rows), className="traits")
    domains = Counter(filter(None, (scene.map.entries[row].domain for row in region.rows))).most_common(3)
    commonest = "Commonest domains: " + ", ".join(f"{name} ({count})" for name, count in domains)
    return section(
        "What is typical",
        table if rows else html.P("No single trait sets these problems apart.", className="muted"),
        html.P(commonest if domains else "", className="hint"),
    )


def _detectors(scene: Scene, region: Region) -> list[html.Section]:
    board = leaderboard([scene.map.entries[row] for row in region.rows])
    overall = {standing.detector: place for place, standing in enumerate(leaderboard(scene.map.entries), 1)}
    rows = [
        rank(
            standing.detector,
            shares(value=(standing.mean_auc - 0.5) * 2),
            f"{standing.mean_auc:.3f}",
            str(place),
            str(overall[standing.detector]),
            **sets(panel="detectors", detector=standing.detector),
        )
        for place, standing in enumerate(board, 1)
    ]
    header, shown = ("Detector", "", "AUC", "Here", "Atlas"), min(_DETECTORS_SHOWN, len(rows) // 2)
    hints = (
        "Mean AUC, with each family counted once, and rank here and on the whole atlas.",
        "A detector that cannot be fitted counts as AUC 0.5.",
    )
    parts = {"Detectors that do well": rows[:shown], "Detectors that do badly": rows[-shown:]}
    return [
        section(title, ranking(header, part, "three"), hint=hint)
        for (title, part), hint in zip(parts.items(), hints, strict=True)
        if part
    ]


def _title(region: Region) -> str:
    return region.name[0].upper() + region.name[1:]


def _opens(region: Region) -> dict[str, Any]:
    return sets(region=region.id, select=[], panel="details")
