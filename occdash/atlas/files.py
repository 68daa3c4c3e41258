"""An atlas on disk: atlas.json, and arrays.npz with plain arrays. Opening one never loads code."""

import io
import json
import zipfile
from collections.abc import Sequence
from dataclasses import asdict, fields
from hashlib import sha256
from pathlib import Path

import numpy as np

from occdash import paths
from occdash.arrays import Floats, Json
from occdash.atlas.assemble import make_map, map_distances
from occdash.atlas.atlas import Atlas, AtlasMap, Entry, Identity
from occdash.atlas.portraits import Portrait
from occdash.atlas.profile import ARRAY_FIELDS, MAPS, MapName, Profile
from occdash.errors import InputError
from occdash.method.neighbourhoods import neighbour_layout
from occdash.method.protocol import Protocol
from occdash.method.unfolding import Unfolding
from occdash.store.cache import Arrays, cache_key, read_cached, write_cached
from occdash.store.kinds import Kind
from occdash.store.writing import write_files

FORMAT = 4
SHIPPED_ATLASES = ("wide", "paper")
DEFAULT_ATLAS = "wide"
_EXTRAS = ("advice", "gains", "traces")
_COUNTS = ("targets", "targets_used", "outliers", "outliers_used", "features", "failures")
_MAP_FIGURES = ("stress_2d", "stress_3d", "remote_distance")
_LAYOUTS = ("xy", "xyz", "xy_neighbours")
_NOT_IN_FORMAT_1: Json = {"revision": 1}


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
    for atlas_map in atlas.maps.values():
        arrays |= _layouts(atlas_map)
    index = {
        "format": FORMAT,
        "name": atlas.name,
        "revision": atlas.revision,
        "protocol": atlas.protocol.to_json(),
        "maps": {name: _figures(atlas_map) for name, atlas_map in atlas.maps.items()},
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
    names = protocol.names
    entries = []
    portraits = _portraits(arrays) or [None] * len(index["problems"])
    for problem, portrait, *values in zip(
        index["problems"], portraits, *(arrays[name] for name in ARRAY_FIELDS), strict=True
    ):
        measured = {key: problem.pop(key) for key in _COUNTS} | dict(zip(ARRAY_FIELDS, values, strict=True))
        entries.append(Entry(**problem, profile=Profile(names, **measured), portrait=portrait))
    if index["format"] < FORMAT:
        index, arrays = _with_added_layouts(index, arrays, protocol, entries)
    maps = {}
    for name in (name for name in MAPS if name in index["maps"]):
        stored = index["maps"][name]
        parts: Json = {key: arrays[f"{name}.{key}"] for key in _LAYOUTS} | {key: stored[key] for key in _MAP_FIGURES}
        unfolding = Unfolding(**stored["unfolding"]) if "unfolding" in stored else None
        maps[name] = AtlasMap(name, protocol, _members(name, entries), unfolding=unfolding, **parts)
    probe = Profile.from_json(index["probe"])
    return Atlas(index["name"], protocol, tuple(entries), maps, probe, index["left_out"], extras, index["revision"])


def _members(name: MapName, entries: Sequence[Entry]) -> tuple[Entry, ...]:
    return tuple(entry for entry in entries if name in entry.profile.maps)


def _layouts(atlas_map: AtlasMap) -> dict[str, Floats]:
    return {f"{atlas_map.name}.{key}": getattr(atlas_map, key) for key in _LAYOUTS}


def _figures(atlas_map: AtlasMap) -> Json:
    figures = {key: getattr(atlas_map, key) for key in _MAP_FIGURES}
    return figures | ({"unfolding": asdict(atlas_map.unfolding)} if atlas_map.unfolding else {})


def _with_added_layouts(
    index: Json, arrays: dict[str, Floats], protocol: Protocol, entries: Sequence[Entry]
) -> tuple[Json, dict[str, Floats]]:
    """An earlier format's parts, with what it lacks. Laying that out can take seconds, so it is kept in the cache."""
    measured = sha256(b"".join(arrays[name].tobytes() for name in ARRAY_FIELDS)).hexdigest()
    key = cache_key("layouts", FORMAT, index, [entry.profile.sample_size for entry in entries], measured)
    if (added := read_cached([key]).get(key)) is None:
        added = _missing_layouts(index, arrays, protocol, entries)
        write_cached({key: added})
    layouts = dict(added)
    maps = index["maps"] | json.loads(str(layouts.pop("maps")))
    return index | {"maps": maps}, arrays | layouts


def _missing_layouts(index: Json, arrays: dict[str, Floats], protocol: Protocol, entries: Sequence[Entry]) -> Arrays:
    """Formats 1 to 3 have no unfolded map, and format 1 has no neighbour layouts. "maps" holds new figures as JSON."""
    added: dict[str, Floats] = {}
    figures = {}
    for name in index["maps"]:
        if f"{name}.xy_neighbours" not in arrays:
            distances, _ = map_distances(name, protocol, [entry.profile for entry in _members(name, entries)])
            added[f"{name}.xy_neighbours"] = neighbour_layout(distances, arrays[f"{name}.xy"])
    if "all-rows" in index["maps"]:
        unfolded = make_map("unfolded", protocol, _members("unfolded", entries))
        added |= _layouts(unfolded)
        figures["unfolded"] = _figures(unfolded)
    return {**added, "maps": np.array(json.dumps(figures))}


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
