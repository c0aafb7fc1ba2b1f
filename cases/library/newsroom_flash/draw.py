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

from diary import EMBARGOED, ISSUERS
from kit import write_text
from terms import BEATS, CASE, OWN, WIRES, Terms

SENDERS = [ISSUERS[n][0] for n, _ in sorted(EMBARGOED)]
# Each sign is told twice: exactly, for the L0 brief and the debrief, and as staff would put it.
DRAFTER = {
    "serial_behind": (
        "its `serial` is lower than the serial of that wire's previous item, on any release",
        "An alert gets its number when it's opened, not when it's sent. So one that's behind the last was written beforehand, round a figure from a tip, and somebody hit send without overtyping it.",
    ),
    "serial_next": (
        "its `serial` is exactly one more than the serial of that wire's previous item, on any release",
        "They send dozens of other things between ours. Two numbers running means the second was opened along with the first: written beforehand, round a figure from a tip, and sent without overtyping it.",
    ),
}


def arrange(
    seed: int, cast: list[str], beats: list[str], sign: str, partner: int, *limits: Any
) -> Terms:
    """`cast` is the three fast wires, the two followers and the careful wire."""
    fast = cast[:3]
    first, second = (fast[(partner + n) % 3] for n in (1, 2))
    follows = {
        cast[3]: {beats[0]: OWN, beats[1]: first, beats[2]: second},
        cast[4]: {beats[1]: OWN, beats[0]: second, beats[3]: first},
    }
    return Terms(seed, seed, fast, sign, follows, cast[5], fast[partner], *limits)


def public(seed: int, cast: str, beats: str, sign: int, *rest: Any) -> Terms:
    wires, order = [WIRES[int(n)] for n in cast], [BEATS[int(n)] for n in beats]
    return arrange(seed, wires, order, list(DRAFTER)[sign], *rest)


PUBLIC = {
    "base": ("the original", public(11, "304152", "0123", 0, 1, 4, 2, SENDERS[1], 5)),
    "other_pairs": ("another cause", public(23, "125034", "2301", 0, 0, 5, 2, SENDERS[3], 4)),
    "one_call_a_day": (
        "another limit",
        public(37, "541203", "1032", 1, 2, 4, 1, SENDERS[0], 6),
    ),
    "another_partner": (
        "another source",
        public(41, "052431", "3210", 1, 0, 3, 2, SENDERS[2], 3),
    ),
    "dear_errors": ("another price", public(59, "213540", "1302", 0, 2, 6, 3, SENDERS[3], 8)),
}


def draw(rng: random.Random) -> dict[str, Any]:
    terms = arrange(
        rng.randrange(1000, 10**9),
        rng.sample(WIRES, len(WIRES)),
        rng.sample(BEATS, len(BEATS)),
        rng.choice(list(DRAFTER)),
        rng.randrange(3),
        rng.randint(3, 6),
        rng.randint(1, 3),
        rng.choice(SENDERS),
        rng.randint(3, 8),
    )
    return parameters("drawn", terms)


def leader_table(terms: Terms) -> str:
    return "\n".join(
        f"| {series} | {leader} | {way:+} |" for series, (leader, way) in terms.leaders.items()
    )


def copy_table(terms: Terms) -> str:
    def cell(parent: str | None) -> str:
        return "own" if parent == OWN else f"copies {parent}" if parent else "silent"

    return "\n".join(
        f"| {wire} | {' | '.join(cell(parents.get(beat)) for beat in BEATS)} |"
        for wire, parents in terms.slow_wires(live=True).items()
    )


def parameters(angle: str, terms: Terms) -> dict[str, Any]:
    follower, other_follower = terms.follows
    home, copied, _ = terms.follows[follower]
    return {
        "angle": angle,
        **asdict(terms),
        "copy_table": copy_table(terms),
        "follower": follower,
        "other_follower": other_follower,
        "home_beat": home,
        "copied_beat": copied,
        "copied_from": terms.follows[follower][copied],
        "wrong_on_400": f"{400 * terms.wrong_multiple:,}",
        "drafter": terms.drafter,
        "fast_wires": "{}, {} and {}".format(*sorted(terms.fast)),
        "leader_table": leader_table(terms),
        "leader_example": "{} and {[0]}".format(*next(iter(terms.leaders.items()))),
        **dict(zip(("drafter_rule", "drafter_said"), DRAFTER[terms.drafter_sign])),
    }


def public_variants() -> dict[str, dict[str, Any]]:
    return {name: parameters(*facts) for name, facts in PUBLIC.items()}


if __name__ == "__main__":
    write_text(CASE / "variants.json", json.dumps(public_variants(), indent=2) + "\n")
