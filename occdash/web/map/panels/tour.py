"""The guided tour: our counterparts of the paper's figures 1 to 7, and then the unfolding. Each stop is a link.

A stop says what the paper found, and then what this atlas shows, which is computed so that a rebuild keeps it true.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from dash import html
from dash.development.base_component import Component

from occdash.arrays import Json
from occdash.atlas.files import DEFAULT_ATLAS
from occdash.atlas.fold import holds_both_kinds
from occdash.atlas.summary import quantities
from occdash.method.embedding import Plane, fit_plane
from occdash.web.map.components import button, data, does, icon_button
from occdash.web.map.playground.pieces import playground_link
from occdash.web.map.scene import Scene
from occdash.web.map.view import VERSION, write_link

_QUANTITIES = {"sample_size": ("smaller", "larger", "sample size"), "mean_auc": ("lower", "higher", "mean AUC")}
_NEIGHBOURS = 10
_ON_COURSE = 60  # degrees within which at least half of a path's length is in the expected direction


@dataclass(frozen=True)
class Stop:
    """`play` is the query of a playground in which the same can be varied."""

    title: str
    claim: str
    finding: Callable[[Scene], str]
    view: Json
    play: str = ""
    atlas: str = "paper"


def _plane(scene: Scene, quantity: str) -> Plane:
    return fit_plane(scene.layout.points, quantities(scene.map.entries)[quantity])


def _two_directions(scene: Scene) -> str:
    size, auc = (_plane(scene, quantity).r_squared for quantity in _QUANTITIES)
    return f"Here, position explains {size:.0%} of the variance in log sample size, and {auc:.0%} of that in mean AUC."


def _heading(quantity: str, rising: bool, scene: Scene) -> str:
    paths = [path for name in scene.traces if len(path := scene.path(name)) > 1]
    if not paths:
        return "No such trace is on this map. Select a problem to run one."
    expected = _plane(scene, quantity).slope * (1 if rising else -1)
    moves = np.array([np.subtract(path[-1][1], path[0][1]) for path in paths])
    lengths = np.linalg.norm(moves, axis=1) * np.linalg.norm(expected)
    on_course = int((moves @ expected > np.cos(np.radians(_ON_COURSE)) * lengths).sum())
    falling_word, rising_word, name = _QUANTITIES[quantity]
    toward = f"{rising_word if rising else falling_word} {name}"
    verdict = "they bear that out" if 2 * on_course > len(paths) else "that claim does not hold"
    return f"Here, {on_course} of these {len(paths)} paths head toward {toward}, to within {_ON_COURSE}°, so {verdict}."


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


def _folding(scene: Scene) -> str:
    atlas_map = scene.map
    profiles = [entry.profile for entry in atlas_map.entries]
    nearest = np.argsort(atlas_map.distances, axis=1, kind="stable")[:, : _NEIGHBOURS + 1]
    folded = sum(holds_both_kinds([profiles[row] for row in rows]) for rows in nearest)
    explained = _plane(scene, "mean_auc").r_squared
    return (
        f"Here, {folded:,} of {len(profiles):,} problems have both an easy and a hopeless one among themselves and "
        f"their {_NEIGHBOURS} nearest, and position explains {explained:.0%} of the variance in mean AUC."
    )


def _trace_stop(title: str, claim: str, play: str, quantity: str, *, rising: bool) -> Stop:
    return Stop(title, claim, partial(_heading, quantity, rising), {"colour": quantity}, play)


STOPS = (
    Stop(
        "Figure 1: Two main directions",
        "Tax and Duin found that problems differ mainly in sample size, the normal rows for each feature, and in class "
        "overlap, which shows in mean AUC. The edges of the map say which way each runs.",
        _two_directions,
        {"colour": "sample_size"},
    ),
    _trace_stop(
        "Figure 2: Fewer normal rows",
        "To test the first direction, a problem is given fewer and fewer normal rows and placed again, from the star "
        "through the circles. A hollow circle is a step with too few rows for some detectors. In the paper such "
        "paths climb toward small sample size.",
        "targets=20",
        "sample_size",
        rising=False,
    ),
    _trace_stop(
        "Figure 3: Fewer features",
        "The paper claims that taking features away makes the classes overlap, and so moves a problem toward low AUC. "
        "It warns that this also raises the sample size.",
        "noise=10",
        "mean_auc",
        rising=False,
    ),
    _trace_stop(
        "Figure 4: Moving the classes apart",
        "The distance between the class means is halved at the star, and then grows to four times its true size. "
        "In the paper the paths bend toward the easy problems without quite reaching them.",
        "separation=1",
        "mean_auc",
        rising=True,
    ),
    _trace_stop(
        "Figure 5: Swapping labels",
        "More and more normal rows trade labels with outliers. In the paper this carries easy problems almost across "
        "the map, which is its best evidence that this direction is class overlap.",
        "flipped=20",
        "mean_auc",
        rising=False,
    ),
    Stop(
        "Figure 6: Where one detector works",
        "The map is coloured by the AUC of mcd, a robust Gaussian. The paper saw a band where it does well, between "
        "problems with too many features for it and problems whose classes overlap.",
        _mcd,
        {"colour": "auc:mcd", "panel": "detectors", "detector": "mcd"},
    ),
    Stop(
        "Figure 7: The third axis",
        "This is the 3D map seen along its first axis, so that axis 2 runs across and axis 3 upward. "
        "The paper read the third axis, with doubts, as dimensionality, "
        "and saw two clusters, which it put down to having no problems near 500 features.",
        _third_axis,
        {"dims": 3, "axes": "2,3", "colour": "features"},
    ),
    Stop(
        "Where the paper's map folds",
        "Detectors agree where a problem is trivial, and also where it is hopeless. This map sees only how they "
        "disagree, so the two kinds can lie together: look for pale points among dark ones.",
        _folding,
        {"colour": "mean_auc", "hide_regions": True},
        atlas=DEFAULT_ATLAS,
    ),
    Stop(
        "The map, unfolded",
        "Adding the differences in AUC to the distance pulls the two kinds apart. Difficulty is then an axis by "
        "construction, so this map is no evidence for the paper's claims. It is the one to read your own table on.",
        _folding,
        {"map": "unfolded", "colour": "mean_auc", "hide_regions": True},
        "shape=gaussian&outliers=beside&separation=0&lesson=fold",
        DEFAULT_ATLAS,
    ),
)


def stop_link(number: int) -> str:
    stop = STOPS[number - 1]
    return "?" + write_link({"v": VERSION, "atlas": stop.atlas, **stop.view, "tour": number})


def tour_link(number: int, label: Any, classes: str, **attributes: Any) -> html.A:
    return html.A(label, href=stop_link(number), className=classes, **data(link=""), **attributes)


def tour_card(scene: Scene) -> list[Component]:
    """Empty on another atlas than the stop's. assets/pages/map/tour.js moves the focus, and ends the tour."""
    number = scene.view.tour
    stop = STOPS[number - 1]
    if not number or scene.atlas.name != stop.atlas:
        return []
    controls: list[Component] = [html.Span(f"{number} of {len(STOPS)}", className="muted")]
    if number > 1:
        controls.append(tour_link(number - 1, "Back", "button small", id="tour-back"))
    if number < len(STOPS):
        controls.append(tour_link(number + 1, "Next", "button small primary", id="tour-next"))
    else:
        controls.append(button("Finish", "small primary", id="tour-finish", **does("endTour")))
    controls.append(icon_button("close", "End the tour", **does("endTour")))
    no_directions = "Choose 2D to see this: the present layout has no directions."
    finding = no_directions if scene.layout.by_neighbours else stop.finding(scene)
    words: list[Any] = [html.Strong(_change_of_atlas(number, scene)), f"{stop.claim} {finding} "]
    playground = playground_link("", "Try it in the playground.", stop.play)
    text = html.P([*words, playground], role="status", **data(stop=number))
    return [html.H2(stop.title), html.Div(controls, className="row"), text]


def _change_of_atlas(number: int, scene: Scene) -> str:
    count = f"{len(scene.map.entries):,}"
    if number == 1:
        return f"The map has changed to the paper's own {count} problems. Ending the tour brings your view back. "
    return f"These are all {count} of our problems. " if STOPS[number - 2].atlas != scene.atlas.name else ""
