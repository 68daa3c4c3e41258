"""Several uploads at once: how far they have come, and which are alike. assets/pages/explorer/own-tables.js sorts."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from dash import html
from dash.development.base_component import Component

from occdash.atlas.descriptions import auc_text
from occdash.atlas.own_tables import Likeness, likenesses
from occdash.notices import plainly
from occdash.tables.export import to_csv
from occdash.tables.table import counted, listed
from occdash.web.map.components import aria, button, data, does, icon, icon_button, link_button, note, section, sets
from occdash.web.map.scene import Scene
from occdash.web.server.workspace import UploadView

# The CSV has the columns of `occdash place` for several tables, and then the advised detector.
_COLUMNS = ("name", "region", "mean_auc", "nearest", "nearest_own", "detector")
_TITLES = {
    "name": "Table",
    "region": "Kind of problem",
    "nearest_own": "Nearest of these",
    "nearest": "Nearest public",
    "detector": "Use",
}


def own_tables(scene: Scene) -> html.Section:
    uploads = list(scene.uploads.values())
    placements = {upload.id: upload.placement for upload in uploads if upload.placement and not upload.provisional}
    alike = likenesses(placements, scene.atlas)
    stopped = [upload for upload in uploads if upload.job.status == "failed"]
    parts = [*_progress(uploads), *(_failure(scene, upload) for upload in stopped), *_elsewhere(scene, list(alike))]
    if alike:
        save = button([icon("download"), "Save as CSV"], "small", **does("saveOwnTables"))
        clear = button("Take all off the map", "small quiet", **does("hideUploads")) if scene.live else None
        parts += [_table(scene, alike), html.Div([save, clear], className="row")]
    return section("Which of these tables are alike", *parts)


def _progress(uploads: Sequence[UploadView]) -> list[Component]:
    """One bar for all. assets/pages/map/jobs.js works its buttons."""
    active = [upload for upload in uploads if upload.job.active]
    paused = [upload for upload in uploads if upload.job.status in ("cancelled", "interrupted")]
    done = sum(upload.job.status == "done" for upload in uploads)
    count = f"{done} of {len(uploads)} placed."
    if active:
        first = min(active, key=lambda upload: upload.job.place)
        words = f"{count} {first.name}: {first.job.summary}"
        # The running one goes last, or the next would start in its place.
        mine = sorted((upload for upload in active if upload.job.cancellable), key=lambda upload: -upload.job.place)
        ended = len(uploads) - len(active) + sum(upload.job.fraction or 0 for upload in active)
        bar = html.Progress(value=f"{ended:.3f}", max=str(len(uploads)), **aria(label="Progress of all tables"))
        line = [html.Span(words), _for_jobs("Cancel", "cancel", mine) if mine else None]
        return [html.Div([html.Div(line, className="job-line"), bar], className="job")]
    if paused:
        line = [html.Span(f"{count} {paused[0].job.message}"), _for_jobs("Place the rest", "retry", paused)]
        return [html.Div(html.Div(line, className="job-line"), className="job")]
    return []


def _for_jobs(label: str, verb: str, uploads: Sequence[UploadView]) -> html.Button:
    jobs = ",".join(upload.job.id for upload in uploads)
    return button(label, "small", **does("onJobs"), **data(verb=verb, jobs=jobs))


def _failure(scene: Scene, upload: UploadView) -> Component:
    return note([_opening(upload.id, upload.name), f" is not placed. {plainly(upload.job.message)}"], "warning")


def _elsewhere(scene: Scene, ids: Sequence[str]) -> list[Component]:
    """A table without outliers lies on the targets-only map alone, where all the others lie too."""
    if not (names := [scene.name(upload_id) for upload_id in ids if not scene.point(upload_id)]):
        return []
    other = link_button("Show all on the targets-only map.", **sets(map="targets-only"))
    return [note([f"Too few outliers for this map: {listed(names, 3)}. ", other])]


def _table(scene: Scene, alike: dict[str, Likeness]) -> html.Table:
    def title(column: str) -> html.Button:
        return html.Button(_TITLES[column], type="button", className="link", **data(sorts=column))

    columns = [("name", "region"), ("nearest_own",), ("nearest",), ("detector",)]
    head = html.Tr([*(html.Th(list(map(title, names)), scope="col") for names in columns), html.Td()])
    records = [_record(scene, scene.uploads[upload_id], like) for upload_id, like in alike.items()]
    header, *lines = to_csv(pd.DataFrame(records, columns=_COLUMNS).replace(r"\s", " ", regex=True)).splitlines()
    rows = [_row(scene, scene.uploads[key], like, line) for (key, like), line in zip(alike.items(), lines, strict=True)]
    caption = html.Caption(counted(len(rows), "table"), className="visually-hidden")
    parts = [caption, html.Thead(head), html.Tbody(rows)]
    return html.Table(parts, className="data-table own-tables", **data(header=header))


def _record(scene: Scene, upload: UploadView, like: Likeness) -> dict[str, Any]:
    return {
        "name": upload.name,
        "region": like.region,
        "mean_auc": like.mean_auc and round(like.mean_auc, 6),
        "nearest": like.nearest.id,
        "nearest_own": like.nearest_own and scene.name(like.nearest_own),
        "detector": upload.advice and upload.advice.detector,
    }


def _row(scene: Scene, upload: UploadView, like: Likeness, line: str) -> html.Tr:
    """It carries its `line` of the CSV, which the browser saves in the order shown."""
    record = _record(scene, upload, like)
    kind = like.region if like.mean_auc is None else f"{like.region} · mean AUC {auc_text(like.mean_auc)}"
    remove = icon_button("close", f"Take {upload.name} off the map", **does("hideUpload"), **data(id=upload.id))
    cells = [
        html.Th([_opening(upload.id, upload.name), html.Small(kind)], scope="row"),
        html.Td(like.nearest_own and _comparing(scene, upload, like.nearest_own, record["nearest_own"])),
        html.Td(_comparing(scene, upload, like.nearest.id, like.nearest.name)),
        html.Td(record["detector"]),
        html.Td(remove if scene.live else None),
    ]
    # Kinds sort from hard to easy, and those without outliers come last.
    order = record | {"region": f"{like.mean_auc or 2:.6f} {like.region}", "nearest": like.nearest.name}
    keys = {f"by_{column}": order[column] or "" for column in _TITLES}
    return html.Tr(cells, **data(line=f"{line}\n", **keys))


def _opening(subject_id: str, name: str) -> html.Button:
    return link_button(name, **sets(select=[subject_id], panel="details"))


def _comparing(scene: Scene, upload: UploadView, other_id: str, name: str) -> html.Button:
    """A saved page holds no comparisons, so there it opens the other problem."""
    if not scene.live:
        return _opening(other_id, name)
    return link_button(name, title=f"Compare with {upload.name}", **sets(select=[upload.id], compare=other_id))
