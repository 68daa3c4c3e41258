"""Our L-BFGS against SciPy's, in the 50 fits of the autoencoder that placing the breast cancer table takes."""

from statistics import median
from time import perf_counter
from unittest.mock import patch

from scipy import optimize
from sklearn.datasets import load_breast_cancer
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

from benchmarks.measure import Measurement
from benchmarks.processes import run_python
from occdash.detectors.kinds import reconstruction
from occdash.detectors.rows import TrainingSet

IMPORT = "import scipy.spatial.distance, timeit; print(timeit.timeit('import scipy.optimize', number=1))"


def scipys(loss, point, steps):
    options = {"maxiter": steps, "maxcor": 5, "ftol": 1e-6}
    return optimize.minimize(loss, point, jac=True, method="L-BFGS-B", options=options).x


def seconds(train: TrainingSet) -> float:
    start = perf_counter()
    for seed in range(50):
        reconstruction.Autoencoder(random_state=seed).fit(train)
    return perf_counter() - start


def run() -> list[Measurement]:
    rows, labels = load_breast_cancer(return_X_y=True)
    train = TrainingSet(scale(rows[labels == 1]))
    with threadpool_limits(1):
        ours = median(seconds(train) for _ in range(3))
        with patch.object(reconstruction, "minimise", scipys):
            theirs = median(seconds(train) for _ in range(3))
    importing = median(float(run_python("-c", IMPORT).output) for _ in range(3))
    return [Measurement("the fits", ours, "s", theirs), Measurement("with the import", ours, "s", theirs + importing)]
