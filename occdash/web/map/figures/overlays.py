"""What is drawn over the points: directions, the selection and its neighbours, uploads, and the paths of traces."""

import numpy as np

from occdash.arrays import Json
from occdash.atlas.trace import Step, Trace, amount
from occdash.web.map import formatting
from occdash.web.map.figures.base import CATEGORICAL, CLEAR, plain
from occdash.web.map.figures.canvas import GAP, Canvas
from occdash.web.map.figures.colouring import Colouring
from occdash.web.map.figures.labels import Room, Side, Tag
from occdash.web.map.scene import Point, Scene

DIRECTIONS = {"sample_size": "larger sample size", "mean_auc": "higher mean AUC"}
_NAMED_AT_MOST = 2  # selected problems


def arrows(scene: Scene, canvas: Canvas) -> Json:
    """From the middle of the map to its rim, along each fitted direction."""
    middle = scene.points.mean(axis=0).tolist()
    head = {"symbol": "diamond"} if canvas.solid else {"symbol": "arrow", "angleref": "previous"}
    sizes = [0, 6 if canvas.solid else 11, 0] * len(arrow_tags(scene))
    return canvas.trace(
        "arrows",
        [point for tip in arrow_tags(scene) for point in (middle, tip.point, GAP)],
        mode="lines+markers",
        line={"color": canvas.theme.muted, "width": 2.5 if canvas.solid else 1.1},
        marker=head | {"size": sizes, "color": canvas.theme.muted, "opacity": 1, "line": {"width": 0}},
    )


def arrow_tags(scene: Scene) -> list[Tag]:
    middle, found = scene.points.mean(axis=0), []
    for name, plane in () if scene.view.gallery else scene.directions.items():
        heading = plane.slope / np.linalg.norm(plane.slope)
        tip = middle + heading * ((scene.points - middle) @ heading).max() * 1.03
        side: Side = "center" if abs(heading[0]) < 0.5 else "right" if heading[0] > 0 else "left"
        found.append(Tag(f"{DIRECTIONS[name]} (R² {plane.r_squared:.2f})", tuple(tip.tolist()), side, heading[1] < 0))
    return found


def name_tags(scene: Scene, canvas: Canvas) -> list[Tag]:
    """For every upload, and for the selected problems if they are few. The gallery names its own tiles."""
    if scene.view.gallery:
        return []
    chosen = scene.picked
    names = {name: scene.name(name) for name in chosen} if len(chosen) <= _NAMED_AT_MOST else {}
    names = {name: canvas.name(text, 44) for name, text in names.items()}
    for upload in scene.uploads.values():
        names[upload.id] = canvas.name(upload.name, 32) + " (provisional)" * upload.provisional
    placed = [(text, point) for name, text in names.items() if (point := scene.point(name))]
    # Two that are compared often lie close together, so the lower one is named from below.
    lowest = min((point[1] for _, point in placed), default=0)
    return [Tag(text, point, below=len(placed) > 1 and point[1] == lowest) for text, point in placed]


def selection(scene: Scene, colours: Colouring, canvas: Canvas, size: float, room: Room) -> list[Json]:
    """The selected problems in full colour; from a single one, lines to its neighbours or its counterpart."""
    ink = canvas.theme.ink
    picked, joined = ([], []) if scene.view.gallery else (scene.picked, scene.joined)
    ends = [end for name in joined if (end := scene.point(name))]
    lines = [point for end in ends for point in (scene.point(picked[0]), end, GAP)]
    few = len(picked) <= _NAMED_AT_MOST

    def dots(name: str, ids: list[str], wider: int, line: float) -> Json:
        rows = [scene.map.index[problem] for problem in ids if problem in scene.map.index]
        for point in scene.points[rows] if few else ():
            room.take(np.array([*room.pixels(point), size, size]))
        fills = [canvas.theme.muted if np.isnan(value) else colours.at(value) for value in colours.values[rows]]
        marker = {
            "color": fills,
            "size": canvas.size(size + wider),
            "opacity": 1,
            "line": {"color": ink, "width": line},
        }
        return canvas.trace(name, scene.points[rows], marker=marker)

    line = {"color": ink, "width": 2.5 if canvas.solid else 1}
    return [
        canvas.trace("joins", lines, mode="lines", line=line, opacity=0.45),
        dots("neighbours", joined, 1, 1),
        dots("selected", picked, 8 if few else 2, 2.5 if few else 1),
    ]


def uploads(scene: Scene, canvas: Canvas) -> Json:
    drawn = [(upload, point) for upload in scene.uploads.values() if (point := scene.point(upload.id))]
    return (
        _stars("uploads", [point for _, point in drawn], canvas, canvas.theme.upload, 21)
        | {
            "customdata": [upload.id for upload, _ in drawn],
        }
        | under_cards(scene, canvas)
    )


def under_cards(scene: Scene, canvas: Canvas, opacity: float = 1) -> Json:
    """For marks that have a hover card, and a tile in the gallery. There Plotly draws them only for a lasso to find."""
    if scene.view.gallery:
        return {"hoverinfo": "skip", "opacity": 0, "visible": canvas.tool != "pan"}
    return {"hoverinfo": "none", "opacity": opacity, "visible": True}


def path_colour(scene: Scene, name: str) -> str:
    return CATEGORICAL[scene.view.traces.index(name) % len(CATEGORICAL)]


def paths(scene: Scene, canvas: Canvas, room: Room) -> list[Json]:
    """Each trace as a line from a star through circles. A hollow circle is a step where detectors dropped out."""
    traces = []
    for name, running in scene.traces.items():
        trace, subject = running and running.trace, name.rpartition(":")[0]
        steps, colour = scene.path(name), path_colour(scene, name)
        points, title = [point for _, point in steps], plain(scene.name(subject))
        fills = [canvas.theme.background if step.dropped else colour for step, _ in steps]
        numbers = room.fit([Tag(f"{step.value:g}", point, "right", below=True) for step, point in steps], 9)
        path = canvas.trace(
            "path",
            points,
            mode="lines+markers+text",
            line={"color": colour, "width": 5 if canvas.solid else 2},
            marker={"size": canvas.size(9), "color": fills, "line": {"color": colour, "width": 2}},
            text=[tag.text for tag in numbers],
            textposition=[tag.position for tag in numbers] or "bottom right",
            textfont={"size": 11, "color": canvas.theme.ink},
            customdata=[subject] * len(steps),
            hovertext=[f"<b>{title}</b><br>{_describe(step, trace)}" for step, _ in steps if trace],
            hovertemplate="%{hovertext}<extra></extra>",
        )
        traces += [path, _stars("path start", points[:1], canvas, colour, 19)]
    return traces


def _describe(step: Step, trace: Trace) -> str:
    lines = [amount(trace.vary, step.value)]
    if step.mean_auc is not None:
        lines.append(f"Mean AUC {formatting.auc(step.mean_auc)}, best {formatting.auc(step.best_auc)}")
    if step.dropped:
        lines.append(f"Dropped out: {plain(formatting.shortened(', '.join(step.dropped), 50))}")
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
