"""Finds the cause from the first symptoms, then follows the plan for that kind of alert."""

from __future__ import annotations

from datetime import datetime
from typing import Any

# A back end's second caller has alerted by then, so a lone alert is the service's own.
GATHER = 2
SETTLE = {"restart": 3, "rollback": 6}
QUIET = 20


class Policy:
    """`tools` has released_at(service), restart(service), rollback(service), page(team, service)."""

    def __init__(self, config: dict[str, Any], tools: Any) -> None:
        self.config, self.tools = config, tools
        self.firing: set[str] = set()
        self.last_heard = datetime.min
        self.last_fault: dict[str, datetime] = {}

    def handle(self, event: dict[str, str]) -> int | None:
        now = datetime.fromisoformat(event["at"])
        if event["type"] == "firing":
            if not self.firing and minutes(self.last_heard, now) > QUIET:
                self.open(now, event["signal"])
            self.firing.add(event["service"])
            self.seen.append(event["service"])
        elif event["type"] == "resolved":
            self.firing.discard(event["service"])
        if event["type"] != "tick":
            self.last_heard = now
        if not self.firing or not self.step or event["type"] == "resolved":
            return None
        return self.advance(now, event["type"] == "tick")

    def open(self, now: datetime, signal: str) -> None:
        self.began, self.signal = now, signal
        self.seen: list[str] = []
        self.step, self.due = "diagnose", self.config.get("gather", GATHER)

    def advance(self, now: datetime, on_tick: bool) -> int | None:
        age = minutes(self.began, now)
        if self.step == "diagnose":
            paired = self.config.get("act_on_symptoms", True) and self.upstream()
            if paired or (on_tick and age >= self.due):
                self.cause = self.upstream() or self.seen[0]
                self.last_fault[self.cause] = self.began
                self.team = self.config["owners"][self.cause]
                self.step, self.due = self.swamped() or self.plan(now)
            else:
                return max(self.due - age, 0) or None
        if age < self.due:
            return self.due - age
        if self.step == "page" or self.posting(now):
            self.tools.page(self.team, self.cause)
            self.step = ""
            return None
        getattr(self.tools, self.step)(self.cause)
        wait = SETTLE[self.step]
        self.step, self.due = "page", age + wait
        return wait

    def upstream(self) -> str | None:
        for back, callers in self.config["callers"].items():
            if set(callers) <= set(self.seen):
                return back
        return None

    def swamped(self) -> tuple[str, int] | None:
        """If the back end is only a victim, turns to whoever is sending it the load."""
        extract = self.config["extract"]
        if extract and self.cause in self.config["callers"]:
            since = minutes(datetime.fromisoformat(extract["first"]), self.began) % extract["every"]
            if since <= extract["bites_within"]:
                self.team = extract["team"]
                return "page", 0
        sender = self.config["replays"].get(self.cause)
        failed = self.last_fault.get(sender, datetime.min)
        if minutes(failed, self.began) <= self.config["replay_within"]:
            self.cause, self.team = sender, self.config["owners"][sender]
            return "restart", 0
        return None

    def plan(self, now: datetime) -> tuple[str, int]:
        released = datetime.fromisoformat(self.tools.released_at(self.cause))
        lag = minutes(released, self.began)
        soonest, latest = self.config["bad_release_lag"]
        if soonest <= lag <= latest:
            return "rollback", 0
        if lag <= self.config["wobble_lag"]:
            return "page", self.config["wobble_lasts"]
        plans = self.config["plans"][f"{self.cause}/{self.signal}"]
        period = "day" if 7 <= now.hour < 22 else "night"
        step, due = plans[f"{period} by hand" if self.posting(now) else period]
        return step, due

    def posting(self, now: datetime) -> bool:
        start, end = self.config["posting"]
        return self.cause in self.config["unsafe"] and start <= now.hour * 60 + now.minute <= end


def minutes(start: datetime, end: datetime) -> int:
    return int((end - start).total_seconds() // 60)
