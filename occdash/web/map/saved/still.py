"""The map as a still picture, for a notebook that is not trusted and so runs no script."""

from base64 import b64encode

import numpy as np
from markupsafe import Markup

from occdash.reports.map_frame import MapFrame
from occdash.web.assets import light_colours
from occdash.web.map.colouring import colouring
from occdash.web.map.marks import every_mark, uploads_and_traces
from occdash.web.map.saved.page import TEMPLATES
from occdash.web.map.scene import Scene
from occdash.web.viewer.styles import STYLES

_WIDTH = 680
_HEIGHT = 460
_MOST_NAMED = 24  # as many as fit in one column


def still_image(scene: Scene) -> Markup:
    """An <img> of the whole 2D map, with the view's colours and marks."""
    scene = scene.with_view(dims=2, axes="", layout="mds")
    marks = list(every_mark(scene))
    named = [mark for mark in marks if mark["kind"] in ("upload", "selected")][-_MOST_NAMED:]
    frame = MapFrame.around(scene.map, np.array([mark["point"] for mark in marks]), _WIDTH, _HEIGHT)
    image = TEMPLATES.get_template("still.svg").render(
        frame=frame,
        marks=[(mark, STYLES[mark["kind"]] | mark.get("style", {})) for mark in marks],
        named=sorted(named, key=lambda mark: -mark["point"][1]),
        paths=uploads_and_traces(scene).paths,
        pixels=lambda points: frame.pixels(np.array(points)).round(1).tolist(),
        colour=lambda name: light_colours().get(name, name),
    )
    words = f"A still picture of {scene.map.title}, coloured by: {colouring(scene).title}."
    return Markup(
        '<figure class="occdash-still"><img src="data:image/svg+xml;base64,{0}" alt="{1}">'
        "<figcaption>{1} Trust this notebook to explore it.</figcaption></figure>"
    ).format(b64encode(image.encode()).decode(), words)
