"""All the detectors, on the selection or on the problems that pass the filters: their portfolio, map and ranking."""

from collections.abc import Mapping

import numpy as np
from dash import html
from dash.development.base_component import Component
from scipy.cluster.hierarchy import leaves_list, linkage

from occdash.atlas.detector_map import DetectorMap
from occdash.atlas.portfolio import COVERED_NOTE, PICKING_NOTE
from occdash.errors import InputError
from occdash.method.distances import pairs
from occdash.tables.table import counted
from occdash.web.map.charts import heat_maps
from occdash.web.map.components import aria, button, chooses, fold, link_button, note, section, sets
from occdash.web.map.detector_chart import detector_chart
from occdash.web.map.filters import NO_FILTERS, in_words
from occdash.web.map.ground import Ground, grounds
from occdash.web.map.panels.filters import origin_choice
from occdash.web.map.panels.pieces import heading, rank, ranking, shares, standings
from occdash.web.map.scene import Scene

OFFERED_SIZES = range(1, 8)  # as many members as there are colours that can be told apart; a link may ask for more


def detectors(scene: Scene) -> list[Component]:
    ground = grounds(scene)[0]
    parts = [heading("Detectors"), *whose(scene, ground)]
    if len(ground.entries) == 1 and scene.view.select:
        return [*parts, *_map_section(ground)]
    leaderboard = [section("Leaderboard", standings(ground.entries))] if ground.entries else []
    return [*parts, _portfolio(scene, ground), *_map_section(ground), *leaderboard]


def whose(scene: Scene, ground: Ground) -> list[Component]:
    """Which problems the panel speaks of, and how to change that."""
    families = counted(len({entry.family for entry in ground.entries}), "family", "families")
    size = f"{counted(len(ground.entries), 'problem')} in {families}"
    if any(map(scene.point, scene.view.select)):
        words = f"For {ground.name}" + (f": {size}. " if len(ground.entries) > 1 else " alone. ")
        return [html.P([words, link_button("Clear the selection", **sets(select=[]))], className="hint")]
    if scene.matches.all():
        words = f"For the whole atlas: {size}. Filter or select some to ask about those."
        return [html.P(words, className="hint"), *origin_choice(scene)]
    words = f"For {size}, by the filter: {'; '.join(in_words(scene.view, scene.region))}. "
    return [html.P([words, link_button("Clear it", **sets(**NO_FILTERS))], className="hint"), *origin_choice(scene)]


def _portfolio(scene: Scene, ground: Ground) -> html.Section:
    title = "A portfolio: the few that cover them"
    try:
        chosen = ground.portfolio(scene.view.members)
    except InputError as error:
        return section(title, note(str(error), "warning"))
    offered = OFFERED_SIZES[: len(scene.atlas.detectors)]
    sizes = [button(str(size), **chooses(members=size), **aria(label=counted(size, "member"))) for size in offered]
    steps = zip(chosen.detectors, chosen.covered, chosen.covered_by_mean_auc, strict=True)
    rows = [
        rank(name, shares(value=own, low=other), f"{own:.0%}", f"{other:.0%}", kind="bar versus", **sets(detector=name))
        for name, own, other in steps
    ]
    leaders = ", ".join(chosen.by_mean_auc)
    key = (
        "A bar is the share that the members so far cover. The tick and the last column are that of as many "
        f"of the best by mean AUC: {leaders}. {COVERED_NOTE}"
    )
    return section(
        title,
        html.Div(html.Div(sizes, className="segments", role="group", **aria(label="How many"))),
        html.P(f"{chosen.headline} {PICKING_NOTE}"),
        *(note(text, "warning") for text in chosen.warnings),
        ranking(("Member", "", "So far", "By AUC"), rows, "two"),
        html.P(key, className="hint"),
        html.Div(button("Colour the map by the best member", **chooses(colour="winner"))),
        html.P("A cross then marks where no member comes close: there another detector is needed.", className="hint"),
    )


def _map_section(ground: Ground) -> list[html.Section]:
    if not (found := ground.detector_map):
        flat = "Too few of them ran, or they agree on every row, so there is no map."
        return [section("How they differ", hint=flat)] if ground.entries else []
    # A single problem's heat map is among its details.
    details = [fold("Pair by pair", _heat_map(found))] if len(ground.entries) > 1 else []
    return [section("How they differ", *drawn_map(ground, found, {}), *details)]


def drawn_map(ground: Ground, found: DetectorMap, roles: Mapping[str, str]) -> list[Component]:
    absent = [name for name in ground.atlas_map.protocol.names if name not in found.names]
    rows = "normal rows" if ground.atlas_map.name == "targets-only" else "rows"
    shown = "where it is at home" if len(ground.entries) > 1 else "what it is most like"
    words = f"Two lie close when they flag the same {rows}. Choose one to see {shown}."
    if absent:
        words += f" Failed, and so not drawn: {', '.join(absent)}."
    return [html.Div(detector_chart(found, roles)), html.P(words, className="hint")]


def _heat_map(found: DetectorMap) -> html.Figure:
    distances = np.nan_to_num(found.disagreement[pairs(len(found.names))], nan=1)
    return heat_maps(
        [found.disagreement], found.names, leaves_list(linkage(distances, "average", optimal_ordering=True))
    )
