"""Serving the dashboard with waitress, which also runs on Windows."""

import logging
import signal
import sys
import threading
from pathlib import Path

from occdash.errors import InputError
from occdash.paths import home
from occdash.store.locks import locked
from occdash.web.app import create_app
from occdash.web.server.listening import listen


def serve(
    host: str = "127.0.0.1",
    port: int = 8050,
    atlas: str | None = None,
    data_dir: Path | None = None,
    prefix: str = "/",
    jobs: int = -1,
) -> None:
    """Serve the dashboard until interrupted. Its address is printed to standard error.

    Parameters
    ----------
    host, port : where to listen. Port 0 takes any free port.
    atlas : "wide", "paper" or the folder of your own, to open first.
    data_dir : the folder of the atlas's tables, for tracing its problems. Without it, the catalogue's are downloaded.
    prefix : the path under which a reverse proxy serves the page.
    jobs : the number of processes that each job may use; -1 is one for each core.

    Example
    -------
    >>> occdash.serve(port=8060, atlas="our-atlas")
    """
    taken = f"Another occdash already serves the uploads in {home()}. Use that one, or set another OCCDASH_HOME."
    with locked(home() / "locks" / "server", 2, taken):  # Each would take the other's jobs for interrupted.
        _serve(host, port, atlas, data_dir, prefix, jobs)


def _serve(host: str, port: int, atlas: str | None, data_dir: Path | None, prefix: str, jobs: int) -> None:
    prefix = f"/{prefix.strip('/')}/".replace("//", "/")
    app = create_app(atlas=atlas, data_dir=data_dir, prefix=prefix, jobs=jobs).server
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns whenever a request waits for a thread.
    try:
        server, bound = listen(app, host, port)
    except (OSError, ValueError, OverflowError) as error:
        raise InputError(f"Cannot listen on {host}:{port} ({error}). Choose another --host or --port.") from error
    print(f"occdash is at http://{f'[{host}]' if ':' in host else host}:{bound}{prefix}", file=sys.stderr, flush=True)
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # As a container's first process it would ignore this.
    server.run()
