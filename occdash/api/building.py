"""`build`: an atlas of the catalogue, or of a user's own tables."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Unpack

import numpy as np

from occdash.api.cluster import on_cluster
from occdash.atlas.atlas import Atlas, Identity
from occdash.atlas.build import build_atlas
from occdash.atlas.files import ATLAS, SHIPPED_ATLASES, save_atlas
from occdash.atlas.paper_traces import with_paper_traces
from occdash.atlas.sources import Candidate, TableSource, catalogue_tables, distinct_ids, folder_tables
from occdash.atlas.summary import HOME_GROUND, leaderboard, shortfalls
from occdash.detectors.plugin import Plugins
from occdash.detectors.registry import is_built_in
from occdash.errors import InputError
from occdash.method.protocol import PAPER, WIDE
from occdash.scoring.inputs import ColumnOptions, TableLike, to_choices, to_prepared
from occdash.store.writing import check_target
from occdash.tables.manifest import Manifest
from occdash.tables.table import ReadOptions, counted


def build(
    source: str | Path | Mapping[str, TableLike],
    out: str | Path | None = None,
    *,
    data_dir: str | Path | None = None,
    each_class: bool = False,
    options: ReadOptions | None = None,
    plugins: Plugins | None = None,
    scheduler: str | None = None,
    jobs: int = -1,
    report: Callable[[str], None] = lambda line: None,
    **columns: Unpack[ColumnOptions],
) -> Atlas:
    """Run every detector on many tables, and map them. A build that was stopped resumes where it was.

    Parameters
    ----------
    source : "paper", "wide", a folder of tables, or a dictionary of DataFrames or arrays by name.
    out : the folder to save the atlas in. Without it, the atlas is only returned.
    data_dir : the catalogue's tables, for "paper" and "wide". Without it, they are downloaded.
    each_class : make every class of each table in a folder the target in turn.
    options : how to read a folder's tables, where that is not to be detected.
    plugins : more detectors, as scikit-learn or PyOD estimators by name.
    scheduler : the address of a dask.distributed cluster to run on.
    jobs : the number of worker processes; -1 is one for each core.
    report : called with a line of progress for each problem.
    **columns : `label`, `target` and the other roles of your tables' columns, as in `fit`. For a folder, `label` may
        be a list of names. Each table then uses the label and the targets that it has.

    Example
    -------
    >>> atlas = occdash.build("tables", "our-atlas", label="state", each_class=True)
    >>> occdash.place("pumps.csv", label="state", target="good", atlas=atlas)
    """
    if out is not None:
        check_target(out, ATLAS)
    data_dir = None if data_dir is None else Path(data_dir)
    if isinstance(source, Mapping):
        if each_class:
            raise InputError(
                "each_class is for a folder of tables. With a dictionary, give each problem its own entry."
            )
        name, tables = Path(out or "own").resolve().name, _given_tables(source, columns)
    elif isinstance(source, str) and source in SHIPPED_ATLASES:
        name, tables = source, catalogue_tables(source, data_dir)
    else:
        defaults = manifest_for_many(options, each_class, **columns)
        name, tables = Path(source).resolve().name, folder_tables(Path(source), defaults)
    with on_cluster(scheduler, plugins):
        atlas = build_atlas(
            name, tables, PAPER if source == "paper" else WIDE, plugins=plugins, jobs=jobs, report=report
        )
        if source == "paper":
            atlas = with_paper_traces(atlas, data_dir, plugins, jobs, report)
    if out is not None:
        save_atlas(atlas, Path(out))
    return atlas


def manifest_for_many(options: ReadOptions | None, each_class: bool, **columns: Unpack[ColumnOptions]) -> Manifest:
    """For tables in files, where `label` is the name of a column or several to choose from."""
    label = columns.pop("label", None)
    labels = () if label is None else tuple(map(str, np.atleast_1d(label)))
    return Manifest(options or ReadOptions(), to_choices(**columns), each_class, labels=labels)


def atlas_as_text(atlas: Atlas) -> str:
    """What `occdash build` prints: the maps, what was left out, and where each plugin wins and loses."""
    lines = [f"The atlas {atlas.name} has {len(atlas.entries)} problems and {len(atlas.detectors)} detectors."]
    for found in atlas.maps.values():
        stress = f"stress {found.stress_2d:.3f} in 2D and {found.stress_3d:.3f} in 3D"
        lines.append(
            f"  {found.name}: {len(found.entries)} problems in {counted(len(found.regions), 'region')}, {stress}"
        )
    if lacking := sum(entry.portrait is None for entry in atlas.entries):
        lines.append(f"Without a portrait: {counted(lacking, 'problem')}. `upgrade --data-dir` adds them.")
    lines += [f"Left out {problem}: {reason}" for problem, reason in atlas.left_out.items()]
    judged = [entry for entry in atlas.entries if entry.profile.mean_auc is not None]
    for rank, standing in enumerate(leaderboard(judged), 1):
        if not is_built_in(standing.detector):
            below = shortfalls([entry.profile for entry in judged])[:, atlas.detectors.index(standing.detector)]
            ranked = [f"{judged[row].id} ({below[row]:.3f})" for row in below.argsort(kind="stable")]
            lines += [
                f"{standing.detector} is number {rank} of {len(atlas.detectors)}, with a mean AUC of "
                f"{standing.mean_auc:.3f}. With each family counted once, it ran on {standing.coverage:.0%} of the "
                f"problems, and is within "
                f"{HOME_GROUND} of the best on {standing.home_ground:.0%}.",
                f"  least shortfall: {', '.join(ranked[:3])}",
                f"  most shortfall: {', '.join(ranked[:-4:-1])}",
            ]
    return "\n".join(lines)


def _given_tables(tables: Mapping[str, TableLike], columns: ColumnOptions) -> list[TableSource]:
    def table(name: str, problem_id: str) -> TableSource:
        identity = Identity(problem_id, str(name), family=problem_id)
        return lambda: [Candidate(identity, lambda: to_prepared(tables[name], **columns).problem)]

    return list(map(table, tables, distinct_ids(map(str, tables))))
