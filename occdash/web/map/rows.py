"""A problem as a row of the table."""

from collections.abc import Iterable

from occdash.arrays import Json
from occdash.atlas.descriptions import sample_size_text
from occdash.atlas.summary import best_detectors
from occdash.web import formatting
from occdash.web.map.scene import Scene, Subject


def summary_row(subject: Subject) -> Json:
    """The values by which it is sorted, and the texts that are `shown` for them."""
    profile, entry = subject.profile, subject.entry
    best = best_detectors(profile)
    counts = ("targets", "targets_used", "outliers", "features")
    shown = {name: f"{getattr(profile, name):,}" for name in counts} | {
        "sample_size": sample_size_text(profile.sample_size),
        "mean_auc": formatting.auc(profile.mean_auc),
        "best_detector": f"{len(best)} tie" if len(best) > 1 else "".join(best),
    }
    return {
        "id": subject.id,
        "name": subject.name,
        "domain": entry.domain if entry else "upload",
        "paper_id": entry and entry.paper_id,
        "targets": profile.targets,
        "targets_used": profile.targets_used,
        "outliers": profile.outliers,
        "features": profile.features,
        "sample_size": profile.sample_size,
        "mean_auc": profile.mean_auc,
        "best_detector": ", ".join(best) or None,
        "shown": shown,
    }


def sorted_rows(scene: Scene, ids: Iterable[str]) -> list[Json]:
    """In the order of the view's `sort`. As in the grid, an empty cell is the lowest."""
    rows = [summary_row(subject) for subject in scene.subjects(ids)]
    for key in reversed(scene.view.sort):
        column = key.removeprefix("-")
        rows.sort(key=lambda row, column=column: (row[column] is not None, row[column]), reverse=key != column)  # type: ignore[misc]
    return rows
