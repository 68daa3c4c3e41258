"""The preview task: what the upload dialog shows of a table, with suggestions for what the user has left open."""

from dataclasses import asdict, replace

from occdash.data.choices import Choices
from occdash.data.labels import read_labels, suggest_label, suggest_targets
from occdash.data.preview import Preview, preview
from occdash.data.table import ReadOptions
from occdash.jobs.work import Work

_FIRST_COLUMNS, _LAST_COLUMNS = 200, 20


def preview_upload(work: Work) -> None:
    options, stated = ReadOptions.from_json(work.question["options"]), work.question["choices"]
    table, choices = work.table(options), Choices.from_json(stated)
    if "label" not in stated:
        choices = replace(choices, label=suggest_label(table))
    if "targets" not in stated:
        choices = replace(choices, targets=suggest_targets(read_labels(table, choices)))
    seen = preview(table, choices, work.limits)
    shown = _worth_showing(seen)
    work.job.save_result(
        {
            "settings": {"options": options.to_json(), "choices": choices.to_json()},
            "suggested": "targets" not in stated,
            "preview": replace(seen, columns=(), head=()).to_json(),
            "column_count": len(seen.columns),
            "columns": [asdict(seen.columns[index]) | {"index": index} for index in shown],
            "head": [[row[index] for index in shown] for row in seen.head],
        }
    )


def _worth_showing(seen: Preview) -> list[int]:
    """The label first. Of a very wide table: both ends, and the columns that are more than plain numbers."""
    roles = [column.role for column in seen.columns]
    every = range(len(roles))
    chosen = [index for index in every if roles[index] in ("label", "time", "group")]
    unusual = [index for index in every if roles[index] != "number"][:_FIRST_COLUMNS]
    shown = {*chosen, *unusual, *every[:_FIRST_COLUMNS], *every[-_LAST_COLUMNS:]}
    return sorted(shown, key=lambda index: (roles[index] != "label", index))
