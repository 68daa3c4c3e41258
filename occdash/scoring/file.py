"""A model as one file: a zip of plain arrays and JSON, never a pickle.

The file holds the rows that the detector was fitted on, and loading fits it again with the same seed. So the format
does not depend on the insides of any detector.
"""

import json
import os
import zipfile
import zlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from occdash.arrays import Json
from occdash.detectors.registry import REVISION, create, is_built_in
from occdash.errors import InputError
from occdash.limits import Limits
from occdash.method.protocol import DetectorSpec
from occdash.method.threads import on_threads
from occdash.scoring.calibration import Calibration, ScoreScale
from occdash.scoring.drift import Habits
from occdash.scoring.model import Model
from occdash.scoring.signs import FittedDetector
from occdash.store.writing import replacing
from occdash.tables.columns.encoder import Encoder
from occdash.tables.columns.time_column import Clock
from occdash.tables.problem import Problem
from occdash.tables.table import ReadOptions

FORMAT = 1
_ABOUT = "model.json"
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


def save_model(model: Model, path: Path) -> None:
    if not is_built_in(model.detector):
        raise InputError(f"A model with the plugin {model.detector} cannot be saved, since a model file holds no code.")
    about = {
        "format": FORMAT,
        "revision": REVISION,
        "detector": asdict(model.spec),
        "scaling": model.fitted.rule,
        "encoder": model.encoder.to_json(),
        "reading": model.reading.to_json(),
        "clock": model.clock and asdict(model.clock),
        "missing": model.missing,
        "score_scale": asdict(model.calibration.scale),
        "habit_rows": model.habits.rows,
        "warnings": model.table_warnings,
        "rate_warnings": model.rate_warnings,
    }
    arrays: dict[str, Any] = {
        "normal_rows": model.fitted.problem.targets,
        "outliers": model.fitted.problem.outliers,
        "row_numbers": model.row_numbers,
        "held_scores": model.calibration.held_scores,
        "runs": np.array([model.habits.repeats, model.habits.blanks]),
    }
    try:
        with replacing(path) as file:
            np.savez_compressed(file, allow_pickle=False, **arrays)
            file.flush()
            with zipfile.ZipFile(file.name, "a") as archive:
                archive.writestr(_ABOUT, json.dumps(about, ensure_ascii=False, default=np.generic.item))
    except OSError as error:
        raise InputError(f"The model cannot be written to {path}: {(error.strerror or str(error)).lower()}.") from error


def load_model(path: str | os.PathLike[str]) -> Model:
    """Open a file that `Model.save` or `occdash fit` wrote. That runs no code from the file.

    Parameters
    ----------
    path : the model's file.

    Example
    -------
    >>> scores = occdash.load_model("pump.model").score("next-week.csv")
    """
    try:
        with zipfile.ZipFile(path) as archive:
            Limits.from_environment().check_unpacked(sum(member.file_size for member in archive.infolist()))
            about = json.loads(archive.read(_ABOUT))
        if about["format"] > FORMAT:
            raise InputError(f"The model {path} has format {about['format']}, from a newer occdash. Please upgrade.")
        if not is_built_in(name := about["detector"]["name"]):
            raise InputError(f"The model {path} needs {name}, which is a plugin or comes from a newer occdash.")
        with np.load(path, allow_pickle=False) as arrays:
            return _from_parts(about, dict(arrays))
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {(error.strerror or str(error)).lower()}.") from error
    except _DAMAGE as error:
        raise InputError(f"{path} is damaged, or is not a model that occdash saved ({error}).") from error


def _from_parts(about: Json, arrays: dict[str, NDArray[Any]]) -> Model:
    spec, encoder = DetectorSpec(**about["detector"]), Encoder.from_json(about["encoder"])
    problem = Problem(arrays["normal_rows"], arrays["outliers"], categories=encoder.categories)
    (fitted,) = on_threads(
        lambda pattern: FittedDetector(pattern, problem, about["scaling"]), [create(spec.name, **spec.params)]
    )
    stale = ["Another revision of the detectors made this model, so its false-alarm rate may be off. Fit it again."]
    return Model(
        spec=spec,
        encoder=encoder,
        reading=ReadOptions.from_json(about["reading"]),
        clock=about["clock"] and Clock(**about["clock"]),
        missing=about["missing"],
        fitted=fitted,
        row_numbers=arrays["row_numbers"],
        calibration=Calibration(ScoreScale(**about["score_scale"]), arrays["held_scores"]),
        habits=Habits(about["habit_rows"], *arrays["runs"]),
        table_warnings=tuple(about["warnings"]),
        rate_warnings=(*about["rate_warnings"], *(stale if about["revision"] != REVISION else ())),
    )
