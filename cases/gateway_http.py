"""Answer one HTTP request from a sandbox, in JSON. The caller is hostile."""

import json
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from typing import Any

READ_SECONDS = 20
Answer = tuple[int, dict[str, Any]]
# From the method, the path and the body.
Route = Callable[[str, str, bytes], Answer]


def serve(route: Route, body_limit: int, caller: socket.socket) -> None:
    _Exchange(route, body_limit, caller)


class _Exchange(BaseHTTPRequestHandler):
    # For "Expect: 100-continue". Each connection still carries one request.
    protocol_version = "HTTP/1.1"
    timeout = READ_SECONDS

    def __init__(self, route: Route, body_limit: int, caller: socket.socket) -> None:
        self._route, self._body_limit = route, body_limit
        # A timeout on each read would let a trickle of bytes keep its seat for ever.
        self._deadline = threading.Timer(READ_SECONDS, self._hang_up, [caller])
        self._deadline.daemon = True
        self._deadline.start()
        try:
            super().__init__(caller, ("sandbox", 0), None)  # type: ignore[arg-type]
        finally:
            self._deadline.cancel()

    @staticmethod
    def _hang_up(caller: socket.socket) -> None:
        with suppress(OSError):
            caller.shutdown(socket.SHUT_RDWR)

    def do_GET(self) -> None:
        self._send(*self._route("GET", self.path, b""))

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not (length.isdecimal() and len(length) < 19):
            self.send_error(400, "Expected a JSON body with a Content-Length.")
        elif (size := int(length)) > self._body_limit:
            # Unread data would reset the connection before the caller saw the status.
            while size > 0 and (skipped := self.rfile.read(min(size, 65536))):
                size -= len(skipped)
            self.send_error(413, f"A request may have {self._body_limit:,} bytes.")
        else:
            body = self.rfile.read(size)
            self._deadline.cancel()
            self._send(*self._route("POST", self.path, body))

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        self._send(code, {"error": message or "The request is malformed."})

    def _send(self, status: int, value: dict[str, Any]) -> None:
        body = json.dumps(value).encode()
        self.send_response_only(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass
