"""A problem's numbers as the table that a user might have given, so that the whole model can be measured on them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from occdash.advice.learning import HeldOutChecks
from occdash.advice.ranking import estimate
from occdash.detectors.base import DetectorFailure
from occdash.errors import InputError
from occdash.method.validation import HeldOut
from occdash.scoring.inputs import to_prepared
from occdash.scoring.models.fitting import known_rows
from occdash.scoring.scorer.references import KnownRows
from occdash.tables.problem import Problem


def as_known_rows(problem: Problem) -> KnownRows:
    """The targets and then the outliers, in no order of time, and with each category as one column of words."""
    features = np.vstack([problem.targets, problem.outliers])
    words = {}
    for number in set() if problem.categories is None else set(problem.categories[~problem.is_number].tolist()):
        indicators = features[:, problem.categories == number]
        codes = pd.Series(indicators @ np.arange(1, indicators.shape[1] + 1))
        words[f"c{number}"] = codes.map("v{:g}".format, na_action="ignore")
    labels = ["normal"] * len(problem.targets) + ["outlier"] * len(problem.outliers)
    frame = pd.DataFrame(features[:, problem.is_number]).add_prefix("x").assign(**words, label=labels)
    known = known_rows(to_prepared(frame, label="label", target="normal", log=False))
    normal, outliers = np.split(np.arange(len(frame)), [len(problem.targets)])
    return replace(known, normal=normal, outliers=outliers)


def model_auc(detector: str, problem: Problem, held: HeldOut) -> float | None:
    """That of a detector's whole model on the folds of `held`, as the advice measures it. None if it fails."""
    try:
        models = HeldOutChecks(as_known_rows(problem), held.folds, None).with_detectors(held)
    except (InputError, DetectorFailure):  # as when the one column that is left is constant
        return None
    scores = models.scores.get(detector)
    return None if scores is None else round(float(estimate(held, scores[None]).auc[0]), 6)
