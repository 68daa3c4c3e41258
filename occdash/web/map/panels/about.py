"""How it works, in the figures of the atlas on show."""

from dash import html
from dash.development.base_component import Component

from occdash.atlas.atlas import ORIGINS
from occdash.tables.table import counted
from occdash.web.map.components import data_table, section
from occdash.web.map.panels.pieces import heading
from occdash.web.map.scene import Scene

_KEYS = {
    "/": "Search",
    "Arrow keys": "Move the map, or turn it in 3D",
    "+ and −": "Zoom; 0 shows the whole map",
    "Shift-click": "Add a problem to the selection",
    "Esc": "Clear the selection",
}


def about(scene: Scene) -> list[Component]:
    protocol, atlas_map = scene.atlas.protocol, scene.map
    steps = {
        "Train on the targets.": f"Each of {len(protocol.detectors)} detectors learns what a problem's targets look "
        f"like, and then accepts or rejects rows that it has not seen, in {protocol.folds}-fold cross-validation.",
        "Count disagreements.": "D holds, for every two detectors, the share of those rows on which they disagree.",
        "Compare problems.": "The distance G between two problems is the mean difference between their Ds.",
        "Draw.": "Multidimensional scaling places the points so that their distances match G as well as they can. "
        "An upload gets the same treatment, and the other points stay where they are.",
    }
    words = {
        "Targets and outliers.": "The rows that a detector learns from, and those that it should reject.",
        "Sample size.": f"Targets for each feature. At most {protocol.max_targets:,} targets are used.",
        "AUC.": "The chance that a detector finds an outlier stranger than a target: 0.5 is a coin toss, 1 is perfect.",
        "Family.": "Problems made from the same data, such as the ten digits of one table.",
        "Origin.": "What a problem's outliers are. "
        + " ".join(f"{name.capitalize()}: {meaning}." for name, meaning in ORIGINS.items())
        + " All but the first count as real anomalies. The catalogue's origins are model-labelled.",
        "Portrait.": "A sample of a problem's rows along their first two principal axes, scaled as detectors see them.",
        "Region.": "Problems of one difficulty and one sample size, by their own figures.",
        "The fold.": "Detectors agree where a problem is trivial and where it is hopeless, so both kinds lie together.",
        "The two maps.": "All rows counts disagreements on targets and outliers. Targets only needs no outliers, and "
        "therefore cannot show how well they are told apart.",
    }
    trust = (
        f"Stress is a drawn distance's typical error: {atlas_map.stress_2d:.0%} in 2D and {atlas_map.stress_3d:.0%} "
        "in 3D. Nearest problems always come from G, never from the picture. The axes have equal scale and no unit. "
        "An outline shows where a region's problems lie thickest. "
        "An arrow is drawn only where a quantity really rises across the map; "
        "its R² is the share of that quantity's variance that position explains. "
        "The Neighbours layout keeps each problem near its nearest, but its long distances mean little."
    )
    return [
        heading("How it works", "After D.M.J. Tax and R.P.W. Duin, “Characterizing one-class datasets”."),
        html.Ol([html.Li([html.Strong(lead), " ", text]) for lead, text in steps.items()], className="steps"),
        section("Words", *(html.P([html.Strong(word), " ", text]) for word, text in words.items())),
        section("How far to trust the picture", html.P(trust)),
        section("Keyboard", data_table(("Key", "What it does"), _KEYS.items()), hint="Tab to the map to use its keys."),
        *_left_out(scene),
    ]


def _left_out(scene: Scene) -> list[html.Section]:
    reasons = [
        html.P([html.Strong(name), f": {reason}"], className="hint") for name, reason in scene.atlas.left_out.items()
    ]
    return [section(f"{counted(len(reasons), 'problem')} on no map", *reasons)] if reasons else []
