"""A comparison's figures, at the width of a paper's column. The report shows the same ones that are saved as files."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from markupsafe import Markup
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from occdash.arrays import Json
from occdash.atlas.edges import Edge, edges
from occdash.atlas.portfolio import Portfolio
from occdash.comparison.leads import LEAD_COLOURS, LEAD_STEPS
from occdash.comparison.results import Results
from occdash.comparison.statistics import cliques

_COLUMN = 3.3  # inches, or 84 mm: a column of most two-column journals
_LINE = 0.125  # inches, for a line of text
_BAR = 0.4  # lines, for a bar that joins detectors
_LONGEST_NAME = 18  # letters, which is what fits beside the diagram of ranks
_TICK_SPACING = 0.08  # the least, as a share of an edge, so that labels do not touch
_CROWDED = 300  # problems, beyond which their dots are smaller
_NEW = "#0b62d6"
_INK = "#1c2330"
_MUTED = "#5a6475"
_FADED = "#d5dae3"
_STYLE: list[str | Json] = [
    "default",  # whatever the user's own settings of Matplotlib are
    {
        "font.size": 7,
        "svg.fonttype": "none",  # Text stays text.
        "svg.hashsalt": "occdash",  # The same figure gives the same file.
        "pdf.fonttype": 42,  # Many publishers refuse the default, Type 3.
        "lines.linewidth": 0.8,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": _MUTED,
        "axes.linewidth": 0.6,
        "legend.frameon": False,
    },
]
_METADATA = {"svg": {"Creator": "occdash", "Date": None}, "pdf": {"Creator": "occdash", "CreationDate": None}}


@dataclass(frozen=True)
class Chart:
    """A figure, with words for those who cannot see it."""

    figure: Figure
    label: str

    def as_file(self, kind: str) -> bytes:
        """`kind` is "svg" or "pdf"."""
        with style.context(_STYLE), io.BytesIO() as file:
            self.figure.savefig(file, format=kind, metadata=_METADATA[kind])
            return file.getvalue()

    def __html__(self) -> Markup:
        drawing = re.sub(r"(?s)^.*?(?=<svg)|<metadata>.*?</metadata>", "", self.as_file("svg").decode())
        return Markup('<div role="img" aria-label="{}">{}</div>').format(self.label, Markup(drawing))


@dataclass(frozen=True)
class Charts:
    """Those of one comparison. An atlas without the unfolded map has no `lead_maps`."""

    results: Results

    @cached_property
    def ranks(self) -> Chart:
        return Chart(_ranks(self.results), "The critical-difference diagram of the mean ranks")

    @cached_property
    def portfolio(self) -> Chart | None:
        chosen = self.results.portfolio
        return Chart(_portfolio(self.results, chosen), "The share covered as members are added") if chosen else None

    @cached_property
    def lead_maps(self) -> dict[str, Chart]:
        results = self.results
        return {
            plugin: Chart(_lead_map(results, plugin), f"The map, coloured by the lead of {plugin} over {results.rival}")
            for plugin in results.outcomes
            if "unfolded" in results.atlas.maps
        }

    def files(self) -> dict[str, bytes]:
        """Each as SVG and as PDF, by file name."""
        return {f"{stem}.{kind}": chart.as_file(kind) for stem, chart in self._by_stem() for kind in _METADATA}

    def _by_stem(self) -> Iterator[tuple[str, Chart]]:
        yield "ranks", self.ranks
        if self.portfolio:
            yield "portfolio", self.portfolio
        yield from ((f"lead-map-{plugin}", chart) for plugin, chart in self.lead_maps.items())


def _axes(height: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(_COLUMN, height), layout="constrained")
    return figure, figure.subplots()


def _short(name: str) -> str:
    """Both ends are kept, since the names of several plugins often differ only at the end."""
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"


@style.context(_STYLE)
def _ranks(results: Results) -> Figure:
    """Demšar's diagram: each detector hangs from its mean rank, and bars join those that cannot be told apart."""
    count = len(results.records)
    means = np.array([record.rank.mean for record in results.records])
    bars = cliques(means, results.critical_difference)
    lowest = np.ceil(means[0]) - 1
    highest = np.floor(means[-1]) + 1
    first_line = 1 + _BAR * len(bars)
    lines = first_line + (count + 1) // 2
    figure, axes = _axes(_LINE * (lines + 3.5))
    for at, record in enumerate(results.records):
        is_left = 2 * at < count
        line = first_line + (at if is_left else count - 1 - at)
        end = lowest if is_left else highest
        is_new = record.detector in results.outcomes
        axes.plot([means[at], means[at], end], [0, line, line], color=_NEW if is_new else _MUTED, clip_on=False)
        axes.annotate(
            f"{_short(record.detector)} {means[at]:.1f}" if is_left else f"{means[at]:.1f} {_short(record.detector)}",
            (end, line),
            xytext=(-3 if is_left else 3, 0),
            textcoords="offset points",
            ha="right" if is_left else "left",
            va="center",
            color=_NEW if is_new else _INK,
            weight="bold" if is_new else "normal",
        )
    for number, ends in enumerate(bars):
        axes.plot(means[list(ends)], [0.5 + _BAR * number] * 2, color=_INK, linewidth=1.5, clip_on=False)
    axes.set(xlim=(lowest, highest), ylim=(lines, 0), yticks=[])
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.set_title(f"mean rank; the critical difference is {results.critical_difference:.1f}", fontsize="medium")
    axes.xaxis.tick_top()
    for side, spine in axes.spines.items():
        spine.set_visible(side == "top")
    return figure


@style.context(_STYLE)
def _portfolio(results: Results, chosen: Portfolio) -> Figure:
    figure, axes = _axes(2.2)
    sizes = np.arange(1, len(chosen.detectors) + 1)
    axes.plot(sizes, chosen.covered, "o-", color=_INK, markersize=3, clip_on=False, label="the portfolio")
    axes.plot(sizes, chosen.covered_by_mean_auc, "s--", color=_MUTED, markersize=3, label="the best by mean AUC")
    axes.set_xticks(sizes, list(map(_short, chosen.detectors)), rotation=25, ha="right", rotation_mode="anchor")
    for label, member in zip(axes.get_xticklabels(), chosen.detectors, strict=True):
        if member in results.outcomes:
            label.set(color=_NEW, weight="bold")
    axes.set(ylim=(0, 1), xlabel="the portfolio's members, as they are added", ylabel="problems covered")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="best")
    return figure


@style.context(_STYLE)
def _lead_map(results: Results, plugin: str) -> Figure:
    """The unfolded map, coloured by a plugin's lead over the rival. The largest leads and losses lie on top."""
    atlas_map = results.atlas.map("unfolded")
    leads = dict(sorted(results.leads(plugin).by_id.items(), key=lambda item: abs(item[1])))
    points = np.array([results.suite.xy(key, atlas_map) for key in leads])
    scale = ScalarMappable(BoundaryNorm([-1, *LEAD_STEPS, 1], len(LEAD_COLOURS)), ListedColormap(LEAD_COLOURS))
    figure, axes = _axes(3.2)
    others = atlas_map.xy[[entry.id not in leads for entry in atlas_map.entries]]
    axes.scatter(others[:, 0], others[:, 1], s=2, c=_FADED, linewidths=0)
    colours = scale.to_rgba(np.array(list(leads.values())))
    axes.scatter(points[:, 0], points[:, 1], s=6 if len(leads) > _CROWDED else 16, c=colours, linewidths=0)
    axes.set(xticks=[], yticks=[])
    axes.set_aspect("equal", adjustable="datalim")
    for edge in edges(atlas_map):
        _write_edge(axes, edge, float(np.ptp(atlas_map.xy, axis=0).max()))
    key = figure.colorbar(scale, ax=axes, location="top", shrink=0.7, aspect=30, ticks=LEAD_STEPS, format="%+g")
    key.set_label(f"AUC of {_short(plugin)} less that of {_short(results.rival)}")
    return figure


def _write_edge(axes: Axes, edge: Edge, span: float) -> None:
    ticks: dict[float, str] = {}
    for tick in edge.ticks:
        if all(abs(tick.position - other) >= _TICK_SPACING * span for other in ticks):
            ticks[tick.position] = tick.label
    axis = (axes.xaxis, axes.yaxis)[edge.axis]
    axis.set_ticks(list(ticks), list(ticks.values()))
    # The two ends' words must fit along one edge, so what they have in common is left to the title.
    start, end = (words.removesuffix(" for each feature") for words in (edge.start, edge.end))
    lines = [edge.title, f"← {start}{' ' * 12}{end} →"]
    axis.set_label_text("\n".join(lines if edge.axis == 0 else reversed(lines)))
