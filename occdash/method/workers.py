"""Running short tasks on all cores, or on a cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed
from threadpoolctl import ThreadpoolController

from occdash.imports import import_for_good

Result = TypeVar("Result")
Task = tuple[Callable[..., Result], tuple[Any, ...], dict[str, Any]]  # what joblib.delayed returns

_ENGINE = ("occdash.method.validation", "occdash.detectors.registry", "scipy.spatial.distance")
_MOST_FOR_ONE_PROBLEM = 8  # its tasks are few, and each further worker costs more memory than it saves time


def run_tasks(tasks: Iterable[Task[Result]], jobs: int = -1) -> Iterator[Result]:
    """The tasks' results in order, as they finish, on joblib's current backend."""
    # Memory-mapping large arguments costs more than it saves on tasks this short.
    parallel = Parallel(n_jobs=jobs, return_as="generator", batch_size=1, max_nbytes=None)
    results: Iterator[Result] = parallel(delayed(_on_one_thread)(*task) for task in tasks)
    return results


def workers_for_one_problem(jobs: int = -1) -> int:
    return min(cpu_count(), _MOST_FOR_ONE_PROBLEM) if jobs == -1 else jobs


@contextmanager
def starting_workers(jobs: int = -1) -> Iterator[None]:
    """Let the workers start and do their imports while this process does its own, and reads its table."""
    workers = workers_for_one_problem(jobs)
    started = run_tasks([delayed(import_for_good)(*_ENGINE)] * workers, workers)
    try:
        yield
    finally:
        list(started)


def _on_one_thread(function: Callable[..., Result], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Result:
    # The cores are busy with other tasks, and one BLAS thread gives the same sums however many there are.
    with _thread_pools().limit(limits=1):
        return function(*args, **kwargs)


@cache
def _thread_pools() -> ThreadpoolController:
    import_module("scipy.linalg")  # SciPy brings a BLAS of its own, and only loaded libraries can be limited
    return ThreadpoolController()
