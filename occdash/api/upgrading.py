"""`upgrade`: give an atlas of an earlier release what today's atlases have, without fitting a detector."""

from dataclasses import replace
from pathlib import Path

from occdash.atlas.assemble import without_gaps
from occdash.atlas.atlas import Atlas
from occdash.atlas.files import atlas_folder, load_atlas, save_atlas
from occdash.atlas.regions import with_regions
from occdash.atlas.sources import origin_of


def upgrade(atlas: str | Path, out: str | Path | None = None) -> Atlas:
    """Add regions, the layout that keeps neighbours together, and the origin of the catalogue's problems.

    It needs no table and fits no detector. No problem moves, so what was placed on the atlas stays valid.

    Parameters
    ----------
    atlas : the folder of the atlas.
    out : the folder for the result. By default the atlas is changed where it is.

    Example
    -------
    >>> [region.name for region in occdash.upgrade("our-atlas").map().regions]
    """
    old = load_atlas(atlas)
    entries = {entry.id: replace(entry, origin=origin_of(entry)) for entry in old.entries}
    maps = {
        name: with_regions(
            replace(found, entries=tuple(entries[problem] for problem in found.index)), without_gaps(found.distances)
        )
        for name, found in old.maps.items()
    }
    new = replace(old, entries=tuple(entries.values()), maps=maps)
    save_atlas(new, atlas_folder(atlas) if out is None else Path(out))
    return new
