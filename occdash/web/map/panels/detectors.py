"""The detectors: their leaderboard, and one at a time."""

import numpy as np
from dash import html
from dash.development.base_component import Component
from scipy.cluster.hierarchy import leaves_list, linkage

from occdash.atlas.atlas import Entry
from occdash.atlas.summary import (
    HOME_GROUND,
    common_name,
    detector_assumes,
    detector_family,
    leaderboard,
    mean_disagreement,
)
from occdash.method.distances import pairs
from occdash.tables.table import counted
from occdash.web.map.charts import heat_maps
from occdash.web.map.components import button, chooses, facts, section, sets
from occdash.web.map.panels.filters import origin_choice
from occdash.web.map.panels.pieces import heading, problem_button, rank, ranking, shares, standings
from occdash.web.map.playground.pieces import example_boundary
from occdash.web.map.scene import Scene

_LISTED = 5


def detectors(scene: Scene) -> list[Component]:
    return one_detector(scene, scene.view.detector) if scene.view.detector else all_detectors(scene)


def all_detectors(scene: Scene) -> list[Component]:
    entries, names = _judged(scene), scene.atlas.detectors
    matrix = mean_disagreement(scene.map)
    order = leaves_list(linkage(np.nan_to_num(matrix[pairs(len(names))], nan=1), "average", optimal_ordering=True))
    return [
        heading("Leaderboard", f"Mean AUC {_over(entries)}"),
        *origin_choice(scene),
        standings(entries),
        section(
            "Which behave alike",
            heat_maps([matrix], names, order),
            hint="How often two detectors disagree, averaged over families. Faint blocks are groups that behave alike.",
        ),
    ]


def one_detector(scene: Scene, name: str) -> list[Component]:
    colours = [
        button("Its AUC", **chooses(colour=f"auc:{name}")),
        button("How near the best", **chooses(colour=f"shortfall:{name}")),
    ]
    return [
        heading(name, " · ".join(filter(None, [common_name(name), f"family: {detector_family(name)}"])), detector=""),
        html.P(detector_assumes(name)),
        *example_boundary(name, scene.live),
        html.Div([html.Span("Colour the map by", className="muted"), *colours], className="row"),
        *origin_choice(scene),
        *_record(scene, name),
        _alike(scene, name),
    ]


def _judged(scene: Scene) -> list[Entry]:
    """The problems of the chosen origins. The other filters do not narrow a leaderboard."""
    return [entry for entry in scene.map.entries if entry.origin in (scene.view.origin or [entry.origin])]


def _over(entries: list[Entry]) -> str:
    families = counted(len({entry.family for entry in entries}), "family", "families")
    return f"over {counted(len(entries), 'problem')} from {families} of datasets. Each family counts once."


def _record(scene: Scene, name: str) -> list[Component]:
    entries = _judged(scene)
    board = leaderboard(entries)
    if not board:
        return []
    place, standing = next((place, standing) for place, standing in enumerate(board, 1) if standing.detector == name)
    figures = {
        "Rank": f"{place} of {len(board)}",
        "Mean AUC": f"{standing.mean_auc:.3f}",
        "Mean shortfall": f"{standing.shortfall:.3f}",
        "Best on": [f"{standing.wins:.0%}", html.Small("by family")],
        "Near the best on": [f"{standing.home_ground:.0%}", html.Small(f"within {HOME_GROUND}")],
        "Runs on": [f"{standing.coverage:.0%}", html.Small("by family")],
    }
    column, aucs = scene.atlas.detectors.index(name), np.array([entry.profile.auc for entry in entries])
    ran = np.flatnonzero(~np.isnan(aucs[:, column]))
    # Against the best of the others, so that a win has a size too.
    leads = aucs[ran, column] - np.fmax.reduce(np.delete(aucs[ran], column, axis=1), axis=1)

    def listed(title: str, order: list[int]) -> list[Component]:
        items = []
        for at in order[:_LISTED]:
            entry = entries[ran[at]]
            detail = f"AUC {aucs[ran[at], column]:.2f}, {leads[at]:+.3f} on the best of the others"
            items.append(html.Li(problem_button(entry.id, entry.name, detail)))
        return [section(title, html.Ul(items, className="items"))] if items else []

    order = np.argsort(leads).tolist()
    wins, losses = [at for at in reversed(order) if leads[at] > 0], [at for at in order if leads[at] < 0]
    basis = html.P(f"These are {_over(entries)} Counted one by one, it runs on {len(ran):,} of them.", className="hint")
    return [facts(figures), basis, *listed("Where it wins by most", wins), *listed("Where it loses by most", losses)]


def _alike(scene: Scene, name: str) -> html.Section:
    names = scene.atlas.detectors
    disagreement = mean_disagreement(scene.map)[names.index(name)]
    others = [at for at in np.argsort(disagreement) if names[at] != name and not np.isnan(disagreement[at])]
    rows = [
        rank(names[at], shares(value=1 - disagreement[at]), f"{1 - disagreement[at]:.0%}", **sets(detector=names[at]))
        for at in others[:_LISTED]
    ]
    return section("Behaves most like", ranking((), rows), hint="How often they agree on a test row, over the atlas.")
