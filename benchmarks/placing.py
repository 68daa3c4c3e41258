"""`occdash place` with all 24 detectors, as a whole process, on scikit-learn's breast cancer table.

The baseline is `benchmarks/library_loop.py`: 13 PyOD and scikit-learn detectors in a plain 5 x 10-fold loop. The folder
holds the table in ten orders of its rows, so that none answers from the cache. The runs take turns, and each time is
the median of five.

The floor is what one table would take if its fits had no Python overhead at all (see `detectors`), and no core were
ever idle after the start. The start is the time for a file seen before: imports, and reading the table and the atlas.
"""

import tempfile
from pathlib import Path
from statistics import median

from sklearn.datasets import load_breast_cancer

from benchmarks.detectors import overhead
from benchmarks.measure import Measurement
from benchmarks.processes import run_python
from occdash.method.folds import make_folds
from occdash.method.protocol import WIDE
from occdash.method.scaling import Scaling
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
        turns = [[run_python(*words, home=folder / str(turn)) for words in commands] for turn in range(5)]
    runs = list(zip(*turns, strict=True))
    baseline, fresh, cached, importing, many = (median(run.seconds for run in same) for same in runs)
    _, fresh_work, cached_work, _, _ = (median(run.processor_seconds for run in same) for same in runs)
    targets = bundled.data[bundled.target == 1].to_numpy()
    folds = make_folds(len(targets), 0, WIDE)
    avoidable = len(folds) * overhead(Scaling(targets[folds[0].train]).training)
    floor = cached + (fresh_work - cached_work - avoidable) / usable_cores()
    return [
        Measurement("one table with its advice, on an empty cache", fresh, "s", baseline),
        Measurement("its floor", floor, "s", baseline),
        Measurement("each table of a folder of ten", many / _TABLES, "s", baseline),
        Measurement("a file seen before, against importing NumPy and pandas", cached, "s", importing),
    ]
