import json

import numpy as np
import pytest

import occdash
from occdash import InputError
from occdash.atlas.portfolio import Candidates, Portfolio
from occdash.cli import main


def slow_shares(entries, size):
    """The definition, with a loop for everything."""
    families = sorted({entry.family for entry in entries})
    aucs = {family: np.array([e.profile.auc for e in entries if e.family == family]) for family in families}
    shares = []
    for left_out in families:
        others = [np.nan_to_num(aucs[family], nan=0.5) for family in families if family != left_out]
        members = []
        for _ in range(size):
            free = [column for column in range(others[0].shape[1]) if column not in members]
            reached = [round(sum(rows[:, [*members, new]].max(axis=1).mean() for rows in others), 9) for new in free]
            members.append(free[np.argmax(reached)])
        near = np.nanmax(aucs[left_out], axis=1)[:, None] - aucs[left_out] <= 0.02 + 1e-9
        shares.append([near[:, members[: count + 1]].any(axis=1).mean() for count in range(size)])
    return np.mean(shares, axis=0)


def test_the_shares_are_those_of_families_left_out():
    atlas = occdash.load_atlas("paper")
    assert occdash.portfolio(4, atlas).covered == pytest.approx(slow_shares(atlas.entries, 4))


def test_five_cover_most_of_wide_and_the_best_five_by_mean_do_not():
    chosen = occdash.portfolio(5)
    assert chosen.covered[-1] >= 0.8 and chosen.covered_by_mean_auc[-1] < 0.55
    assert chosen.detectors[:3] == occdash.portfolio(3).detectors
    assert list(chosen.by_mean_auc) == [one.detector for one in occdash.leaderboard(occdash.load_atlas().entries)[:5]]


def test_a_specialist_beats_a_twin_but_gets_no_credit_from_its_only_family(small_atlas):
    entries = small_atlas.entries[:4]  # each of another family
    aucs = np.array([[0.9, 0.89, 0.6], [0.9, 0.89, 0.6], [0.9, 0.89, np.nan], [0.6, 0.59, 0.9]])
    candidates = Candidates(entries, ("good", "twin", "specialist"), aucs)
    chosen = Portfolio.of(candidates, 2)
    assert (chosen.detectors, chosen.by_mean_auc) == (("good", "specialist"), ("good", "twin"))
    assert (chosen.covered, chosen.uncovered) == ((0.75, 0.75), ())
    assert Portfolio.of(candidates, 1).uncovered == (entries[3].id,)
    assert candidates.complements("good") == {"specialist": 1, "twin": 0.75}


def test_all_the_detectors_of_an_own_atlas_cover_all_of_it(small_atlas):
    chosen = occdash.portfolio(8, small_atlas)
    assert (sorted(chosen.detectors), chosen.covered[-1]) == (sorted(small_atlas.detectors), 1)
    assert "only 4 families" in chosen.warnings[0]


@pytest.mark.parametrize(
    ("n", "settings", "message"),
    [
        (0, {}, "from 1 to 8 members"),
        (9, {}, "from 1 to 8 members"),
        (2.5, {}, "not 2.5"),
        (2, {"domain": "round"}, "at least 3 with outliers. There are 2"),
        (2, {"problems": ["blobs-0", "blobs-4"]}, "There is 1"),
    ],
)
def test_bad_input_is_named(small_atlas, n, settings, message):
    with pytest.raises(InputError, match=message):
        occdash.portfolio(n, small_atlas, **settings)


def test_the_command_follows_the_filters(capsys):
    assert main(["portfolio", "3", "--origin", "real", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed == occdash.portfolio(3, origin="real").to_json()
    assert printed["problems"] == sum(entry.real_anomalies for entry in occdash.load_atlas().entries)
    assert main(["portfolio", "3"]) == 0
    assert "takes known outliers" in capsys.readouterr().out
