"""waitress, set up so that a busy port and a full temporary folder are reported on every system."""

import json
import socket
from contextlib import suppress
from typing import Any

import waitress
from flask import Flask
from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer

_NO_ROOM = "The server could not take in the file, since the disk of its temporary folder is full. Nothing is lost."


class _Drain:
    """A request's buffer that drops what it is given."""

    def append(self, data: bytes) -> None:
        pass

    def close(self) -> None:
        pass

    def __len__(self) -> int:
        return 0


class _NoRoom:
    """A waitress error that reads as our own refusals do."""

    def to_response(self, ident: str | None = None) -> tuple[str, list[tuple[str, str]], bytes]:
        body = json.dumps({"error": _NO_ROOM}).encode()
        return "507 Insufficient Storage", [("Content-Type", "application/json")], body


class _Parser(HTTPRequestParser):  # type: ignore[misc]
    """waitress spools a body to disk before the app sees it, and would hang up without a word if that fails."""

    def received(self, data: bytes) -> int:
        try:
            return int(super().received(data))
        except OSError:
            with suppress(OSError):
                self.close()
            # A browser reads no answer until it has sent everything.
            self.body_rcv.buf, self.error = _Drain(), _NoRoom()
            self.body_rcv.remain = self.content_length - self.body_bytes_received
            return int(super().received(data))


class _Channel(HTTPChannel):  # type: ignore[misc]
    parser_class = _Parser


def listen(app: Flask, host: str, port: int) -> tuple[Any, int]:
    """A waitress server that is ready to `run`, and its port."""
    # waitress's own sockets reuse their address, with which Windows lets a second server take a busy port.
    addresses = Adjustments(host=host, port=port).listen
    sockets = [socket.create_server(address, family=family) for family, _, _, address in addresses]
    parts: dict[int, object] = {}
    server = waitress.create_server(
        app,
        map=parts,
        sockets=sockets,
        server_name=host,
        threads=8,
        connection_limit=500,  # A browser holds up to six.
        recv_bytes=2**18,
        # waitress takes in a whole body before the app sees it, so it has to know the limit too.
        max_request_body_size=app.config["MAX_CONTENT_LENGTH"] + 2**20,
    )
    for part in parts.values():
        if isinstance(part, BaseWSGIServer):
            part.channel_class = _Channel
    return server, sockets[0].getsockname()[1]
