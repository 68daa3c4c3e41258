"""`upgrade`: give an atlas of an earlier release what today's atlases have, without fitting a detector."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from occdash.atlas.atlas import Atlas, AtlasMap, Entry
from occdash.atlas.files import atlas_folder, load_atlas, save_atlas
from occdash.atlas.portraits import portrait_of
from occdash.atlas.sources import origin_of, problem_of
from occdash.errors import InputError


def upgrade(
    atlas: str | Path,
    out: str | Path | None = None,
    *,
    data_dir: str | Path | None = None,
    report: Callable[[str], None] = lambda line: None,
) -> Atlas:
    """Store an older atlas in today's format, with the unfolded map, the catalogue's origins, and portraits.

    It fits no detector, and only portraits need the tables. No problem moves, so what was placed stays valid.

    Parameters
    ----------
    atlas : the folder of the atlas.
    out : the folder for the result. By default the atlas is changed where it is.
    data_dir : the folder of the tables that the atlas was built from.
    report : called with a line for each problem whose portrait cannot be made from them.

    Example
    -------
    >>> occdash.upgrade("our-atlas", data_dir="tables").map("unfolded")
    """
    old = load_atlas(atlas)
    pictured = old.entries if data_dir is None else _with_portraits(old, Path(data_dir), report)
    entries = {entry.id: replace(entry, origin=origin_of(entry)) for entry in pictured}
    maps = {name: _upgraded(found, entries) for name, found in old.maps.items()}
    new = replace(old, entries=tuple(entries.values()), maps=maps)
    save_atlas(new, atlas_folder(atlas) if out is None else Path(out))
    return new


def _upgraded(old: AtlasMap, entries: dict[str, Entry]) -> AtlasMap:
    return replace(old, entries=tuple(entries[problem] for problem in old.index))


def _with_portraits(atlas: Atlas, data_dir: Path, report: Callable[[str], None]) -> Iterator[Entry]:
    for entry in atlas.entries:
        try:
            yield entry if entry.portrait else _with_portrait(entry, atlas, data_dir)
        except InputError as error:
            report(f"{entry.id} gets no portrait. {error}")
            yield entry


def _with_portrait(entry: Entry, atlas: Atlas, data_dir: Path) -> Entry:
    problem, then = problem_of(entry, data_dir), entry.profile
    if (len(problem.targets), len(problem.outliers), problem.features) != (then.targets, then.outliers, then.features):
        raise InputError(f"{entry.source} now gives other rows or features than it did. Build the atlas again.")
    return replace(entry, portrait=portrait_of(problem, atlas.protocol.scaling))
