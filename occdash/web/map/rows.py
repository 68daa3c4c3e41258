"""A problem as a row of the table."""

from occdash.arrays import Json
from occdash.atlas.summary import best_detectors
from occdash.web.map.scene import Subject


def summary_row(subject: Subject) -> Json:
    profile, entry = subject.profile, subject.entry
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
        "best_detector": ", ".join(best_detectors(profile)) or None,
    }
