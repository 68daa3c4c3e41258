"""Making a benchmark: showing a suite, picking problems, what they leave out, and taking them away."""

from collections.abc import Iterator
from textwrap import fill

from dash import html
from dash.development.base_component import Component

from occdash.arrays import Json
from occdash.atlas.atlas import Atlas, Entry
from occdash.atlas.files import DEFAULT_ATLAS, SHIPPED_ATLASES
from occdash.atlas.suites import named
from occdash.atlas.suites.coverage import Coverage
from occdash.atlas.suites.suite import Suite
from occdash.tables.table import counted
from occdash.web import formatting
from occdash.web.map.components import (
    aria,
    button,
    chooses,
    data,
    data_table,
    does,
    facts,
    fold,
    icon,
    link_button,
    note,
    section,
    sets,
    toggles,
)
from occdash.web.map.filters import FILTERS, in_words
from occdash.web.map.panels.pieces import heading, likeness, rank, ranking, shares
from occdash.web.map.scene import Scene, Subject
from occdash.web.map.suites import ShownSuite, named_suites
from occdash.web.map.view import VERSION, write_link

_SIZES = (10, 20, 40)
_USUAL_SIZE = 20
_TILES, _DETECTORS_SHOWN = 150, 5
_NO_SUITE: dict[str, object] = {"suite": [], "pick": 0, "among": []}
_SHOW: dict[str, object] = {"panel": "suites", "gallery": False}  # Gaps show best among dots.


def suites(scene: Scene) -> list[Component]:
    shown = scene.suite
    if not (shown and shown.suite.entries):
        pitch = "Pick a few problems that stand for the whole map, or see what a known suite leaves out."
        nothing = [note("No problem with outliers is left to pick.", "warning")] if scene.view.pick else []
        return [heading("Make a benchmark", pitch), *_controls(scene), *nothing]
    if not scene.live:
        return _report(scene, shown)
    suite, coverage = shown.suite, shown.coverage
    parts: list[Component] = [heading(suite.name, suite.size, **_NO_SUITE), *_controls(scene)]
    if shown.picked and len(shown.picked.added) < scene.view.pick:
        parts.append(note(f"There were only {len(shown.picked.added):,} to pick."))
    if coverage:
        parts.append(_summary(shown, coverage))
    return [*parts, _take_away(scene, suite), *(_details(coverage) if coverage else ()), _problems(scene, suite)]


def _report(scene: Scene, shown: ShownSuite) -> list[Component]:
    """The panel without its controls."""
    covered = [_summary(shown, shown.coverage), *_details(shown.coverage)] if shown.coverage else []
    return [heading(shown.suite.name, shown.suite.size), *covered, _problems(scene, shown.suite)]


def pick_button(among: tuple[str, ...] = ()) -> html.Button:
    """From these problems, or else from those that pass the filters."""
    return button(f"Pick {_USUAL_SIZE}", "small", **sets(**_SHOW, suite=[], pick=_USUAL_SIZE, among=among))


def selection_buttons(entries: list[Entry]) -> list[html.Button]:
    ids = tuple(entry.id for entry in entries)
    cover = button("Use as a suite", "small", **sets(**_SHOW, suite=ids, pick=0, among=[], select=[]))
    return [pick_button(ids), cover] if len(ids) > _USUAL_SIZE else [cover] if ids else []


def loading_line(entry: Entry, atlas: Atlas) -> list[Component]:
    """The Python that gives a problem's rows, where there are any to be had."""
    folder = ', data_dir="TABLES"' if entry.recipe else ""
    return [_copyable(f'occdash.load_problem("{entry.id}"{_atlas_keyword(atlas)}{folder})')] if entry.source else []


def findable_suites(atlas: Atlas) -> list[Json]:
    return [
        {
            "name": named.TITLES[name],
            "details": f"suite · {counted(len(members), 'problem')}",
            "known_as": [name, named.TITLES[name], "benchmark suites"],
            "changes": _NO_SUITE | _SHOW | {"suite": [name]},
        }
        for name, members in named_suites(atlas).items()
    ]


def _controls(scene: Scene) -> list[Component]:
    view = scene.view
    sizes = [button("None", **chooses(pick=0)), *(button(str(size), **chooses(**_SHOW, pick=size)) for size in _SIZES)]
    chips = [
        html.Button(named.TITLES[name], className="chip", **sets(**_SHOW), **toggles("suite", name))
        for name in named_suites(scene.atlas)
    ]
    count = counted(len(scene.suite_ground), "problem")
    if view.among:
        ground: list[str | Component] = [
            f"Set against the {count} that were selected. ",
            link_button("Use the filters.", **sets(among=[])),
        ]
    else:
        used = "; ".join(in_words(view, scene.region))
        words = f"Set against the {count} that pass the filters: {used}. " if used else f"Set against all {count}. "
        ground = [words, link_button("Change the filters.", **sets(panel="filters"))]
    picker = html.Div(sizes, className="segments", role="group", **aria(label="How many problems to pick"))
    rows = [
        html.Div([html.Span("Show", className="muted"), *chips], className="row") if chips else None,
        html.Div([html.Span("Add" if view.suite else "Pick", className="muted"), picker], className="row"),
        html.P(ground, className="hint"),
    ]
    return [html.Div(rows, className="stack suite-controls")]


def _summary(shown: ShownSuite, coverage: Coverage) -> html.Section:
    figures = {"Problems covered": f"{coverage.nearby:.0%}"}
    if coverage.regions:
        figures = {"Regions": f"{len(coverage.regions) - len(coverage.missed)} of {len(coverage.regions)}"} | figures
    if coverage.agreement is not None:
        figures["Ranking kept"] = f"{coverage.agreement:.0%}"
    sentences = [shown.picked.verdict] if shown.picked else []
    return section("What it covers", facts(figures), *map(html.P, [*sentences, *coverage.sizes()]))


def _details(coverage: Coverage) -> Iterator[html.Section]:
    if coverage.regions:
        rows = [
            (one.region, str(len(one.ids)) if one.ids else html.Strong("none"), f"{one.share:.0%}", f"{one.nearby:.0%}")
            for one in sorted(coverage.regions, key=lambda one: bool(one.ids))
        ]
        hint = "Each region's share of the whole, and how much of it has one of the suite nearby. A family counts once."
        yield section("Regions", data_table(("Region", "Suite", "Share", "Near"), rows), hint=hint)
    if coverage.ranking:
        ranks = [
            rank(
                one.detector,
                shares(value=(one.auc - 0.5) * 2),
                *(f"{one.auc:.3f}", str(one.place), str(one.atlas_place)),
                **sets(panel="detectors", detector=one.detector),
            )
            for one in coverage.ranking
        ]
        first = ranking(("Detector", "", "AUC", "Suite", "Whole"), ranks[:_DETECTORS_SHOWN], "three")
        rest = [fold("The others", ranking((), ranks[_DETECTORS_SHOWN:], "three"))] if ranks[_DETECTORS_SHOWN:] else []
        yield section("Its ranking", first, *rest, hint=" ".join(coverage.ranking_remarks()))


def _take_away(scene: Scene, suite: Suite) -> html.Section:
    ids, atlas = "\n".join(suite.ids) + "\n", _atlas_keyword(scene.atlas)
    words = [*scene.view.suite, *(scene.suite.picked.added if scene.suite and scene.suite.picked else ())]
    ground = {key: getattr(scene.view, key) for key in ("atlas", "map", "among", *FILTERS)}
    link = write_link({"v": VERSION, **ground, "panel": "suites", "suite": words})
    folder = ', data_dir="TABLES"' if any(entry.recipe for entry in suite.entries) else ""
    listed = fill(
        ", ".join(f'"{key}"' for key in suite.ids),
        100,
        initial_indent="    ",
        subsequent_indent="    ",
        break_on_hyphens=False,
        break_long_words=False,
    )
    python = (
        f"import occdash\n\nids = [\n{listed},\n]\n"
        f"problems = [occdash.load_problem(id{atlas}{folder}) for id in ids]\n"
        f'# occdash.compare({{"mine": detector}}{atlas}, problems=ids{folder})\n'
    )
    buttons = [
        button("Copy ids", "small", **data(copy=ids)),
        button([icon("download"), "suite.txt"], "small", **does("saveText"), **data(text=ids, name="suite.txt")),
        button([icon("link"), "Copy link"], "small", **does("copySuiteLink"), **data(query=link)),
    ]
    hint = "The link names these very problems. For the file: occdash compare --problems suite.txt"
    return section("Take it away", html.Div(buttons, className="row"), fold("In Python", _copyable(python)), hint=hint)


def _problems(scene: Scene, suite: Suite) -> html.Section:
    """The picked ones first. Only a problem of the atlas has details to open."""
    added = scene.suite.picked.added if scene.suite and scene.suite.picked else ()
    tiles: list[Component] = []
    for entry in sorted(suite.entries, key=lambda entry: entry.id not in added)[:_TILES]:
        of_atlas = None if entry.id in suite.guests else entry
        picture = likeness(Subject(entry.id, entry.name, entry.profile, of_atlas, entry.portrait))
        cells = [picture, html.Span(entry.name), html.Small(formatting.sizes(entry.profile))]
        if entry.id in suite.guests:
            tiles.append(html.Div(cells, className="tile guest", title=entry.id))
        else:
            tiles.append(
                html.Button(cells, className="tile", title=entry.id, **sets(select=[entry.id], panel="details"))
            )
    more = f"The first {_TILES}." if len(suite) > _TILES else ""
    return section("Its problems", html.Ol(list(map(html.Li, tiles)), className="strip"), hint=more)


def _copyable(code: str) -> html.Div:
    copy = button("Copy", "small quiet", **data(copy=code), **aria(label="Copy the Python"))
    return html.Div([html.Pre(code.strip(), tabIndex=0), copy], className="copyable")


def _atlas_keyword(atlas: Atlas) -> str:
    if atlas.name == DEFAULT_ATLAS:
        return ""
    return f', atlas="{atlas.name if atlas.name in SHIPPED_ATLASES else "ATLAS_FOLDER"}"'
