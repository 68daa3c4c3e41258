import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from occdash.advice import evaluation
from occdash.advice.evaluation import PROFILE_RULE, evaluate_advice, weigh_evidence
from occdash.advice.evidence import ALL_ROUND, Evidence, evidence_for, evidence_markdown
from occdash.advice.trials import Trial
from occdash.atlas import sources
from occdash.atlas.files import load_atlas
from occdash.detectors import make
from occdash.errors import InputError
from occdash.method.folds import make_folds
from occdash.method.protocol import WIDE
from occdash.method.validation import HeldOut, Verdicts


def trial(blobs, leads, seed=0, outliers=40, shift=0.0):
    """Detectors whose scores for targets are higher by `leads`, with independent noise."""
    rng, leads = np.random.default_rng(seed), np.array(leads)[:, None]
    of_targets, of_outliers = rng.normal(leads, size=(len(leads), 60)), rng.normal(size=(len(leads), outliers))
    folds = make_folds(60, outliers, replace(WIDE, repeats=2))
    scores = np.hstack([part for f in folds for part in (of_targets[:, f.targets], of_outliers[:, f.outliers])])
    held = HeldOut(folds, {str(at): Verdicts(row, row > 0) for at, row in enumerate(scores)})
    return Trial.of(blobs(60, outliers, shift=shift, seed=seed), held, 10, seed)


def test_where_there_is_nothing_to_find_neither_picking_nor_learning_gains_on_unseen_rows(blobs):
    trials = [trial(blobs, [0] * 24, seed) for seed in range(6)]
    assert np.mean([found.singles.max() for found in trials]) > 0.6
    assert np.mean([found.picked for found in trials]) == pytest.approx(0.5, abs=0.04)
    assert np.mean([found.learned for found in trials]) == pytest.approx(0.5, abs=0.05)


def test_more_labels_find_the_good_detector_more_often_and_teach_more(blobs):
    found = trial(blobs, [0] * 11 + [1.2], outliers=100, shift=1.8)
    assert found.picked[0] < found.picked[-1] == pytest.approx(found.singles[-1], abs=0.03)
    assert found.all_round + 0.05 < found.learned[-1]


@pytest.fixture
def atlas(small_atlas, monkeypatch):
    monkeypatch.setattr(evaluation, "_BASELINES", ("nn", "ecod"))
    return small_atlas


def test_no_family_has_a_say_in_the_choice_that_it_judges(atlas):
    # Each family has a detector of its own, which is useless on every other family.
    own = {f"family-{number}": at for number, at in enumerate((0, 2, 4, 5))}
    aucs = [np.where(np.arange(8) == own[entry.family], 1.0, 0.2) for entry in atlas.entries]
    trials = [Trial(singles, 0.3, 0.3, np.full(4, 0.9), np.ones(4)) for singles in aucs]
    evidence = weigh_evidence(atlas, atlas.entries, trials)
    strategies = evidence.comparisons["all"].strategies
    assert strategies["the best single detector on other families"].auc.mean == strategies[PROFILE_RULE].auc.mean == 0.2
    assert (strategies["hindsight"].auc.mean, strategies["hindsight"].over_nn.mean) == (1, pytest.approx(0.8))
    assert (strategies[ALL_ROUND].auc.mean, evidence.gain(5).mean) == (0.3, 0.6)
    assert Evidence.from_json(json.loads(json.dumps(evidence.to_json(), allow_nan=False))) == evidence


def test_an_atlas_is_evaluated_from_its_problems(atlas, blobs, monkeypatch):
    monkeypatch.setattr(
        sources, "problem_of", lambda entry, data_dir: blobs(20, 30, seed=atlas.entries.index(entry) % 2)
    )
    steps = []
    evidence = evaluate_advice(atlas, on_progress=lambda done, total: steps.append((done, total)))
    assert (steps[-1], evidence.comparisons["all"].families) == ((12, 12), 4)
    assert evidence_for(replace(atlas, extras={"advice": evidence.to_json()})) == evidence


def test_an_atlas_without_the_baselines_is_refused(small_atlas):
    with pytest.raises(InputError, match="detectors and the scaling of wide"):
        evaluate_advice(small_atlas)


def test_the_shipped_evidence_is_that_of_the_shipped_atlas_and_the_docs():
    atlas = load_atlas("wide")
    evidence = evidence_for(atlas)
    assert evidence.atlas_fingerprint == atlas.fingerprint
    page = (Path(__file__).parents[2] / "docs" / "accuracy.md").read_text(encoding="utf-8")
    of_advice, _, of_gains = page.partition("## The advice on the atlas")[2].partition("## What more data would bring")
    printed = evidence_markdown(evidence)
    for section, source in [(of_advice, printed.partition("**Tables with real")[0]), (of_gains, printed)]:
        quoted = re.findall(r"^(\| .* \| 0\.\d+) \|$", section, re.MULTILINE)
        assert quoted and all(row in source for row in quoted)
    assert make(evidence.all_round.detector).name == evidence.all_round.detector
    # A rule from the profile would have to be shipped if this ever failed.
    assert evidence.comparisons["all"].strategies[PROFILE_RULE].over_all_round.low <= 0
    with pytest.raises(InputError, match="newer occdash"):
        Evidence.from_json(evidence.to_json() | {"format": 2})
