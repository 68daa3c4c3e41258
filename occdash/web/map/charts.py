"""The panels' small charts. They are plain elements, and so need no library and follow the theme."""

import json
from base64 import b64encode
from collections.abc import Sequence

import numpy as np
from dash import html
from markupsafe import Markup, escape

from occdash.arrays import Floats
from occdash.atlas.trace import QUANTITIES, Trace
from occdash.web import formatting
from occdash.web.map.components import aria, data

_FAILED = 255  # in place of a percentage
_WIDTH = 340
_HEIGHT = 170
_PLOT = {"left": 38, "right": _WIDTH - 18, "top": 24, "bottom": _HEIGHT - 36}
_LEAST_SPAN = 0.1  # of AUC on a chart, so that noise does not look like a trend


def heat_maps(matrices: Sequence[Floats], detectors: Sequence[str], order: Sequence[int]) -> html.Figure:
    """One D, or two side by side, with the detectors in one `order` and on one scale. A failure leaves a gap."""
    below_diagonal = np.tril_indices(len(order), -1)
    percents = [(100 * matrix[np.ix_(order, order)][below_diagonal]).round() for matrix in matrices]
    fullest = int(np.nan_to_num(percents).max(initial=1))
    names = json.dumps([detectors[at] for at in order])
    canvases = [
        html.Canvas(
            role="img",
            **data(percents=b64encode(np.nan_to_num(cells, nan=_FAILED).astype(np.uint8).tobytes()).decode()),
            **data(names=names, fullest=fullest, bare="true" if len(matrices) > 1 else None),
            **aria(label="Heat map of how often each two detectors disagree"),
        )
        for cells in percents
    ]
    scale = f"From faint, where two detectors agree, to full at {fullest}%. Point at a cell for its figure."
    return html.Figure([*canvases, html.Figcaption(scale), html.Output()], className="heat-maps hint")


def trace_chart(trace: Trace, colour: str) -> Markup:
    """AUC along a trace. The axis spans all the steps from the start, so that it holds still while they arrive."""
    steps = [step for step in trace.steps if step.mean_auc is not None and step.best_auc is not None]
    curves = {
        "best AUC": (np.array([step.best_auc for step in steps], dtype=float), colour),
        "mean AUC": (np.array([step.mean_auc for step in steps], dtype=float), "var(--muted)"),
    }
    if any(step.model_auc is not None for step in steps):
        curves[trace.model] = (np.array([step.model_auc for step in steps], dtype=float), "var(--text)")
    every_auc = np.concatenate([aucs for aucs, _ in curves.values()])
    high = min(np.ceil(20 * np.nanmax(every_auc)) / 20, 1)
    low = min(np.floor(20 * np.nanmin(every_auc)) / 20, high - _LEAST_SPAN)
    places = np.log(trace.values) if trace.vary in ("sample-size", "features") else np.array(trace.values)
    spread = (places - places.min()) / (np.ptp(places) or 1)
    across = dict(zip(trace.values, _PLOT["left"] + 8 + spread * (_PLOT["right"] - _PLOT["left"] - 8), strict=True))

    def upward(auc: float) -> float:
        return float(np.interp(auc, [low, high], [_PLOT["bottom"], _PLOT["top"]]))

    parts = [_text(_WIDTH / 2, _HEIGHT - 4, QUANTITIES[trace.vary])]
    parts += [_text(x, _PLOT["bottom"] + 16, f"{value:g}") for value, x in across.items()]
    for auc in (low, high):
        parts.append(f'<path class="grid" d="M{_PLOT["left"]},{upward(auc):.1f}H{_PLOT["right"]}"/>')
        parts.append(_text(_PLOT["left"] - 18, upward(auc) + 4, f"{auc:.2f}"))
    for number, (name, (aucs, ink)) in enumerate(curves.items()):
        measured = [(step, auc) for step, auc in zip(steps, aucs, strict=True) if not np.isnan(auc)]
        pixels = [(across[step.value], upward(auc)) for step, auc in measured]
        line = "L".join(f"{x:.1f},{y:.1f}" for x, y in pixels)
        dots = [
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3.5" fill="{"var(--surface)" if step.dropped else ink}">'
            f"<title>{escape(name)} {formatting.auc(auc)} at {step.value:g}</title></circle>"
            for (x, y), (step, auc) in zip(pixels, measured, strict=True)
        ]
        key = _PLOT["left"] + 100 * number
        parts.append(f'<g class="curve" stroke="{ink}"><path d="M{line}M{key},8h14"/>{"".join(dots)}</g>')
        parts.append(_text(key + 19, 12, name, "start"))
    label = f"AUC against {QUANTITIES[trace.vary]}"
    return Markup(
        f'<svg class="chart" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{label}">{"".join(parts)}</svg>'
    )


def _text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return Markup('<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>').format(x, y, anchor, words)
