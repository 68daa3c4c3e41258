"""The report's pictures, as SVG that needs no script."""

from base64 import b64encode
from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from occdash.advice.results import ROC_RATES, Ranked
from occdash.arrays import Json
from occdash.atlas.atlas import AtlasMap
from occdash.atlas.placement import Position
from occdash.reports.map_frame import MapFrame
from occdash.reports.rendering import render


def map_chart(atlas_map: AtlasMap, position: Position, width: int = 720) -> Markup:
    """The atlas in grey, the nearest problems in blue, and the problem itself as a star. Both axes have one scale."""
    return render("position.svg", **_on_the_map(atlas_map, position, width, 400))


def map_image(atlas_map: AtlasMap, position: Position) -> Markup:
    """As an image with its own styles, which a notebook shows even where it is not trusted."""
    image = render("position_image.svg", **_on_the_map(atlas_map, position, 520, 340))
    words = "Its place on the map, with its nearest problems in blue. occdash.show draws the map alive."
    return Markup('<img src="data:image/svg+xml;base64,{0}" alt="{1}" title="{1}">').format(
        b64encode(image.encode()).decode(), words
    )


def _on_the_map(atlas_map: AtlasMap, position: Position, width: int, height: int) -> Json:
    frame = MapFrame.around(atlas_map, np.array([position.xy]), width, height)
    near = {neighbour.id for neighbour in position.neighbours}
    drawn = zip(atlas_map.entries, frame.pixels(atlas_map.xy), strict=True)
    problems = sorted((entry.id in near, entry.name, *xy) for entry, xy in drawn)
    return {"frame": frame, "problems": problems, "own": frame.pixels(np.array(position.xy))}


def interval_chart(ranked: Ranked) -> Markup:
    """An AUC and its interval on a line from 0 to 1, with a tick where guessing lies."""
    return render("interval.svg", ranked=ranked)


def roc_chart(ranking: Sequence[Ranked]) -> Markup:
    """The curves of the first three detectors."""
    return render("roc.svg", ranking=ranking, rates=ROC_RATES)
