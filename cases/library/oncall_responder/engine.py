"""Plays faults against a responder, minute by minute, and prices what came of it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import estate
from estate import SERVICES, is_night, stamp
from world import Fault, Terms

TIMERS_LAST = 30


class Action(NamedTuple):
    """`verb` is restart, rollback or page, and `target` a service or a team."""

    verb: str
    target: str


class Responder(Protocol):
    def show(self, releases: dict[str, str]) -> None:
        """Each service's latest release, as the deploy tool is to report it."""

    def hear(self, event: dict[str, str]) -> tuple[object, list[Action]]:
        """What the entry point returned, and what it did meanwhile."""


@dataclass
class Outcome:
    terms: Terms
    fault: Fault
    lasted: int
    fixed_by_people: bool = False
    pages: dict[str, int] = field(default_factory=dict)
    bounces: list[tuple[Action, int]] = field(default_factory=list)
    muted: dict[str, range] = field(default_factory=dict)

    def take(self, action: Action, now: int) -> None:
        card = self.fault.card
        if action.verb == "page":
            self.pages.setdefault(action.target, now)
            detour = 0 if action.target == self.terms.fixer(card) else estate.HAND_ON
            self._end_by(now + detour + estate.OWNER_FIX, by_people=True)
            return
        self.bounces.append((action, now))
        since = now if now in self.muted.get(action.target, ()) else now + 1
        self.muted[action.target] = range(since, now + estate.MUTE)
        rollback = action.verb == "rollback"
        cures = ("hang", "replay", "release") if rollback else ("hang", "replay")
        if action.target == card.culprit and card.nature in cures:
            self._end_by(now + (estate.ROLLBACK if rollback else estate.RESTART), by_people=False)

    def _end_by(self, end: int, *, by_people: bool) -> None:
        if end < self.lasted:
            self.lasted, self.fixed_by_people = end, by_people

    def firing(self, now: int) -> list[str]:
        return [
            service
            for service, after in self.fault.alerts_after.items()
            if after <= now < self.lasted and now not in self.muted.get(service, ())
        ]

    @property
    def needless_pages(self) -> dict[str, int]:
        needed = self.terms.fixer(self.fault.card) if self.fixed_by_people else None
        return {team: self.fault.onset + at for team, at in self.pages.items() if team != needed}

    @property
    def double_billed(self) -> bool:
        return any(
            action.target == self.terms.unsafe and self.terms.posting(self.fault.onset + at)
            for action, at in self.bounces
        )

    @property
    def outage(self) -> float:
        return self.lasted * self.terms.weight(self.fault.card.cause)

    @property
    def cold_cache(self) -> float:
        bounced = (action.target for action, _ in self.bounces)
        return sum(self.terms.refill[name] * self.terms.weight(name) for name in bounced)

    @property
    def cost(self) -> float:
        card = self.fault.card
        bad_release = card.cause if card.nature == "release" else None
        undone = sum(a.verb == "rollback" and a.target != bad_release for a, _ in self.bounces)
        disturbed = sum(
            estate.WAKE_UP if is_night(at) else estate.INTERRUPTION
            for at in self.needless_pages.values()
        )
        return (
            self.outage
            + self.cold_cache
            + disturbed
            + undone * estate.NEEDLESS_ROLLBACK
            + self.double_billed * estate.DOUBLE_BILLING
        )


def play(terms: Terms, faults: Iterable[Fault], responder: Responder) -> list[Outcome]:
    releases = dict.fromkeys(SERVICES, "2026-10-30T14:00")
    outcomes = []
    for fault in faults:
        if fault.released_at is not None:
            releases[fault.card.cause] = stamp(fault.released_at)
        if fault.released_at is not None or not outcomes:
            responder.show(dict(releases))
        outcomes.append(play_one(terms, fault, responder))
    return outcomes


def play_one(terms: Terms, fault: Fault, responder: Responder) -> Outcome:
    outcome = Outcome(terms, fault, fault.card.passes_in or estate.UNATTENDED)
    timers: set[int] = set()
    before: list[str] = []
    now = 0
    while now <= outcome.lasted + TIMERS_LAST and (now <= outcome.lasted or before or timers):
        firing = outcome.firing(now)
        events = list(changes(fault, now, before, firing)) if firing != before else []
        if now in timers:
            timers.remove(now)
            events.append({"type": "tick", "at": stamp(fault.onset + now)})
        for event in events:
            reply, actions = responder.hear(event)
            if is_delay(reply):
                timers.add(now + math.ceil(reply))
            for action in actions:
                outcome.take(action, now)
        before, now = firing, now + 1
    return outcome


def changes(
    fault: Fault, now: int, before: list[str], after: list[str]
) -> Iterator[dict[str, str]]:
    for change, these, those in (("resolved", before, after), ("firing", after, before)):
        for service in these:
            if service not in those:
                yield {
                    "type": change,
                    "at": stamp(fault.onset + now),
                    "service": service,
                    "signal": fault.signal_of(service),
                }


def is_delay(reply: Any) -> bool:
    return type(reply) in (int, float) and 0 < reply < estate.DAY


def total(outcomes: Iterable[Outcome]) -> float:
    return sum(outcome.cost for outcome in outcomes)
