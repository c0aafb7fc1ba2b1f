"""Plays calls through a policy and the analysts' queue, and prices what happens."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from terms import HANG_UP_MINUTES, MINUTE_COST, SCAMS, WARNING_COST, Terms
from traffic import Call

Decide = Callable[[dict[str, Any], dict[str, int]], dict[str, str]]
NOBODY_COMING = 999
NEUTRAL = {"action": "hold", "say": "routine_checks"}


class Handling(NamedTuple):
    call: Call
    action: str
    say: str
    wait: int

    @property
    def timed_out(self) -> bool:
        return self.action == "analyst" and self.wait > HANG_UP_MINUTES

    @property
    def remedy(self) -> str:
        return "release" if self.timed_out else self.action


def play(calls: Iterable[Call], rota: list[list[int]], decide: Decide) -> list[Handling]:
    handled: list[Handling] = []
    today, free_at = None, []
    for call in calls:
        if call.day != today:
            today, free_at = call.day, [60 * start for start, _ in rota]
        now = call.minute
        waits = [
            max(0, free - now) if max(free, now) < 60 * end else NOBODY_COMING
            for free, (_, end) in zip(free_at, rota)
        ]
        wait = min(waits)
        on_shift = sum(60 * start <= now < 60 * end for start, end in rota)
        desk = {"wait_minutes": wait, "analysts_on": on_shift, "analysts_free": waits.count(0)}
        reply = decide(call.record, desk)
        handling = Handling(call, reply["action"], reply["say"], wait)
        if handling.remedy == "analyst":
            free_at[waits.index(wait)] = now + wait + call.case_minutes
        handled.append(handling)
    return handled


def scam_loss(terms: Terms, handling: Handling) -> float:
    call = handling.call
    at_stake = call.risk * call.record["amount"] * SCAMS[call.scam].multiple
    return at_stake * (
        1 - terms.cure(call.scam, handling.remedy, handling.wait, drilled=bool(call.drilled))
    )


def friction(terms: Terms, handling: Handling) -> float:
    call = handling.call
    if handling.action == "hold":
        return (1 - call.risk) * terms.hold_cost(call.record["purpose"])
    if handling.action == "analyst":
        minutes = HANG_UP_MINUTES if handling.timed_out else handling.wait + call.case_minutes
        return MINUTE_COST * minutes
    return WARNING_COST if handling.action == "warn" else 0


def costs(terms: Terms, handled: list[Handling]) -> tuple[float, float]:
    """Expected scam losses, and the cost of delay. A restricted payment leaves no choice to price."""
    priced = [handling for handling in handled if not handling.call.restricted]
    return sum(scam_loss(terms, h) for h in priced), sum(friction(terms, h) for h in priced)
