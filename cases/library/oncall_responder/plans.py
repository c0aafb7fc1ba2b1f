"""The reference responder's configuration: the cheapest step and minute for each kind of alert."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import estate
from estate import BACKS, FRONTS, SERVICES, SIGNALS
from world import EXTRACTS, PROFILES, REPLAYS, WOBBLES, Terms, kind

MARGIN = 15


def expected_cost(
    terms: Terms, service: str, cards: Sequence[int | str], step: str, at: int, page_price: int
) -> float:
    weight, cost = terms.weight(service), 0.0
    # A restart blinds the service's own monitors, but not those of its callers.
    blind = estate.MUTE if service in FRONTS else estate.RESTART + 1
    for card in cards:
        fix = estate.OWNER_FIX + estate.HAND_ON * (card == "elsewhere")
        if isinstance(card, int) and card <= at:
            cost += card * weight
        elif step == "page":
            passes = isinstance(card, int)
            cost += card * weight + page_price if passes else (at + fix) * weight
        else:
            cost += terms.refill[service] * weight
            if isinstance(card, int):
                cost += card * weight + page_price * (card > at + blind)
            else:
                cost += (at + (estate.RESTART if card == "hang" else blind + fix)) * weight
    return cost


def best_plans(terms: Terms, service: str, cards: Sequence[int | str]) -> dict[str, Any]:
    # Acting is only ever best at once, or just as a passing fault would have ended.
    times = sorted({2 if service in FRONTS else 1, *(c for c in cards if isinstance(c, int))})
    plans = {}
    for period, price in (("day", estate.INTERRUPTION), ("night", estate.WAKE_UP)):
        for name, steps in ((period, ("restart", "page")), (f"{period} by hand", ("page",))):
            costs = {
                (step, at): expected_cost(terms, service, cards, step, at, price)
                for step in steps
                for at in times
            }
            step, at = min(costs, key=costs.__getitem__)
            plans[name] = [step, 0 if at == times[0] else at]
    return plans


def plans_for(terms: Terms, profiles: Mapping[str, str]) -> dict[str, Any]:
    return {
        kind(service, signal): best_plans(terms, service, PROFILES[profiles[kind(service, signal)]])
        for service in SERVICES
        for signal in SIGNALS
    }


def plans_for_bad_luck(terms: Terms) -> dict[str, Any]:
    """The best plans for someone who knows how often a back end's owner cannot help, but not when."""
    plans = plans_for(terms, terms.profiles)
    for back in BACKS:
        strays = ["elsewhere"] * (EXTRACTS + REPLAYS * (back in terms.replays))
        for name in (kind(back, signal) for signal in SIGNALS):
            plans[name] = best_plans(terms, back, [*PROFILES[terms.profiles[name]], *strays])
    return plans


def one_plan(terms: Terms, step: str, at: int) -> dict[str, Any]:
    """The same step at the same minute for every alert."""
    plan = {"day": [step, at], "night": [step, at]}
    plan |= {"day by hand": ["page", at], "night by hand": ["page", at]}
    return dict.fromkeys(terms.profiles, plan)


def as_tickets_tell(profiles: Mapping[str, str]) -> dict[str, str]:
    """A slow fault that was restarted looks like a hang that was cured."""
    return {name: "hang" if profile == "slow" else profile for name, profile in profiles.items()}


def settings(terms: Terms) -> dict[str, Any]:
    return {
        "callers": terms.callers,
        "owners": {service: terms.owner(service) for service in SERVICES},
        "unsafe": [terms.unsafe],
        "posting": [terms.posting_from - MARGIN, terms.posting_from + estate.POSTING + MARGIN],
        "bad_release_lag": [terms.bake, terms.bake + estate.RELEASE_BITE],
        "wobble_lag": 15,
        "wobble_lasts": max(WOBBLES) + 1,
        "plans": plans_for(terms, terms.profiles),
        "replays": terms.replays,
        "replay_within": terms.replay_within,
        "extract": {
            "first": estate.stamp(terms.extract_first),
            "every": terms.extract_every,
            "bites_within": estate.EXTRACT_BITE,
            "team": terms.extract_team,
        },
    }
