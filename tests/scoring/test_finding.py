"""The suspect rows of one table."""

import io

import numpy as np
import pandas as pd
import pytest

import occdash
from occdash.cli import main


@pytest.mark.parametrize("rows", [400, 6000])
@pytest.mark.parametrize(("shift", "spread"), [(6, 1), (6, 0.05), (6, 0), (9999, 0)])
def test_a_clump_of_outliers_or_of_copies_does_not_hide_itself(shift, spread, rows, normal):
    table, clump = normal(rows, 4), rows // 16
    table[:clump] = shift + spread * table[:clump]
    scores = occdash.find(table)
    assert set(np.argsort(-scores.scores)[:clump]) == set(range(clump))
    assert scores.flagged[:clump].all() and scores.flagged[clump:].mean() < 0.02


@pytest.mark.parametrize("count", [600, 9000])
def test_many_faults_of_one_kind_do_not_bury_a_lone_one_of_another(count, normal):
    rows = normal(count)
    many = np.arange(count // 15)
    rows[many, 0] = np.linspace(30, 60, len(many))
    rows[-1, 1] = np.nan
    scores = occdash.find(rows)
    first = np.argsort(-scores.scores)[: len(many) + 3]
    assert first[0] == count - 1 and set(many) < set(first) and scores.flagged[many].all()


def test_no_row_vouches_for_itself(normal):
    # In 300 dimensions a row that found itself among its neighbours would score far below the rest.
    scores = occdash.find(normal(2400, 300)).scores
    sampled = np.random.default_rng(0).permutation(2400)
    assert abs(scores[sampled[:2000]].mean() - scores[sampled[2000:]].mean()) < 0.25 * scores.std()


def test_python_gets_the_tables_order_and_index_and_no_p_value(pumps):
    table = pumps(200).set_axis(range(500, 700))
    table.loc[507, "current"], table.loc[509] = 30, None
    scores = occdash.find(table)
    assert scores.frame.index.equals(table.index) and scores.frame["score"].idxmax() == 507
    assert scores.frame.loc[507, "score_note"].startswith("current is 30; ")
    assert scores.frame.loc[509, "score_note"] == "not scored: the row is empty"
    assert np.isnan(scores.p_values).all() and "no false-alarm rate" in scores.headline


@pytest.mark.parametrize("top", [[], ["--top", "3"]])
def test_the_command_lists_the_most_suspect_first_with_numbers_and_cells_as_written(top, pumps, tmp_path, capsys):
    table = pumps(60).assign(id=[f"{number:03}" for number in range(1, 61)])
    table.loc[59, "temp"], table.loc[6, "vibration"] = 500, 5
    (path := tmp_path / "pumps.csv").write_text(table.to_csv(index=False).strip())
    assert main(["find", str(path), *top]) == 0
    found = pd.read_csv(io.StringIO(capsys.readouterr().out), dtype={"id": str})
    assert len(found) == (3 if top else 60) and found["score"].is_monotonic_decreasing
    assert found[["row", "id"]][:2].to_numpy().tolist() == [[60, "060"], [7, "007"]]
    assert found["score_note"].notna().all() and "p_value" not in found
    np.testing.assert_allclose(found["score"], occdash.find(path).scores[found["row"] - 1])


def test_rows_that_are_all_alike_and_too_few_rows(normal):
    scores = occdash.find(np.ones((30, 3)))
    assert not scores.flagged.any() and "No row is odder" in scores.warnings[-1]
    with pytest.raises(occdash.InputError, match="At least 10 rows"):
        occdash.find(normal(4))


def test_a_row_that_breaks_a_relation_comes_first_although_each_value_is_ordinary(pumps):
    table = pumps(600)
    table.loc[17, ["load", "temp", "current"]] = 55, 67.5, 14
    found = occdash.find(table).frame
    assert found["score"].idxmax() == 17 and "current" in found.loc[17, "score_note"]


@pytest.mark.parametrize(("rows", "verdict"), [(12, "--missing-markers"), (90, "counts as a blank")])
def test_a_repeated_wild_value_is_named_and_ranks_high_only_while_it_is_rare(rows, verdict, pumps):
    table = pumps(400)
    table.loc[: rows - 1, "vibration"] = -9999
    scores = occdash.find(table)
    [warning] = [text for text in scores.warnings if f"“vibration” is -9999 in {rows} rows" in text]
    assert verdict in warning and scores.flagged[:rows].all() == (rows == 12)
