"""The view: everything that a link restores. docs/sharing.md lists its keys."""

import math
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict, dataclass, fields, replace
from urllib.parse import parse_qsl, urlencode

from occdash.arrays import Json
from occdash.atlas.atlas import ORIGINS, Atlas
from occdash.atlas.portfolio import USUAL_SIZE
from occdash.atlas.profile import MapName
from occdash.atlas.trace import QUANTITIES, Vary, shipped_traces
from occdash.comparison.leads import Leads
from occdash.web.map.suites import MOST_PICKED, members_named

VERSION = 1
PANELS = ("details", "detectors", "filters", "suites", "about")
COLOURS = ("sample_size", "mean_auc", "features", "domain", "winner", "origin")
DETECTOR_COLOURS = ("auc", "shortfall")
AXES = ("1,2", "1,3", "2,3")
LAYOUTS = ("mds", "neighbours")
SORTS = (
    *("name", "domain", "paper_id", "targets", "targets_used", "outliers", "features", "sample_size", "mean_auc"),
    "best_detector",
)
TOUR_STOPS = 9
TOUR_TRACES: dict[int, Vary] = {2: "sample-size", 3: "features", 4: "mean-shift", 5: "label-flip"}  # by stop

Numbers = tuple[float, ...]


@dataclass(frozen=True)
class View:
    """Each field is the key of the same name in a link, where a tuple is written with commas."""

    atlas: str
    map: MapName = "all-rows"
    dims: int = 2
    axes: str = ""  # a pair of the 3D map's axes, drawn flat
    layout: str = "mds"  # of the 2D map
    gallery: bool = False  # portraits in place of dots
    results: tuple[str, ...] = ()  # of `compare`, one for each plugin
    colour: str = "sample_size"
    labels: bool = False
    hide_regions: bool = False
    search: str = ""
    domain: tuple[str, ...] = ()
    origin: tuple[str, ...] = ()
    region: str = ""  # a filter, whose panel shows while nothing is selected
    targets: Numbers = ()  # this and the next two: lowest and highest
    features: Numbers = ()
    auc: Numbers = ()
    uploads: tuple[str, ...] = ()
    only_mine: bool = False  # the atlas's problems fade behind the uploads
    select: tuple[str, ...] = ()
    compare: str = ""
    others: bool = False  # neighbours come from other families only
    real: bool = False  # neighbours are problems with real anomalies only
    traces: tuple[str, ...] = ()  # each SUBJECT:MANIPULATION
    suite: tuple[str, ...] = ()  # ids, and the names of suites
    pick: int = 0  # how many problems are picked, and added to it
    among: tuple[str, ...] = ()  # what the suite is to stand for, in place of what passes the filters
    panel: str = "details"
    detector: str = ""
    members: int = USUAL_SIZE  # of the portfolio
    table: bool = False
    sort: tuple[str, ...] = ()  # the table's columns; a minus before one reverses it
    tour: int = 0
    zoom: Numbers = ()  # left, right, bottom, top
    camera: Numbers = ()  # the eye, then the point it looks at

    def to_json(self) -> Json:
        return asdict(self)


@dataclass(frozen=True)
class Opened:
    """The view of a link, and a notice for each part of it that could not be used."""

    view: View
    notices: tuple[str, ...]


def domain_key(domain: str) -> str:
    """A domain as a link names it."""
    return re.sub(r"[\s,]+", "-", domain) or "none"


def has_gallery(atlas: Atlas) -> bool:
    return any(entry.portrait for entry in atlas.entries)


def leads_of(view: View, atlas: Atlas) -> dict[str, Leads]:
    """The view's results, by the colouring that shows each."""
    return {f"lead:{leads.plugin}": leads for leads in (Leads.from_text(text, atlas) for text in view.results)}


def colours_of(view: View, atlas: Atlas) -> list[str]:
    by_detector = [f"{kind}:{name}" for kind in DETECTOR_COLOURS for name in atlas.detectors]
    return [*COLOURS, *by_detector, *leads_of(view, atlas)]


def write_link(values: Mapping[str, object]) -> str:
    """The query of a view, or of a part of one."""
    return urlencode({key: _as_text(value) for key, value in values.items() if value}, safe=":,")


def read_link(
    query: str, atlases: Mapping[str, Atlas], has_upload: Callable[[str, str], bool], *, switched: bool = False
) -> Opened:
    """Read a query. The first of `atlases` is the default; `has_upload` takes an upload's id and an atlas's name.

    With `switched`, the query is no link that someone opened, but a view carried over to another atlas.
    """
    given = dict(parse_qsl(query))
    notices = []
    if given.pop("v", str(VERSION)) != str(VERSION):
        notices.append("This link comes from another version of occdash. What this one understands of it is shown.")

    view = View(next(iter(atlases)))
    # A first visit opens on the gallery of the unfolded map. A link shows what its sender saw.
    if not given:
        view = replace(view, map=atlases[view.atlas].main_map.name, gallery=has_gallery(atlases[view.atlas]))
    named_uploads = set(given.get("uploads", "").split(","))
    # The fields come in an order in which each depends only on those before it.
    for key in (field.name for field in fields(View) if field.name in given):
        text = given.pop(key)
        if key in ("select", "compare", "traces"):  # One notice is enough for an upload that is gone.
            gone = named_uploads - {*view.uploads}
            text = ",".join(item for item in text.split(",") if item.partition(":")[0] not in gone)
            if not text:
                continue
        try:
            value, unknown = _read(key, text, view, atlases, has_upload)
        except ValueError:
            unusable = f"The link's {key}, {_quoted(text)}, cannot be used here, so the default is shown."
            notices.append(_lacking(view, key, [text]) if switched else unusable)
            continue
        view = replace(view, **{key: value})  # type: ignore[arg-type]
        if unknown:
            notices.append(_lacking(view, key, unknown) if switched else _left_out(key, unknown))
    if given:
        notices.append(f"Unknown in the link, and ignored: {_quoted(', '.join(given))}.")
    if view.tour in TOUR_TRACES and not view.traces:  # A stop speaks of its paths, so it always draws them.
        shipped = shipped_traces(atlases[view.atlas])
        view = replace(view, traces=tuple(f"{name}:{vary}" for name, vary in shipped if vary == TOUR_TRACES[view.tour]))
    maps = atlases[view.atlas].maps
    view = replace(view, map=view.map if view.map in maps else next(iter(maps)), dims=3 if view.axes else view.dims)
    return Opened(replace(view, layout="mds", gallery=False) if view.dims == 3 else view, tuple(notices))


def _read(
    key: str, text: str, view: View, atlases: Mapping[str, Atlas], has_upload: Callable[[str, str], bool]
) -> tuple[object, list[str]]:
    """A key's value, and the items left out of it if it is a list. Raises ValueError if it has no usable value."""
    atlas = atlases[view.atlas]
    atlas_map = atlas.maps.get(view.map) or atlas.map()

    def is_subject(name: str) -> bool:
        return name in atlas.by_id or name in view.uploads

    def is_trace(name: str) -> bool:
        subject, _, manipulation = name.rpartition(":")
        return is_subject(subject) and manipulation in QUANTITIES

    match key:
        case "atlas":
            return _one_of(text, atlases), []
        case "map":
            return _one_of(text, atlas.maps), []
        case "dims":
            return int(_one_of(text, ("2", "3"))), []
        case "axes":
            return _one_of(text, AXES), []
        case "layout":
            return _one_of(text, LAYOUTS), []
        case "results":
            return _known(text, lambda result: _is_result(result, atlas))
        case "colour":
            return _one_of(text, colours_of(view, atlas)), []
        case "gallery":
            return _one_of(text, ("0", "1") if has_gallery(atlas) else ("0",)) == "1", []
        case "sort":
            return _known(text, lambda column: column.removeprefix("-") in SORTS)
        case "labels" | "hide_regions" | "only_mine" | "others" | "real" | "table":
            return _one_of(text, ("0", "1")) == "1", []
        case "domain":
            return _known(text, {domain_key(entry.domain) for entry in atlas.entries}.__contains__)
        case "origin":
            return _known(text, lambda name: name in ORIGINS and any(entry.origin for entry in atlas.entries))
        case "region":
            return _one_of(text, [text] if atlas_map.region_named(text) else []), []
        case "targets" | "features" | "auc":
            return _intervals(text, 1), []
        case "uploads":
            return _known(text, lambda upload: has_upload(upload, view.atlas))
        case "select":
            return _known(text, is_subject)
        case "compare":
            return _one_of(text, {*atlas.by_id, *view.uploads} - {*view.select}), []
        case "traces":
            return _known(text, is_trace)
        case "suite":
            return _known(text, lambda word: bool(members_named(word, atlas)))
        case "pick":
            return int(_one_of(text, [str(count) for count in range(MOST_PICKED + 1)])), []
        case "among":
            return _known(text, atlas.by_id.__contains__)
        case "panel":
            return _one_of(text, PANELS), []
        case "detector":
            return _one_of(text, atlas.detectors), []
        case "members":
            return int(_one_of(text, [str(size) for size in (USUAL_SIZE, *range(1, len(atlas.detectors) + 1))])), []
        case "tour":
            return int(_one_of(text, [str(stop) for stop in range(TOUR_STOPS + 1)])), []
        case "zoom":
            left, right, bottom, top = _intervals(text, 2)
            if left == right or bottom == top:
                raise ValueError(text)
            return (left, right, bottom, top), []
        case "camera":
            camera = _numbers(text, 6)
            if camera[:3] == camera[3:]:
                raise ValueError(text)
            return camera, []
    return text, []


def _is_result(text: str, atlas: Atlas) -> bool:
    try:
        Leads.from_text(text, atlas)
    except ValueError:
        return False
    return True


def _one_of(text: str, allowed: Collection[str]) -> str:
    if text not in allowed:
        raise ValueError(text)
    return text


def _known(text: str, is_known: Callable[[str], bool]) -> tuple[tuple[str, ...], list[str]]:
    known = {item: is_known(item) for item in text.split(",") if item}
    return tuple(item for item in known if known[item]), [item for item in known if not known[item]]


def _numbers(text: str, count: int) -> Numbers:
    numbers = tuple(map(float, text.split(",")))
    if len(numbers) != count or not all(math.isfinite(number) and abs(number) < 1e12 for number in numbers):
        raise ValueError(text)
    return numbers


def _intervals(text: str, count: int) -> Numbers:
    numbers = _numbers(text, 2 * count)
    if any(low > high for low, high in zip(numbers[::2], numbers[1::2], strict=True)):
        raise ValueError(text)
    return numbers


def _left_out(key: str, unknown: list[str]) -> str:
    if key == "results":
        return "A comparison in this link is of another atlas, or the link was cut short, so it is left out."
    if key == "uploads":
        return "An upload in this link is not on this server. It may have been deleted."
    return f"Not in this atlas, and left out of the link's {key}: {_quoted(', '.join(unknown))}."


def _lacking(view: View, key: str, items: list[str]) -> str:
    if key == "results":
        return f"The comparison is not of the atlas {view.atlas}, so it was left out of the view."
    what = {"select": "problem", "compare": "problem", "among": "problem", "traces": "trace"}.get(key, key)
    return f"The atlas {view.atlas} has no {what} {_quoted(', '.join(items))}, so that was left out of the view."


def _quoted(text: str) -> str:
    return f"“{text[:60]}…”" if len(text) > 60 else f"“{text}”"


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return "1" if value is True else str(value)
