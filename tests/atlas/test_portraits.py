from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import occdash
from occdash.atlas.files import save_atlas
from occdash.atlas.portraits import Portrait, Projection, portrait_of
from occdash.errors import InputError
from occdash.tables.problem import Problem


def gaussians(apart, features=8, targets=300, outliers=150):
    rng = np.random.default_rng(0)
    return Problem(rng.normal(size=(targets, features)), rng.normal(apart, size=(outliers, features)))


def test_a_portrait_is_a_small_sample_that_survives_as_text():
    portrait = portrait_of(gaussians(2))
    assert (portrait.targets.shape, portrait.outliers.shape) == ((200, 2), (120, 2))
    assert len(portrait.packed) == 4 + 2 * 320
    assert Portrait.from_text(portrait.to_text()) == portrait


def test_it_parts_classes_that_are_apart_and_no_others():
    assert portrait_of(gaussians(2)).auc > 0.98
    assert portrait_of(gaussians(0)).auc == pytest.approx(0.5, abs=0.08)


def test_further_rows_land_where_the_portrait_has_them():
    problem = gaussians(1)
    projection = Projection(problem)
    assert projection(problem.targets[projection.target_rows]) == pytest.approx(projection.portrait.targets, abs=0.002)
    places = projection(problem.outliers[projection.outlier_rows])
    assert places == pytest.approx(projection.portrait.outliers, abs=0.002)


def test_the_units_of_a_column_do_not_matter():
    problem, units = gaussians(1), 10.0 ** np.arange(8)
    other = portrait_of(Problem(problem.targets * units, problem.outliers * units))
    assert other.targets == pytest.approx(portrait_of(problem).targets, abs=0.005)


def test_a_few_far_rows_take_neither_the_axes_nor_the_frame():
    problem = gaussians(2, outliers=100)
    problem.outliers[0, 0], problem.outliers[1, 1] = 1e6, -1e6
    portrait = portrait_of(problem, "none")
    assert portrait.auc > 0.98
    assert np.ptp(portrait.targets[:, 0]) > 0.2


@pytest.mark.parametrize("rule", ["none", "robust"])
@pytest.mark.parametrize(
    "targets",
    [np.arange(12.0)[:, None], np.ones((12, 3)), np.where(np.eye(12, 4), np.nan, np.arange(48.0).reshape(12, 4))],
    ids=["one feature", "constant", "blanks"],
)
def test_an_odd_table_without_outliers_has_one(targets, rule):
    projection = Projection(Problem(targets, targets[:0]), rule)
    assert np.isfinite(projection(targets)).all()
    assert (len(projection.portrait.targets), len(projection.portrait.outliers)) == (12, 0)
    assert projection.portrait.auc is None


@pytest.mark.parametrize("name", ["paper", "wide"])
def test_every_shipped_problem_has_a_portrait_of_its_size(name):
    atlas = occdash.load_atlas(name)
    for entry in atlas.entries:
        portrait = atlas.portrait(entry.id)
        assert len(portrait.targets) == min(entry.profile.targets, 200)
        assert len(portrait.outliers) == min(entry.profile.outliers, 120)
    assert sum(len(entry.portrait.packed) for entry in atlas.entries) < 1.5e6


def test_upgrading_adds_the_portraits_that_a_build_makes_where_the_tables_are_at_hand(tmp_path):
    tables, folder = tmp_path / "tables", tmp_path / "atlas"
    tables.mkdir()
    for seed in range(5):
        pd.DataFrame(np.random.default_rng(seed).normal(size=(12, 2))).add_prefix("x").to_csv(
            tables / f"t{seed}.csv", index=False
        )
    built = occdash.build(tables, jobs=1)
    save_atlas(replace(built, entries=tuple(replace(entry, portrait=None) for entry in built.entries)), folder)
    with pytest.raises(InputError, match="occdash upgrade"):
        occdash.upgrade(folder).portrait("t0")

    (tables / "t3.csv").unlink()
    (tables / "t4.csv").write_text((tables / "t4.csv").read_text() + "0.5,0.25\n")
    said = []
    occdash.upgrade(folder, data_dir=tables, report=said.append)
    upgraded = occdash.load_atlas(folder)
    assert [entry.portrait for entry in upgraded.entries] == [*map(built.portrait, ("t0", "t1", "t2")), None, None]
    assert [line.split()[0] for line in said] == ["t3", "t4"]
    assert upgraded.fingerprint == built.fingerprint
