"""A problem as a row, for the table and for exports."""

from occdash.arrays import Json
from occdash.web.scene import Subject


def summary_row(subject: Subject) -> Json:
    profile, entry = subject.profile, subject.entry
    aucs = {name: auc for name, auc in profile.auc_by_detector.items() if auc is not None}
    return {
        "id": subject.id,
        "name": subject.name,
        "domain": entry.domain if entry else "upload",
        "paper_id": entry and entry.paper_id,
        "targets": profile.targets,
        "outliers": profile.outliers,
        "features": profile.features,
        "sample_size": profile.sample_size,
        "mean_auc": profile.mean_auc,
        "best_detector": max(aucs, key=aucs.__getitem__, default=None),
    }
