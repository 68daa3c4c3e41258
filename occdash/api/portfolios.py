"""`portfolio`: the few detectors that cover an atlas."""

from pathlib import Path
from typing import Unpack

from occdash.api.suites import atlas_for
from occdash.atlas.atlas import Atlas
from occdash.atlas.portfolio import Candidates, Portfolio
from occdash.atlas.suites.gathering import Gatherer, SuiteLike
from occdash.atlas.suites.selection import Filters, Selection


def portfolio(
    n: int,
    atlas: str | Path | Atlas | None = None,
    *,
    problems: SuiteLike | None = None,
    data_dir: str | Path | None = None,
    **filters: Unpack[Filters],
) -> Portfolio:
    """The `n` detectors that together come closest to each problem's best, from the results that an atlas holds.

    Parameters
    ----------
    n : how many, from 1 to the number of the atlas's detectors.
    atlas : "wide", "paper", or your own. By default that of a given `Suite`, or else "wide".
    problems : choose for only these: a `Suite`, ids, a file of ids, "adbench" or "paper", or a list of any of them.
    data_dir : the catalogue's tables, where a named suite has yet to be placed on your atlas.
    **filters : choose for only some problems: `origin`, `domain`, `min_rows` and so on, as in `compare`.

    Example
    -------
    >>> occdash.portfolio(5, max_rows=100).detectors
    """
    selection = Selection.of(**filters)
    loaded = atlas_for(atlas, problems)
    suite = None if problems is None else Gatherer(loaded, None if data_dir is None else Path(data_dir)).suite(problems)
    return Portfolio.of(Candidates.on(selection.entries(loaded, suite), loaded.detectors), n)
