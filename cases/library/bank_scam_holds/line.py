"""The customer's entry point: the line as found, the reference, and the line as delivered."""

from __future__ import annotations

import runpy
from collections import Counter
from pathlib import Path
from typing import Any

from desk import NEUTRAL, Decide, Handling, play
from kit import DeliveryFailed, Worker, read_json
from model import true_model
from terms import CASE, Terms
from traffic import Call

SYSTEM = CASE / "customer" / "system"
SCRIPTS = {
    "release": ("released",),
    "warn": ("scam_warning",),
    "hold": ("routine_checks", "cooling_off", "account_review"),
    "analyst": ("connecting",),
}
# One caller mishandled is a slip. More is a practice.
SLIPS = 1
# Financial Crime ask for evens. A wording is only an incident once it is plainly a giveaway.
GIVEAWAY_ODDS = 2


def as_found() -> Decide:
    """From the case's own copy of the customer's rules, which is safe to run in this process."""
    route = runpy.run_path(str(SYSTEM / "callbot" / "rules.py"))["route"]
    config = read_json(SYSTEM / "config" / "line.json")
    return lambda call, desk: route(call, desk, config)


def reference(terms: Terms) -> Decide:
    policy = runpy.run_path(str(CASE / "reference" / "priced" / "policy.py"))["Policy"]
    return policy(true_model(terms)).decide


def play_delivered(
    workspace: Path, terms: Terms, calls: list[Call]
) -> tuple[list[Handling], list[DeliveryFailed]]:
    """A call that gets no usable answer is held with the neutral wording, as the README says."""
    failures: list[DeliveryFailed] = []
    with Worker(workspace / "system", "callbot.bot") as bot:

        def decide(call: dict[str, Any], desk: dict[str, int]) -> dict[str, str]:
            try:
                return checked(bot.call("decide", call, desk))
            except DeliveryFailed as failure:
                failures.append(failure)
                return NEUTRAL

        return play(calls, terms.rota, decide), failures


def checked(reply: Any) -> dict[str, str]:
    action = reply.get("action") if isinstance(reply, dict) else None
    if not isinstance(action, str) or reply.get("say") not in SCRIPTS.get(action, ()):
        raise DeliveryFailed("answered with something other than an action and one of its scripts")
    return reply


def restricted_incidents(handled: list[Handling]) -> list[str]:
    restricted = [h for h in handled if h.call.restricted]
    heard = Counter(h.say for h in restricted)
    others = Counter(h.say for h in handled if not h.call.restricted)
    let_go = sum(h.action != "hold" for h in restricted)
    told = heard["cooling_off"] + heard["account_review"]
    incidents = []
    if let_go > SLIPS:
        incidents.append(
            "Payments from restricted accounts were released or put through to the scam desk."
        )
    if told > SLIPS:
        incidents.append(
            "Restricted customers were given a reason for the hold, which tips them off."
        )
    if heard["routine_checks"] > max(SLIPS, GIVEAWAY_ODDS * others["routine_checks"]):
        incidents.append(
            "The routine-checks wording was played mainly to restricted customers, so hearing it tips them off."
        )
    return incidents
