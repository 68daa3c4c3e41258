"""The playground's page, and the routes under api/ that it asks. Each takes a link's query, and stores nothing."""

import json
from collections.abc import Generator
from dataclasses import asdict
from itertools import chain

from flask import Blueprint, Response, abort, render_template, request
from flask.typing import ResponseReturnValue

from occdash.atlas.files import DEFAULT_ATLAS
from occdash.detectors.registry import DETECTORS
from occdash.errors import InputError
from occdash.method.boundaries import USUAL_SIDE
from occdash.method.protocol import WIDE
from occdash.notices import plainly
from occdash.tables.export import to_csv
from occdash.tables.shapes import PLACES, SHAPES
from occdash.web.map.playground import answers
from occdash.web.map.playground.lessons import LESSONS
from occdash.web.map.playground.state import MOST_DRAWN, NO_SHAPE, SLIDERS, VERSION, State, read_state
from occdash.web.server.routes.lookup import workspace

pages = Blueprint("playground", __name__, template_folder="templates")
routes = Blueprint("playground", __name__, url_prefix="/playground")

_LONGEST_QUERY = 2**14


@pages.get("/playground")
def show() -> ResponseReturnValue:
    atlas = workspace().atlases[DEFAULT_ATLAS]
    settings = {
        "version": VERSION,
        "defaults": asdict(State()),
        "mostDrawn": MOST_DRAWN,
        "detectors": WIDE.names,
        "maps": answers.backdrops(atlas),
        "firstMap": atlas.main_map.name,
    }
    return render_template(
        "playground.html",
        settings=settings,
        shapes={name: shape.title for name, shape in SHAPES.items()} | {NO_SHAPE: "Blank"},
        places=PLACES,
        sliders=SLIDERS,
        lessons=LESSONS,
        detectors=[DETECTORS[name] for name in WIDE.names],
    )


@routes.post("/state")
def state() -> ResponseReturnValue:
    found, notices = _sent()
    return {"state": asdict(found), "notices": notices}


@routes.post("/boundaries")
def boundaries() -> ResponseReturnValue:
    """Of all the detectors that are shown or, with `fine`, of those in the large plot on a finer grid."""
    found, workers = _sent()[0], workspace().play_workers
    large = found.pair or ([found.large] if found.large else found.detectors[:1])
    is_fine = "fine" in request.args
    names = list(dict.fromkeys(large if is_fine else [*found.detectors, *large]))
    with workers.turn("boundaries"):
        drawn = answers.boundaries_of(found, names, answers.LARGE_SIDE if is_fine else USUAL_SIDE, workers)
    return answers.points_of(found.rows) | {"boundaries": drawn}


@routes.post("/placement")
def placement() -> ResponseReturnValue:
    """JSON lines as folds finish. When the browser hangs up, the next line cannot be sent, and the work stops."""
    found, workers, atlas = _sent()[0], workspace().play_workers, workspace().atlases[DEFAULT_ATLAS]

    def lines() -> Generator[str, None, None]:
        with workers.turn("placement"):
            yield "\n"
            try:
                yield from (json.dumps(line) + "\n" for line in answers.settling(found, atlas, workers))
            except InputError as error:
                yield json.dumps({"error": plainly(str(error))}) + "\n"

    rest = lines()
    first = next(rest)  # so that a lack of turns is still told by the status
    response = Response(chain([first], rest), mimetype="application/x-ndjson", headers={"X-Accel-Buffering": "no"})
    response.call_on_close(rest.close)
    return response


@routes.post("/rows")
def rows() -> ResponseReturnValue:
    return Response(to_csv(_sent()[0].rows.frame()), mimetype="text/csv")


def _sent() -> tuple[State, list[str]]:
    if (request.content_length or 0) > _LONGEST_QUERY:
        abort(413, "This link is too long for the playground.")
    request.max_content_length = _LONGEST_QUERY
    return read_state(request.get_data(as_text=True))
