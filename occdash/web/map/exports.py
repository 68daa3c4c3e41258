"""Taking the view away: as a page, as a picture, or the table, the selection and G as CSV."""

from collections.abc import Iterable

import pandas as pd

from occdash.api.exporting import entry_record, placed_record, records_frame
from occdash.arrays import Json
from occdash.atlas.atlas import Identity
from occdash.atlas.summary import best_detectors
from occdash.errors import InputError
from occdash.tables.export import to_csv
from occdash.web.map.picture import picture
from occdash.web.map.rows import sorted_rows
from occdash.web.map.saved.contents import only_drawn
from occdash.web.map.saved.page import saved_page
from occdash.web.map.scene import Scene, Subject


def export(scene: Scene, wanted: Json) -> Json:
    """A file's `name` with its `text` and `type`, or with the `picture` that the browser is to draw; or a `notice`."""
    what = wanted["format"]
    if what == "page":
        return _page(scene)
    if what in ("png", "svg"):
        about = picture(scene, wanted["size"], wanted["layers"], wanted["theme"])
        return {"name": f"occdash-{scene.atlas.name}.{what}", "picture": about}
    if what == "distances":
        frame = distances_frame(scene)
    else:
        ids = scene.view.select if what == "selection" else scene.listed
        frame = problems_frame(scene, [row["id"] for row in sorted_rows(scene, ids)])
    if frame.empty:
        return {"notice": "Select some problems first." if what == "selection" else "No problem passes the filters."}
    # The byte-order mark makes Excel read the names as UTF-8.
    return {"name": f"occdash-{what}.csv", "text": "\ufeff" + to_csv(frame), "type": "text/csv"}


def problems_frame(scene: Scene, ids: Iterable[str]) -> pd.DataFrame:
    """The columns of `occdash export` for some problems and uploads, and then the best detector."""
    if not (subjects := scene.subjects(ids)):
        return pd.DataFrame()
    frame = records_frame(_record(scene, subject) for subject in subjects)
    frame["best_detector"] = [", ".join(best_detectors(subject.profile)) for subject in subjects]
    return frame


def distances_frame(scene: Scene) -> pd.DataFrame:
    """The map's distance between all its problems. The columns are the rows' ids, in the same order."""
    entries = scene.map.entries
    ids = [entry.id for entry in entries]
    names = pd.DataFrame({"id": ids, "name": [entry.name for entry in entries]})
    return pd.concat([names, pd.DataFrame(scene.map.distances.round(6), columns=ids)], axis=1)


def _record(scene: Scene, subject: Subject) -> Json:
    if subject.entry:
        return entry_record(scene.map, subject.entry)
    # An upload's own id opens it on its server, and a CSV is passed on without a thought of that.
    alias = f"table-{list(scene.uploads).index(subject.id) + 1}"
    identity = Identity(alias, subject.name, family="", domain="upload")
    return placed_record(scene.map, identity, subject.profile, scene.position(subject.id))


def _page(scene: Scene) -> Json:
    try:
        page = saved_page(scene)
    except InputError as error:
        return {"notice": str(error)}
    held = [f"{one.name}{' with its portrait' * bool(one.portrait)}" for one in only_drawn(scene).uploads.values()]
    contents = f"the results and the class names of {', '.join(held)}, but no rows" if held else "no upload"
    notice = f"Saved. The file opens in any browser, and holds {contents}."
    return {"name": f"occdash-{scene.atlas.name}.html", "text": page, "type": "text/html", "notice": notice}
