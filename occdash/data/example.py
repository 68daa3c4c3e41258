"""The table behind “Try an example”: scikit-learn's copy of the Wisconsin diagnostic breast cancer data."""

import numpy as np

from occdash.data.choices import Choices
from occdash.data.export import to_csv

EXAMPLE_NAME = "breast-cancer.csv"
EXAMPLE_CHOICES = Choices(label="diagnosis", targets=("benign",))

_UNLABELLED = {"benign": 32, "malignant": 8}


def example_csv() -> str:
    """569 tumours with an id, 30 measurements and a diagnosis, left blank for 40 so that there are rows to score."""
    from sklearn.datasets import load_breast_cancer

    data = load_breast_cancer(as_frame=True)
    random = np.random.default_rng(0)
    frame = data.data.assign(diagnosis=data.target_names[data.target])
    frame = frame.iloc[random.permutation(len(frame))].reset_index(drop=True)
    frame.insert(0, "sample id", [f"S{number:03}" for number in range(1, len(frame) + 1)])
    for diagnosis, rows in _UNLABELLED.items():
        frame.loc[frame.index[frame["diagnosis"] == diagnosis][-rows:], "diagnosis"] = ""
    return to_csv(frame)
