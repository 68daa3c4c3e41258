"""`show`: a view of the map for a notebook, a file or a figure."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from html import escape
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

from plotly.graph_objects import Figure

from occdash.api.comparing import Compared
from occdash.api.placed import Placed
from occdash.atlas.atlas import Atlas
from occdash.atlas.files import DEFAULT_ATLAS, SHIPPED_ATLASES, load_atlas
from occdash.atlas.suites.coverage import Coverage
from occdash.atlas.suites.suite import Suite
from occdash.atlas.trace import Trace
from occdash.errors import InputError
from occdash.jobs.state import JobState
from occdash.store.kinds import PAGE
from occdash.store.writing import write_text
from occdash.web.map.picture import LAYERS
from occdash.web.map.saved.contents import only_drawn, without_own_portraits
from occdash.web.map.saved.figure import figure_of
from occdash.web.map.saved.page import saved_page
from occdash.web.map.saved.still import still_image
from occdash.web.map.saved.stored import StoredWork
from occdash.web.map.scene import Scene
from occdash.web.map.view import VERSION, View, read_link, write_link
from occdash.web.server.workspace import RunningTrace, UploadView, named_apart

Showable = str | Placed | Trace | Suite | Coverage | Compared
_DONE = JobState("", "done")
_OWN_SUITE = "own"  # in the view, for a suite that no link can name


@dataclass(frozen=True, eq=False, repr=False)
class Shown:
    """A view of the map, as `show` returns it. A notebook draws it. `warnings` name what could not be shown.

    Example
    -------
    >>> occdash.show(colour="mean_auc").save("map.html")
    """

    scene: Scene
    warnings: tuple[str, ...] = ()

    def to_html(self) -> str:
        """The page, which holds all that it needs."""
        return self._page

    def save(self, path: str | Path) -> None:
        """Write the page as one HTML file."""
        if Path(path).suffix.lower() in (".png", ".svg", ".pdf", ".jpg", ".jpeg"):
            raise InputError(f"save writes a page, such as map.html. For {path}, use .figure.write_image.")
        write_text(path, self._page, PAGE)

    @property
    def figure(self) -> Figure:
        """The Plotly figure, with its key. It draws problems as dots, since the gallery is painted by a browser."""
        return self.to_figure()

    def to_figure(self, size: str = "page", layers: Sequence[str] = LAYERS) -> Figure:
        """As `figure`, laid out for a "column", a "page" or a "screen".

        `layers` are any of "title", "regions", "arrows", "names" and "key".
        """
        return figure_of(self.scene, size, [layers] if isinstance(layers, str) else layers)

    @cached_property
    def _page(self) -> str:
        return saved_page(self.scene)

    def _repr_html_(self) -> str:
        # In a frame of its own, the page and the notebook keep their styles and their scripts apart.
        frame = 'sandbox="allow-scripts" title="The map of one-class problems" style="width:100%;height:640px;border:0"'
        warnings = "".join(f"<p>Warning: {escape(text)}</p>" for text in self.warnings)
        # A notebook that is not trusted strips both the frame and the style, which leaves the still picture.
        hiding = "<style>iframe + .occdash-still { display: none; }</style>"
        return f'{warnings}{hiding}<iframe {frame} srcdoc="{escape(self._page)}"></iframe>{still_image(self.scene)}'

    def __repr__(self) -> str:
        scene = self.scene
        names = "".join(f", {upload.name}" for upload in scene.uploads.values())
        shown = f"Shown(the {scene.map.name} map of the atlas {scene.atlas.name}{names})"
        return "\n".join([shown, *(f"Warning: {text}" for text in self.warnings)])


def show(
    *things: Showable,
    placements: Iterable[Placed] | Mapping[str, Placed] = (),
    atlas: str | Path | Atlas | None = None,
    portraits: bool = False,
    **keys: object,
) -> Shown:
    """A view of the map, to draw in a notebook, to `save` as one file, or to take as a `figure`.

    Parameters
    ----------
    *things : a link from the dashboard, and any results of `place`, `trace`, `pick`, `cover` and `compare`.
        A link's uploads and traces are read from OCCDASH_HOME.
    placements : more results of `place`, as a list or by the names to show.
    atlas : "wide", "paper", or your own. By default that of the things.
    portraits : whether the page may hold the portraits of these tables, which are made from their rows. An upload's
        is held if its owner shows it in links.
    **keys : those of a link, such as `colour="auc:lof"`, `dims=3` or `select=["iris.iris-setosa"]`.

    Example
    -------
    >>> placed = occdash.place("pump.csv", label="state", target="ok")
    >>> occdash.show(placed, colour="mean_auc").save("pump.html")
    """
    comparisons = [thing for thing in things if isinstance(thing, Compared)]
    if len(comparisons) > 1:
        raise InputError("A map shows one comparison. To see several detectors, give them all to compare.")
    # A comparison's link holds its result.
    things = tuple(thing.link() if isinstance(thing, Compared) else thing for thing in things)
    named = placements.items() if isinstance(placements, Mapping) else [("", placed) for placed in placements]
    given = [*(("", thing.suite if isinstance(thing, Coverage) else thing) for thing in things), *named]
    if odd := [thing for _, thing in given if not isinstance(thing, str | Placed | Trace | Suite)]:
        kind = type(odd[0]).__name__
        raise InputError(f"show takes a link, and results of place, trace, pick, cover and compare, but no {kind}.")
    link = {key: value for _, thing in given if isinstance(thing, str) for key, value in _keys_of(thing).items()}
    results = [(name, thing) for name, thing in given if not isinstance(thing, str | Compared)]
    own = (thing.atlas for thing in (*comparisons, *(thing for _, thing in results)) if not isinstance(thing, Trace))
    loaded = load_atlas(atlas or next(own, None) or _shipped(link.get("atlas", DEFAULT_ATLAS)))

    scene, warnings = _opened(link, keys, loaded, gallery=not (given or keys))
    # A link without `map` is of the paper's map, and so is a viewpoint that was taken from one.
    if results and not link and not keys.keys() & {"map", "zoom", "camera"}:
        scene = scene.with_view(map=loaded.main_map.name)
    scene = _with_results(scene, results, portraits, chosen={*link, *keys})
    if comparisons:
        scene = replace(scene, compared_guests=comparisons[0].suite.guests)
    if undrawn := [one.name for one in scene.uploads.values() if one.placement and not scene.point(one.id)]:
        warnings.append(f"Not on the {scene.map.name} map, and so left out: {', '.join(undrawn)}.")
    return Shown(only_drawn(scene), tuple(warnings))


def _keys_of(link: str) -> dict[str, str]:
    """Of a whole address, or of its keys alone."""
    parts = urlsplit(link if {"?", "#"} & set(link) or "://" in link else f"?{link}")
    if parts.path.endswith("/playground") or "/table/" in parts.path:
        raise InputError("That link is not one of the map. Copy the link on the map's page.")
    return dict(parse_qsl(f"{parts.query}&{parts.fragment}", keep_blank_values=True))


def _shipped(name: str) -> str:
    """A link names an atlas, and never a path."""
    if name not in SHIPPED_ATLASES:
        raise InputError(f"The link is of the atlas {name!r}. Give its folder too: --atlas, or atlas= in Python.")
    return name


def _opened(link: dict[str, str], keys: dict[str, object], atlas: Atlas, gallery: bool) -> tuple[Scene, list[str]]:
    """What is wrong in a link falls back with a warning, as on the page. A wrong keyword is an error."""
    known = [field.name for field in fields(View)]
    if unknown := [key for key in keys if key not in known]:
        raise InputError(f"A view has no key {unknown[0]!r}. Choose from: {', '.join(known)}.")
    work = StoredWork(atlas)

    def read(values: Mapping[str, str]) -> tuple[View, list[str]]:
        query = "" if gallery else urlencode({"v": VERSION, **values, "atlas": atlas.name})
        opened = read_link(query, work.atlases, lambda *upload: bool(work.placed(*upload)))
        return opened.view, list(opened.notices)

    _, warnings = read(link)
    view, notices = read({key: link[key] for key in link if key not in keys} | dict(parse_qsl(write_link(keys))))
    if wrong := [notice for notice in notices if notice not in warnings]:
        raise InputError(wrong[0].replace("The link's ", "").replace(", so the default is shown", ""))
    if link.get("atlas", atlas.name) != atlas.name:
        warnings.append(f"The link is of the atlas {link['atlas']}, and is shown on {atlas.name}.")
    scene = Scene.of(view.to_json(), work)
    warnings += [
        f"{one.name} has no place yet, and is left out." for one in scene.uploads.values() if not one.placement
    ]
    warnings += [
        f"The trace {name} has not been run, and is left out." for name, one in scene.traces.items() if not one
    ]
    return scene, warnings


def _with_results(
    scene: Scene, results: Sequence[tuple[str, Placed | Trace | Suite]], portraits: bool, chosen: set[str]
) -> Scene:
    """The view goes to them, in whatever was not `chosen`."""
    atlas, uploads, traces, suites, maps = scene.atlas, [], dict(scene.traces), [], set()
    for number, (name, result) in enumerate(results):
        fingerprint = result.atlas_fingerprint if isinstance(result, Trace) else result.atlas.fingerprint
        if fingerprint != atlas.fingerprint:
            raise InputError(f"All that is shown must be of one atlas, and some of it is not of {atlas.name}.")
        key = f"result-{number}"
        if isinstance(result, Suite):
            suites.append(result if portraits else without_own_portraits(result))
        elif isinstance(result, Trace):
            uploads.append(UploadView(key, "Traced table", _DONE))
            traces[f"{key}:{result.vary}"] = RunningTrace(result, _DONE)
            maps.add(result.map)
        else:
            upload = UploadView(
                key,
                str(name) or result.name,
                _DONE,
                placement=result.placement,
                target_names=result.prepared.target_names,
                outlier_names=result.prepared.outlier_names,
                advice=result.advice,
            )
            uploads.append(replace(upload, portrait=result.portrait, portrait_shared=True) if portraits else upload)
            maps.add(result.map)
    if len(suites) > 1:
        raise InputError("A map shows one suite. To join several, give them to cover as a list.")
    maps |= {"targets-only" for suite in suites if len(suite.on(atlas.map())) < len(suite)}
    added = tuple(upload.id for upload in uploads if upload.placement) or tuple(upload.id for upload in uploads)
    wanted = {
        "map": "targets-only" if "targets-only" in maps else scene.view.map,
        "select": added if len(added) == 1 else (),
        "panel": "suites" if suites and not added else scene.view.panel,
    }
    named = named_apart([*scene.uploads.values(), *uploads])
    scene = replace(scene, uploads=named, traces=traces).with_view(
        uploads=tuple(named), traces=tuple(traces), **{key: wanted[key] for key in wanted.keys() - chosen}
    )
    return replace(scene, own_suite=suites[0]).with_view(suite=(_OWN_SUITE,)) if suites else scene
