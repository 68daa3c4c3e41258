import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import occdash
from occdash.checks import tuning


@pytest.fixture(scope="module")
def table(normal):
    """The first 20 rows are outliers. The next 30 lie farther out, on another side, and are normal."""
    rows = normal(600, 4)
    rows[:20, 0] += 4
    rows[20:50, 1] -= 6
    return pd.DataFrame(rows, columns=list("abcd")).round(3)


def reviewed(table, steps):
    review = occdash.Review(table)
    for _ in range(steps):
        review.answer(row := review.next_row(), outlier=row < 20)
    return review


def test_answers_lead_to_more_outliers_than_the_first_ranking(table):
    review = reviewed(table, 25)
    assert sum(review.answers.values()) >= 14 > 6 >= np.sum(np.argsort(-occdash.find(table).scores)[:25] < 20)
    assert roc_auc_score(table.index < 20, review.scores.scores) > 0.97
    assert review.scores.flagged[:20].sum() >= 19 and review.scores.flagged[20:50].sum() < 15
    assert "AUC" not in repr(review.scores)


def test_its_model_scores_new_rows_and_can_be_saved(table, tmp_path):
    reviewed(table, 25).model().save(tmp_path / "model")
    scores = occdash.load_model(tmp_path / "model").score(
        pd.DataFrame({"a": [4.5, 0, 0], "b": [0, 0, -6], "c": 0, "d": 0})
    )
    assert (scores.detector, scores.flagged.tolist()) == ("learned", [True, False, False])


def test_rows_can_be_skipped_answered_out_of_turn_and_undone(table):
    review = occdash.Review(table)
    first = review.next_row()
    review.skip(first)
    second = review.next_row()
    review.answer(3, outlier=True)
    review.answer(3, outlier=False)
    assert second != first and review.answers == {3: False}
    assert (review.undo(), review.answers) == (3, {3: True})
    assert (review.undo(), review.next_row(), review.undo(), review.next_row()) == (3, second, first, first)
    with pytest.raises(occdash.InputError, match="no answer to undo"):
        review.undo()


@pytest.mark.parametrize("given", [{0: "bad", 1: "bad", 20: "ok"}, {0: "bad"}])
def test_labels_in_the_table_count_as_answers(given, table):
    labelled, answered = (
        occdash.Review(table.assign(state=pd.Series(given)), label="state", target="ok"),
        occdash.Review(table),
    )
    for row, word in given.items():
        answered.answer(row, outlier=word == "bad")
    assert labelled.answers == answered.answers and labelled.next_row() == answered.next_row()
    assert labelled.model().columns == tuple("abcd")


def test_a_review_resumes_on_the_same_table_only(table, tmp_path):
    review, path = reviewed(table, 5), tmp_path / "review.json"
    review.skip(review.next_row())
    review.save(path)
    table.to_csv(tmp_path / "table.csv", index=False)
    resumed = occdash.Review.resume(path, tmp_path / "table.csv")
    assert (resumed.steps, resumed.next_row()) == (review.steps, review.next_row())
    for other in (table[::-1], table[:-1], table.assign(d=table.d.mask(table.index == 7, 5))):
        with pytest.raises(occdash.InputError, match="another table"):
            occdash.Review.resume(path, other)
    for change, words in (({"format": 2}, "newer occdash"), ({"format": 1, "steps": [[1, "odd"]]}, "damaged")):
        path.write_text(json.dumps(json.loads(path.read_text()) | change))
        with pytest.raises(occdash.InputError, match=words):
            occdash.Review.resume(path, table)


def test_the_answers_become_a_label_column(table, tmp_path):
    review = reviewed(table, 8)
    review.write_labels(tmp_path / "labelled.csv")
    assert review.labels().dropna().to_dict() == {row: "outlier" if row < 20 else "normal" for row in review.answers}
    assert occdash.Review(tmp_path / "labelled.csv", label="answer", target="normal").answers == review.answers


def test_it_hints_when_to_stop(table):
    assert reviewed(table, 15).hint is None
    assert "only a hint" in reviewed(table, 60).hint


@pytest.mark.parametrize(
    ("row", "outlier"), [(600, True), (-1, True), (1.5, True), ("3", True), (3, "normal"), (3, None)]
)
def test_a_bad_answer_is_refused_and_loses_nothing(row, outlier, table):
    review = reviewed(table, 2)
    with pytest.raises(occdash.InputError, match=r"no row|outlier=True"):
        review.answer(row, outlier=outlier)
    assert len(review.answers) == 2


@pytest.mark.parametrize("outlier", [True, False])
@pytest.mark.parametrize("spread", [0, 1])
def test_the_same_answer_to_every_row_ends_soundly(outlier, spread, normal):
    review = occdash.Review(1 + spread * normal(12))
    while (row := review.next_row()) is not None:
        review.answer(row, outlier=outlier)
    assert len(review.answers) == 12 and np.isfinite(review.scores.scores).all()
    if outlier:
        with pytest.raises(occdash.InputError, match="normal rows"):
            review.model()
    else:
        assert review.model().detector == "blend"


def test_a_pool_and_a_limit_on_answers_change_no_rows_odds(table, monkeypatch):
    monkeypatch.setattr(tuning, "MOST_ANSWERS", 4)
    whole = reviewed(table, 20)
    monkeypatch.setattr(tuning, "QUESTION_POOL", 100)
    pooled = occdash.Review(table)
    pooled.steps = whole.steps
    np.testing.assert_allclose(pooled.scores.scores, whole.scores.scores, atol=1e-3)


def test_answers_teach_which_relation_the_outliers_break(normal):
    rows = normal(1500, 12)
    rows[:, 1] = rows[:, 0] + 0.1 * rows[:, 1]
    rows[:30, 1] += np.resize([0.5, -0.5], 30)
    review = occdash.Review(rows)
    for row in range(3):
        review.answer(row, outlier=True)
    for _ in range(30):
        review.answer(row := review.next_row(), outlier=row < 30)
    assert sum(review.answers.values()) >= 20
