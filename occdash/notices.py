"""Messages that know their remedy, so that a command and the page can each offer it in their own way."""

from collections.abc import Iterable
from typing import Any, Self

_MARK = "notice"


class Notice(str):
    """A warning or an error's message. As a string it is what a command prints, with the flags of its `options`.

    `plain` is the text without flags. `options` name what deals with it as Python does, such as "missing_markers", and
    `columns` what it is about. `kind` tells apart the notices that some reader treats in a way of its own.

    >>> Notice("If “id” is an id, leave it out.", "drop", columns=["id"])
    'If “id” is an id, leave it out (--drop).'
    """

    plain: str
    options: tuple[str, ...]
    columns: tuple[str, ...]
    kind: str

    def __new__(cls, text: str, *options: str, columns: Iterable[str] = (), kind: str = "", hint: str = "") -> Self:
        """`hint` is what only a command's user is told, in brackets. By default it is the flags."""
        hint = hint or ", ".join(f"--{option.replace('_', '-')}" for option in options)
        return cls.restore(f"{text.removesuffix('.')} ({hint})." if hint else text, text, options, columns, kind)

    @classmethod
    def restore(cls, text: str, plain: str, options: Iterable[str], columns: Iterable[str], kind: str) -> Self:
        notice = super().__new__(cls, text)
        notice.plain, notice.options, notice.columns, notice.kind = plain, tuple(options), tuple(columns), kind
        return notice

    def __str__(self) -> str:
        return self  # So `str(error)` is the notice with which the error was raised.

    def __reduce__(self) -> tuple[Any, tuple[Any, ...]]:
        return self.restore, (self[:], self.plain, self.options, self.columns, self.kind)


def as_notice(message: str) -> Notice:
    return message if isinstance(message, Notice) else Notice(message)


def plainly(message: str) -> str:
    """For the page, which has controls in place of flags."""
    return as_notice(message).plain


def joined(*messages: str) -> Notice:
    """Several messages as one, with all their remedies."""
    parts = [as_notice(message) for message in messages if message]
    options = dict.fromkeys(option for part in parts for option in part.options)
    columns = dict.fromkeys(column for part in parts for column in part.columns)
    return Notice.restore(" ".join(parts), " ".join(part.plain for part in parts), options, columns, "")


def packed(value: Any) -> Any:
    """For `json.dumps`, which would write a notice as a mere string. `unpacked`, as an `object_hook`, undoes it."""
    if isinstance(value, Notice):
        return {_MARK: value.__reduce__()[1]}
    if isinstance(value, dict):
        return {key: packed(item) for key, item in value.items()}
    return [packed(item) for item in value] if isinstance(value, list | tuple) else value


def unpacked(item: dict[str, Any]) -> Any:
    return Notice.restore(*item[_MARK]) if item.keys() == {_MARK} and isinstance(item[_MARK], list) else item
