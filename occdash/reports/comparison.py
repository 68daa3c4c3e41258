"""A comparison as one HTML file."""

import json
from collections.abc import Collection, Iterator
from html import escape
from pathlib import Path

from occdash.comparison import sentences
from occdash.comparison.results import Results
from occdash.reports.comparison_charts import critical_difference_chart, lead_map
from occdash.reports.markup import document, table, tag


def as_html(results: Results) -> str:
    title = f"{', '.join(results.outcomes)} against {len(results.atlas.detectors)} detectors"
    caption = (
        "Mean ranks over families; 1 is the best. A bar joins detectors that Nemenyi's test cannot tell apart at 5%. "
        f"Friedman's test of all being alike has the p-value {sentences.p_text(results.friedman_p)}. "
        "For one pair, the paired tests below are sharper."
    )
    body = [
        tag("h1", title),
        tag("p", sentences.scope(results), "muted"),
        *(tag("p", sentences.headline(results, plugin), "headline") for plugin in results.outcomes),
        *(tag("p", warning, "warning") for warning in sentences.warnings(results)),
        tag("h2", "All detectors"),
        f"<figure>{critical_difference_chart(results)}{tag('figcaption', caption)}</figure>",
        _table(sentences.record_rows(results), results.outcomes),
        tag("p", sentences.RECORDS_NOTE, "muted"),
        *(part for plugin in results.outcomes for part in _plugin(results, plugin)),
        tag("h2", "How it was measured"),
        tag("p", _method(results)),
        *(tag("p", f"{name}: {json.dumps(about)}", "muted") for name, about in results.descriptions.items()),
    ]
    return document(f"{title}: occdash", body, Path(__file__).with_suffix(".css").read_text(encoding="utf-8"))


def _plugin(results: Results, plugin: str) -> Iterator[str]:
    yield tag("h2", plugin)
    yield from (tag("p", remark) for remark in sentences.remarks(results, plugin))
    if "all-rows" in results.atlas.maps:
        caption = (
            f"Each point is a problem, coloured by the AUC of {plugin} less that of {results.rival}, the atlas's "
            "best detector here by mean rank. Small pale points were not compared. Numbers mark the regions below."
        )
        yield f"<figure>{lead_map(results, plugin)}{tag('figcaption', caption)}</figure>"
    heading, *regions = sentences.region_rows(results, plugin)
    if regions:
        numbered = [[f"{number}. {name}", *cells] for number, (name, *cells) in enumerate(regions, 1)]
        yield f'<div class="regions">{_table([heading, *numbered])}</div>'
        yield tag("p", "A region's best is picked in hindsight, and these intervals are not corrected.", "muted")
    yield tag("h3", "Paired tests")
    yield _table(sentences.duel_rows(results, plugin), results.outcomes)
    yield tag("p", sentences.DUELS_NOTE, "muted")


def _method(results: Results) -> str:
    protocol = results.atlas.protocol
    return (
        f"Each plugin was fitted on targets alone, on the atlas's own folds: {protocol.repeats} × {protocol.folds}, "
        f"or 1 × {protocol.folds} above {protocol.single_repeat_above} targets, over at most {protocol.max_targets:,} "
        f"targets and {protocol.max_outliers:,} outliers. Scaling: {protocol.scaling}. The other detectors' results "
        f"are those that the atlas holds (fingerprint {results.atlas.fingerprint})."
    )


def _table(rows: sentences.Rows, marked: Collection[str] = ()) -> str:
    heading, *body = rows
    cells = ([_cell(text, row[0] in marked) for text in row] for row in body)
    return f'<div class="scrolls" tabindex="0">{table(heading, cells)}</div>'


def _cell(text: str, marked: bool) -> str:
    figure, bracket, interval = text.partition(" [")
    return (tag("b", figure, "new") if marked else escape(figure)) + (
        f" {tag('small', f'[{interval}')}" * bool(bracket)
    )
