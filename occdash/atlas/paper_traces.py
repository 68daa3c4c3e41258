"""The traces that ship with the paper atlas: those of its figures 2 to 5, and a few that vary the features."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from occdash.atlas.atlas import Atlas
from occdash.atlas.sources import problem_of
from occdash.atlas.trace import Vary, run_trace
from occdash.detectors.plugin import Plugins

# The paper has the two breast cancer problems the other way round, so they are matched by size.
_CANCER_458, _CANCER_241 = 505, 504

# By paper number. Where the paper lists no steps, or lists the usual ones, there are none here.
PAPER_TRACES: dict[Vary, dict[int, tuple[int, ...]]] = {
    "sample-size": {
        591: (200, 100, 50, 25, 15),
        511: (127, 100, 60, 30, 15),
        _CANCER_458: (458, 200, 100, 50, 25, 15),
        602: (48, 24, 12, 6, 3),
        603: (48, 24, 12, 6, 3),
    },
    "mean-shift": {_CANCER_241: (), 506: (), 617: (), 512: ()},
    "label-flip": {
        530: (0, 25, 50, 100, 200, 300),
        603: (0, 5, 10, 20, 30),
        501: (0, 5, 10, 20, 30),
        _CANCER_458: (0, 50, 100, 200, 300),
    },
    "features": {530: (), 603: (), _CANCER_458: (), 572: ()},
}


def with_paper_traces(
    atlas: Atlas, data_dir: Path | None, plugins: Plugins | None, jobs: int, report: Callable[[str], None]
) -> Atlas:
    by_number = {entry.paper_id: entry for entry in atlas.entries}
    traces = []
    for vary, steps_by_number in PAPER_TRACES.items():
        for number, steps in steps_by_number.items():
            entry = by_number[number]
            if vary == "label-flip":  # as far as the class sizes allow
                steps = tuple(step for step in steps if step <= min(entry.profile.targets, entry.profile.outliers))
            *_, trace = run_trace(problem_of(entry, data_dir), atlas, vary, values=steps, plugins=plugins, jobs=jobs)
            traces.append({"problem": entry.id} | trace.to_json())
            report(f"[trace {len(traces)}] {entry.id}: {vary}")
    return replace(atlas, extras={"traces": {"traces": traces}})
