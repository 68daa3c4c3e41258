"""waitress, set up so that a busy port, a full temporary folder and a huge file are reported in our own words."""

import json
import socket
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import waitress
from flask import Flask
from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer
from waitress.utilities import RequestEntityTooLarge

from occdash.limits import Limits

_NO_ROOM = "The server could not take in the file, since the disk of its temporary folder is full. Nothing is lost."


class _Drain:
    """A request's buffer that drops what it is given."""

    def append(self, data: bytes) -> None:
        pass

    def close(self) -> None:
        pass

    def __len__(self) -> int:
        return 0


@dataclass(frozen=True)
class _Refusal:
    """A waitress error that reads as our own refusals do."""

    status: str
    message: str

    def to_response(self, ident: str | None = None) -> tuple[str, list[tuple[str, str]], bytes]:
        return self.status, [("Content-Type", "application/json")], json.dumps({"error": self.message}).encode()


class _Parser(HTTPRequestParser):  # type: ignore[misc]
    """waitress spools a body to disk before the app sees it, and would hang up without a word if that fails."""

    error: object

    def received(self, data: bytes) -> int:
        try:
            consumed = int(super().received(data))
        except OSError:
            with suppress(OSError):
                self.close()
            # A browser reads no answer until it has sent everything.
            self.body_rcv.buf, self.error = _Drain(), _Refusal("507 Insufficient Storage", _NO_ROOM)
            self.body_rcv.remain = self.content_length - self.body_bytes_received
            return int(super().received(data))
        if isinstance(self.error, RequestEntityTooLarge):
            self.error = _Refusal("413 Content Too Large", Limits.from_environment().upload_refusal)
        return consumed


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
