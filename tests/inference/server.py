"""An OpenAI-compatible server on loopback that plays a script."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Raw:
    status: int
    body: str
    content_type: str = "application/json"


SILENCE = Raw(0, "")


def failure(status: int, message: str = "Something broke.") -> Raw:
    return Raw(status, json.dumps({"error": {"message": message}}))


def completion(text: str) -> Raw:
    choice = {"index": 0, "message": {"role": "assistant", "content": text}}
    usage = {"prompt_tokens": 11, "completion_tokens": 3, "total_tokens": 14}
    return Raw(200, json.dumps({"choices": [choice], "usage": usage}))


@dataclass
class Scripted:
    """A reply is a Raw response, the text of a completion, or a value to send as its JSON.

    Once ``replies`` has run out, ``otherwise`` makes one from each request.
    """

    url: str = ""
    replies: list = field(default_factory=list)
    requests: list[dict] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    otherwise: Callable = lambda request: failure(400, "The script has run out.")

    def next_reply(self, request) -> Raw:
        reply = self.replies.pop(0) if self.replies else self.otherwise(request)
        if isinstance(reply, Raw):
            return reply
        return completion(reply if isinstance(reply, str) else json.dumps(reply))


@contextmanager
def scripted_server() -> Iterator[Scripted]:
    script, finished = Scripted(), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            script.requests.append(request)
            script.keys.append(self.headers["Authorization"])
            reply = script.next_reply(request)
            if reply is SILENCE:
                finished.wait()
                return
            self.send_response(reply.status)
            self.send_header("Content-Type", reply.content_type)
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(reply.body.encode())

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        script.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield script
        finally:
            finished.set()
            server.shutdown()
