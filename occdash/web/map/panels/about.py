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
    "Shift and the arrow keys": "Go from problem to problem; Enter selects one",
    "Shift-click": "Add a problem to the selection",
    "Esc": "Clear the selection",
}
_MAPS = {
    "Paper's map.": "It draws G. Detectors agree where a problem is trivial and also where it is hopeless, so it folds "
    "the two kinds together. The paper's claims are tested on this map.",
    "Unfolded.": "It adds the mean difference between two problems' AUCs to G. Difficulty is thus an axis by "
    "construction, and no evidence for the paper's claims.",
    "Targets only.": "It counts disagreements on normal rows alone, so it needs no outliers and cannot show overlap.",
}


def about(scene: Scene) -> list[Component]:
    protocol = scene.atlas.protocol
    steps = {
        "Train on normal rows.": f"Each of {len(protocol.detectors)} detectors learns what a problem's normal rows "
        f"look like, and then accepts or rejects rows that it has not seen, in {protocol.folds}-fold cross-validation.",
        "Count disagreements.": "D holds, for every two detectors, the share of those rows on which they disagree.",
        "Compare problems.": "The distance G between two problems is the mean difference between their Ds.",
        "Draw.": "Multidimensional scaling places the points so that their distances match as well as they can. "
        "An upload gets the same treatment, and the other points stay where they are.",
    }
    words = {
        "Normal rows and outliers.": "The rows that a detector learns from, which the paper calls targets, and those "
        "that it should reject.",
        "Sample size.": f"Normal rows for each feature. At most {protocol.max_targets:,} are used.",
        "Class overlap.": "How much the outliers mingle with the normal rows. It lowers the mean AUC.",
        "AUC.": "The chance that an outlier seems stranger than a normal row: 0.5 is a coin toss, 1 is perfect.",
        "Family.": "Problems made from the same data, such as the ten digits of one table.",
        "Origin.": "What a problem's outliers are. "
        + " ".join(f"{name.capitalize()}: {meaning}." for name, meaning in ORIGINS.items())
        + " All but the first count as real anomalies. The catalogue's origins are model-labelled.",
        "Portrait.": "A sample of a problem's rows along their first two principal axes, scaled as detectors see them.",
        "Region.": "Problems of one difficulty and one sample size, by their own figures.",
    }
    trust = (
        f"Stress is a drawn distance's typical error: on this map {scene.map.stress_2d:.0%} in 2D and "
        f"{scene.map.stress_3d:.0%} in 3D. Nearest problems come from the true distances, never from the picture. "
        "A tick on an edge gives the typical figure of the problems in line with it. "
        "An outline shows where a region's problems lie thickest. "
        "The Neighbours layout keeps each problem near its nearest, but its long distances mean little."
    )
    return [
        heading("How it works", "After D.M.J. Tax and R.P.W. Duin, “Characterizing one-class datasets”."),
        html.Ol([html.Li([html.Strong(lead), " ", text]) for lead, text in steps.items()], className="steps"),
        section("The three maps", *_definitions(_MAPS)),
        section("Words", *_definitions(words)),
        section("How far to trust the picture", html.P(trust)),
        section("Keyboard", data_table(("Key", "What it does"), _KEYS.items()), hint="Tab to the map to use its keys."),
        *_left_out(scene),
    ]


def _definitions(meanings: dict[str, str]) -> list[html.P]:
    return [html.P([html.Strong(word), " ", text]) for word, text in meanings.items()]


def _left_out(scene: Scene) -> list[html.Section]:
    reasons = [
        html.P([html.Strong(name), f": {reason}"], className="hint") for name, reason in scene.atlas.left_out.items()
    ]
    return [section(f"{counted(len(reasons), 'problem')} on no map", *reasons)] if reasons else []
