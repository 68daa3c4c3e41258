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

from occdash.arrays import Json
from occdash.checks import REVISION
from occdash.checks.all_round import Recipe
from occdash.checks.past import Past, Rhythm
from occdash.checks.rows import Rows
from occdash.detectors import registry
from occdash.errors import InputError
from occdash.limits import Limits
from occdash.method.protocol import DetectorSpec
from occdash.method.scaling import ScalingRule
from occdash.method.threads import on_threads
from occdash.notices import Notice, packed, unpacked
from occdash.scoring.blocks import Blocks
from occdash.scoring.calibration import FOLDS, Baseline, calibrate
from occdash.scoring.drift import LongestRuns
from occdash.scoring.fitted import Fitted
from occdash.scoring.intake import ANY_SOURCE, Intake
from occdash.store.kinds import MODEL
from occdash.store.migrations import MODEL_FORMAT, upgraded_model
from occdash.store.writing import replacing
from occdash.tables.columns.encoder import Encoder
from occdash.tables.columns.wild_values import table_fillers
from occdash.tables.structure import Structure
from occdash.tables.table import ReadOptions

Arrays = dict[str, NDArray[Any]]

_ABOUT = "model.json"
_REVISION = [registry.REVISION, REVISION]
_OLDER = Notice(
    "Another version of occdash made this model. It was calibrated again on the rows that it holds, so some verdicts "
    "may differ from that version's. For the best results, fit it again on its table.",
    kind="migrated",
)


def write_model(fitted: Fitted, path: Path) -> None:
    if not registry.is_built_in(name := fitted.spec.name):
        raise InputError(f"A model with the plugin {name} cannot be saved, since a model file holds no code.")
    intake, arrays, baselines = fitted.intake, Arrays(runs=np.array([fitted.runs.repeats, fitted.runs.blanks])), []
    for number, (source, baseline) in enumerate(fitted.baselines.items()):
        rows, all_round = baseline.rows, baseline.scorer.all_round
        own: Arrays = {"values": rows.values, "gaps": rows.gaps, "positions": rows.positions}
        own |= {"outliers": all_round.recipe.outliers, "held": baseline.scorer.tally.held}
        own |= {"held_scores": baseline.held_scores, "own_scores": baseline.own_scores}
        if rows.past and rows.lines is not None:
            own |= {"past": rows.past.values, "times": rows.past.times, "lines": rows.lines}
        arrays |= {f"{number}/{name}": array for name, array in own.items()}
        baselines.append(
            {"source": source, "fitted": len(all_round.rows), "rhythm": rows.past and asdict(rows.past.rhythm)}
        )
    about = {
        "format": MODEL_FORMAT,
        "revision": _REVISION,
        "detector": asdict(fitted.spec),
        "scaling": fitted.recipe.rule,
        "encoder": intake.encoder.to_json(),
        "reading": fitted.reading.to_json(),
        "structure": intake.structure.to_json(),
        "fillers": intake.fillers,
        "missing": intake.missing,
        "baselines": baselines,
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


def _from_parts(about: Json, arrays: Arrays) -> Fitted:
    spec, encoder = DetectorSpec(**about["detector"]), Encoder.from_json(about["encoder"])
    if about["fillers"] is None:
        about["fillers"] = table_fillers(arrays["0/values"], encoder.is_number, encoder.has_words, 0)
    fillers = [(int(column), float(value)) for column, value in about["fillers"]]
    intake = Intake(encoder, Structure.from_json(about["structure"]), fillers, about["missing"])
    is_older = about["revision"] != _REVISION

    def restore(number: int) -> Baseline:
        stored, own = (
            about["baselines"][number],
            {name.removeprefix(f"{number}/"): array for name, array in arrays.items()},
        )
        rows = Rows(
            encoder, own["values"], own["gaps"], tuple(column.names for column in encoder.checked), own["positions"]
        )
        if rhythm := stored["rhythm"]:
            past = Past.of(own["past"], own["times"], Rhythm(**rhythm | {"wandering": tuple(rhythm["wandering"])}))
            rows = replace(rows, past=past, lines=own["lines"])
        recipe = Recipe(registry.create(spec.name, **spec.params), about["scaling"], own["outliers"])
        if is_older:
            return calibrate(intake.without_fillers(rows), recipe, _blocks(rows, intake.structure))[0]
        return Baseline.restore(rows, stored["fitted"], recipe, own["held"], own["held_scores"], own["own_scores"])

    sources = [stored["source"] for stored in about["baselines"]]
    fitted = Fitted(
        spec=spec,
        reading=ReadOptions.from_json(about["reading"]),
        intake=intake,
        baselines=dict(zip(sources, on_threads(restore, range(len(sources))), strict=True)),
        runs=LongestRuns(int(about["run_rows"]), *arrays["runs"].reshape(2, len(encoder.columns))),
        table_warnings=tuple(about["warnings"]),
        rate_warnings=tuple(dict.fromkeys([*about["rate_warnings"], *[_OLDER] * is_older])),
    )
    _try_out(fitted)
    return fitted


def _blocks(rows: Rows, structure: Structure) -> Blocks | None:
    if structure.clock or rows.past:
        return Blocks.by_time((rows.positions if rows.lines is None else rows.lines).astype(float), len(rows), FOLDS)
    has_groups = structure.group is not None and len(np.unique(rows.values[:, structure.group])) > 1
    return Blocks.by_group(rows.values[:, structure.group], len(rows), FOLDS) if has_groups else None


def _try_out(fitted: Fitted) -> None:
    """Damage shows now, and not halfway through a night's rows."""
    if ANY_SOURCE not in fitted.baselines or not (fitted.intake.structure.group or 0) < len(
        fitted.intake.encoder.checked
    ):
        raise ValueError("it lacks a part")
    if fitted.recipe.rule not in get_args(ScalingRule) or fitted.intake.missing not in (None, "keep", "drop"):
        raise ValueError("it has an unknown setting")
    for baseline in fitted.baselines.values():
        rows = baseline.rows.take(slice(2))
        fillers_fit = all(0 <= column < rows.values.shape[1] for column, _ in fitted.intake.fillers)
        if not (fillers_fit and np.isfinite(baseline.p_values(baseline.scores(rows))).all()):
            raise ValueError("its numbers do not fit together")
