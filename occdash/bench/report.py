"""A comparison as one HTML file."""

import json
from collections.abc import Collection, Iterator
from html import escape
from pathlib import Path

from occdash.advice.markup import document, table, tag
from occdash.bench import wording
from occdash.bench.charts import critical_difference_chart, lead_map
from occdash.bench.results import Results


def as_html(results: Results) -> str:
    title = f"{', '.join(results.outcomes)} against {len(results.atlas.detectors)} detectors"
    caption = (
        "Mean ranks over families; 1 is the best. A bar joins detectors that Nemenyi's test cannot tell apart at 5%. "
        f"Friedman's test of all being alike has the p-value {wording.p_text(results.friedman_p)}. "
        "For one pair, the paired tests below are sharper."
    )
    body = [
        tag("h1", title),
        tag("p", wording.scope(results), "muted"),
        *(tag("p", wording.headline(results, plugin), "headline") for plugin in results.outcomes),
        *(tag("p", warning, "warning") for warning in wording.warnings(results)),
        tag("h2", "All detectors"),
        f"<figure>{critical_difference_chart(results)}{tag('figcaption', caption)}</figure>",
        _table(wording.record_rows(results), results.outcomes),
        tag("p", wording.RECORDS_NOTE, "muted"),
        *(part for plugin in results.outcomes for part in _plugin(results, plugin)),
        tag("h2", "How it was measured"),
        tag("p", _method(results)),
        *(tag("p", f"{name}: {json.dumps(about)}", "muted") for name, about in results.descriptions.items()),
    ]
    return document(f"{title}: occdash", body, Path(__file__).with_suffix(".css").read_text(encoding="utf-8"))


def _plugin(results: Results, plugin: str) -> Iterator[str]:
    yield tag("h2", plugin)
    yield from (tag("p", remark) for remark in wording.remarks(results, plugin))
    if "all-rows" in results.atlas.maps:
        caption = (
            f"Each point is a problem, coloured by the AUC of {plugin} less that of {results.rival}, the atlas's "
            "best detector here by mean rank. Small pale points were not compared. Numbers mark the regions below."
        )
        yield f"<figure>{lead_map(results, plugin)}{tag('figcaption', caption)}</figure>"
    heading, *regions = wording.region_rows(results, plugin)
    if regions:
        numbered = [[f"{number}. {name}", *cells] for number, (name, *cells) in enumerate(regions, 1)]
        yield f'<div class="regions">{_table([heading, *numbered])}</div>'
        yield tag("p", "A region's best is picked in hindsight, and these intervals are not corrected.", "muted")
    yield tag("h3", "Paired tests")
    yield _table(wording.duel_rows(results, plugin), results.outcomes)
    yield tag("p", wording.DUELS_NOTE, "muted")


def _method(results: Results) -> str:
    protocol = results.atlas.protocol
    return (
        f"Each plugin was fitted on targets alone, on the atlas's own folds: {protocol.repeats} × {protocol.folds}, "
        f"or 1 × {protocol.folds} above {protocol.single_repeat_above} targets, over at most {protocol.max_targets:,} "
        f"targets and {protocol.max_outliers:,} outliers. Scaling: {protocol.scaling}. The other detectors' results "
        f"are those that the atlas holds (fingerprint {results.atlas.fingerprint})."
    )


def _table(rows: wording.Rows, marked: Collection[str] = ()) -> str:
    heading, *body = rows
    cells = ([_cell(text, row[0] in marked) for text in row] for row in body)
    return f'<div class="scrolls" tabindex="0">{table(heading, cells)}</div>'


def _cell(text: str, marked: bool) -> str:
    figure, bracket, interval = text.partition(" [")
    return (tag("b", figure, "new") if marked else escape(figure)) + (
        f" {tag('small', f'[{interval}')}" * bool(bracket)
    )
