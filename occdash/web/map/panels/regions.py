"""The regions of the map: their list, and one at a time."""

from collections import Counter
from typing import Any

from dash import html
from dash.development.base_component import Component

from occdash.atlas.atlas import Entry, Region
from occdash.atlas.summary import leaderboard
from occdash.tables.table import counted
from occdash.web import formatting
from occdash.web.map.components import aria, button, facts, link_button, note, section, sets
from occdash.web.map.filters import NO_FILTERS, in_words
from occdash.web.map.panels.pieces import heading, medians, portrait_strip, rank, ranking, shares
from occdash.web.map.scene import Scene

_DETECTORS_SHOWN, _EXAMPLES = 4, 6


def region_link(region: Region) -> html.Button:
    return link_button(region.name, **_opens(region))


def region_list(scene: Scene) -> html.Section:
    """The grid as it lies on the unfolded map, with the count of each region's problems."""
    grid = scene.map.grid
    difficulties = dict.fromkeys(region.difficulty for region in grid)
    head = [html.Td(), *(html.Th(band.name if band else "problems", scope="col") for band in difficulties)]
    rows = [
        html.Tr([html.Th(band.name, scope="row"), *(html.Td(_cell(one)) for one in grid if one.sample_size is band)])
        for band in dict.fromkeys(region.sample_size for region in grid)
    ]
    table = html.Table([html.Thead(html.Tr(head)), html.Tbody(rows)], className="region-grid")
    return section("Regions", table, hint="A problem's own figures put it in one. Choose a region to see its problems.")


def _cell(region: Region) -> html.Button:
    label = f"{_title(region)}: {counted(len(region.rows), 'problem')}"
    title = f"Problems with {region.meaning}"
    return button(f"{len(region.rows):,}", title=title, disabled=not region.rows, **aria(label=label), **_opens(region))


def one_region(scene: Scene) -> list[Component]:
    """The region that the view names, by those of its problems that pass the filters."""
    if (region := scene.region) is None:
        return [region_list(scene)]
    entries = [scene.map.entries[row] for row in region.rows if scene.matches[row]]
    narrowed = [note(_filtered(scene, region))] if len(entries) < len(region.rows) else []
    if not entries:
        return [heading(_title(region), region=""), *narrowed]
    # The most central problem of each family, or the examples might all be classes of one table.
    central = {entry.family: entry for entry in reversed(entries)}
    examples = [entry for entry in entries if central[entry.family] is entry]
    about = f"{counted(len(entries), 'problem')}, from {counted(len(examples), 'family', 'families')}"
    if real := sum(entry.real_anomalies for entry in entries):
        about += f"; {real:,} with real anomalies"
    return [
        heading(_title(region), about, region=""),
        *narrowed,
        portrait_strip(scene, {entry.id: formatting.ease(entry.profile) for entry in examples[:_EXAMPLES]}),
        facts(medians([entry.profile for entry in entries])),
        _typical(region, entries),
        *_detectors(scene, entries),
    ]


def _filtered(scene: Scene, region: Region) -> list[Any]:
    passing = f"{scene.matches.sum():,} of its {counted(len(region.rows), 'problem')} pass the filter"
    clear = link_button("Show them all.", **sets(**NO_FILTERS | {"region": region.id}))
    return [f"{passing}: {'; '.join(in_words(scene.view))}. ", clear]


def _typical(region: Region, entries: list[Entry]) -> html.Section:
    domains = Counter(filter(None, (entry.domain for entry in entries))).most_common(3)
    commonest = "Commonest domains: " + ", ".join(f"{name} ({count})" for name, count in domains)
    return section(
        "What is typical",
        html.P(f"Every problem here has {region.meaning}."),
        html.P(commonest if domains else "", className="hint"),
    )


def _detectors(scene: Scene, entries: list[Entry]) -> list[html.Section]:
    board = leaderboard(entries)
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
