"""A suite over the map: a diamond for each of its problems, and a halo round every problem that has none nearby."""

from occdash.arrays import Json
from occdash.web.map import formatting
from occdash.web.map.figures.base import plain
from occdash.web.map.figures.canvas import Canvas
from occdash.web.map.scene import Scene

GAP_COLOUR = "#ff8a1f"
KEYS = {"suite": "in the suite", "gaps": "none of the suite nearby"}


def gaps(scene: Scene, canvas: Canvas, size: float) -> Json:
    coverage = scene.suite and scene.suite.coverage
    far = (
        [entry.id for entry, near in zip(coverage.whole, coverage.is_near, strict=True) if not near] if coverage else []
    )
    marker = {"size": canvas.size(2.1 * size), "color": GAP_COLOUR, "opacity": 0.33}
    return canvas.trace("gaps", scene.points[[scene.map.index[key] for key in far]], many=True, marker=marker)


def members(scene: Scene, canvas: Canvas, size: float) -> Json:
    """Picked problems are filled, where they are added to others."""
    shown, theme = scene.suite, canvas.theme
    entries, guests = (shown.suite.on(scene.map), shown.suite.guests) if shown else ([], {})
    points = [
        scene.drawn_at(guests[entry.id].placement.positions[scene.map.name])
        if entry.id in guests
        else scene.point(entry.id)
        for entry in entries
    ]
    added = shown.picked.added if shown and shown.picked else None
    fills = [theme.ink if added is None or entry.id in added else theme.background for entry in entries]
    outlines = [theme.background if fill == theme.ink else theme.ink for fill in fills]
    return canvas.trace(
        "suite",
        points,
        marker={
            "symbol": "diamond",
            "size": canvas.size(min(12, 2 * size)),
            "color": fills,
            "line": {"color": outlines, "width": 1.5},
        },
        customdata=[None if entry.id in guests else entry.id for entry in entries],
        hovertext=[f"<b>{plain(entry.name)}</b><br>{formatting.sizes(entry.profile)}" for entry in entries],
        hovertemplate="%{hovertext}<extra></extra>",
    )
