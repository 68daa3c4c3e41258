"""What is drawn over the points: directions, the selection and its neighbours, uploads, and the paths of traces."""

from collections.abc import Sequence

import numpy as np

from occdash.arrays import Json
from occdash.atlas.trace import QUANTITIES, Step, Trace
from occdash.web import wording
from occdash.web.figures.base import CATEGORICAL, CLEAR, plain
from occdash.web.figures.canvas import GAP, Canvas
from occdash.web.scene import Point, Scene

_DIRECTIONS = {"sample_size": "larger sample size", "mean_auc": "higher mean AUC"}
_NAMED_AT_MOST = 2  # selected problems
_NUMBERED_AT_MOST = 2  # paths


def arrows(scene: Scene, canvas: Canvas) -> Json:
    """From the middle of the map to its rim, along each fitted direction."""
    middle = scene.points.mean(axis=0)
    points: list[Sequence[float] | None] = []
    text, places = [], []
    for name, plane in scene.directions.items():
        heading = plane.slope / np.linalg.norm(plane.slope)
        tip = middle + heading * ((scene.points - middle) @ heading).max() * 1.02
        points += [middle.tolist(), tip.tolist(), GAP]
        text += ["", f"<b>{_DIRECTIONS[name]}</b>  R² {plane.r_squared:.2f}", ""]
        # A label reads back toward the middle, where it cannot run off the map.
        side = "center" if abs(heading[0]) < 0.5 or canvas.solid else "left" if heading[0] > 0 else "right"
        places += [f"{'bottom' if heading[1] < 0 else 'top'} {side}"] * 3
    head = {"symbol": "diamond"} if canvas.solid else {"symbol": "arrow", "angleref": "previous"}
    return canvas.trace(
        "arrows",
        points,
        mode="lines+markers+text",
        line={"color": canvas.theme.muted, "width": 2.5 if canvas.solid else 1.1},
        marker=head
        | {"size": [0, 11, 0] * len(scene.directions), "color": canvas.theme.muted, "opacity": 1, "line": {"width": 0}},
        text=text,
        textposition=places or "top center",
        textfont={"size": 11.5, "color": canvas.theme.muted},
    )


def selection(scene: Scene, canvas: Canvas, size: float) -> list[Json]:
    """Rings round the selected problems; from a single one, lines to its neighbours or its counterpart."""
    view, ink = scene.view, canvas.theme.ink
    chosen = [*view.select, *filter(None, [view.compare])]
    drawn = {name: point for name in chosen if (point := scene.point(name))}
    lines: list[Point | None] = []
    if len(view.select) == 1 and (start := drawn.get(view.select[0])):
        joined = (
            [view.compare] if view.compare else [near.id for near in scene.neighbours(*scene.subjects(view.select))]
        )
        lines = [point for name in joined if (end := scene.point(name)) for point in (start, end, GAP)]
    ringed = {name: point for name, point in drawn.items() if name not in scene.uploads}
    few = len(drawn) <= _NAMED_AT_MOST
    named = ringed if few else {}
    ring = {"symbol": "circle-open", "color": ink, "size": canvas.size(size + (8 if few else 3))}
    return [
        canvas.trace(
            "joins", lines, mode="lines", line={"color": ink, "width": 2.5 if canvas.solid else 1}, opacity=0.55
        ),
        canvas.trace("selected", list(ringed.values()), many=True, marker=ring | {"line": {"width": 2 if few else 1}}),
        _names("selected names", [(scene.name(name), point) for name, point in named.items()], scene, canvas),
    ]


def uploads(scene: Scene, canvas: Canvas) -> list[Json]:
    drawn = [(upload, point) for upload in scene.uploads.values() if (point := scene.point(upload.id))]
    stars = _stars("uploads", [point for _, point in drawn], canvas, canvas.theme.upload, 21)
    stars |= {
        "customdata": [upload.id for upload, _ in drawn],
        "hovertext": [plain(upload.name) for upload, _ in drawn],
        "hovertemplate": "<b>%{hovertext}</b><br>An uploaded table<extra></extra>",
        "hoverinfo": "all",
    }
    names = [(upload.name + " (provisional)" * upload.provisional, point) for upload, point in drawn]
    return [stars, _names("upload names", names, scene, canvas)]


def path_colour(scene: Scene, name: str) -> str:
    return CATEGORICAL[scene.view.traces.index(name) % len(CATEGORICAL)]


def path_steps(scene: Scene, trace: Trace | None) -> list[tuple[Step, Point]]:
    """The steps that lie on the scene's map, and where."""
    steps = trace.steps if trace else ()
    return [(step, scene.project(step.positions[scene.map.name])) for step in steps if scene.map.name in step.positions]


def paths(scene: Scene, canvas: Canvas) -> list[Json]:
    """Each trace as a line from a star through circles. A hollow circle is a step where detectors dropped out."""
    traces = []
    for name, running in scene.traces.items():
        trace, subject = running and running.trace, name.rpartition(":")[0]
        steps, colour = path_steps(scene, trace), path_colour(scene, name)
        points, title = [point for _, point in steps], plain(scene.name(subject))
        fills = [canvas.theme.background if step.dropped else colour for step, _ in steps]
        numbered = len(scene.traces) <= _NUMBERED_AT_MOST
        path = canvas.trace(
            "path",
            points,
            mode="lines+markers+text",
            line={"color": colour, "width": 5 if canvas.solid else 2},
            marker={"size": canvas.size(9), "color": fills, "line": {"color": colour, "width": 2}},
            text=[f"{step.value:g}" if numbered else "" for step, _ in steps],
            textposition="bottom right",
            textfont={"size": 11, "color": canvas.theme.ink},
            customdata=[subject] * len(steps),
            hovertext=[f"<b>{title}</b><br>{_describe(step, trace)}" for step, _ in steps if trace],
            hovertemplate="%{hovertext}<extra></extra>",
        )
        traces += [path, _stars("path start", points[:1], canvas, colour, 19)]
    return traces


def _describe(step: Step, trace: Trace) -> str:
    lines = [f"{step.value:g} {QUANTITIES[trace.vary]}"]
    if step.mean_auc is not None:
        lines.append(f"Mean AUC {wording.auc(step.mean_auc)}, best {wording.auc(step.best_auc)}")
    if step.dropped:
        lines.append(f"Dropped out: {plain(wording.shortened(', '.join(step.dropped), 50))}")
    return "<br>".join(lines)


def _stars(name: str, points: list[Point], canvas: Canvas, colour: str, size: int) -> Json:
    if canvas.solid:  # Plotly has no 3D star, so it is written; the clear marker is what the pointer finds
        font = {"size": size + 6, "color": colour}
        marker = {"size": canvas.size(size), "color": CLEAR}
        return canvas.trace(
            name,
            points,
            mode="markers+text",
            text=["★"] * len(points),
            textposition="middle center",
            textfont=font,
            marker=marker,
        )
    outline = {"color": canvas.theme.background, "width": 1.5}
    return canvas.trace(name, points, marker={"symbol": "star", "size": size, "color": colour, "line": outline})


def _names(name: str, named: list[tuple[str, Point]], scene: Scene, canvas: Canvas) -> Json:
    """Near the map's sides, a name reads inward."""
    left, right = np.quantile([scene.points[:, 0].min(), scene.points[:, 0].max()], [0.25, 0.75])
    sides = ["center" if canvas.solid or left < x < right else "right" if x <= left else "left" for _, (x, *_) in named]
    return canvas.trace(
        name,
        [point for _, point in named],
        mode="markers+text",
        marker={"size": canvas.size(18), "color": CLEAR},  # keeps the text clear of the ring or the star
        text=[f"<b>{plain(wording.shortened(text, 44))}</b>" for text, _ in named],
        textposition=[f"top {side}" for side in sides] or "top center",
        textfont={"size": 12, "color": canvas.theme.ink},
    )
