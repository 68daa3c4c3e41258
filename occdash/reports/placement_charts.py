"""The report's pictures, as SVG that needs no script."""

from collections.abc import Sequence
from html import escape

import numpy as np

from occdash.advice.results import ROC_RATES, Ranked
from occdash.atlas.atlas import AtlasMap
from occdash.atlas.placement import Position
from occdash.reports.markup import svg, svg_text

_CURVE_COLOURS = ("#0b62d6", "#d55e00", "#009e73")
_CURVE_DASHES = ("none", "7 4", "2 3")


def map_chart(atlas_map: AtlasMap, position: Position) -> str:
    """The atlas in grey, the nearest problems in blue, and the problem itself as a ring. Both axes have one scale."""
    width, height, margin = 720, 400, 24
    points = np.vstack([atlas_map.xy, position.xy]) * [1, -1]
    scale = min((np.array([width, height]) - 2 * margin) / np.ptp(points, axis=0).clip(1e-9))
    points = (points - (points.min(axis=0) + points.max(axis=0)) / 2) * scale + [width / 2, height / 2]
    (own_x, own_y), near = points[-1], {neighbour.id for neighbour in position.neighbours}
    marks = [
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{4 if entry.id in near else 2.5}" '
        f'class="{"near" if entry.id in near else "far"}"><title>{escape(entry.name)}</title></circle>'
        for entry, (x, y) in sorted(zip(atlas_map.entries, points, strict=False), key=lambda pair: pair[0].id in near)
    ]
    marks.append(f'<circle cx="{own_x:.1f}" cy="{own_y:.1f}" r="8" class="own"/>')
    side = -1 if own_x > width / 2 else 1
    marks.append(svg_text(own_x + 18 * side, own_y + 4, "your table", "start" if side > 0 else "end", "halo"))
    return svg(width, height, "The table's position among the atlas's problems", marks)


def interval_chart(ranked: Ranked) -> str:
    """An AUC and its interval on a line from 0 to 1, with a tick where guessing lies."""
    low, auc, high, guess = (5 + 190 * value for value in (ranked.low, ranked.auc, ranked.high, 0.5))
    marks = [
        f'<path d="M5 7H195M{guess} 2V12" class="grid"/>',
        f'<path d="M{low:.1f} 7H{high:.1f}" class="range"/>',
        f'<circle cx="{auc:.1f}" cy="7" r="4" class="{"near" if ranked.tied else "far"}"/>',
    ]
    return svg(200, 14, f"AUC {ranked.auc:.3f}", marks)


def roc_chart(ranking: Sequence[Ranked]) -> str:
    """The curves of the first three detectors."""
    left, bottom, size = 56, 310, 300
    marks = [f'<path d="M{left} {bottom}l{size} {-size}" class="grid"/>']
    for share in (0, 0.25, 0.5, 0.75, 1):
        x, y = left + size * share, bottom - size * share
        marks.append(f'<path d="M{x} {bottom}v{-size}M{left} {y}h{size}" class="grid"/>')
        marks += [svg_text(x, bottom + 18, f"{share:.0%}"), svg_text(left - 6, y + 4, f"{share:.0%}", "end")]
    marks.append(svg_text(left + size / 2, bottom + 38, "false alarms"))
    marks.append(f'<g transform="rotate(-90)">{svg_text(size / 2 - bottom, 12, "outliers caught")}</g>')
    for place, (ranked, colour, dash) in enumerate(zip(ranking, _CURVE_COLOURS, _CURVE_DASHES, strict=False)):
        style = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dash}"'
        steps = zip(ROC_RATES, ranked.roc, strict=True)
        line = " ".join(f"{left + size * rate:.1f},{bottom - size * caught:.1f}" for rate, caught in steps)
        marks.append(f'<polyline points="{left},{bottom} {line}" {style}/>')
        marks.append(f'<path d="M{left + size + 20} {24 + 22 * place}h26" {style}/>')
        marks.append(svg_text(left + size + 54, 28 + 22 * place, ranked.detector, "start"))
    return svg(540, 356, "ROC curves of the best detectors", marks)
