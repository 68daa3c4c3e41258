"""NumPy's .npz and MATLAB's .mat: named arrays, among them a matrix of features and perhaps a vector of labels."""

import io
import math
import struct
import zipfile
import zlib
from typing import IO, Any

import numpy as np
import pandas as pd
from numpy.lib import format as npy
from numpy.typing import NDArray

from occdash.errors import InputError
from occdash.limits import Limits
from occdash.tables.cells import LABEL_NAMES

Variables = dict[str, NDArray[Any]]

_MAT_HEADER_BYTES = 128
_MAT_COMPRESSED = 15
_MAT_PIECE_BYTES = 2048  # unpacks to 2 MB at most


def npz_variables(file: IO[bytes], limits: Limits) -> Variables:
    with zipfile.ZipFile(file) as archive:
        limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
        variables = {name.removesuffix(".npy"): _read_array(archive.open(name), limits) for name in archive.namelist()}
    if not {"format", "shape", "data"} <= variables.keys():
        return variables
    from scipy.sparse import load_npz

    # This is how SciPy saves one sparse matrix. Its indices are trusted when it is made dense, so check them first.
    limits.check_cells(math.prod(variables["shape"].tolist()[:-1]), int(variables["shape"][-1]))
    file.seek(0)
    if hasattr(matrix := load_npz(file), "check_format"):
        matrix.check_format()
    return {"X": matrix.toarray()}


def npy_variables(file: IO[bytes], limits: Limits) -> Variables:
    return {"X": _read_array(file, limits)}


def _read_array(file: IO[bytes], limits: Limits) -> NDArray[Any]:
    with file:
        first_version = npy.read_magic(file) == (1, 0)
        shape, _, dtype = (npy.read_array_header_1_0 if first_version else npy.read_array_header_2_0)(file)
        if dtype.hasobject:
            raise InputError(
                "The file holds pickled objects, which are never opened because they can run code. "
                "Save each array as numbers or as text, with astype(float) or astype(str)."
            )
        limits.check_unpacked(math.prod(shape) * dtype.itemsize)
        file.seek(0)
        return npy.read_array(file, allow_pickle=False)


def mat_variables(file: IO[bytes], limits: Limits) -> Variables:
    """The arrays of a MATLAB 5 file. Field `d` of a struct or PRTools object `a` is named `a.d`."""
    from scipy.io import loadmat
    from scipy.io.matlab import MatlabOpaque

    _check_mat_size(file, limits)
    variables: dict[str, Any] = {}
    loaded = loadmat(file, spmatrix=False)
    # MATLAB keeps the contents of its objects here, as bytes in a format of its own.
    has_objects = loaded.pop("__function_workspace__", None) is not None
    for name, value in loaded.items():
        if isinstance(value, MatlabOpaque):
            continue
        if isinstance(value, np.ndarray) and value.dtype.names and value.size == 1:
            variables |= {f"{name}.{field}": value.flat[0][field] for field in value.dtype.names}
        elif hasattr(value, "shape"):
            variables[name] = value
    for name, value in variables.items():
        if hasattr(value, "toarray"):
            limits.check_cells(*value.shape)
            variables[name] = value.toarray()
    if has_objects and not any(value.dtype.kind in "biuf" and min(value.shape) > 1 for value in variables.values()):
        raise InputError(
            "The file holds a MATLAB object, such as a table, which only MATLAB can open. Save a matrix, with "
            "X = table2array(T); save('data.mat', 'X'), or write CSV with writetable."
        )
    return variables


def frame_of(variables: Variables, limits: Limits) -> pd.DataFrame:
    """The matrix `X`, or else the largest, with a column for each vector of as many rows. Or vectors alone."""
    numeric = {name: value for name, value in variables.items() if value.dtype.kind in "biuf" and value.ndim}
    if not numeric:
        raise InputError(f"The file holds no matrix of numbers. Its variables are: {', '.join(variables) or 'none'}.")
    name = max(numeric, key=lambda name: (name.lower() == "x" and not _is_vector(numeric[name]), numeric[name].size))
    if (matrix := numeric[name]).ndim > 2:
        raise InputError(
            f"{name} has the shape {' × '.join(map(str, matrix.shape))}, and a table has two dimensions. "
            "Reshape it to one row for each example."
        )
    if _is_vector(matrix) and not name.endswith((".d", ".data")):
        columns = {other: value for other, value in variables.items() if _is_vector(value) and value.size > 1}
        # A lone row named X is one example, and any other vector one column.
        if name != "X" or matrix.ndim == 1 or len(matrix) > 1 or len(columns) > 1:
            return _frame_of_vectors(columns or {name: matrix}, limits)
    others = {other: value for other, value in variables.items() if other != name}
    if name.lower() != "x" and "." not in name:
        _refuse_second_matrix(name, matrix, others)

    owner = name.rpartition(".")[0]
    if labels := _prtools_labels(owner, variables, len(matrix)):
        vectors = {"label": labels}
    else:
        vectors = {other: _cells(value) for other, value in others.items() if _is_vector(value)}
        matrix = _match_rows(name, matrix, vectors)
    limits.check_cells(*matrix.shape)
    frame = pd.DataFrame(matrix if matrix.dtype == np.float32 else matrix.astype(float)).rename(
        columns=lambda index: f"column {index + 1}"
    )
    return frame.assign(**{other: cells for other, cells in vectors.items() if len(cells) == len(frame)})


def _is_vector(array: NDArray[Any]) -> bool:
    return array.size in array.shape


def _frame_of_vectors(vectors: Variables, limits: Limits) -> pd.DataFrame:
    """Shorter vectors of text are names or settings. Shorter ones of numbers would be columns that got lost."""
    longest = max(vectors, key=lambda name: vectors[name].size)
    rows = vectors[longest].size
    for name, vector in vectors.items():
        if vector.dtype.kind in "biuf" and rows / 10 < vector.size < rows:
            raise InputError(f"{longest} has {rows:,} values and {name} has {vector.size:,}, so they make no table.")
    limits.check_cells(rows, len(vectors))
    columns = {name: _cells(vector) for name, vector in vectors.items() if vector.size == rows}
    return pd.DataFrame(columns).rename(columns={"X": "column 1"})


def _refuse_second_matrix(name: str, matrix: NDArray[Any], others: Variables) -> None:
    for other, value in others.items():
        if value.ndim == 2 and min(value.shape) > 1 and value.shape[1] in matrix.shape:
            raise InputError(f"Both {name} and {other} could be the features. Save one matrix as X, its labels as y.")


def _match_rows(name: str, matrix: NDArray[Any], vectors: dict[str, list[Any]]) -> NDArray[Any]:
    """The matrix with one row a label: MATLAB users often keep one column a sample."""
    for other, cells in vectors.items():
        if other.lower() in LABEL_NAMES and len(cells) != len(matrix):
            if len(cells) != matrix.shape[1]:
                raise InputError(f"{name} has {len(matrix):,} rows, but {other} has {len(cells):,} labels.")
            return matrix.T
    return matrix


def _prtools_labels(owner: str, variables: Variables, rows: int) -> list[Any]:
    """Class numbers from 1, replaced by their names where the object lists them. 0 marks an unlabelled row."""
    numbers = variables.get(f"{owner}.nlab", variables.get(f"{owner}.l"))
    if numbers is None or len(numbers) != rows:
        return []
    numbers = numbers.reshape(rows, -1)[:, 0].astype(int)
    listed = variables.get(f"{owner}.lablist", variables.get(f"{owner}.ll", np.empty(0)))
    # Later versions of PRTools keep several lists of names in a cell array. The first is that of the first column.
    while listed.dtype == object and listed.size and listed.flat[0].size > 1:
        listed = listed.flat[0]
    names = _cells(listed)
    if len(names) < numbers.max():
        names = list(range(1, numbers.max() + 1))
    return [names[number - 1] if number > 0 else None for number in numbers]


def _cells(vector: NDArray[Any]) -> list[Any]:
    """A vector's values as Python's own. MATLAB wraps each text of a cell array in an array."""
    if vector.dtype == object:
        return [cell.flat[0] if np.size(cell) else None for cell in vector.flat]
    return list((np.char.decode(vector) if vector.dtype.kind == "S" else vector).ravel().tolist())


def _check_mat_size(file: IO[bytes], limits: Limits) -> None:
    """A MATLAB file does not state what it unpacks to, so unpack it piece by piece and count."""
    end = file.seek(0, io.SEEK_END)
    file.seek(0)
    header = file.read(_MAT_HEADER_BYTES)
    if header.startswith(b"MATLAB 7.3"):
        raise InputError("This is a MATLAB 7.3 (HDF5) file. Save it again with save(..., '-v7'), or as CSV.")
    order, unpacked = "<" if header.endswith(b"IM") else ">", 0
    while len(tag := file.read(8)) == 8:
        kind, size = struct.unpack(f"{order}II", tag)
        element, unpacker = file.read(min(size, end)), zlib.decompressobj()
        if kind == _MAT_COMPRESSED:
            for start in range(0, len(element), _MAT_PIECE_BYTES):
                unpacked += len(unpacker.decompress(element[start : start + _MAT_PIECE_BYTES]))
                limits.check_unpacked(unpacked)
    file.seek(0)
