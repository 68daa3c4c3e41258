"""`occdash place` with all 24 detectors and the advice, as a whole process, on scikit-learn's breast cancer table.

The baseline is `benchmarks/library_loop.py`: 13 PyOD and scikit-learn detectors in a plain 5 x 10-fold loop. The two
take turns, and each time is the median of five runs.
"""

import tempfile
from pathlib import Path
from statistics import median

from sklearn.datasets import load_breast_cancer

from benchmarks.measure import Measurement
from benchmarks.processes import run_python


def run() -> list[Measurement]:
    bundled = load_breast_cancer(as_frame=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table = folder / "table.csv"
        bundled.data.assign(diagnosis=bundled.target_names[bundled.target]).to_csv(table, index=False)
        place = ("-m", "occdash", "place", table, "--label", "diagnosis", "--target", "benign", "--json")
        loop = (Path(__file__).with_name("library_loop.py"), table, "diagnosis", "benign")
        turns = [
            [run_python(*words, home=folder / str(turn)).seconds for words in (loop, place, place)] for turn in range(5)
        ]
    baseline, fresh, cached = map(median, zip(*turns, strict=True))
    return [
        Measurement("empty cache", fresh, "s", baseline),
        Measurement("a file seen before", cached, "s", baseline),
    ]
