"""`occdash place` with all 24 detectors, as a whole process, on scikit-learn's breast cancer table.

The baseline is `benchmarks/library_loop.py`: 13 PyOD and scikit-learn detectors in a plain 5 x 10-fold loop. The folder
holds the table in ten orders of its rows, so that none answers from the cache. The runs take turns, and each time is
the median of three. A floor is the same run's processor time, shared evenly among the cores.
"""

import tempfile
from pathlib import Path
from statistics import median

from sklearn.datasets import load_breast_cancer

from benchmarks.measure import Measurement
from benchmarks.processes import run_python
from occdash.method.threads import usable_cores

_TABLES = 10


def run() -> list[Measurement]:
    bundled = load_breast_cancer(as_frame=True)
    frame = bundled.data.assign(diagnosis=bundled.target_names[bundled.target])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table = folder / "table.csv"
        frame.to_csv(table, index=False)
        (folder / "many").mkdir()
        for seed in range(_TABLES):
            frame.sample(frac=1, random_state=seed).to_csv(folder / "many" / f"{seed}.csv", index=False)
        place = ("-m", "occdash", "place", "--label", "diagnosis", "--target", "benign")
        one = (*place, table, "--json")
        loop = (Path(__file__).with_name("library_loop.py"), table, "diagnosis", "benign")
        commands = (loop, one, one, ("-c", "import numpy, pandas"), (*place, folder / "many"))
        turns = [[run_python(*words, home=folder / str(turn)) for words in commands] for turn in range(3)]
    runs = list(zip(*turns, strict=True))
    baseline, fresh, cached, importing, many = (median(run.seconds for run in same) for same in runs)
    _, floor, _, _, many_floor = (median(run.processor_seconds for run in same) / usable_cores() for same in runs)
    return [
        Measurement("one table with its advice, on an empty cache", fresh, "s", baseline),
        Measurement("its floor", floor, "s", baseline),
        Measurement("each table of a folder of ten", many / _TABLES, "s", baseline),
        Measurement("its floor", many_floor / _TABLES, "s", baseline),
        Measurement("a file seen before, against importing NumPy and pandas", cached, "s", importing),
    ]
