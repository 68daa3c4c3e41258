"""From a table to a problem."""

import json

import numpy as np
import pandas as pd
import pytest

from occdash.errors import InputError
from occdash.tables.choices import Choices
from occdash.tables.columns.labels import read_labels, suggest_label, suggest_targets
from occdash.tables.example import example_csv
from occdash.tables.preparation import prepare
from occdash.tables.preview import preview
from occdash.tables.reading import read_table
from occdash.tables.table import as_table, distinct_names

GOOD = Choices("label", ("good",))
RANDOM = np.random.default_rng(1).permutation(26)
DAYS = pd.date_range("2024-01-20", periods=26)


def prepared(frame, **choices):
    return prepare(as_table(frame), Choices(**{"label": "label", "targets": ("good",)} | choices))


def said(frame, **choices):
    return " ".join(prepared(frame, **choices).warnings)


def test_a_clean_table_gives_no_warning(clean):
    assert said(clean) == ""


def test_the_target_is_suggested_but_never_assumed(clean):
    with pytest.raises(InputError, match=r"--target\)\. Perhaps “good”\? Its values are “good” and “bad”"):
        prepared(clean, targets=())


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"label": "lable"}, "no column “lable”. Did you mean “label”"),
        ({"targets": ("fine",)}, "No row has “fine” in “label”"),
        ({"label": None}, "needs a label column"),
        ({"targets": ("bad",)}, "At least 10 normal rows are needed, and there are 6"),
        ({"drop": ("price", "température", "count")}, "No column is left"),
        ({"keep": ("price",), "drop": ("price",)}, "cannot be kept"),
        ({"time": "label"}, "both the label and the time"),
    ],
)
def test_choices_that_make_no_problem(choices, message, clean):
    with pytest.raises(InputError, match=message):
        prepared(clean, **choices)


def test_several_values_may_be_targets_under_their_own_names(clean):
    result = prepared(
        clean.assign(label=["Card fraud"] * 8 + ["Wire fraud"] * 6 + ["honest"] * 12),
        targets=("card fraud", "wire fraud"),
    )
    assert (result.target_names, result.outlier_names) == (("Card fraud", "Wire fraud"), ("honest",))
    assert result.target_rows.tolist() == list(range(1, 15))


def test_without_a_label_every_row_is_a_target(clean):
    result = prepare(as_table(clean), Choices())
    assert (len(result.problem.targets), result.problem.outliers.shape) == (26, (0, 4))
    assert "“label” looks like a label" in result.warnings[0]


def test_rows_with_an_empty_label_are_set_aside(clean):
    clean.loc[[0, 25], "label"] = [" ", None]
    result = prepared(clean)
    assert (len(result.problem.targets), len(result.problem.outliers)) == (19, 5)
    assert result.unlabelled.row_numbers.tolist() == [1, 26]
    assert "2 rows with an empty label" in result.warnings[0]


def test_categories_become_indicators(clean):
    frame = clean[["label"]].assign(
        pair=["no", "Yes", "yes "] * 8 + ["no"] * 2, doors=["2", "4", "more"] * 8 + ["2"] * 2
    )
    assert prepared(frame).problem.targets[:3].tolist() == [[0, 1, 0, 0], [1, 0, 1, 0], [1, 0, 0, 1]]


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("n", np.arange(26), "a row number or counter"),
        ("n", RANDOM + 500, "a row number or counter"),
        ("customerId", RANDOM**2, "an id"),
        ("code", [f"A{n}" for n in RANDOM], "an id"),
        ("seen", DAYS, "a date or time"),
        ("seen", DAYS.strftime("%d/%m/%Y"), "a date or time"),
        ("seen", DAYS.strftime("%b %d, %Y"), "a date or time"),
        ("seen", [f"09:{n:02}" for n in RANDOM], "a date or time"),
        ("timestamp", 1.7e9 + RANDOM**2, "a date or time"),
        ("remark", [f"checked by number {n}" for n in RANDOM], "free text"),
        ("rare", [*RANDOM[:12] / 7] + [None] * 14, "54% empty"),
    ],
)
def test_a_column_that_is_no_measurement_is_left_out_and_can_be_put_back(name, values, reason, clean):
    frame = clean.assign(**{name: values})
    result = prepared(frame, missing="drop")
    assert (result.columns[-1].role, result.columns[-1].reason, result.problem.features) == ("left out", reason, 3)
    assert f"Left out: “{name}”" in result.warnings[0]
    assert prepared(frame, keep=(name,)).problem.features > 3


def test_an_id_that_rows_share_groups_them_and_is_no_feature(clean):
    frame = clean.assign(patient_id=RANDOM // 3)
    result = prepared(frame)
    assert (result.columns[-1].role, result.problem.features, result.structure.group) == ("id", 3, 3)
    assert prepared(frame, keep=("patient_id",)).problem.features > 3


@pytest.mark.parametrize("name", ["humid", "body mass index", "time", "reaction time", "paid"])
def test_a_measurement_is_kept_whatever_its_name_resembles(name, clean):
    assert prepared(clean.assign(**{name: RANDOM**2})).problem.features == 4


def test_a_column_can_be_dropped(clean):
    np.testing.assert_array_equal(prepared(clean, drop=("PRICE",)).problem.outliers, clean.iloc[20:, 1:3])


def test_stray_words_blanks_and_infinities_keep_their_rows_unless_those_are_to_be_dropped(clean):
    frame = clean.astype(object)
    frame.loc[[0, 1, 2, 25], "price"] = ["see notes", "", np.inf, "n/a"]
    np.testing.assert_array_equal(prepared(frame).problem.targets[:3, 0], [np.nan, np.nan, np.inf])
    result = prepared(frame, missing="drop")
    np.testing.assert_array_equal(result.problem.targets, clean.iloc[3:20, :3])
    assert "Removed 4 rows (1 outlier among them)" in result.warnings[0]
    assert "“price”" in result.warnings[0]


def test_gappy_columns_go_before_they_empty_the_table_together(clean):
    gappy = {f"g{n}": np.where(np.arange(26) % 3 == n, np.nan, RANDOM / 7) for n in range(3)}
    result = prepared(clean.assign(**gappy), missing="drop")
    assert (result.problem.features, len(result.problem.targets)) == (4, 14)


def test_many_duplicates_are_warned_of(clean):
    assert "50% of the normal rows are duplicates" in said(pd.concat([clean, clean]))


@pytest.mark.parametrize("leak", [[0] * 20 + [1] * 6, [2] * 20 + [1, 3] * 3, ["a", "b"] * 10 + ["c", "d"] * 3])
def test_a_column_that_gives_the_label_away_is_warned_of(leak, clean):
    assert "“code” tells the targets from the outliers" in said(clean.assign(code=leak))


def test_chance_among_many_features_is_no_giveaway():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(14, 2000))).assign(label=["good"] * 11 + ["bad"] * 3)
    assert said(frame) == ""


@pytest.mark.parametrize("label", ["good.", "goood", "good???"])
def test_a_misspelt_target_is_warned_of(clean, label):
    clean.loc[0, "label"] = label
    assert f"“{label}” count as outliers" in said(clean)


@pytest.mark.parametrize(
    "format",
    [
        "%Y-%m-%d",
        "%Y-%m-%dT%H:%M:%S+01:00",
        "%Y/%m/%d",
        "%d/%m/%Y",
        "%m/%d/%y %H:%M",
        "%m/%d/%Y %I:%M:%S %p",
        "%d.%m.%Y",
        "%d %b %Y",
    ],
)
def test_dates_in_any_form_give_the_same_times(format, clean):
    result = prepared(clean.assign(when=DAYS[RANDOM].strftime(format)), time="when")
    assert result.problem.features == 3
    times = result.structure.clock.times(result.table)
    np.testing.assert_array_equal((times - times.min()) / 86400, RANDOM)


def test_dates_whose_order_depends_on_the_reading_are_refused(clean):
    with pytest.raises(InputError, match="day or the month first"):
        prepared(clean.assign(when=["03/01/2024", "01/02/2024"] * 13), time="when")
    with pytest.raises(InputError, match="must hold numbers or dates"):
        prepared(clean.assign(when="soon"), time="when")


def test_repeated_and_blank_names_become_distinct():
    assert distinct_names(["x", "x", "x.1", "", 2.0]) == ["x", "x.2", "x.1", "unnamed 4", "2"]


def test_the_preview_suggests_and_counts(clean, saved):
    table = read_table(saved(clean.assign(id=range(26)).to_csv(sep=";", decimal=",", index=False)))
    first = preview(table, Choices())
    assert (suggest_label(table), first.detected.separator, first.detected.decimal) == ("label", ";", ",")
    assert first.head[0] == (*map(str, clean.iloc[0]), "0")
    second = preview(table, Choices("label"))
    assert (suggest_targets(read_labels(table, Choices("label"))), second.targets) == (("good",), 0)
    assert "Say which value" in second.refusal
    third = preview(table, GOOD)
    assert [(count.name, count.rows, count.target) for count in third.classes] == [
        ("good", 20, True),
        ("bad", 6, False),
    ]
    assert [column.role for column in third.columns] == ["number"] * 3 + ["label", "left out"]
    assert (third.targets, third.outliers, third.refusal) == (20, 6, None)
    assert Choices.from_json(json.loads(json.dumps(GOOD.to_json()))) == GOOD


def test_an_empty_label_column_is_a_refusal_in_the_preview(clean):
    frame = clean.assign(label=None, price=[np.nan, 1.5] * 13)
    assert "“label” is empty" in preview(as_table(frame), GOOD).refusal


def test_a_class_called_normal_is_suggested_before_a_larger_one(clean):
    frame = clean.assign(label=["attack"] * 16 + ["Normal"] * 10)
    assert suggest_targets(read_labels(as_table(frame), Choices("label"))) == ("Normal",)


def test_the_example_has_rows_to_score(saved):
    result = prepare(read_table(saved(example_csv())), Choices("diagnosis", ("benign",)))
    assert (result.problem.targets.shape, len(result.problem.outliers), len(result.unlabelled)) == ((325, 30), 204, 40)
