"""A wide table is worked on in blocks of columns, which must not show in any result."""

import numpy as np
import pytest

from occdash.detectors import rows as shared
from occdash.detectors.registry import create
from occdash.method.scaling import Scaling


def scores(name):
    rows = np.random.default_rng(0).normal(size=(50, 23)).round(1)
    rows[:6, 17], rows[9, 21], rows[12:15, 8], rows[:, 5] = -9999, 1e7, np.nan, 3
    scaling = Scaling(rows[:40])
    assert scaling.missing_codes == [(17, -9999)]
    query = shared.TrainingSet(scaling.training).query(scaling(rows[40:]))
    detector = create(name).fit(query.train)
    return np.append(detector.score(query), detector.threshold)


@pytest.mark.parametrize("name", ["nn", "alp", "ecod", "naive_parzen", "two_class"])
def test_blocks_of_columns_give_the_scores_of_the_whole(name, monkeypatch):
    whole = scores(name)
    monkeypatch.setattr(shared, "_CACHED_CELLS", 1)
    monkeypatch.setattr(shared, "_FEWEST_COLUMNS", 5)
    np.testing.assert_allclose(scores(name), whole, rtol=1e-10)
