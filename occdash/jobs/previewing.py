"""The preview task: what the upload dialog shows of a table, with suggestions for what the user has left open."""

import re
from contextlib import ExitStack, suppress
from dataclasses import asdict, replace

from occdash.arrays import Json
from occdash.errors import InputError
from occdash.jobs.context import Work
from occdash.jobs.state import JobProgress
from occdash.notices import Notice
from occdash.tables.choices import Choices
from occdash.tables.columns.labels import Labels, names_faults, read_labels, suggest_label, suggest_targets
from occdash.tables.columns.roles import FEATURE_ROLES
from occdash.tables.formats.archives import tables_in
from occdash.tables.preview import Preview, preview
from occdash.tables.reading import explained
from occdash.tables.table import EmptySheet, ReadOptions, Table, counted, listed

_FIRST_COLUMNS, _LAST_COLUMNS = 200, 20
_SAYS_NORMAL = re.compile(r"(?<![a-z])(normal|train(ing)?|good|healthy|baseline|clean|reference|ok)(?![a-z])", re.I)


def preview_upload(work: Work) -> None:
    if members := _unpacked(work):
        work.job.save_result({"members": members})
        return
    options, earlier = ReadOptions.from_json(work.question["options"]), None
    if "before" in work.question:
        with suppress(InputError):
            earlier = work.table(ReadOptions.from_json(work.question["before"]))
    try:
        table = work.table(options)
    except EmptySheet as error:  # The other sheets are still on offer.
        shown = {"error": str(error), "sheets": list(error.sheets), "sheet": error.sheet, "settings": work.question}
        work.job.save_result(shown)
        return
    asked = {key: value for key, value in work.question.items() if key != "before"}
    asked["choices"] = _respelt(asked["choices"], earlier, table)
    stated = _still_applying(table, asked["choices"])
    start, choices = _completed(table, stated, work.question.get("start"))
    seen = preview(table, choices, work.limits)
    if start == "labelled" and choices.label is None:
        seen = replace(seen, refusal="Choose the column that says which rows are normal.")
    worth = _worth_showing(seen)
    work.job.save_result(
        {
            "settings": {"options": options.to_json(), "choices": choices.to_json(), "start": start},
            "stated": asked,
            "mixed": mixed_classes(table) if start == "normal" and choices.label is None else None,
            "suggested": "targets" not in stated,
            "preview": replace(seen, columns=(), head=()).to_json(),
            "used": sum(column.role in (*FEATURE_ROLES, "code", "id") for column in seen.columns),
            "column_count": len(seen.columns),
            "columns": [asdict(seen.columns[index]) | {"index": index} for index in worth],
            "head": [[row[index] for index in worth] for row in seen.head],
        }
    )


def _unpacked(work: Work) -> list[Json]:
    """The tables of an archive that holds several: each one's `name`, and its `file` beside the job or a `refusal`."""
    path = work.upload.path
    with ExitStack() as stack:
        with explained(path):
            members = stack.enter_context(tables_in(path, work.limits))
        found: list[Json] = []
        for number, member in enumerate(members if len(members) > 1 else ()):
            work.report(JobProgress(f"Unpacking table {number + 1} of {len(members)}"))
            is_unique = sum(other.name == member.name for other in members) == 1
            name = (member.name if is_unique else member.path)[-200:]
            try:
                member.unpack(work.job.folder / f"member-{number}", work.limits)
                found.append({"name": name, "file": f"member-{number}"})
            except InputError as error:
                found.append({"name": name, "refusal": str(error)})
    return found


def mixed_classes(table: Table) -> Notice | None:
    """For rows that are said to be all normal, where a column of theirs says otherwise."""
    if (label := suggest_label(table)) is None or not (normal := _normal_classes(read_labels(table, Choices(label)))):
        return None
    labels = read_labels(table, Choices(label, normal))
    rows = int(labels.is_outlier.sum())
    return Notice(
        f"“{label}” marks {counted(rows, 'row')} as {listed(labels.names(target=False), 3)}, yet every row counts as "
        "normal, so the model will not flag rows like those. If they are outliers, use that column as the label.",
        "label",
        columns=[label],
    )


def _respelt(stated: Json, earlier: Table | None, table: Table) -> Json:
    """In another encoding, the same columns and classes have other names."""
    if earlier is None or earlier.frame.shape != table.frame.shape:
        return stated
    names, respelt = dict(zip(earlier.columns, table.columns, strict=True)), dict(stated)
    for role in {"label", "time", "group"} & stated.keys():
        respelt[role] = names.get(stated[role], stated[role])
    for role in {"keep", "drop"} & stated.keys():
        respelt[role] = [names.get(name, name) for name in stated[role]]
    if stated.get("targets") and (label := stated.get("label", suggest_label(earlier))) in names:
        old, new = earlier.categories(label), table.categories(names[label])
        pairs = set(zip(old.codes.tolist(), new.codes.tolist(), strict=True))
        classes = {old.names[was]: new.names[now] for was, now in pairs if min(was, now) >= 0}
        respelt |= {"label": names[label], "targets": [classes.get(name, name) for name in stated["targets"]]}
    return respelt


def _still_applying(table: Table, stated: Json) -> Json:
    """Read in another way, a file may have other columns and classes than the choices name."""
    kept = dict(stated)
    for role in ("label", "time", "group"):
        if kept.get(role) is not None and table.lookup(kept[role]) is None:
            del kept[role]
    for role in ("keep", "drop"):
        kept[role] = [name for name in kept.get(role, ()) if table.lookup(name)]
    if kept.get("targets"):
        label = kept.get("label", suggest_label(table))
        if not read_labels(table, Choices(label, tuple(kept["targets"]))).is_target.any():
            del kept["targets"]
    return kept


def _completed(table: Table, stated: Json, start: str | None) -> tuple[str, Choices]:
    """Where the user starts from, and the choices, with a suggestion for a label that was not stated.

    Whether the rows are a log is left open, so that it is decided as the commands decide it.
    """
    choices, label = Choices.from_json(stated), stated.get("label", suggest_label(table))
    labels = read_labels(table, Choices(label))
    if start is None:
        start = "labelled" if label else "normal" if _SAYS_NORMAL.search(table.name) else "unknown"
    if start == "labelled":
        choices = replace(choices, label=label, targets=tuple(stated.get("targets", suggest_targets(labels))))
    elif start == "normal" and label and label not in choices.keep and (normal := _normal_classes(labels)):
        choices = replace(choices, label=label, targets=tuple(stated.get("targets", normal)))
    else:
        # A label that is not used as one would give the answer away as a feature.
        unused = (label,) if label and label not in (*choices.keep, *choices.drop) else ()
        choices = replace(choices, label=None, targets=(), drop=(*choices.drop, *unused))
    roles = (choices.label, choices.time, choices.group)
    return start, replace(choices, keep=tuple(name for name in choices.keep if name not in roles))


def _normal_classes(labels: Labels) -> tuple[str, ...]:
    """Of rows that are said to be normal, where their label marks some as faulty. Otherwise none."""
    normal = suggest_targets(labels)
    return normal if names_faults(labels) and any(count.name not in normal for count in labels.classes) else ()


def _worth_showing(seen: Preview) -> list[int]:
    """The label first. Of a very wide table: both ends, and the columns that are more than plain numbers."""
    roles = [column.role for column in seen.columns]
    every = range(len(roles))
    chosen = [index for index in every if roles[index] in ("label", "time", "group")]
    unusual = [index for index in every if roles[index] != "number"][:_FIRST_COLUMNS]
    shown = {*chosen, *unusual, *every[:_FIRST_COLUMNS], *every[-_LAST_COLUMNS:]}
    return sorted(shown, key=lambda index: (roles[index] != "label", index))
