"""Scores and columns over time, as the dots of SVG paths in a box of WIDTH by HEIGHT that the page stretches."""

from dataclasses import dataclass

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.web.table.checked import Checked, Episode

WIDTH, HEIGHT = 2000, 400

_COARSE = 5  # Rows that passed are drawn once for each square of this side.
_MOST_COLUMNS, _MOST_EPISODES, _TICKS = 3, 30, 5


@dataclass(frozen=True)
class Strip:
    title: str
    passed: str
    flagged: str
    top: str
    bottom: str


@dataclass(frozen=True)
class Timeline:
    """`ticks` and `bands` are placed in percent of the width. A tick is a row's own time, as the file writes it."""

    strips: list[Strip]
    ticks: list[tuple[float, str]]
    episodes: list[Episode]
    bands: list[tuple[int, float, float]]


def timeline_of(checked: Checked, times: Floats, chosen: Episode | None) -> Timeline:
    """Of all the rows, or of a chosen episode and its surroundings."""
    rows = np.flatnonzero(np.isfinite(times) & np.isfinite(checked.scores))
    rows = rows[np.argsort(times[rows], kind="stable")]
    if chosen:
        first, last = np.searchsorted(times[rows], times[chosen.rows[[0, -1]]], side="right")
        margin = max(last - first, 60)
        rows = rows[max(first - margin, 0) : last + margin]
    start, span = times[rows[0]], (times[rows[-1]] - times[rows[0]]) or 1.0
    across, flagged = (times - start) / span, checked.flagged[rows]

    strips = [
        _strip("Score", across[rows], _clipped(checked.scores[rows], flagged)[0], flagged, ("more suspect", "typical"))
    ]
    blamed = [
        column for column, _ in checked.blame(chosen.rows if chosen else rows) if column in checked.about["numeric"]
    ]
    for column in blamed[:_MOST_COLUMNS]:
        values, ends = _clipped(checked.values(column)[rows], flagged)
        strips.append(_strip(checked.columns[column], across[rows], values, flagged, ends))

    at: Ints = rows[np.unique(np.searchsorted(across[rows], np.linspace(0, 1, _TICKS)).clip(max=len(rows) - 1))]
    labels = [row.cells[checked.about["time"]] for row in checked.store.rows(at)]
    gravest = sorted(checked.episodes, key=lambda episode: (-len(episode.rows), -checked.scores[episode.worst]))
    episodes = sorted(gravest[:_MOST_EPISODES], key=lambda episode: episode.number)
    bands = [
        (one.number, 100 * across[one.rows[0]], 100 * across[one.rows[-1]])
        for one in ([chosen] if chosen else episodes)
    ]
    return Timeline(strips, list(zip((100 * across[at]).tolist(), labels, strict=True)), episodes, bands)


def _clipped(values: Floats, flagged: Bools) -> tuple[Floats, tuple[str, str]]:
    """Wild values are drawn at the edge, whose label then says so."""
    finite = values[np.isfinite(values)]
    if not len(finite):
        return values, ("", "")
    usual = values[np.isfinite(values) & ~flagged]
    low, high = (usual.min(), usual.max()) if len(usual) and np.ptp(usual) else (finite.min(), finite.max())
    low, high = max(finite.min(), low - 2 * (high - low)), min(finite.max(), high + 2 * (high - low))
    ends = f"{'≥ ' if high < finite.max() else ''}{high:.4g}", f"{'≤ ' if low > finite.min() else ''}{low:.4g}"
    return values.clip(low, high), ends


def _strip(title: str, across: Floats, values: Floats, flagged: Bools, ends: tuple[str, str]) -> Strip:
    known = np.isfinite(values)
    low, high = (values[known].min(), values[known].max()) if known.any() else (0, 0)
    dots = np.column_stack([WIDTH * across, HEIGHT * (1 - (values - low) / ((high - low) or 1.0))])
    passed = dots[known & ~flagged].round().astype(int)
    _, kept = np.unique((passed // _COARSE) @ [HEIGHT + 1, 1], return_index=True)
    return Strip(title, _path(passed[kept]), _path(dots[known & flagged].round().astype(int)), *ends)


def _path(dots: Ints) -> str:
    return "".join(f"M{x} {y}h0" for x, y in dots.tolist())
