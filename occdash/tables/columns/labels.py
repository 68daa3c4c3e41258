"""The label column: its classes, which of them are targets, and what to suggest."""

import re
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np

from occdash.arrays import Bools
from occdash.errors import InputError
from occdash.notices import Notice, joined
from occdash.tables.cells import LABEL_NAMES, category_key, cell_text
from occdash.tables.choices import Choices
from occdash.tables.table import Table, listed

MAX_CLASSES = 50
EMPTY_LABEL = "(empty)"

_FAULTS = (
    r"outlier|anomal(y|ous)|fraud(ulent)?|fault[y]?|fail(ed|ure)?|defect(ive)?|attack|alarm|bug(gy)?|malware|churn"
)
# The word must end the name, or be followed by one like “type”: a fault count or a target speed is a measurement.
_LABEL_HINT = re.compile(
    rf"(^| )(label|class|target|diagnosis|outcome|species|{_FAULTS})(e?s)?( (type|name|code|flag|found|id|[yn ]+))?$"
)
_STATE_HINT = re.compile(r"(^| )(state|status|result|quality|condition|verdict|health)$")
_NORMAL_NAMES = (
    *("normal", "inlier", "target", "ok", "good", "benign", "healthy", "pass", "passed", "legitimate", "genuine"),
    *("nominal", "no fault", "no failure"),
)
_DENIALS = ("0", "false", "no")
_ODD_NAME = re.compile(rf"{_FAULTS}|bad|nok|ng|abnormal|broken|error|malignant|reject(ed)?")


@dataclass(frozen=True)
class ClassCount:
    name: str
    rows: int
    target: bool


@dataclass(frozen=True, eq=False)
class Labels:
    """The classes, largest first, and which rows are targets and outliers.

    The others are empty rows, or are `unlabelled`: their label is empty, and that was not chosen as a target.
    """

    classes: tuple[ClassCount, ...]
    is_target: Bools
    is_outlier: Bools
    unlabelled: Bools
    column: str = ""

    @property
    def labelled(self) -> Bools:
        return self.is_target | self.is_outlier

    def names(self, target: bool) -> tuple[str, ...]:
        return tuple(count.name for count in self.classes if count.target == target)


def read_labels(table: Table, choices: Choices) -> Labels:
    """The labels as they stand, even if `choices` names no target or an unknown one: see `check_targets`."""
    if choices.label is None:
        return Labels((), ~table.empty, *np.zeros((2, len(table)), dtype=bool))
    categories = table.categories(table.find(choices.label))
    wanted = {_key(target) for target in choices.targets}
    chosen = [code for code, key in enumerate(categories.keys) if key in wanted]
    rows = np.bincount(categories.codes + 1)[1:]
    order = np.argsort(-rows, kind="stable")
    classes = tuple(ClassCount(categories.names[code], int(rows[code]), code in chosen) for code in order.tolist())
    is_target = np.isin(categories.codes, chosen)
    blank = (categories.codes < 0) & ~table.empty
    if EMPTY_LABEL in wanted and blank.any():
        classes = (ClassCount(EMPTY_LABEL, int(blank.sum()), target=True), *classes)
        is_target |= blank
    return Labels(classes, is_target, (categories.codes >= 0) & ~is_target, blank & ~is_target, choices.label)


def check_targets(labels: Labels, choices: Choices) -> None:
    if choices.label is None:
        if choices.targets:
            raise InputError(Notice("A target needs a label column to look for it in.", "label"))
        return
    if not labels.classes:
        raise InputError(f"The label column “{choices.label}” is empty.")
    values = listed([count.name for count in labels.classes])
    if not choices.targets:
        question = Notice(f"Say which value of “{choices.label}” marks the targets.", "target")
        raise InputError(joined(question, f"Perhaps “{suggest_targets(labels)[0]}”? Its values are {values}."))
    known = {_key(count.name) for count in labels.classes}
    for target in choices.targets:
        if _key(target) not in known:
            raise InputError(f"No row has “{target}” in “{choices.label}”. Its values are {values}.")


def misspelt_targets(labels: Labels) -> list[str]:
    """Rare classes whose names are nearly a target's. Names that differ in a digit are meant to differ."""
    targets = [_spelling(name) for name in labels.names(target=True) if not re.search(r"\d", name)]
    rare = [count.name for count in labels.classes[:MAX_CLASSES] if not count.target and count.rows <= 2]
    return [name for name in rare if get_close_matches(_spelling(name), targets, cutoff=0.87)]


def _spelling(name: str) -> str:
    return name.lower().strip(".,;:!?*'\"")


def suggest_label(table: Table) -> str | None:
    """The column of few values whose name or values say most clearly that it is a label. Without evidence, none."""
    texts = [name for name, dtype in table.frame.dtypes.items() if dtype.kind == "O"]
    named = [name for name in table.columns if is_label_name(name) or _LABEL_HINT.search(_words(name))]
    evidence = {name: _evidence(table, name) for name in reversed([*texts[-200:], *named[-20:]])}
    best = max(evidence, key=lambda name: evidence[name], default=None)
    return best if best is not None and evidence[best] >= 2 and len(table.columns) > 1 else None


def _evidence(table: Table, name: str) -> int:
    """Two points are enough. A name like “state” needs its values to agree, since it may as well hold Ohio."""
    if table.frame[name].head(1000).nunique() > 2 * MAX_CLASSES:
        return 0
    categories = table.categories(name)
    keys, rows = categories.keys, np.bincount(categories.codes + 1)
    if not 1 <= len(keys) <= min(MAX_CLASSES, len(table) / 2):
        return 0
    if name.lower() == "y" and len(keys) > 2 and table.lookup("x"):
        return 0
    words, normal = _words(name), any(key in _NORMAL_NAMES for key in keys)
    odd = any(_ODD_NAME.fullmatch(key) for key in keys)
    # Numbers under a name like “failures” count them, unless they only say yes or no.
    counts = len(keys) > 2 and all(map(str.isdecimal, keys)) and _ODD_NAME.search(words)
    if is_label_name(name) or (_LABEL_HINT.search(words) and not counts):
        return 3 + 2 * is_label_name(name) + normal + odd
    if _STATE_HINT.search(words):
        mostly_one = bool(rows.max() > 0.75 * len(table)) and max(map(len, keys)) > 2
        return 1 + (normal or odd or mostly_one) + (normal and odd)
    # “Normal” beside “high” and “low” is a level. Alone among blanks, or beside “fault”, it is a verdict.
    return 2 * (normal and (odd or (len(keys) == 1 and bool(rows[0] > table.empty.sum()))))


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def is_label_name(name: str) -> bool:
    return re.sub(r"^is[\W_]?", "", name.lower()) in LABEL_NAMES


def suggest_targets(labels: Labels) -> tuple[str, ...]:
    """The class whose name says that it is normal, as “no” does under “failed”, or else the largest.

    That may be the empty label, as in a column of faults.
    """
    names = [count.name for count in labels.classes]
    if labels.unlabelled.sum() > labels.labelled.sum() and not set(_DENIALS) & set(map(_key, names)):
        names.insert(0, EMPTY_LABEL)
    words = _words(labels.column).split()
    asks_for_fault = any(map(_ODD_NAME.fullmatch, words)) and not {"no", "non", "not", "free", "pass"} & set(words)
    normal = (*_NORMAL_NAMES, *(_DENIALS if asks_for_fault else ()))
    return tuple([name for name in names if _key(name) in normal][:1] or names[:1])


def names_faults(labels: Labels) -> bool:
    """Whether the classes tell good rows from bad, and not merely one kind from another, as species do."""
    keys = {_key(count.name) for count in labels.classes}
    is_yes_or_no = keys <= {"0", "1", "-1", "true", "false", "yes", "no", "y", "n", "x"}
    return is_yes_or_no or any(
        key in _NORMAL_NAMES or any(map(_ODD_NAME.fullmatch, _words(key).split())) for key in keys
    )


def _key(value: object) -> str:
    return category_key(cell_text(value)) or EMPTY_LABEL
