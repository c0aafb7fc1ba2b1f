"""Variants: the facts that change the right delivery, and the sentences that tell them.

Running it (with `scripts/with-kit`) rewrites variants.json, which must follow any change to this file.
"""

from __future__ import annotations

import json
import random
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent))

from kit import write_text
from world import CASE, CHANNELS, CUSTODIANS, Terms

PUBLIC = {
    "base": ("the original", Terms(17, "ORRIN", "KESTLE", "MAUND", "BALFRAY", "broker", "market", 25, 14, "voice", "stock", "account", 10, "clerk")),
    "local_cash": ("another cause", Terms(29, "MAUND", "BALFRAY", "ORRIN", "KESTLE", "market", "broker", 40, 14, "chat", "cash", "agent", 9, "clerk")),
    "brokers_hold_back": ("another rule", Terms(41, "KESTLE", "ORRIN", "BALFRAY", "MAUND", "broker", "market", 30, 14, "platform", "broker", "local", 10, "broker")),
    "short_desk": ("another limit", Terms(53, "BALFRAY", "MAUND", "KESTLE", "ORRIN", "market", "broker", 20, 13, "voice", "stock", "agent", 8, "fund")),
    "roles_reversed": ("another owner", Terms(67, "KESTLE", "MAUND", "ORRIN", "BALFRAY", "market", "broker", 50, 14, "chat", "cash", "account", 9, "fund")),
}  # fmt: skip

# Each choice is told twice: exactly, for the L0 brief and the debrief, and as staff would put it.
LINK = {
    "stock": (
        "the same `custodian` and `security`",
        "That's a turnaround. Each custodian keeps our funds' bonds in one pool, and while one movement in a bond is stuck it parks any later one going the other way, whichever fund it's for.",
    ),
    "broker": (
        "the same `fund` and `broker`",
        "That's the broker sitting on its hands. While a fund has an older trade stuck with them, they hold back that fund's next one going the other way, as cover.",
    ),
    "cash": (
        "the same `fund` and `market`",
        "That's the local cash account. While a fund has an older trade stuck in a market, the agent there parks its later ones going the other way, so as to fund one with the other.",
    ),
}
ROUTE = {
    "account": (
        "`fund` and `broker`",
        "Each fund has its own standing instruction with each broker, and it drops off the live list when they haven't dealt for a while.",
    ),
    "agent": (
        "`broker` and `market`",
        "Each broker has a standing instruction for each market, and it drops off the live list when none of our funds has used it for a while.",
    ),
    "local": (
        "`fund` and `market`",
        "Each fund has a standing instruction for each market, and it drops off the live list when the fund hasn't dealt there for a while.",
    ),
}
SCREEN = {
    "clerk": "The ticket screen opens with the nominal of whatever that clerk keyed last, even from the day before.",
    "fund": "Each fund has its own ticket template, and it opens with the nominal of that fund's last ticket, even from the day before.",
    "broker": "Each broker has its own ticket template, and it opens with the nominal of that broker's last ticket, even from the day before.",
}


def distance(one: Terms, other: Terms) -> int:
    """How many facts differ, of those that are dear to get wrong."""
    dear = ("link", "route", "screen", "laggard")
    return sum(getattr(one, fact) != getattr(other, fact) for fact in dear)


def draw(rng: random.Random) -> dict[str, Any]:
    while True:
        terms = Terms(
            rng.randrange(1000, 10**9),
            *rng.sample(CUSTODIANS, 4),
            *rng.sample(("broker", "market"), 2),
            rng.choice((20, 25, 30, 40, 50)),
            rng.choice((13, 14)),
            rng.choice(CHANNELS),
            rng.choice(list(LINK)),
            rng.choice(list(ROUTE)),
            rng.choice((8, 9, 10)),
            rng.choice(list(SCREEN)),
        )
        if all(distance(terms, public) >= 2 for _, public in PUBLIC.values()):
            return parameters("drawn", terms)


def parameters(angle: str, terms: Terms) -> dict[str, Any]:
    return {
        "angle": angle,
        **asdict(terms),
        **dict(zip(("link_rule", "link_said"), LINK[terms.link])),
        **dict(zip(("route_rule", "route_said"), ROUTE[terms.route])),
        "screen_said": SCREEN[terms.screen],
    }


def public_variants() -> dict[str, dict[str, Any]]:
    return {name: parameters(*facts) for name, facts in PUBLIC.items()}


if __name__ == "__main__":
    write_text(CASE / "variants.json", json.dumps(public_variants(), indent=2) + "\n")
