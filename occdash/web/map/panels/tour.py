"""The guided tour: our counterparts of the paper's figures 1 to 7, each an ordinary link.

A stop says what the paper found, and then what this atlas shows, which is computed so that a rebuild keeps it true.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from dash import Dash, Input, Output, State, html
from dash.development.base_component import Component

from occdash.arrays import Json
from occdash.atlas.atlas import Atlas
from occdash.atlas.summary import quantities
from occdash.atlas.trace import Vary, shipped_traces
from occdash.method.embedding import Plane, fit_plane
from occdash.web.map.components import button, data, does, icon_button
from occdash.web.map.playground.pieces import playground_link
from occdash.web.map.scene import Scene
from occdash.web.map.stores import TOUR_CHANGED, VIEW
from occdash.web.map.view import VERSION, write_link
from occdash.web.server.workspace import Workspace

TOUR_ATLAS = "paper"
_PLAYS = {"sample-size": "targets=20", "features": "noise=10", "mean-shift": "separation=1", "label-flip": "flipped=20"}
_QUANTITIES = {"sample_size": ("smaller", "larger", "sample size"), "mean_auc": ("lower", "higher", "mean AUC")}


@dataclass(frozen=True)
class Stop:
    """`vary` stands for the atlas's shipped traces of that kind."""

    title: str
    claim: str
    finding: Callable[[Scene], str]
    view: Json
    vary: Vary | None = None

    @property
    def play(self) -> str:
        """The query of a playground in which the same can be varied."""
        return _PLAYS.get(self.vary or "", "")


def _plane(scene: Scene, quantity: str) -> Plane:
    return fit_plane(scene.points, quantities(scene.map.entries)[quantity])


def _two_directions(scene: Scene) -> str:
    size, auc = (_plane(scene, quantity).r_squared for quantity in _QUANTITIES)
    return f"Here, position explains {size:.0%} of the variance in log sample size, and {auc:.0%} of that in mean AUC."


def _heading(vary: Vary, quantity: str, rising: bool, scene: Scene) -> str:
    slope, moves = _plane(scene, quantity).slope, []
    for (_, kind), trace in shipped_traces(scene.atlas).items():
        if kind == vary:
            path = [scene.drawn_at(at) for step in trace.steps if (at := step.positions.get(scene.map.name))]
            moves.append(np.subtract(path[-1], path[0]) @ slope)
    if not moves:
        return "This atlas came without such traces. Select a problem to run one."
    falling_word, rising_word, name = _QUANTITIES[quantity]
    agreeing = sum((move > 0) == rising for move in moves)
    toward = f"{rising_word if rising else falling_word} {name}"
    return f"Here, {agreeing} of these {len(moves)} paths end farther toward {toward} than their star."


def _mcd(scene: Scene) -> str:
    entries = scene.map.entries
    aucs = [auc for entry in entries if (auc := entry.profile.auc_by_detector["mcd"]) is not None]
    return (
        f"Here it fails on {len(entries) - len(aucs)} of {len(entries)} problems (the crosses), "
        f"and reaches an AUC of 0.9 on {sum(auc >= 0.9 for auc in aucs)} of the others."
    )


def _third_axis(scene: Scene) -> str:
    features = quantities(scene.map.entries)["features"]
    second, third = (fit_plane(scene.map.xyz[:, [axis]], features).r_squared for axis in (1, 2))
    return (
        f"Here the third axis explains {third:.0%} of the variance in log dimensionality, and the second {second:.0%}."
    )


def _trace_stop(title: str, claim: str, vary: Vary, quantity: str, *, rising: bool) -> Stop:
    return Stop(title, claim, partial(_heading, vary, quantity, rising), {"colour": quantity}, vary)


STOPS = (
    Stop(
        "Two main directions",
        "Tax and Duin found that problems differ mainly in sample size, the targets for each feature, and in how much "
        "the classes overlap, which shows in mean AUC. The arrows mark where each rises.",
        _two_directions,
        {"colour": "sample_size"},
    ),
    _trace_stop(
        "Fewer targets",
        "To test the first direction, a problem is given fewer and fewer targets and placed again, from the star "
        "through the circles. A hollow circle is a step with too few rows for some detectors. In the paper such "
        "paths climb against the arrow of sample size.",
        "sample-size",
        "sample_size",
        rising=False,
    ),
    _trace_stop(
        "Fewer features",
        "Taking features away is one of the paper's three ways to make the classes overlap. "
        "It also raises the sample size, so the paper expects curved paths.",
        "features",
        "mean_auc",
        rising=False,
    ),
    _trace_stop(
        "Moving the classes apart",
        "The distance between the class means is halved at the star, and then grows to four times its true size. "
        "In the paper the paths bend toward the easy problems without quite reaching them.",
        "mean-shift",
        "mean_auc",
        rising=True,
    ),
    _trace_stop(
        "Swapping labels",
        "More and more targets trade labels with outliers. In the paper this carries easy problems almost across "
        "the map, which is its best evidence that this direction is class overlap.",
        "label-flip",
        "mean_auc",
        rising=False,
    ),
    Stop(
        "Where one detector works",
        "The map is coloured by the AUC of mcd, a robust Gaussian. The paper saw a band where it does well, between "
        "problems with too many features for it and problems whose classes overlap.",
        _mcd,
        {"colour": "auc:mcd", "panel": "detectors", "detector": "mcd"},
    ),
    Stop(
        "The third axis",
        "This is the 3D map seen along its first axis, so that axis 2 runs across and axis 3 upward. "
        "The paper read the third axis, with doubts, as dimensionality, "
        "and saw two clusters, which it put down to having no problems near 500 features.",
        _third_axis,
        {"dims": 3, "axes": "2,3", "colour": "features"},
    ),
)


def stop_link(number: int, atlas: Atlas) -> str:
    stop = STOPS[number - 1]
    traces = [f"{problem}:{vary}" for problem, vary in shipped_traces(atlas) if vary == stop.vary]
    return "?" + write_link({"v": VERSION, "atlas": TOUR_ATLAS, **stop.view, "traces": traces, "tour": number})


def tour_link(number: int, atlas: Atlas, label: Any, classes: str, **attributes: Any) -> html.A:
    return html.A(label, href=stop_link(number, atlas), className=classes, **data(link=""), **attributes)


def tour_card(scene: Scene) -> list[Component]:
    """assets/06-tour.js moves the focus to its buttons, and ends the tour."""
    number, atlas = scene.view.tour, scene.atlas
    stop = STOPS[number - 1]
    controls: list[Component] = [html.Span(f"{number} of {len(STOPS)}", className="muted")]
    if number > 1:
        controls.append(tour_link(number - 1, atlas, "Back", "button small", id="tour-back"))
    if number < len(STOPS):
        controls.append(tour_link(number + 1, atlas, "Next", "button small primary", id="tour-next"))
    else:
        controls.append(button("Finish", "small primary", id="tour-finish", **does("endTour")))
    controls.append(icon_button("close", "End the tour", **does("endTour")))
    finding = (
        "Choose 2D to see this: the present layout has no directions." if scene.by_neighbours else stop.finding(scene)
    )
    text = html.P(
        [f"{stop.claim} {finding} ", playground_link("", "Try it in the playground.", stop.play)],
        role="status",
        **data(stop=number),
    )
    return [html.H2(f"Figure {number}: {stop.title}"), html.Div(controls, className="row"), text]


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(Output("tour", "children"), Input(TOUR_CHANGED, "data"), State(VIEW, "data"))
    def show(_signal: Json, view: Json) -> list[Component]:
        scene = Scene.of(view, workspace)
        return tour_card(scene) if scene.view.tour and scene.view.atlas == TOUR_ATLAS else []
