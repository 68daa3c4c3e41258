"""`pick`, `cover` and `load_problem`: making a benchmark of an atlas's problems."""

from collections.abc import Callable, Sequence
from numbers import Integral
from pathlib import Path
from typing import Unpack

from occdash.api.building import manifest_for_many
from occdash.api.cluster import on_cluster
from occdash.atlas.atlas import Atlas
from occdash.atlas.files import DEFAULT_ATLAS, load_atlas
from occdash.atlas.rows import ProblemRows, rows_of
from occdash.atlas.suites import named
from occdash.atlas.suites.coverage import Coverage, common_ground
from occdash.atlas.suites.gathering import Gatherer, SuiteLike, unknown_id
from occdash.atlas.suites.picking import Picked, picked
from occdash.atlas.suites.selection import Filters, Selection
from occdash.atlas.suites.suite import Suite
from occdash.atlas.suites.text import as_text
from occdash.detectors.plugin import Plugins
from occdash.errors import InputError
from occdash.tables.table import ReadOptions


class Covered(Coverage):
    """What `cover` found. Printing it gives the command's text. Every share counts each family once.

    Attributes
    ----------
    suite : the `Suite`, which `pick` can add to and `compare` can use.
    regions : each `region`, with the suite's `ids` in it, its `share` of the atlas, and how much of it is `nearby`.
    missed : the names of the regions that hold none of the suite.
    nearby : the share of the atlas that has one of the suite's problems nearby.
    ranking : each `detector`'s `place` and mean `auc` on the suite, and its `atlas_place` and `atlas_auc`.
    agreement : the share of pairs of detectors that are in the same order on both.
    auc_gap : how far a detector's two mean AUCs typically are apart.

    Example
    -------
    >>> occdash.cover("adbench").missed
    """

    def __repr__(self) -> str:
        return as_text(self)


def pick(
    n: int,
    atlas: str | Path | Atlas | None = None,
    *,
    add_to: SuiteLike | None = None,
    data_dir: str | Path | None = None,
    **filters: Unpack[Filters],
) -> Picked:
    """Problems that stand for an atlas: always the same, and at most one of a family while others are left.

    Parameters
    ----------
    n : how many to pick.
    atlas : "wide", "paper", or your own. By default that of a given `Suite`, or else "wide".
    add_to : a suite as for `cover`, whose gaps the `n` are to fill. The result holds both.
    data_dir : the catalogue's tables, where a named suite has yet to be placed on your atlas.
    **filters : stand for only some problems: `origin`, `domain`, `min_rows` and so on, as in `compare`.

    Example
    -------
    >>> suite = occdash.pick(20, origin="real")
    >>> suite.ids, suite.error
    """
    if isinstance(n, bool) or not isinstance(n, Integral) or n < 1:
        raise InputError(f"The number to pick must be a whole number from 1, not {n!r}.")
    selection, loaded = Selection.of(**filters), atlas_for(atlas, add_to)
    given = Suite("", loaded, ()) if add_to is None else Gatherer(loaded, _path(data_dir)).suite(add_to)
    return picked(int(n), selection.entries(loaded), given)


def cover(
    suite: SuiteLike,
    atlas: str | Path | Atlas | None = None,
    *,
    label: str | Sequence[str] | None = None,
    target: str | float | Sequence[str | float] = (),
    drop: str | Sequence[str] = (),
    each_class: bool = False,
    options: ReadOptions | None = None,
    data_dir: str | Path | None = None,
    plugins: Plugins | None = None,
    scheduler: str | None = None,
    jobs: int = -1,
    report: Callable[[str], None] = lambda line: None,
    **filters: Unpack[Filters],
) -> Covered:
    """Where a suite lies on an atlas, what it misses, and how its ranking of the detectors differs.

    Parameters
    ----------
    suite : "adbench", "paper", ids, a file of ids, a `Suite`, a folder of tables, or a list of any of them.
        A folder's tables are placed on the atlas, which stays as it is. A stopped run resumes.
    atlas : "wide", "paper", or your own. By default that of a given `Suite`, or else "wide".
    label, target, drop, each_class, options : for a folder's tables, as in `build`.
    data_dir : the catalogue's tables, where a named suite has yet to be placed on your atlas.
    plugins : those with which your atlas was built.
    scheduler, jobs, report : as in `build`.
    **filters : set the suite against only some problems: `origin`, `domain`, `min_rows` and so on, as in `compare`.

    Example
    -------
    >>> covered = occdash.cover("tables", label="state", target="good")
    >>> occdash.pick(5, add_to=covered.suite).added
    """
    selection, loaded = Selection.of(**filters), atlas_for(atlas, suite)
    whole = selection.entries(loaded) if str(selection) else loaded.entries
    manifest = manifest_for_many(options, each_class, label=label, target=target, drop=drop)
    with on_cluster(scheduler, plugins):
        found = Gatherer(loaded, _path(data_dir), manifest, plugins, jobs, report).suite(suite)
    return Covered(found, *common_ground(found, whole))


def load_problem(id: str, atlas: str | Path | Atlas = DEFAULT_ATLAS, data_dir: str | Path | None = None) -> ProblemRows:
    """All of a problem's rows as the atlas read them: `targets`, `outliers` and `frame`, with `credit` and `licence`.

    Parameters
    ----------
    id : of a problem of the atlas, or of ADBench, such as "adbench.cardio".
    atlas : "wide", "paper", or your own. "paper" leaves out rows with a blank.
    data_dir : the folder of the tables. Without it, the table is downloaded once, and its checksum verified.

    Example
    -------
    >>> iris = occdash.load_problem("iris.iris-setosa")
    >>> iris.targets.shape, iris.credit
    """
    loaded = load_atlas(atlas)
    if entry := loaded.by_id.get(id):
        return rows_of(entry, _path(data_dir))
    for identity in named.identities("adbench", loaded):
        if identity.id == id:
            return rows_of(identity, _path(data_dir))
    raise InputError(unknown_id(str(id), loaded))


def atlas_for(atlas: str | Path | Atlas | None, suite: SuiteLike | None) -> Atlas:
    """The atlas that was asked for, or else that of a `Suite`, or else the default."""
    return load_atlas(atlas or (suite.atlas if isinstance(suite, Suite) else DEFAULT_ATLAS))


def _path(folder: str | Path | None) -> Path | None:
    return None if folder is None else Path(folder)
