"""A model as one file: a zip of plain arrays and JSON, never a pickle.

The file holds the rows that were learnt from, and loading learns from them again with the same seed. So the format
does not depend on the insides of any check or detector.
"""

import json
import zipfile
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from occdash import checks
from occdash.arrays import Json
from occdash.checks import tuning
from occdash.checks.reference import Options, Reference
from occdash.checks.rows import Rows
from occdash.checks.series.timeline import Timeline
from occdash.detectors import registry
from occdash.errors import InputError
from occdash.limits import Limits
from occdash.method.protocol import DetectorSpec
from occdash.method.scaling import ScalingRule
from occdash.method.threads import on_threads
from occdash.notices import Notice, packed, unpacked
from occdash.scoring.encoding import ANY_SOURCE, Encoding
from occdash.scoring.models.drift import LongestRuns
from occdash.scoring.models.fitted import Fitted
from occdash.scoring.scorer.blocks import Blocks
from occdash.scoring.scorer.learning import cross_fit, prepare_training
from occdash.scoring.scorer.references import stretches_of
from occdash.scoring.scorer.scorer import Calibration, Scorer
from occdash.store.kinds import MODEL
from occdash.store.migrations import MODEL_FORMAT, upgraded_model
from occdash.store.writing import replacing
from occdash.tables.columns.encoder import Encoder
from occdash.tables.columns.wild_values import table_missing_codes
from occdash.tables.structure import Structure
from occdash.tables.table import ReadOptions

Arrays = dict[str, NDArray[Any]]

_ABOUT = "model.json"
_OLDER = Notice(
    "Another version of occdash made this model. It was calibrated again on the rows that it holds, so some verdicts "
    "may differ from that version's. For the best results, fit it again on its table.",
    kind="migrated",
)


def write_model(fitted: Fitted, path: Path) -> None:
    if not registry.is_built_in(name := fitted.spec.name):
        raise InputError(f"A model with the plugin {name} cannot be saved, since a model file holds no code.")
    encoding = fitted.encoding
    arrays: Arrays = {"runs": np.array([fitted.runs.repeats, fitted.runs.blanks])}
    for number, scorer in enumerate(fitted.scorers.values()):
        arrays |= {f"{number}/{name}": array for name, array in _arrays_of(scorer).items()}
    about = {
        "format": MODEL_FORMAT,
        "revision": _revision(),
        "checks": _check_names(),
        "detector": asdict(fitted.spec),
        "scaling": fitted.reference.options.scaling,
        "trims": fitted.reference.options.trims,
        "encoder": encoding.encoder.to_json(),
        "reading": fitted.reading.to_json(),
        "structure": encoding.structure.to_json(),
        "fillers": encoding.missing_codes,
        "missing": encoding.missing,
        "scorers": [_about_scorer(source, scorer.reference) for source, scorer in fitted.scorers.items()],
        "run_rows": fitted.runs.rows,
        "warnings": packed(fitted.table_warnings),
        "rate_warnings": packed(fitted.rate_warnings),
    }
    try:
        with replacing(path, MODEL) as file:
            np.savez_compressed(file, allow_pickle=False, **arrays)
            with zipfile.ZipFile(file, "a") as archive:
                archive.writestr(_ABOUT, json.dumps(about, ensure_ascii=False, default=np.generic.item))
    except OSError as error:
        raise InputError(f"The model cannot be written to {path}: {(error.strerror or str(error)).lower()}.") from error


def read_model(path: Path) -> Fitted:
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {(error.strerror or str(error)).lower()}.") from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            Limits.from_environment().check_unpacked(sum(member.file_size for member in archive.infolist()))
            about = json.loads(archive.read(_ABOUT), object_hook=unpacked)
            if about["format"] > MODEL_FORMAT:
                raise InputError(
                    f"The model {path} has format {about['format']}, from a newer occdash. Please upgrade."
                )
            if not registry.is_built_in(name := about["detector"]["name"]):
                raise InputError(f"The model {path} needs {name}, which is a plugin or comes from a newer occdash.")
            members = [member for member in archive.namelist() if member.endswith(".npy")]
            arrays = {member[:-4]: np.lib.format.read_array(archive.open(member)) for member in members}
        return _from_parts(*upgraded_model(about, arrays))
    except InputError:
        raise
    except Exception as error:  # Any part may be damaged, in any way.
        raise InputError(f"{path} is damaged, or is not a model that occdash saved ({error}).") from error


def _revision() -> list[int]:
    return [registry.REVISION, checks.REVISION]


def _check_names() -> list[str]:
    return sorted(kind.name for kind in checks.CHECKS)


def _about_scorer(source: str, reference: Reference) -> Json:
    return {"source": source, "fitted": reference.options.detector_rows}


def _arrays_of(scorer: Scorer) -> Arrays:
    rows = scorer.reference.normal
    calibration = scorer.calibration
    arrays: Arrays = {"values": rows.values, "gaps": rows.gaps, "positions": rows.positions}
    arrays |= {"held_scores": calibration.scores, "own_scores": calibration.own_scores}
    arrays |= {f"held/{kind.name}": held for kind, held in zip(checks.CHECKS, calibration.measures.T, strict=True)}
    if len(scorer.reference.confirmed):
        arrays["confirmed"] = np.asarray(scorer.reference.confirmed)
    if scorer.reference.outliers is not None:
        arrays["outliers"] = scorer.reference.outliers
    if rows.past and rows.lines is not None:
        timeline = rows.past.timeline
        arrays |= {"past": rows.past.values, "followed": rows.past.rhythm.columns, "lines": rows.lines}
        arrays |= {"times": timeline.times, "local": timeline.local, "shifts": timeline.shifts}
    return arrays


def _from_parts(about: Json, arrays: Arrays) -> Fitted:
    spec = DetectorSpec(**about["detector"])
    encoder = Encoder.from_json(about["encoder"])
    if about["fillers"] is None:
        about["fillers"] = table_missing_codes(arrays["0/values"], encoder.is_number, encoder.has_words, 0)
    missing_codes = [(int(column), float(value)) for column, value in about["fillers"]]
    encoding = Encoding(encoder, Structure.from_json(about["structure"]), missing_codes, about["missing"])
    # A calibration holds only for the checks that it was made with.
    is_stale = about["revision"] != _revision() or about["checks"] != _check_names()

    def restore(number: int) -> Scorer:
        stored = about["scorers"][number]
        own = {name.removeprefix(f"{number}/"): array for name, array in arrays.items()}
        rows = _rows(encoding, own)
        reference = Reference(
            encoding.without_missing_codes(rows) if is_stale else rows,
            Options(registry.create(spec.name, **spec.params), about["scaling"], stored["fitted"], about["trims"]),
            own["outliers"] if len(own.get("outliers", ())) else None,
            confirmed=own.get("confirmed", ()),
            source=None if stored["source"] == ANY_SOURCE else encoding.structure.group,
        )
        if is_stale:
            candidates = replace(reference, contamination=tuning.CONTAMINATION)
            return cross_fit(prepare_training(candidates, _blocks(reference, encoding.structure)))
        measures = np.column_stack([own[f"held/{kind.name}"] for kind in checks.CHECKS])
        return Scorer.restore(reference, Calibration(measures, own["held_scores"], own["own_scores"]))

    sources = [stored["source"] for stored in about["scorers"]]
    fitted = Fitted(
        spec=spec,
        reading=ReadOptions.from_json(about["reading"]),
        encoding=encoding,
        scorers=dict(zip(sources, on_threads(restore, range(len(sources))), strict=True)),
        runs=LongestRuns(int(about["run_rows"]), *arrays["runs"].reshape(2, len(encoder.columns))),
        table_warnings=tuple(about["warnings"]),
        rate_warnings=tuple(dict.fromkeys([*about["rate_warnings"], *[_OLDER] * is_stale])),
    )
    _try_out(fitted)
    return fitted


def _rows(encoding: Encoding, arrays: Arrays) -> Rows:
    names = tuple(column.names for column in encoding.encoder.checked)
    rows = Rows(encoding.encoder, arrays["values"], arrays["gaps"], names, arrays["positions"])
    if "past" not in arrays:
        return rows
    timeline = Timeline.of(arrays["times"], arrays["local"], arrays["shifts"], encoding.are_dates)
    return rows.within(encoding.past_of(arrays["past"], arrays["followed"], timeline), arrays["lines"])


def _blocks(reference: Reference, structure: Structure) -> Blocks | None:
    """The file keeps no times but a log's, so the rows' order in their table stands in for them."""
    rows = reference.normal
    if rows.past:
        return stretches_of(rows)
    if structure.group is not None:
        blocks = Blocks.by_group(rows.values[:, structure.group], len(rows), tuning.FOLDS)
        return blocks if blocks.can_part else None
    return Blocks.by_time(rows.positions.astype(float), len(rows), tuning.FOLDS) if structure.is_in_order else None


def _try_out(fitted: Fitted) -> None:
    """Damage shows now, and not halfway through a night's rows."""
    encoding = fitted.encoding
    columns = range(len(encoding.encoder.checked))
    if ANY_SOURCE not in fitted.scorers or encoding.structure.group not in (None, *columns):
        raise ValueError("it lacks a part")
    if fitted.reference.options.scaling not in get_args(ScalingRule) or encoding.missing not in (None, "keep", "drop"):
        raise ValueError("it has an unknown setting")
    p_values = (each.p_values(each.scores(each.reference.normal.take(slice(2)))) for each in fitted.scorers.values())
    if not (all(column in columns for column, _ in encoding.missing_codes) and np.isfinite(list(p_values)).all()):
        raise ValueError("its numbers do not fit together")
