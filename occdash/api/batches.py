"""`score --model`: several files through one saved model, as a nightly job runs it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import TextIO

import pandas as pd

from occdash.arrays import Json
from occdash.errors import InputError
from occdash.scoring.models.flagging import DEFAULT_FALSE_ALARM
from occdash.scoring.models.model import Model
from occdash.scoring.models.summary import ScoreSummary
from occdash.tables.export import write_chunk
from occdash.tables.reading import Chunk
from occdash.tables.table import ReadOptions, listed


def score_files(
    model: Model,
    paths: Sequence[Path],
    out: TextIO,
    options: ReadOptions | None = None,
    false_alarm: float = DEFAULT_FALSE_ALARM,
    false_discovery: float | None = None,
    on_progress: Callable[[int], None] = lambda rows: None,
) -> Iterator[ScoreSummary]:
    """Each file is a batch of its own. Several make one CSV, in the first's columns and with a column `file`."""
    columns: list[str] = []
    lost: dict[str, None] = {}

    def write(path: Path, chunk: Chunk, added: pd.DataFrame) -> None:
        is_first = not columns
        columns[:] = columns or chunk.table.columns
        if chunk.table.columns != columns:
            names = [chunk.table.lookup(name) for name in columns]
            lost.update(dict.fromkeys(name for name in chunk.table.columns if name not in names))
            chunk = Chunk(replace(chunk.table, frame=chunk.as_written.reindex(columns=names).set_axis(columns, axis=1)))
        write_chunk(chunk, added.assign(file=str(path)) if len(paths) > 1 else added, out, is_first)

    for path in paths:
        lost.clear()
        try:
            summary = model.write(
                partial(model.read, path, options), partial(write, path), false_alarm, false_discovery, on_progress
            )
        except InputError as error:
            raise InputError(str(error) if str(path) in str(error) else f"{path}: {error}") from error
        notes = [f"The output lacks {listed(list(lost))}, since the first file has no such column."] if lost else []
        yield replace(summary, warnings=(*summary.warnings, *notes))


def summary_json(summaries: Sequence[tuple[Path, ScoreSummary]]) -> Json:
    """What `--summary` writes: the totals, and the same for each file."""
    counts = ("rows", "scored", "flagged")
    files = [
        {"file": str(path), **{key: getattr(summary, key) for key in (*counts, "false_alarm", "warnings")}}
        | {"episodes": [asdict(episode) for episode in summary.episodes]}
        for path, summary in summaries
    ]
    return {
        "detector": summaries[0][1].detector,
        "false_discovery": summaries[0][1].false_discovery,
        **{key: sum(file[key] for file in files) for key in counts},
        "warnings": list(dict.fromkeys(warning for _, summary in summaries for warning in summary.warnings)),
        "files": files,
    }
