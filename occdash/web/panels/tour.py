"""The guided tour: our counterparts of the paper's figures 1 to 7, each an ordinary link."""

from dataclasses import dataclass
from typing import Any

from dash import Dash, Input, Output, State, html
from dash.development.base_component import Component

from occdash.arrays import Json
from occdash.atlas.atlas import Atlas
from occdash.atlas.trace import Vary, shipped_traces
from occdash.web.components import data, icon_button, sets
from occdash.web.scene import Scene
from occdash.web.server.workspace import Workspace
from occdash.web.stores import TOUR_CHANGED, VIEW
from occdash.web.view import VERSION, write_link

TOUR_ATLAS = "paper"


@dataclass(frozen=True)
class Stop:
    """`vary` stands for the atlas's shipped traces of that kind."""

    title: str
    text: str
    view: Json
    vary: Vary | None = None


STOPS = (
    Stop("Two main directions", "TBD", {"colour": "sample_size"}),
    Stop("Fewer targets", "TBD", {}, "sample-size"),
    Stop("Fewer features", "TBD", {"colour": "mean_auc"}, "features"),
    Stop("Moving the classes apart", "TBD", {"colour": "mean_auc"}, "mean-shift"),
    Stop("Swapping labels", "TBD", {"colour": "mean_auc"}, "label-flip"),
    Stop("One detector's ground", "TBD", {"colour": "auc:mcd", "panel": "detectors", "detector": "mcd"}),
    Stop("The third axis", "TBD", {"dims": 3, "axes": "2,3", "colour": "features"}),
)


def stop_link(number: int, atlas: Atlas) -> str:
    stop = STOPS[number - 1]
    traces = [f"{problem}:{vary}" for problem, vary in shipped_traces(atlas) if vary == stop.vary]
    return "?" + write_link({"v": VERSION, "atlas": TOUR_ATLAS, **stop.view, "traces": traces, "tour": number})


def tour_link(number: int, atlas: Atlas, label: Any, classes: str) -> html.A:
    return html.A(label, href=stop_link(number, atlas), className=classes, **data(link=classes))


def tour_card(number: int, atlas: Atlas) -> list[Component]:
    stop = STOPS[number - 1]
    controls: list[Component] = [html.Span(f"{number} of {len(STOPS)}", className="muted")]
    if number > 1:
        controls.append(tour_link(number - 1, atlas, "Back", "button small"))
    if number < len(STOPS):
        controls.append(tour_link(number + 1, atlas, "Next", "button small primary"))
    controls.append(icon_button("close", "End the tour", **sets(tour=0)))
    return [html.H2(f"Figure {number}: {stop.title}"), html.Div(controls, className="row"), html.P(stop.text)]


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(Output("tour", "children"), Input(TOUR_CHANGED, "data"), State(VIEW, "data"))
    def show(_signal: Json, view: Json) -> list[Component]:
        scene = Scene.of(view, workspace)
        # What the tour says is true of its own atlas only.
        return tour_card(scene.view.tour, scene.atlas) if scene.view.tour and scene.view.atlas == TOUR_ATLAS else []
