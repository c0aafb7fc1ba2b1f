"""A signed-in user of a running installation, speaking HTTP and websockets as the pages do."""

import json
import uuid
from urllib.parse import urlencode

import requests
from websockets.sync.client import connect

from tests.installation import PATIENCE

PASSWORD = "plum-kettle-orbit-42"


class Visitor:
    def __init__(self, site):
        self.site, self.name = site, f"learner_{uuid.uuid4().hex[:8]}"
        self.http = requests.Session()
        self.http.trust_env = False
        self.get("/accounts/signup/")
        fields = {"username": self.name, "email": f"{self.name}@example.org", "password1": PASSWORD}
        assert "/accounts/" not in self.post("/accounts/signup/", data=fields).url

    def request(self, method, path, **options):
        headers = {"X-CSRFToken": self.http.cookies.get("csrftoken", ""), "Connection": "close"}
        url = self.site.url + path
        return self.http.request(method, url, headers=headers, timeout=PATIENCE, **options)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, **options):
        return self.request("POST", path, **options)

    def start(self, case_id="ferry_standby", **choices):
        page = self.post(f"/cases/{case_id}/start/", data={"task": 1, "level": "L3", **choices})
        assert "/attempts/" in page.url, page.text
        return Desk(self, page.url.split("/")[-2])

    def socket(self, path, origin=None):
        cookies = "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())
        connecting = connect(
            self.site.url.replace("http", "ws") + path,
            origin=origin or self.site.url,
            additional_headers={"Cookie": cookies},
            proxy=None,
            max_size=None,
            open_timeout=PATIENCE,
            close_timeout=1,
        )
        return connecting.__enter__()


class Desk:
    """One visitor's view of one attempt."""

    def __init__(self, visitor, attempt):
        self.visitor, self.attempt = visitor, attempt
        self.path = f"/attempts/{attempt}"
        self.workspace = visitor.site.data / "attempts" / attempt / "workspace"

    def bench(self, method, route, **fields):
        carried = {"params": fields} if method == "GET" else {"json": fields}
        return self.visitor.request(method, f"{self.path}/bench/{route}", **carried)

    def execute(self, script, **options):
        return self.visitor.site.run("exec", self.attempt, "--", "bash", "-c", script, **options)

    def hand_over(self):
        return self.visitor.post(f"{self.path}/hand-over/")

    def terminal(self, number=1, **joining):
        path = f"/ws{self.path}/terminals/{number}/?{urlencode({'columns': 200, **joining})}"
        return Terminal(self.visitor.socket(path))

    def chat(self, after=0):
        return Chat(self.visitor.socket(f"/ws{self.path}/events/?after={after}"))


class Socket:
    def __init__(self, socket):
        self.socket = socket

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.socket.close()


class Terminal(Socket):
    def __init__(self, socket):
        super().__init__(socket)
        self.greeting = json.loads(socket.recv(PATIENCE))
        self.offset, self.notices = self.greeting.get("offset", 0), []

    def receive(self):
        received = self.socket.recv(PATIENCE)
        if isinstance(received, str):
            self.notices.append(json.loads(received))
            self.offset = self.notices[-1].get("offset", self.offset)
            return b""
        self.offset += len(received)
        self.socket.send(json.dumps({"ack": len(received)}))
        return received

    def read_until(self, wanted):
        printed = bytearray()
        while True:
            searched = max(0, len(printed) - len(wanted))
            printed += self.receive()
            if printed.find(wanted, searched) >= 0:
                return bytes(printed)

    def run(self, command):
        """What the command printed."""
        mark = uuid.uuid4().hex[:8]
        # The quotes keep the echo of the line from looking like its output.
        self.socket.send(f"echo from''{mark}; {command}; echo to''{mark}\n".encode())
        printed = self.read_until(f"to{mark}".encode()).decode(errors="replace")
        return printed.split(f"from{mark}")[1].split(f"to{mark}")[0].strip()


class Chat(Socket):
    def __init__(self, socket):
        super().__init__(socket)
        self.news = [json.loads(socket.recv(PATIENCE))]

    def receive_until(self, is_wanted):
        while True:
            received = json.loads(self.socket.recv(PATIENCE))
            if "reply_to" not in received:
                self.news.append(received)
            if is_wanted(received):
                return received

    def do(self, action, **fields):
        """The error, which is empty if it worked."""
        request = {"id": uuid.uuid4().hex, "do": action, **fields}
        self.socket.send(json.dumps(request))
        return self.receive_until(lambda got: got.get("reply_to") == request["id"])["error"]
