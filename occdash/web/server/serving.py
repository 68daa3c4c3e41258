"""Serving the dashboard with waitress, which also runs on Windows."""

import logging
import signal
import sys
import threading
from pathlib import Path

import waitress

from occdash.errors import InputError
from occdash.web.app import create_app


def serve(
    host: str = "127.0.0.1", port: int = 8050, atlas: str | None = None, data_dir: Path | None = None, prefix: str = "/"
) -> None:
    """Serve until interrupted. Port 0 takes any free port; the address is printed to standard error."""
    prefix = f"/{prefix.strip('/')}/".replace("//", "/")
    app = create_app(atlas=atlas, data_dir=data_dir, prefix=prefix).server
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns whenever a request waits for a thread.
    try:
        server = waitress.create_server(
            app,
            host=host,
            port=port,
            server_name=host,
            threads=8,
            connection_limit=500,  # A browser holds up to six.
            recv_bytes=2**18,
            # waitress takes in a whole body before the app sees it, so it has to know the limit too.
            max_request_body_size=app.config["MAX_CONTENT_LENGTH"] + 2**20,
        )
    except (OSError, ValueError, OverflowError) as error:
        raise InputError(f"Cannot listen on {host}:{port} ({error}). Choose another --host or --port.") from error
    bound = server.effective_listen[0][1] if hasattr(server, "effective_listen") else server.effective_port
    print(f"occdash is at http://{f'[{host}]' if ':' in host else host}:{bound}{prefix}", file=sys.stderr, flush=True)
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # As a container's first process it would ignore this.
    server.run()
