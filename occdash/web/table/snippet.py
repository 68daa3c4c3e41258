"""Python that gives the flags that an upload's page shows. Whatever the user wrote enters it as a literal only."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from occdash.arrays import Bools, Json
from occdash.atlas.files import DEFAULT_ATLAS, SHIPPED_ATLASES
from occdash.jobs.questions import OWN, REVIEWED, UNLABELLED, as_keywords, stretch_of, without_label
from occdash.tables.choices import Choices
from occdash.web.table.page import Page


def snippet_of(page: Page) -> str:
    """It leaves the flagged rows in `suspects`, and the page's model in `model`."""
    answers = (own.answers if page.verdicts and (own := page.own_checked) else {}).items()
    said = {row: answer == "outlier" for row, answer in answers}
    lines = [f"table = {_reading(page.upload.name, page.upload.options())}"]
    lines += ["# Your answers, by row number: is it an outlier?", f"answers = {said!r}"] * bool(said)
    if page.by_model:
        lines += [
            *_fitting(page, bool(said)),
            *_scoring(page),
            *_suspects(bool(said) and page.source not in page.files),
        ]
    else:
        lines += [*_finding(page, bool(said)), "", "# The model, for new rows: model.score(FILE)"]
        lines += _fitting(page, bool(said), reviewed=bool(said or page.choices.label))
    imports = ["import occdash", *["import pandas as pd"] * any(line.startswith("known = pd.") for line in lines)]
    return "\n".join([*imports, "", *lines, ""])


def _finding(page: Page, answered: bool) -> Iterator[str]:
    if answered or page.choices.label:
        yield from _reviewing(page.choices, answered)
        yield "scores = review.scores"
    else:
        yield f"scores = {_call('find', page.choices)}"
    if (checked := page.checked) and checked.rate:
        yield from _suspects(answered, f"scores.frame.nlargest({checked.proposed.sum()}, 'score')")
    else:
        yield from _suspects(False)


def _reviewing(choices: Choices, answered: bool) -> Iterator[str]:
    yield f"review = {_call('Review', choices)}"
    if answered:
        yield from ("for row, outlier in answers.items():", "    review.answer(row - 1, outlier=outlier)")


def _fitting(page: Page, answered: bool, reviewed: bool = False) -> Iterator[str]:
    """As occdash/jobs/modelling.py does. If the table is `reviewed` already, that need not be done again."""
    atlas = page.address.atlas if page.address.atlas in set(SHIPPED_ATLASES) - {DEFAULT_ATLAS} else None
    choices, settings = page.choices, {"detector": page.detector or None, "atlas": atlas}
    if page.detector == REVIEWED:
        yield from () if reviewed else _reviewing(choices, answered)
        yield "model = review.model()"
        return
    if not (answered or page.healthy):
        yield f"model = {_call('fit', choices, **settings)}"
        return
    yield (
        f"known = {_call('Review', choices)}.labels()"
        if choices.label
        else "known = pd.Series('normal', table.frame.index)"
    )
    if page.healthy and (log := page.own_checked):
        yield f"healthy = known.index.isin([{_ranges(stretch_of(log.store, *page.healthy))}])  # row numbers"
        yield f"known = known{'.fillna(' + repr('normal') + ')' if choices.label else ''}.where(healthy)"
        choices = replace(choices, log=True)
    if answered:
        yield from ("for row, outlier in answers.items():", "    known[row] = 'outlier' if outlier else 'normal'")
    yield f"model = {_call('fit', without_label(choices), 'label=known', target='normal', **settings)}"


def _scoring(page: Page) -> Iterator[str]:
    if page.source == UNLABELLED:
        yield f"unlabelled = {_call('Review', page.choices)}.labels().isna()"
        rows = "table.take(unlabelled.to_numpy())"
    elif page.source == OWN:
        rows = "table"
    else:
        file = page.files[page.source]
        options = _options(file["options"])
        rows = repr(file["name"]) + f", options={options}" * bool(options)
    yield f"scores = model.score({rows}, false_alarm={page.false_alarm!r})"


def _suspects(answered: bool, flagged: str = "scores.frame[scores.flagged]") -> Iterator[str]:
    yield f"suspects = {flagged}"
    if answered:
        yield "suspects = scores.frame[[answers.get(row, row in suspects.index) for row in scores.frame.index]]"
    yield "print(suspects)"


def _ranges(rows: Bools) -> str:
    edges = np.flatnonzero(np.diff(rows, prepend=False, append=False)).reshape(-1, 2) + 1
    return ", ".join(f"*range({start}, {end})" for start, end in edges.tolist())


def _reading(name: str, options: Json) -> str:
    return f"occdash.read_table({', '.join(filter(None, [repr(name), _options(options)]))})"


def _options(options: Json) -> str:
    return f"occdash.ReadOptions({given})" if (given := _keywords(options)) else ""


def _call(function: str, choices: Choices, *first: str, **settings: object) -> str:
    arguments = ["table", *first, _keywords(as_keywords(choices) | settings)]
    return f"occdash.{function}({', '.join(filter(None, arguments))})"


def _keywords(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in values.items() if value is not None)
