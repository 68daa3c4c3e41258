"""Sending a command's tasks to a dask.distributed cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from joblib import parallel_config

from occdash.detectors.plugin import Plugins
from occdash.errors import InputError


@contextmanager
def on_cluster(scheduler: str | None, plugins: Plugins | None) -> Iterator[None]:
    """Without a scheduler, tasks run on this machine as usual."""
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client
        from distributed.protocol import pickle
    except ImportError as error:
        raise InputError('A scheduler needs the dask extra: pip install ".[dask]" in occdash\'s folder.') from error
    try:
        client = Client(scheduler)
    except (OSError, ValueError) as error:
        raise InputError(f"No dask scheduler answers at {scheduler}: {error}") from error
    with client, parallel_config(backend="dask"):
        try:  # A task that cannot be unpacked would leave the run waiting.
            for run in (client.run_on_scheduler, client.run) if plugins else ():
                run(pickle.loads, pickle.dumps(plugins))
        except ImportError as error:
            raise InputError(
                f"The cluster's scheduler and workers must be able to import the plugin: {error}."
            ) from error
        yield
