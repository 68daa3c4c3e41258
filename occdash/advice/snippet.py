"""Python that does what an upload's page does. Whatever the user wrote enters the code as a literal only."""

from collections.abc import Sequence
from dataclasses import dataclass

from occdash.arrays import Json
from occdash.tables.choices import Choices
from occdash.tables.table import ReadOptions


@dataclass(frozen=True)
class File:
    name: str
    options: ReadOptions

    def read(self) -> str:
        """The call that reads it, with the options that the user has set."""
        given = _keywords({name: value for name, value in self.options.to_json().items() if value is not None})
        return f"occdash.read_table({self.name!r}{f', occdash.ReadOptions({given})' if given else ''})"

    def argument(self) -> str:
        """A name will do where nothing is set, and lets a model read the file as it read its own."""
        return self.read() if self.options != ReadOptions() else repr(self.name)


def finding_code(table: File, choices: Choices, top: int) -> str:
    return _code(
        table,
        f"scores = occdash.find({_with('table', choices)})",
        f"suspects = scores.frame.nlargest({top}, 'score')",
    )


def fitting_code(table: File, choices: Choices, new: File | None, false_alarm: float, **settings: object) -> str:
    return _code(table, f"model = occdash.fit({_with('table', choices, **settings)})", *_scoring(new, false_alarm))


def unlabelled_code(table: File, choices: Choices, **settings: object) -> str:
    return _code(
        table,
        f"scores = occdash.score({_with('table', choices, **settings)})  # the rows without a label",
        "suspects = scores.frame[scores.flagged]",
    )


def reviewing_code(
    table: File, choices: Choices, new: File | None, false_alarm: float, answers: Sequence[tuple[int, bool]]
) -> str:
    """`answers` pair a row's position with whether it is an outlier."""
    replay = [f"for row, outlier in {list(answers)!r}:", "    review.answer(row, outlier=outlier)"] if answers else []
    review = f"review = occdash.Review({_with('table', choices)})"
    return _code(table, review, *replay, "model = review.model()", *_scoring(new, false_alarm))


def _scoring(new: File | None, false_alarm: float) -> list[str]:
    rows = new.argument() if new else "'new-rows.csv'"
    return [f"scores = model.score({rows}, false_alarm={false_alarm!r})", "suspects = scores.frame[scores.flagged]"]


def _code(table: File, *lines: str) -> str:
    return "\n".join(["import occdash", "", f"table = {table.read()}", *lines, "print(suspects)", ""])


def _with(first: str, choices: Choices, **settings: object) -> str:
    columns = {"target" if name == "targets" else name: value for name, value in choices.to_json().items()}
    return ", ".join(
        filter(None, [first, _keywords({key: value for key, value in (columns | settings).items() if value})])
    )


def _keywords(values: Json) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in values.items())
