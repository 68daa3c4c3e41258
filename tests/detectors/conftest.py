import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn import datasets
from threadpoolctl import threadpool_limits


@pytest.fixture(scope="package", autouse=True)
def one_thread():
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="package", params=["iris_versicolor", "wine_class1", "breast_cancer_benign", "digits_3"])
def case(request):
    """One of the problems on which the authors' toolbox was run."""
    stored = json.loads((Path(__file__).parent / "reference" / f"{request.param}.json").read_text())
    rows = getattr(datasets, stored["loader"].rpartition(".")[2])().data
    train, test = rows[stored["train_rows"]], rows[stored["test_rows"]]
    if stored["preprocessing"] == "standardise":
        train, test = ((part - train.mean(axis=0)) / train.std(axis=0) for part in (train, test))
    assert np.abs(train).sum() == pytest.approx(stored["train_matrix_sum_of_abs"])
    is_target = np.array(stored["test_is_target"], dtype=bool)
    return SimpleNamespace(
        name=request.param,
        train=train,
        test=test,
        is_target=is_target,
        sigma=stored["data_sigma"],
        toolbox=stored["classifiers"],
    )
