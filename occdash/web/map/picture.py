"""What a picture of the map must say, since it leaves the page behind, and the size at which it is drawn."""

from collections.abc import Collection
from dataclasses import dataclass

from occdash.arrays import Json
from occdash.errors import InputError
from occdash.web.map import filters
from occdash.web.map.colouring import colouring
from occdash.web.map.marks import compared_guests, key_entry, suite_overlay, uploads_and_traces
from occdash.web.map.panels.legend import CLASS_NAMES, layout_caveat
from occdash.web.map.scene import Scene


@dataclass(frozen=True)
class Size:
    """The map's `width` and `height` in pixels. Printed `millimetres` wide, its text has about 7 points."""

    title: str
    width: int
    height: int
    millimetres: int | None = None


SIZES = {
    "screen": Size("A screen or a slide", 1200, 760),
    "page": Size("A page, 180 mm", 900, 620, 180),
    "column": Size("A column, 88 mm", 440, 420, 88),
}
LAYERS = ("title", "regions", "arrows", "names", "key")


def picture(scene: Scene, size: str = "screen", layers: Collection[str] = LAYERS, theme: str = "light") -> Json:
    """The size, the title and the key. An entry of the key applies only if its kind of shape is drawn.

    What is meant for print is light in any `theme`.
    """
    if size not in SIZES:
        raise InputError(f"A picture has no size {size!r}. Choose from: {', '.join(SIZES)}.")
    if unknown := [layer for layer in layers if layer not in LAYERS]:
        raise InputError(f"A picture has no layer {unknown[0]!r}. Choose from: {', '.join(LAYERS)}.")
    area = SIZES[size]
    theme = "light" if area.millimetres else theme
    return {
        "width": area.width,
        "height": area.height,
        "millimetres": area.millimetres,
        "theme": theme,
        "layers": list(layers),
        "title": f"{len(scene.map.entries):,} one-class problems on {scene.map.title} of the atlas {scene.atlas.name}",
        "key": _key(scene, theme),
    }


def _key(scene: Scene, theme: str) -> Json:
    view = scene.view
    colours = colouring(scene)
    nearest = "its nearest" + " with real anomalies" * view.real + ", of other families" * view.others
    entries = [
        *(key_entry("portrait", name, "problem", fill=colour) for colour, name in CLASS_NAMES.items()),
        *(key_entry("problem", name, fill=colour) for name, colour in colours.categories(theme)),
        key_entry("missing", colours.missing),
        key_entry("dimmed", colours.missing if colours.fades else "left out by the filter"),
        key_entry("selected", "selected", fill="faint"),
        key_entry("near", nearest if len(view.select) == 1 else "selected", fill="faint"),
        key_entry("outline", "where a region's problems lie thickest", opacity=0.6),
        *suite_overlay(scene).key,
        *compared_guests(scene).key,
        *uploads_and_traces(scene).key,
    ]
    remarks = [layout_caveat(scene)]
    if used := filters.in_words(view, scene.region):
        remarks.append(f"{scene.matches.sum():,} of {len(scene.matches):,} problems pass the filter: {'; '.join(used)}")
    return {
        "heading": " · ".join(filter(None, [f"Colour: {colours.title}", colours.remark])),
        "ticks": colours.ticks,
        "entries": entries,
        "remarks": list(filter(None, remarks)),
    }
