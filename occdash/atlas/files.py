"""An atlas on disk: atlas.json, and arrays.npz with plain arrays. Opening one never loads code."""

import io
import json
import zipfile
from dataclasses import asdict, fields
from pathlib import Path

import numpy as np

from occdash import paths
from occdash.arrays import Floats, Json
from occdash.atlas.atlas import Atlas, AtlasMap, Entry, Identity, Region
from occdash.atlas.portraits import Portrait
from occdash.atlas.profile import ARRAY_FIELDS, Profile
from occdash.atlas.regions import renamed
from occdash.errors import InputError
from occdash.method.protocol import Protocol
from occdash.store.kinds import Kind
from occdash.store.writing import write_files

FORMAT = 3
SHIPPED_ATLASES = ("wide", "paper")
DEFAULT_ATLAS = "wide"
_EXTRAS = ("advice", "traces")
_COUNTS = ("targets", "targets_used", "outliers", "outliers_used", "features", "failures")
_MAP_FIGURES = ("stress_2d", "stress_3d", "remote_distance")
_LAYOUTS = ("xy", "xyz", "xy_neighbours")
_NOT_IN_FORMAT_1: Json = {"revision": 1, "regions": {}}


def atlas_folder(atlas: str | Path) -> Path:
    """The folder of a shipped atlas's name; anything else is taken as a folder."""
    return paths.shipped("precomputed") / atlas if atlas in SHIPPED_ATLASES else Path(atlas)


def load_atlas(atlas: str | Path | Atlas = DEFAULT_ATLAS) -> Atlas:
    """Open an atlas. This runs no code of the atlas's, and needs none of its tables.

    Parameters
    ----------
    atlas : "wide", "paper", or the folder of an atlas. An `Atlas` is returned as it is.

    Example
    -------
    >>> len(occdash.load_atlas("paper").entries)
    91
    """
    if isinstance(atlas, Atlas):
        return atlas
    folder = atlas_folder(atlas)
    if not (folder / "atlas.json").is_file():
        raise InputError(f"There is no atlas {str(atlas)!r}. Give wide, paper, or a folder made by `occdash build`.")
    try:
        index = _read_index(folder)
        with (folder / "arrays.npz").open("rb") as file:
            arrays = dict(np.load(file, allow_pickle=False))
        extras = {stem: _read_json(path) for stem in _EXTRAS if (path := folder / f"{stem}.json").is_file()}
        return _from_parts(index, arrays, extras)
    except InputError:
        raise
    except (OSError, ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"The atlas in {folder} is damaged ({error}). Build it again.") from error


def _is_free_for_atlas(folder: Path) -> bool:
    """Whether a folder holds an atlas, or none of the files of one. An atlas of a newer format is refused."""
    try:
        _read_index(folder)
    except json.JSONDecodeError:
        return (folder / "arrays.npz").exists()  # A damaged atlas may be built again.
    except (FileNotFoundError, KeyError, TypeError):
        names = ("arrays.npz", *(f"{stem}.json" for stem in ("atlas", *_EXTRAS)))
        return not any((folder / name).exists() for name in names)
    return True


ATLAS = Kind("an atlas", _is_free_for_atlas, is_folder=True)


def save_atlas(atlas: Atlas, folder: Path) -> None:
    profiles = [entry.profile for entry in atlas.entries]
    arrays = {name: np.array([getattr(profile, name) for profile in profiles]) for name in ARRAY_FIELDS}
    arrays |= _portrait_arrays(atlas.entries)
    for name, atlas_map in atlas.maps.items():
        arrays |= {f"{name}.{key}": points for key in _LAYOUTS if (points := getattr(atlas_map, key)) is not None}
    index = {
        "format": FORMAT,
        "name": atlas.name,
        "revision": atlas.revision,
        "protocol": atlas.protocol.to_json(),
        "maps": {name: {key: getattr(found, key) for key in _MAP_FIGURES} for name, found in atlas.maps.items()},
        "regions": {name: list(map(asdict, found.regions)) for name, found in atlas.maps.items()},
        "left_out": dict(atlas.left_out),
        "problems": [
            {field.name: getattr(entry, field.name) for field in fields(Identity)}
            | {key: getattr(entry.profile, key) for key in _COUNTS}
            for entry in atlas.entries
        ],
        "probe": atlas.probe.to_json(),
    }
    packed = io.BytesIO()
    np.savez_compressed(packed, allow_pickle=False, **arrays)
    contents = {"arrays.npz": packed.getvalue(), "atlas.json": _json_bytes(index)}
    contents |= {f"{stem}.json": _json_bytes(extra) for stem, extra in atlas.extras.items()}
    write_files(folder, contents, ATLAS)
    for stem in set(_EXTRAS) - set(atlas.extras):  # they were computed on the atlas that was here before
        (folder / f"{stem}.json").unlink(missing_ok=True)


def _read_index(folder: Path) -> Json:
    index = _read_json(folder / "atlas.json")
    if index["format"] > FORMAT:
        raise InputError(f"The atlas in {folder} has format {index['format']}, from a newer occdash. Please upgrade.")
    return _NOT_IN_FORMAT_1 | index


def _from_parts(index: Json, arrays: dict[str, Floats], extras: dict[str, Json]) -> Atlas:
    protocol = Protocol.from_json(index["protocol"])
    entries = []
    portraits = _portraits(arrays) or [None] * len(index["problems"])
    for problem, portrait, *values in zip(
        index["problems"], portraits, *(arrays[name] for name in ARRAY_FIELDS), strict=True
    ):
        measured = {key: problem.pop(key) for key in _COUNTS} | dict(zip(ARRAY_FIELDS, values, strict=True))
        entries.append(Entry(**problem, profile=Profile(protocol.names, **measured), portrait=portrait))
    maps = {}
    for name, figures in index["maps"].items():
        members = tuple(entry for entry in entries if name in entry.profile.maps)
        layouts: Json = {key: arrays[f"{name}.{key}"] for key in _LAYOUTS if f"{name}.{key}" in arrays}
        regions = tuple(Region(**item | {"rows": tuple(item["rows"])}) for item in index["regions"].get(name, ()))
        found = AtlasMap(name, protocol, members, regions=regions, **layouts, **figures)
        maps[name] = renamed(found) if index["format"] == 2 else found
    probe = Profile.from_json(index["probe"])
    return Atlas(index["name"], protocol, tuple(entries), maps, probe, index["left_out"], extras, index["revision"])


def _portrait_arrays(entries: tuple[Entry, ...]) -> Json:
    """All the portraits' bytes in a row, and where each ends."""
    packed = [entry.portrait.packed if entry.portrait else b"" for entry in entries]
    return {"portraits": np.frombuffer(b"".join(packed), np.uint8), "portrait_ends": np.cumsum(list(map(len, packed)))}


def _portraits(arrays: Json) -> list[Portrait | None]:
    if "portraits" not in arrays:
        return []
    parts = np.split(arrays["portraits"], arrays["portrait_ends"][:-1])
    return [Portrait(part.tobytes()) if len(part) else None for part in parts]


def _read_json(path: Path) -> Json:
    data: Json = json.loads(path.read_bytes())
    return data


def _json_bytes(data: Json) -> bytes:
    return json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode() + b"\n"
