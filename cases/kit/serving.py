"""The command line and the sockets behind a `Service`."""

from __future__ import annotations

import argparse
import json
import socket
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer

MAX_BODY_BYTES = 256 * 1024


class Server(ThreadingTCPServer):
    # Threads, so that a caller who stops halfway holds up nobody else.
    allow_reuse_address = daemon_threads = True
    request_queue_size = socket.SOMAXCONN


def read_flags() -> argparse.Namespace:
    parser = argparse.ArgumentParser()
    parser.add_argument("--port", type=int, required=True)
    parser.add_argument("--mode", choices=["dev", "prod"], required=True)
    parser.add_argument("--state-dir", type=Path, required=True)
    parser.add_argument("--log", type=Path, required=True)
    return parser.parse_args()


def serve(port: int, respond: Callable[[str, str, bytes], tuple[int, str]]) -> None:
    class Connection(BaseHTTPRequestHandler):
        timeout = 10

        def answer(self) -> None:
            length = self.headers.get("Content-Length", "0")
            if "Transfer-Encoding" in self.headers or not length.isdecimal():
                status, text = 411, json.dumps({"error": "expected a Content-Length"})
            elif float(length) > MAX_BODY_BYTES:
                status, text = 413, json.dumps({"error": "the body is too large"})
            else:
                status, text = respond(self.command, self.path, self.rfile.read(int(length)))
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(text)))
            self.end_headers()
            self.wfile.write(text.encode())

        do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = answer

        def log_message(self, format: str, *args: object) -> None:
            pass

    Server(("127.0.0.1", port), Connection).serve_forever()
