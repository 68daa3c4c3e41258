"""The report's pictures, as SVG that needs no script."""

import numpy as np
from markupsafe import Markup

from occdash.atlas.summary import FAILED_AUC
from occdash.comparison.results import Results
from occdash.comparison.statistics import cliques
from occdash.reports.rendering import render

_LETTER = 7  # the room for one, in pixels
_LEAD_STEPS = (-0.05, -0.01, 0.01, 0.05)
_LEAD_COLOURS = ("#b84a00", "#f2b27a", "#a3acba", "#86b6f2", "#0b4fad")


def critical_difference_chart(results: Results) -> Markup:
    """Demšar's diagram: each detector hangs from its mean rank, and bars join those that cannot be told apart."""
    records, difference = results.records, results.critical_difference
    return render(
        "ranks.svg",
        records=records,
        plugins=results.outcomes,
        difference=difference,
        bars=cliques(np.array([record.rank.mean for record in records]), difference),
        margin=_LETTER * (max(len(record.detector) for record in records) + 5) + 12,
    )


def lead_map(results: Results, plugin: str) -> Markup:
    """The unfolded map, coloured by a plugin's lead over the rival. Regions are numbered as in its table."""
    atlas_map, width, margin = results.atlas.map("unfolded"), 500, 14
    suite = results.suite
    xy = {entry.id: tuple(xy) for entry, xy in zip(atlas_map.entries, atlas_map.xy, strict=True)}
    xy |= {entry.id: suite.xy(entry.id, atlas_map) for entry in suite.entries}
    points = np.array(list(xy.values())) * [1, -1]
    points = (points - points.min(axis=0)) * (width - 2 * margin) / max(np.ptp(points, axis=0).max(), 1e-9)
    points += [(width - points[:, 0].max()) / 2, margin]
    at, names = dict(zip(xy, points, strict=True)), {entry.id: entry.name for entry in suite.entries}
    aucs = results.aucs.fillna(FAILED_AUC)
    leads = (aucs[plugin] - aucs[results.rival]).sort_values(key=abs)
    compared = [
        (names[key], lead, _LEAD_COLOURS[np.searchsorted(_LEAD_STEPS, lead)], at[key]) for key, lead in leads.items()
    ]
    middles = [
        np.median([at[key] for key, name in results.region_names.items() if name == found.region], axis=0)
        for found in results.regions
        if found.plugin == plugin
    ]
    return render(
        "leads.svg",
        plugin=plugin,
        rival=results.rival,
        width=width,
        bottom=int(points[:, 1].max()) + 2 * margin,
        others=[point for key, point in at.items() if key not in names],
        compared=compared,
        regions=middles,
        steps=_LEAD_STEPS,
        colours=_LEAD_COLOURS,
    )
