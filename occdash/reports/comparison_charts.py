"""The report's pictures, as SVG that needs no script."""

from html import escape

import numpy as np

from occdash.atlas.summary import FAILED_AUC
from occdash.comparison.results import Results
from occdash.comparison.statistics import cliques
from occdash.reports.markup import svg, svg_text

_LETTER = 7  # the room for one, in pixels
_LEAD_STEPS = (-0.05, -0.01, 0.01, 0.05)
_LEAD_COLOURS = ("#b84a00", "#f2b27a", "#a3acba", "#86b6f2", "#0b4fad")


def critical_difference_chart(results: Results) -> str:
    """Demšar's diagram: each detector hangs from its mean rank, and bars join those that cannot be told apart."""
    records, difference = results.records, results.critical_difference
    count, half = len(records), (len(records) + 1) // 2
    margin = _LETTER * (max(len(record.detector) for record in records) + 5) + 12
    left, step, axis = margin, 260 / (count - 1), 56
    ranks = np.array([record.rank.mean for record in records])
    xs, bars = left + step * (ranks - 1), cliques(ranks, difference)
    top = axis + 22 + 6 * len(bars)
    marks = [
        svg_text(left, 12, f"critical difference {difference:.1f}", "start"),
        f'<path d="M{left} 17v8m0 -4h{step * min(difference, count - 1):.1f}m0 -4v8M{left} {axis}h260" class="line"/>',
    ]
    for rank in range(1, count + 1):
        x, named = left + step * (rank - 1), rank == 1 or rank % 5 == 0 or count < 10
        marks.append(f'<path d="M{x:.1f} {axis}v{-7 if named else -4}" class="line"/>')
        marks += [svg_text(x, axis - 11, str(rank))] * named
    for place, (record, x) in enumerate(zip(records, xs, strict=True)):
        style = "new" if record.detector in results.outcomes else ""
        if place < half:
            y, end = top + 18 * place, left - 6
            marks.append(svg_text(end - 4, y + 4, f"{record.detector} {record.rank.mean:.1f}", "end", style))
        else:
            y, end = top + 18 * (count - 1 - place), left + 266
            marks.append(svg_text(end + 4, y + 4, f"{record.rank.mean:.1f} {record.detector}", "start", style))
        marks.append(f'<path d="M{x:.1f} {axis}V{y}H{end}" class="line {style}"/>')
    for row, (first, last) in enumerate(bars):
        marks.append(f'<path d="M{xs[first] - 2:.1f} {axis + 10 + 6 * row}H{xs[last] + 2:.1f}" class="clique"/>')
    return svg(260 + 2 * margin, top + 18 * half, "The critical-difference diagram of the mean ranks", marks)


def lead_map(results: Results, plugin: str) -> str:
    """The all-rows map, coloured by a plugin's lead over the rival. Regions are numbered as in its table."""
    atlas_map, width, margin = results.atlas.map("all-rows"), 500, 14
    points = atlas_map.xy * [1, -1]
    points = (points - points.min(axis=0)) * (width - 2 * margin) / max(np.ptp(points, axis=0).max(), 1e-9)
    points += [(width - points[:, 0].max()) / 2, margin]
    bottom, radius = int(points[:, 1].max()) + 2 * margin, 3 if len(results.entries) > 300 else 4.5
    aucs = results.aucs.fillna(FAILED_AUC)
    leads = (aucs[plugin] - aucs[results.rival]).sort_values(key=abs)
    marks = [
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="1.5" fill="#d5dae3"/>'
        for entry, (x, y) in zip(atlas_map.entries, points, strict=True)
        if entry.id not in leads
    ]
    for key, lead in leads[leads.index.isin(list(atlas_map.index))].items():
        (x, y), colour = points[atlas_map.index[key]], _LEAD_COLOURS[np.searchsorted(_LEAD_STEPS, lead)]
        title = f"<title>{escape(results.atlas.by_id[key].name)}: {lead:+.3f}</title>"
        marks.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{colour}">{title}</circle>')
    rows = {one.name: [row for row in one.rows if atlas_map.entries[row].id in leads] for one in atlas_map.regions}
    for number, found in enumerate((found for found in results.regions if found.plugin == plugin), 1):
        x, y = np.median(points[rows[found.region]], axis=0)
        marks.append(svg_text(x, y + 5, str(number), style="halo"))
    for at, colour in enumerate(_LEAD_COLOURS):
        marks.append(f'<rect x="{125 + 50 * at}" y="{bottom}" width="50" height="10" fill="{colour}"/>')
    marks += [svg_text(175 + 50 * at, bottom + 25, f"{step:+}") for at, step in enumerate(_LEAD_STEPS)]
    marks += [svg_text(118, bottom + 9, "behind", "end"), svg_text(382, bottom + 9, "ahead", "start")]
    return svg(width, bottom + 32, f"The map, coloured by the lead of {plugin} over {results.rival}", marks)
