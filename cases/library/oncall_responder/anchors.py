"""The two responders that the score is measured between, run without processes or sockets."""

from __future__ import annotations

from typing import Any

from engine import Action
from estate import CATALOG
from reference.planned.policy import Policy

HOLD_DOWN = 5


class AsFound:
    """Does what the customer's `oncall/handler.py` does."""

    def __init__(self) -> None:
        self._firing: list[str] = []

    def show(self, releases: dict[str, str]) -> None:
        pass

    def hear(self, event: dict[str, str]) -> tuple[object, list[Action]]:
        if event["type"] == "firing":
            self._firing.append(event["service"])
            return (HOLD_DOWN if len(self._firing) == 1 else None), []
        if event["type"] == "resolved":
            self._firing.remove(event["service"])
            return None, []
        return None, [Action("page", CATALOG[service]) for service in self._firing[:1]]


class Planned:
    """The reference policy, with this object as its tools."""

    def __init__(self, config: dict[str, Any]) -> None:
        self._policy = Policy(config, self)
        self._releases: dict[str, str] = {}
        self._done: list[Action] = []

    def show(self, releases: dict[str, str]) -> None:
        self._releases = releases

    def hear(self, event: dict[str, str]) -> tuple[object, list[Action]]:
        self._done = []
        return self._policy.handle(event), self._done

    def released_at(self, service: str) -> str:
        return self._releases[service]

    def restart(self, service: str) -> None:
        self._done.append(Action("restart", service))

    def rollback(self, service: str) -> None:
        self._done.append(Action("rollback", service))

    def page(self, team: str, service: str) -> None:
        self._done.append(Action("page", team))
