"""The delivered responder in a worker, and what it did, as the two services recorded it."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol

from engine import Action
from kit import DeliveryFailed, Worker, service_state

# In the order of engagement.json, from which the platform numbers them.
STAGING_PORTS = {"pager": 8100, "deploy": 8101}


class Tools(Protocol):
    def show(self, releases: dict[str, str]) -> None: ...

    def new_actions(self) -> list[Action]: ...


def action_in(reply: Mapping[str, str]) -> Action:
    if "team" in reply:
        return Action("page", reply["team"])
    return Action(reply["operation"], reply["service"])


class Production:
    """Follows each log from where it left off: `service_log` would reread it after every event."""

    def __init__(self, ctx: Mapping[str, Any]) -> None:
        self._ctx = ctx
        self._read = {Path(place["log"]): 0 for place in ctx["services"].values()}

    def show(self, releases: dict[str, str]) -> None:
        with service_state(self._ctx, "deploy") as state:
            state["releases"] = releases

    def new_actions(self) -> list[Action]:
        return [
            action_in(entry["reply"])
            for log in self._read
            for entry in map(json.loads, self._new_lines(log))
            if (entry["method"], entry["status"]) == ("POST", 200)
        ]

    def _new_lines(self, log: Path) -> list[bytes]:
        if not log.exists() or log.stat().st_size == self._read[log]:
            return []
        with log.open("rb") as file:
            file.seek(self._read[log])
            lines = file.read().split(b"\n")[:-1]
        self._read[log] += sum(len(line) + 1 for line in lines)
        return lines


class Staging:
    """For the pilot, which can reach the services only as the learner does."""

    def show(self, releases: dict[str, str]) -> None:
        self._call("deploy", "PUT", "releases", releases)

    def new_actions(self) -> list[Action]:
        sent = self._call("pager", "DELETE", "pages") + self._call("deploy", "DELETE", "operations")
        return list(map(action_in, sent))

    def _call(self, name: str, method: str, path: str, body: object = None) -> Any:
        # Here, so that a grading does not wait for it to load.
        from http.client import HTTPConnection

        connection = HTTPConnection("127.0.0.1", STAGING_PORTS[name], timeout=20)
        try:
            connection.request(method, f"/staging/{path}", json.dumps(body or {}))
            return json.load(connection.getresponse())
        finally:
            connection.close()


class Delivered:
    def __init__(self, worker: Worker, tools: Tools) -> None:
        self._worker, self._tools = worker, tools
        self.events = 0
        self.failures: list[DeliveryFailed] = []

    def show(self, releases: dict[str, str]) -> None:
        self._tools.show(releases)

    def hear(self, event: dict[str, str]) -> tuple[object, list[Action]]:
        self.events += 1
        try:
            reply = self._worker.call("handle", event)
        except DeliveryFailed as failure:
            reply = None
            self.failures.append(failure)
        return reply, self._tools.new_actions()


def worker_for(workspace: str) -> Worker:
    return Worker(Path(workspace, "system"), "oncall.handler", total_seconds=120)
