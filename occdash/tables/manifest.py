"""A folder of a user's own tables, and the small TOML file beside a table that says how to use it."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Self

from occdash.arrays import Json
from occdash.errors import InputError
from occdash.notices import Notice
from occdash.tables.choices import Choices
from occdash.tables.columns.labels import read_labels, suggest_label
from occdash.tables.preparation import prepare
from occdash.tables.preview import preview
from occdash.tables.problem import Problem
from occdash.tables.reading import read_table
from occdash.tables.table import ReadOptions, Table, listed

_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".parquet", ".arff", ".mat", ".npz", ".jsonl", ".zip")
_PACKED = (".gz", ".bz2", ".xz")
_LISTS = ("target", "keep", "drop")
_ORIGINS = ("classes", "observed", "staged", "simulated", "outcome")
_TYPES = {"each_class": bool, "header": bool, "skip_rows": int}


@dataclass(frozen=True)
class Manifest:
    """How to read and label one table. With `each_class`, every class is the target of a problem in turn.

    One that serves many tables offers them `labels`, and the targets of its `choices`: see `settled_for`.
    """

    options: ReadOptions = field(default_factory=ReadOptions)
    choices: Choices = field(default_factory=Choices)
    each_class: bool = False
    name: str = ""
    family: str = ""
    domain: str = ""
    credit: str = ""
    origin: str = ""
    labels: tuple[str, ...] = ()

    def settled_for(self, table: Table) -> Self:
        """With the one of `labels` that the table has, and with those of the targets that it has there.

        Of several such columns, the first that holds a target is taken. A table with none has only normal rows.
        """
        if not self.labels:
            return self
        held = {label: _targets_in(table, label, self.choices.targets) for label in self.labels if table.lookup(label)}
        if not held:
            self._check_unlabelled(table)
            return replace(self, labels=(), each_class=False, choices=replace(self.choices, label=None, targets=()))
        label = max(held, key=lambda label: bool(held[label]))
        choices = replace(self.choices, label=label, targets=held[label] or self.choices.targets)
        is_shared = len(self.labels) > 1 or len(choices.targets) < len(self.choices.targets)
        if is_shared and len(held[label]) > 1 and not read_labels(table, choices).is_outlier.any():
            raise InputError(
                f"Every class of “{label}” is among the targets, some of which may be meant for other tables. "
                "Name this table's own target in a manifest beside it."
            )
        return replace(self, labels=(), choices=choices)

    def choices_for_one(self, table: Table) -> Choices:
        """For a table that is given alone. A single label, and the targets with it, are then meant for it."""
        if len(self.labels) > 1 and any(map(table.lookup, self.labels)):
            return self.settled_for(table).choices
        return replace(self.choices, label=next(iter(self.labels), None))

    def _check_unlabelled(self, table: Table) -> None:
        """A label that was mistyped or forgotten must not make a table's outliers normal, and itself a feature."""
        if (likely := suggest_label(table)) and likely not in (*self.choices.keep, *self.choices.drop):
            question = f"It lacks {listed(self.labels)}, but “{likely}” looks like a label. Name it, or drop it."
            raise InputError(Notice(question, "label", "drop", columns=[likely]))

    def read(self, path: Path) -> Table:
        return read_table(path, self.options)

    def problem(self, table: Table) -> Problem:
        return prepare(table, self.choices).problem

    def by_class(self, table: Table) -> dict[str, Self]:
        """With `each_class`, a manifest for each class of the table; otherwise none."""
        if not self.each_class:
            return {}
        if self.choices.label is None:
            raise InputError("Taking each class in turn needs a label column.")
        names = sorted(found.name for found in preview(table, replace(self.choices, targets=())).classes)
        return {name: replace(self, choices=replace(self.choices, targets=(name,))) for name in names}

    def to_json(self) -> Json:
        return {"options": self.options.to_json(), "choices": self.choices.to_json()}

    @classmethod
    def from_json(cls, data: Json) -> Self:
        return cls(ReadOptions.from_json(data["options"]), Choices.from_json(data["choices"]))


def _targets_in(table: Table, label: str, targets: Sequence[str]) -> tuple[str, ...]:
    return tuple(target for target in targets if read_labels(table, Choices(label, (target,))).is_target.any())


def table_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}. Give paper, wide, or a folder of tables.")
    # Names that start with "~$" are Excel's lock files.
    visible = (path for path in sorted(folder.iterdir()) if path.is_file() and not path.name.startswith((".", "~$")))
    return [path for path in visible if _unpacked(path).suffix.lower() in _SUFFIXES]


def table_stem(path: Path) -> str:
    """The name without its format: "pumps" for pumps.csv and for pumps.csv.gz."""
    return _unpacked(path).stem


def _unpacked(path: Path) -> Path:
    inner = Path(path.stem)
    return inner if path.suffix.lower() in (*_PACKED, ".zip") and inner.suffix.lower() in _SUFFIXES else path


def read_manifest(table: Path, defaults: Manifest) -> Manifest:
    """`defaults`, overridden by pumps.toml for the table pumps.csv."""
    path = table.with_name(f"{table_stem(table)}.toml")
    if not path.is_file():
        return defaults
    try:
        given = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML in UTF-8: {error}") from error
    reading = [option.name for option in fields(ReadOptions)]
    choosing, about = (
        ["label", "time", "group", *_LISTS],
        ["each_class", "name", "family", "domain", "credit", "origin"],
    )
    for key, value in given.items():
        if key not in (known := choosing + about + reading):
            raise InputError(f"{path} has an unknown key {key!r}. The keys are: {', '.join(known)}.")
        if key in _LISTS or (key == "missing_markers" and isinstance(value, list)):
            given[key] = tuple(map(str, value if isinstance(value, list) else [value]))
        elif not isinstance(value, kind := _TYPES.get(key, str)):
            raise InputError(f"In {path}, {key} must be of type {kind.__name__}, not {value!r}.")
    if given.get("origin", _ORIGINS[0]) not in _ORIGINS:
        raise InputError(f"In {path}, origin must be one of: {', '.join(_ORIGINS)}.")
    choices = {"targets" if key == "target" else key: given[key] for key in choosing if key in given}
    if "label" in given:  # the default targets belong to the default label, and an empty label means none
        choices = {"targets": ()} | choices | {"label": given["label"] or None}
    if "target" in given or given.get("label") == "":
        given.setdefault("each_class", False)
    return replace(
        defaults,
        labels=() if "label" in given else defaults.labels,
        options=replace(defaults.options, **{key: given[key] for key in reading if key in given}),
        choices=replace(defaults.choices, **choices),
        **{key: given[key] for key in about if key in given},
    )
