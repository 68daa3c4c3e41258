"""Fetching a source's file and following its recipe."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from occdash import paths
from occdash.arrays import Floats
from occdash.data.catalogue.listing import Source
from occdash.data.formats.arff import parse_arff
from occdash.data.formats.matrices import mat_variables, npz_variables
from occdash.data.problem import Problem
from occdash.errors import InputError
from occdash.limits import Limits

MIN_CLASS_ROWS = 10
_SEPARATORS = {"csv": ",", "tsv": "\t", "ssv": " "}


@dataclass(frozen=True, eq=False)
class LabelledRows:
    """A source's feature matrix (rows, features) and the name of each row's class."""

    source: Source
    features: Floats
    classes: NDArray[np.str_]

    def target_classes(self) -> list[str]:
        """The classes that each make a problem, sorted by name."""
        if self.source.kind == "anomaly":
            return [self.source.normal_label]
        return sorted(name for name, rows in Counter(self.classes.tolist()).items() if rows >= MIN_CLASS_ROWS)

    def problem(self, target: str, name: str = "") -> Problem:
        """The class `target` against all the others."""
        is_target = self.classes == target
        if not is_target.any():
            raise InputError(f"{self.source.title} has no class {target!r}.")
        return Problem(self.features[is_target], self.features[~is_target], name or f"{self.source.title}, {target}")


def load(source: Source, data_dir: Path | None = None) -> LabelledRows:
    """Read a source from the data folder or, without one, from its download."""
    path = _download(source) if data_dir is None else _find(source, data_dir)
    is_text = source.format == "arff" or source.format in _SEPARATORS
    features, labels = _read_text(source, path) if is_text else _read_matrices(source, path)
    features = np.ascontiguousarray(features, dtype=float)
    complete = ~np.isnan(features).any(axis=1)
    raw, inverse = np.unique(labels[complete], return_inverse=True)
    names = np.array([_class_name(source, str(label)) for label in raw])
    return LabelledRows(source, features[complete], names[inverse])


def _find(source: Source, data_dir: Path) -> Path:
    path = data_dir / source.file
    if not path.is_file():
        raise InputError(f"The data folder has no copy of {source.title}: {path} is missing.")
    if hashlib.sha256(path.read_bytes()).hexdigest() != source.sha256:
        raise InputError(f"{path} does not have the catalogue's checksum. Fetch it again from {source.url}")
    return path


def _download(source: Source) -> Path:
    import pooch

    path = paths.home() / "datasets" / source.file
    try:
        pooch.retrieve(source.url, f"sha256:{source.sha256}", fname=path.name, path=path.parent)
    except ValueError as error:
        raise InputError(f"The download of {source.url} does not have the catalogue's checksum.") from error
    except OSError as error:
        raise InputError(
            f"{source.title} could not be downloaded from {source.url} ({type(error).__name__}). "
            "Check the connection, or give a folder that holds the tables (--data-dir)."
        ) from error
    return path


def _read_text(source: Source, path: Path) -> tuple[Floats, NDArray[Any]]:
    if source.format == "arff":
        cells = parse_arff(path.read_text(encoding="latin-1"), Limits())
    else:
        header = 0 if source.header else None
        cells = pd.read_csv(path, sep=_SEPARATORS[source.format], header=header, dtype=object, na_filter=False)
    cells = cells.rename(columns=str).drop(columns=list(source.drop))
    cells = cells[~(cells.isna() | cells.isin(["", source.missing])).any(axis=1)]
    labels = cells.pop(source.label).to_numpy(dtype=str)
    columns = [_encode(values.to_numpy(), name in source.categorical) for name, values in cells.items()]
    return np.column_stack(columns), labels


def _encode(values: NDArray[Any], categorical: bool) -> NDArray[Any]:
    try:
        values = values.astype(float)
    except ValueError:
        categorical = True
    if not categorical:
        return values
    categories = np.unique(values)
    indicators: NDArray[Any] = values[:, None] == (categories[1:] if len(categories) == 2 else categories)
    return indicators


def _read_matrices(source: Source, path: Path) -> tuple[Floats, NDArray[Any]]:
    with path.open("rb") as file:
        variables = (npz_variables if source.format == "npz" else mat_variables)(file, Limits())
    if source.format == "mat-split":
        first, second = variables["train_pos_data_all"], variables["train_neg_data_all"]
        labels = np.concatenate([np.full(len(first), 1), np.full(len(second), 2), variables[source.label].ravel()])
        return np.vstack([first, second, variables["test_data"].T]), labels
    return variables[source.data_key], variables[source.label].ravel()


def _class_name(source: Source, label: str) -> str:
    try:
        if float(label).is_integer():
            label = str(int(float(label)))
    except ValueError:
        pass
    return source.class_names.get(label, source.class_names.get("*", label))
