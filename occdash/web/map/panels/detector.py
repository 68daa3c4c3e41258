"""One detector: where it is at home, what it is most like, and what best complements it."""

from itertools import islice

import numpy as np
from dash import html
from dash.development.base_component import Component

from occdash.atlas.summary import FEWEST_IN_REGION, HOME_GROUND, common_name, detector_assumes, detector_kind
from occdash.web import formatting
from occdash.web.map.components import button, chooses, data_table, facts, section, sets
from occdash.web.map.ground import Ground, grounds
from occdash.web.map.panels.detectors import detectors, drawn_map, whose
from occdash.web.map.panels.pieces import heading, problem_button, rank, ranking, shares
from occdash.web.map.playground.pieces import example_boundary
from occdash.web.map.scene import Scene

_LISTED = 5
_COMPLEMENTS = f"Those that most lower its shortfall, and how often one of the two is within {HOME_GROUND} of the best."


def one_detector(scene: Scene) -> list[Component]:
    if not (name := scene.view.detector):
        return detectors(scene)
    ground = grounds(scene)[0]
    found = ground.detector_map
    alike = found.most_like(name) if found and name in found.names else {}
    complements = ground.candidates.complements(name) if ground.candidates.families > 1 else {}
    colours = [
        button("Its AUC", **chooses(colour=f"auc:{name}")),
        button("How near the best", **chooses(colour=f"shortfall:{name}")),
    ]
    parts: list[Component] = [
        heading(name, " · ".join(filter(None, [common_name(name), f"kind: {detector_kind(name)}"])), detector=""),
        html.P(detector_assumes(name)),
        *whose(scene, ground),
    ]
    if found:
        roles = {"alike": next(iter(alike), ""), "complement": next(iter(complements), ""), "chosen": name}
        chart, _ = drawn_map(ground, found, {detector: role for role, detector in roles.items()})
        keys = {"alike": "most like it", "complement": "best complements it"}
        legend = [html.Span(words, className=role) for role, words in keys.items() if roles[role]]
        parts.append(html.Div([chart, html.Div(legend, className="keys detector-keys")], className="stack"))
    return [
        *parts,
        html.Div([html.Span("Colour the map by", className="muted"), *colours], className="row"),
        *_record(ground, name),
        *_home(ground, name),
        *_others("Behaves most like", alike, "How often the two agree on a test row."),
        *_others("Best complemented by", complements, _COMPLEMENTS),
        *_extremes(ground, name),
        *example_boundary(name, scene.live),
    ]


def _record(ground: Ground, name: str) -> list[Component]:
    board = ground.leaderboard
    if not board:
        return []
    place, standing = next((place, standing) for place, standing in enumerate(board, 1) if standing.detector == name)
    if not standing.coverage:
        return [html.P(f"It failed here. {ground.candidates.entries[0].profile.failures.get(name, '')}")]
    mean = "Mean " if len(ground.entries) > 1 else ""
    figures: dict[str, object] = {
        "Rank": f"{place} of {len(board)}",
        f"{mean}AUC": f"{standing.mean_auc:.3f}",
        f"{mean}shortfall".capitalize(): f"{standing.shortfall:.3f}",
    }
    if len(ground.entries) > 1:
        figures |= {
            "Best on": [f"{standing.wins:.0%}", html.Small("by family")],
            "Near the best on": [f"{standing.home_ground:.0%}", html.Small(f"within {HOME_GROUND}")],
            "Runs on": [f"{standing.coverage:.0%}", html.Small("by family")],
        }
    ran = sum(name not in entry.profile.failures for entry in ground.entries)
    basis = "Each family counts once."
    if ran < len(ground.entries):
        basis += f" Counted one by one, it runs on {ran:,} of the {len(ground.entries):,} problems."
    return [facts(figures), *[html.P(basis, className="hint")] * (len(ground.entries) > 1)]


def _home(ground: Ground, name: str) -> list[html.Section]:
    """Every detector is often near the best where problems are easy, so each region is set against the average one."""
    near = ground.near_best_by_region
    if not near:
        lack = f"No region has the {FEWEST_IN_REGION} families that a conclusion about it needs."
        return [section("Where it is at home", hint=lack)] if len(ground.regions) > 1 else []
    column = ground.candidates.names.index(name)
    order = sorted(near, key=lambda region: near[region].mean() - near[region][column])
    rows = [(region, f"{near[region][column]:.0%}", f"{near[region].mean():.0%}") for region in order]
    hint = f"How often it is within {HOME_GROUND} of the best, beside the average detector. Its best region is first."
    if len(near) < len(set(ground.regions)):
        hint += f" Regions with fewer than {FEWEST_IN_REGION} families are left out."
    return [section("Where it is at home", data_table(("Region", name, "Average"), rows), hint=hint)]


def _others(title: str, figures: dict[str, float], hint: str) -> list[html.Section]:
    rows = [
        rank(other, shares(value=share), f"{share:.0%}", **sets(detector=other))
        for other, share in islice(figures.items(), _LISTED)
    ]
    return [section(title, ranking((), rows), hint=hint)] if rows else []


def _extremes(ground: Ground, name: str) -> list[html.Section]:
    """The problems on which it is farthest ahead of the best of the others, and farthest behind."""
    candidates = ground.candidates
    if len(candidates.entries) < 2:
        return []
    column = candidates.names.index(name)
    own = candidates.aucs[:, column]
    leads = own - np.fmax.reduce(np.delete(candidates.aucs, column, axis=1), axis=1)

    def listed(title: str, side: str, sign: int) -> list[html.Section]:
        items = []
        for row in np.argsort(-sign * leads, kind="stable")[
            : min(_LISTED, np.count_nonzero(sign * leads.round(3) > 0))
        ]:
            entry = candidates.entries[row]
            detail = f"AUC {formatting.auc(own[row])}, {abs(leads[row]):.3f} {side} the best of the others"
            items.append(html.Li(problem_button(entry.id, entry.name, detail)))
        return [section(title, html.Ul(items, className="items"))] if items else []

    return [*listed("Where it wins by most", "above", 1), *listed("Where it loses by most", "below", -1)]
