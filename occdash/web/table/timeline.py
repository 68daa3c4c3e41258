"""Scores and columns over time, as SVG paths in a box of WIDTH by HEIGHT that the page stretches."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.reports.strips import HEIGHT, WIDTH, Strip
from occdash.scoring.episodes.episode import Episode
from occdash.web.table.checked import Checked

_GRAIN = 3  # Dots are drawn once for each square of this side, and a line once for each such step.
_PAUSE = 20  # times the usual step, which a line does not bridge
_FEWEST_COLUMNS, _MOST_COLUMNS, _MOST_EPISODES, _TICKS, _STOPS = 3, 6, 30, 5, 201


@dataclass(frozen=True)
class Timeline:
    """All is placed in percent of the width. `bands` are the episodes by number, each with its start and end.

    `stops` are where a healthy stretch may begin and end: each a place, a row's number and its time as it is written.
    """

    strips: list[Strip]
    stops: list[tuple[float, int, str]]
    bands: list[tuple[int, Episode, float, float]]
    healthy: tuple[float, float] | None

    @property
    def ticks(self) -> list[tuple[float, int, str]]:
        wanted = np.linspace(0, 100, _TICKS)
        nearest = np.abs(np.array([stop[0] for stop in self.stops])[:, None] - wanted).argmin(axis=0)
        return [self.stops[at] for at in np.unique(nearest)]


def timeline_of(checked: Checked, chosen: int, healthy: tuple[int, int] | None) -> Timeline:
    """Of all the rows, or of a `chosen` episode and its surroundings. `healthy` has the numbers of two rows."""
    times, episode = checked.times, checked.episodes.get(chosen)
    rows = np.flatnonzero(
        np.isfinite(times + checked.scores) & (checked.of_series(episode.series) if episode else True)
    )
    rows = rows[np.argsort(times[rows], kind="stable")]
    if episode:
        first, last = np.searchsorted(times[rows], checked.span(episode), side="right")
        margin = max(last - first, 60)
        rows = rows[max(first - margin, 0) : last + margin]
    start, span = times[rows[0]], (times[rows[-1]] - times[rows[0]]) or 1.0
    across = (times - start) / span

    def percent(*moments: float) -> tuple[float, float]:
        low, high = np.clip(100 * (np.sort(moments) - start) / span, 0, 100).round(2).tolist()
        return low, high

    numbers = [chosen] if episode else sorted(list(checked.episodes)[:_MOST_EPISODES])
    episodes = {number: checked.episodes[number] for number in numbers}
    strips = [_strip("Score", None, across[rows], checked.scores[rows], checked.flagged[rows], None)]
    for series, column in _columns(checked, rows, list(episodes.values())):
        own = rows[checked.of_series(series)[rows]]
        title, blamed = " · ".join(filter(None, [series, checked.columns[column]])), checked.blamed[own] == column
        band = checked.band(column, own) if checked.about["structure"]["log"] else None
        strips.append(_strip(title, series, across[own], checked.values(column)[own], blamed, band))

    at = rows[np.unique(np.searchsorted(across[rows], np.linspace(0, 1, _STOPS)).clip(max=len(rows) - 1))]
    stops = [
        (round(100 * float(place), 2), row.number, checked.moment(row))
        for place, row in zip(across[at], checked.rows(at), strict=True)
    ]
    ends = [times[end] for end in map(checked.position, healthy or ()) if end is not None]
    bands = [(number, one, *percent(*checked.span(one))) for number, one in episodes.items()]
    return Timeline(strips, stops, bands, percent(*ends) if len(ends) == 2 else None)


def _columns(checked: Checked, rows: Ints, episodes: list[Episode]) -> list[tuple[str, int]]:
    """Those that moved in the episodes, each with its series, and then others until there are a few."""
    judged, numeric = checked.about["judged"], set(checked.about["numeric"])
    moved: Counter[tuple[str, int]] = Counter()
    for episode in episodes:
        for rank, name in enumerate(episode.columns):
            if judged.get(name) in numeric:
                # Each episode's first column goes before any second one.
                moved[episode.series, judged[name]] += episode.rows * len(rows) ** (rank == 0)
    names = [checked.about["series"][at] for at in np.unique(checked.store.array("series")[rows])[:_MOST_COLUMNS]]

    def others() -> Iterator[tuple[str, int]]:
        for column, _ in checked.blame(rows):
            series = checked.store.array("series")[rows[checked.blamed[rows] == column]]
            yield checked.about["series"][np.bincount(series).argmax()], column
        yield from ((name, column) for column in judged.values() for name in names)

    found = dict.fromkeys(sorted(pair for pair, _ in moved.most_common(_MOST_COLUMNS)))
    for pair in others():
        if len(found) >= _FEWEST_COLUMNS:
            break
        if pair[1] in numeric:
            found[pair] = None
    return list(found)


def _strip(
    title: str, series: str | None, across: Floats, values: Floats, flagged: Bools, band: Floats | None
) -> Strip:
    """With a `band` (rows, low and high) it is a log, and is drawn as a line."""
    known = np.isfinite(values)
    across, values, flagged = across[known], values[known], flagged[known]
    if not len(values):
        return Strip(title, series, "", "", "", "", "", "")
    low, high = _range(values, flagged)
    digits = 1 - int(np.log10(high - low) // 1) if high > low else 12  # as many as tell the two ends apart
    ends = (
        f"{sign * bool(is_cut)}{round(end, digits):,.8g}"
        for sign, end, is_cut in (("≥ ", high, high < values.max()), ("≤ ", low, low > values.min()))
    )

    def placed(values: Floats, rows: Bools | slice = slice(None)) -> Ints:
        heights = 1 - (values.clip(low, high) - low) / (high - low) if high > low else np.full(len(values), 0.5)
        return np.column_stack([WIDTH * across, HEIGHT * heights])[rows].round().astype(int)

    dots = placed(values)
    if band is None:
        return Strip(title, series, "", "", _dots(dots[~flagged]), _dots(dots[flagged]), *ends)
    bottoms, tops = (placed(edge, np.isfinite(band[known].sum(axis=1))) for edge in band[known].T)
    return Strip(title, series, _area(tops, bottoms), _line(dots), "", _dots(dots[flagged]), *ends)


def _range(values: Floats, flagged: Bools) -> tuple[float, float]:
    """Wild values are drawn at the edge, whose label then says so."""
    usual = values[~flagged] if (~flagged).any() and np.ptp(values[~flagged]) else values
    low, high, reach = usual.min(), usual.max(), 3 * np.ptp(usual)
    return float(max(values.min(), low - reach)), float(min(values.max(), high + reach))


def _dots(dots: Ints) -> str:
    _, kept = np.unique((dots // _GRAIN) @ [HEIGHT + 1, 1], return_index=True)
    return "".join(f"M{x} {y}h0" for x, y in dots[kept].tolist())


def _area(tops: Ints, bottoms: Ints) -> str:
    """Between two lines, and around all the rows of each step. It does not bridge a pause."""
    if len(tops) < 2:
        return ""
    starts = np.flatnonzero(np.diff(tops[:, 0] // _GRAIN, prepend=-1))
    xs = tops[starts, 0]
    corners = np.column_stack([xs, np.minimum.reduceat(tops[:, 1], starts), np.maximum.reduceat(bottoms[:, 1], starts)])
    steps = np.diff(xs, prepend=xs[0])
    paths = []
    for part in np.split(corners, np.flatnonzero(steps > _PAUSE * np.median(steps))):
        outline = [*part[:, [0, 1]].tolist(), *part[::-1, [0, 2]].tolist()]
        paths.append("M" + "L".join(f"{x} {y}" for x, y in outline) + "Z")
    return "".join(paths)


def _line(dots: Ints) -> str:
    """Through the highest and the lowest row of each step, so that no spike is lost."""
    starts = np.flatnonzero(np.diff(dots[:, 0] // _GRAIN, prepend=-1))
    xs, tops, bottoms = dots[starts, 0], *(end.reduceat(dots[:, 1], starts) for end in (np.minimum, np.maximum))
    steps = np.diff(xs)
    pens = ["M", *np.where(steps > _PAUSE * np.median(steps if len(steps) else 1), "M", "L").tolist()]
    return "".join(
        f"{pen}{x} {top}V{bottom}"
        for pen, x, top, bottom in zip(pens, xs.tolist(), tops.tolist(), bottoms.tolist(), strict=True)
    )
