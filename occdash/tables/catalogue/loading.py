"""Fetching a source's file and following its recipe."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from occdash import paths
from occdash.arrays import Floats, Ints
from occdash.errors import InputError
from occdash.limits import Limits
from occdash.tables.catalogue.listing import Source
from occdash.tables.cells import cell_text
from occdash.tables.columns.codes import MAX_CATEGORIES
from occdash.tables.formats.matrices import mat_variables, npz_variables
from occdash.tables.problem import Problem
from occdash.tables.reading import read_table
from occdash.tables.table import ReadOptions

MIN_CLASS_ROWS = 10
_SEPARATORS = {"csv": ",", "tsv": "\t", "ssv": " ", "semicolon": ";", "whitespace": " ", "arff": None}


@dataclass(frozen=True, eq=False)
class LabelledRows:
    """A source's columns, the matrix (rows, features) made of them, and each row's class. See also `Problem`."""

    source: Source
    frame: pd.DataFrame
    features: Floats
    classes: NDArray[np.str_]
    categories: Ints | None = None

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
        name = name or f"{self.source.title}, {target}"
        return Problem(self.features[is_target], self.features[~is_target], name, self.categories)


def load(source: Source, data_dir: Path | None = None, keep_blanks: bool = False) -> LabelledRows:
    """Read a source from the data folder or, without one, from its download.

    As in the paper, rows with a blank are removed and every feature counts as a number. With `keep_blanks` those rows
    stay, with NaN in all the features of a blank cell, and the features of categories are known as such.
    """
    frame, classes = load_frame(source, data_dir, keep_blanks)
    columns = [_features(column) for _, column in frame.items()]
    numbers = np.where(frame.dtypes == "category", np.arange(frame.shape[1]), -1)
    categories = np.repeat(numbers, [column.shape[1] for column in columns])
    known = keep_blanks and (categories >= 0).any()
    return LabelledRows(source, frame, np.ascontiguousarray(np.hstack(columns)), classes, categories if known else None)


def load_frame(
    source: Source, data_dir: Path | None = None, keep_blanks: bool = True
) -> tuple[pd.DataFrame, NDArray[np.str_]]:
    """A source as users have it: columns of floats and of categories, with their blanks; and each row's class."""
    path = locate(source, data_dir)
    cells, labels = _read_text(source, path) if source.format in _SEPARATORS else _read_matrices(source, path)
    kept = pd.notna(labels) & (keep_blanks | cells.notna().all(axis=1).to_numpy())
    frame = cells[kept].reset_index(drop=True)
    for name, dtype in frame.dtypes.items():
        if dtype.kind != "f" or name in source.categorical:
            frame[name] = _typed(frame[name], name in source.categorical)
    many = [name for name, column in frame.select_dtypes("category").items() if column.nunique() > MAX_CATEGORIES]
    raw, inverse = np.unique(labels[kept].astype(str), return_inverse=True)
    return frame.drop(columns=many), np.array([class_name(source, str(label)) for label in raw])[inverse]


def locate(source: Source, data_dir: Path | None) -> Path:
    """The source's file, with its checksum verified."""
    return _download(source) if data_dir is None else _find(source, data_dir)


def _find(source: Source, data_dir: Path) -> Path:
    path = data_dir / source.file
    if not path.is_file():
        raise InputError(
            f"The data folder has no copy of {source.title}: {path} is missing. Save it there from {source.url} "
            "or leave out --data-dir to download it."
        )
    if hashlib.sha256(path.read_bytes()).hexdigest() != source.sha256:
        raise InputError(f"{path} does not have the catalogue's checksum. Fetch it again from {source.url}")
    return path


def _download(source: Source) -> Path:
    import pooch

    path = paths.home() / "datasets" / source.file
    try:
        pooch.retrieve(source.url, f"sha256:{source.sha256}", fname=path.name, path=path.parent, progressbar=True)
    except ValueError as error:
        raise InputError(f"The download of {source.url} does not have the catalogue's checksum.") from error
    except OSError as error:
        raise InputError(
            f"{source.title} could not be downloaded from {source.url} ({type(error).__name__}). "
            "Check the connection, or give a folder that holds the tables (--data-dir)."
        ) from error
    return path


def _read_text(source: Source, path: Path) -> tuple[pd.DataFrame, NDArray[Any]]:
    """By the users' reader, with nothing left for it to detect."""
    encoding = "latin-1" if source.format == "arff" else "utf-8"
    options = ReadOptions(_SEPARATORS[source.format], ".", source.header, 0, encoding, None, [source.missing])
    table = read_table(path, options, Limits())
    cells = table.frame.mask(table.frame.isin(["", source.missing]))[~table.empty]
    if not table.named:
        cells.columns = list(map(str, range(cells.shape[1])))
    if first_outlier := re.fullmatch(r"row>=(\d+)", source.label):
        labels = (np.arange(len(cells)) >= int(first_outlier[1])).astype(int)
    else:
        labels = cells.pop(cell_text(source.label)).to_numpy()
    # Columns without a name are row numbers, or are empty.
    dropped = {*map(cell_text, source.drop), *cells.columns[cells.columns.str.startswith("unnamed ")]}
    return cells.loc[:, ~cells.columns.isin(dropped)], labels


def _read_matrices(source: Source, path: Path) -> tuple[pd.DataFrame, NDArray[Any]]:
    with path.open("rb") as file:
        variables = (npz_variables if source.format == "npz" else mat_variables)(file, Limits())
    labels = variables[source.label].ravel()
    if source.format == "mat-split":
        first, second = variables["train_pos_data_all"], variables["train_neg_data_all"]
        labels = np.concatenate([np.full(len(first), 1), np.full(len(second), 2), labels])
        matrix = np.vstack([first, second, variables["test_data"].T])
    else:
        matrix = variables[source.data_key]
    return pd.DataFrame(matrix.astype(float)).rename(columns=str), labels


def _typed(column: pd.Series, categorical: bool) -> pd.Series:
    try:
        column = column.astype(float)
    except ValueError:
        categorical = True
    return column.astype("category") if categorical else column


def _features(column: pd.Series) -> Floats:
    """A number as it is. A category as a 0/1 feature for each value, or a single one where there are two."""
    if column.dtype != "category":
        return np.asarray(column)[:, None]
    codes, count = column.cat.codes.to_numpy()[:, None], len(column.cat.categories)
    return np.where(codes < 0, np.nan, codes == np.arange(count == 2, count))


def class_name(source: Source, label: str) -> str:
    label = label.strip()
    try:
        if float(label).is_integer():
            label = str(int(float(label)))
    except ValueError:
        pass
    return source.class_names.get(label, source.class_names.get("*", label))
