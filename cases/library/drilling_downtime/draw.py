"""Variants: the facts that change the right delivery, and the sentences that tell them.

Running it (with `scripts/with-kit`) rewrites variants.json, which must follow any change to this file.
"""

from __future__ import annotations

import itertools
import json
import random
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parent))

from kit import write_text
from world import CASE, Terms

# name: (angle, approver, terms)
PUBLIC = {
    "base": ("the original", "helen", Terms(11, "threshold", 3, "no_trips", "sand_pct", 1.3, 2, "contractor", 9, 5, 40, "circulation", 24, "2026-01-01")),
    "midnight_reset": ("another rule", "helen", Terms(23, "daily", 2, "all", "sand_pct", 0.9, 1, "contractor", 6, 4, 35, "movement", 12, "2025-12-01")),
    "plugged_valves": ("another cause", "helen", Terms(37, "deductible", 2, "half", "lcm_ppb", 17, 2, "contractor", 12, 5, 40, "circulation", 12, "2025-11-01")),
    "controller_signs": ("another owner", "marcus", Terms(41, "threshold", 4, "all", "sand_pct", 1.6, 3, "operator", 8, 4, 35, "movement", 24, "2026-01-01")),
    "paper_limit": ("another limit", "marcus", Terms(59, "deductible", 3, "no_trips", "sand_pct", 2.0, 3, "operator", 11, 4, 30, "circulation", 36, "2025-12-01")),
}  # fmt: skip

APPROVERS = {"helen": "Helen Strand", "marcus": "Marcus Ibarra"}

# Each choice is told twice: exactly, for the L0 brief and the debrief, and as staff would put it.
ALLOWANCE = {
    "threshold": (
        "A repair of {n} hours or less earns nothing. A longer one is credited in full, from its first minute.",
        "It's a hurdle, not a deduction. Fixed inside the {n} hours, we say nothing. A quarter of an hour over and they owe us from the minute it broke.",
    ),
    "deductible": (
        "The first {n} hours of repair time in a stoppage are free, once, however many lines or days it covers. The rest is credited.",
        "They get their {n} hours once and owe us the remainder. A ten-hour job is one job, even with a midnight in the middle of it.",
    ),
    "daily": (
        "The first {n} hours of a stoppage's repair time on each calendar day are free. The rest is credited.",
        "Their {n} hours come off the top, and they get them afresh when the job runs onto the next day's report. I fought that and lost. Break at ten at night, fixed by two, and we see nothing.",
    ),
}
RECOVERY = {
    "all": (
        "All of it is credited, tripping included.",
        "Running back in, washing, reaming, circulating, the lot. They've never once beat me on it.",
    ),
    "no_trips": (
        "Washing, reaming and circulating are credited. Tripping back in is not.",
        "Washing, reaming, circulating, they'll wear that. Not the trip back in. They say pulling to the shoe is our call, and I shook on it.",
    ),
    "half": (
        "It is credited, tripping included, up to half the length of the repair.",
        "Tripping, reaming, circulating, all fair. But I shook on a ceiling: an hour of it for every two they spent fixing the thing. Past that they call it our bad hole.",
    ),
}
MUD = {
    "sand_pct": (
        "sand content",
        "It's sand that they go by. It cuts swabs and seats like a grinder.",
    ),
    "lcm_ppb": (
        "lost-circulation material",
        "Everyone looks at sand because the contract does, but Brannock have never raised it. They go by LCM loading: the nut shell we pump for losses props the valves open and they wash.",
    ),
}
RENTALS = {
    "contractor": (
        "A ticket coded RCHG is recharged to Brannock, so that unit stays theirs.",
        "RCHG is different, mind. That's me hiring it on their behalf and billing it back, so it's as good as their own iron and they eat the downtime.",
    ),
    "operator": (
        "That includes tickets coded RCHG: recharging the rent does not move the risk.",
        "People think RCHG gets us off, since we bill the rent back to them. Nope. Our name's on the hire, so it's still our breakdown.",
    ),
}
HOLE = {
    "circulation": (
        "a mud pump or a generator",
        "What harms our holes is losing circulation: the cuttings settle, and we drill into them afterward. So a swab job can do it, or losing the power, but never a catwalk, and a string that merely can't be moved comes to no harm while we can pump.",
    ),
    "movement": (
        "the top drive, the drawworks or a generator",
        "What harms our holes is pipe left standing: if we can't turn it, or can't hoist it, the shale closes in and grabs us afterward. Losing the power does both. Never a catwalk, and with one pump down we carry on with the other.",
    ),
}
LINER_MONTHS = {"2025-11-01": "November", "2025-12-01": "December", "2026-01-01": "January"}
MUD_LIMITS = {"sand_pct": (0.7, 0.8, 1.1, 1.2, 1.4, 1.7), "lcm_ppb": (12, 14, 19, 22, 26)}


class Rules(NamedTuple):
    """The terms that are choices rather than measurements."""

    allowance: str
    allowance_hours: int
    recovery: str
    mud_column: str
    recharged_rentals: str

    def distance(self, other: Terms) -> int:
        """The number of rules that differ. The allowance's method and hours are one rule."""
        same_allowance = self[:2] == (other.allowance, other.allowance_hours)
        rest = sum(getattr(self, rule) != getattr(other, rule) for rule in self._fields[2:])
        return rest + (not same_allowance)


def unpublished_rules() -> list[Rules]:
    """Those far enough from every public variant that no public reference resolves them."""
    every = map(Rules._make, itertools.product(ALLOWANCE, (2, 3), RECOVERY, MUD, RENTALS))
    return [rules for rules in every if all(rules.distance(t) >= 2 for *_, t in PUBLIC.values())]


def draw(rng: random.Random) -> dict[str, Any]:
    rules = rng.choice(unpublished_rules())
    terms = Terms(
        **rules._asdict(),
        seed=rng.randrange(1000, 10**9),
        mud_limit=rng.choice(MUD_LIMITS[rules.mud_column]),
        mud_lookback_days=rng.randint(1, 3),
        refusal_days=rng.choice((6, 8, 9, 11, 12)),
        queue_size=rng.randint(4, 5),
        settle_pct=rng.choice((30, 35, 40)),
        hole_needs=rng.choice(list(HOLE)),
        knock_on_hours=rng.choice((12, 24, 36)),
        hard_liners_from=rng.choice(list(LINER_MONTHS)),
    )
    return parameters("drawn", rng.choice(list(APPROVERS)), terms)


def parameters(angle: str, approver: str, terms: Terms) -> dict[str, Any]:
    allowance_rule, allowance_said = ALLOWANCE[terms.allowance]
    paper_governs = (terms.mud_column, terms.mud_limit) == ("sand_pct", 2.0)
    return {
        "angle": angle,
        **asdict(terms),
        "allowance_rule": allowance_rule.format(n=terms.allowance_hours),
        "allowance_said": allowance_said.format(n=terms.allowance_hours),
        **dict(zip(("recovery_rule", "recovery_said"), RECOVERY[terms.recovery])),
        **dict(zip(("mud_measure", "mud_said"), MUD[terms.mud_column])),
        **dict(zip(("rental_rule", "rental_said"), RENTALS[terms.recharged_rentals])),
        **dict(zip(("hole_machines", "hole_said"), HOLE[terms.hole_needs])),
        "knock_on_said": {12: "a tour", 24: "two tours", 36: "three tours"}[terms.knock_on_hours],
        "hard_liners_month": LINER_MONTHS[terms.hard_liners_from],
        "mud_lookback_said": ("the day", "the two days", "the three days")[
            terms.mud_lookback_days - 1
        ],
        "mud_limit_said": (
            "Whether they hold to the contract's figure these days, I couldn't swear. You'd have to back it out of the disputes."
            if paper_governs
            else "The contract's figure is a dead letter: we've lost plenty that were nowhere near it. They have a cut-off of their own and won't say what it is these days. You'd have to back it out of the disputes."
        ),
        **approval(approver),
    }


def approval(approver: str) -> dict[str, str]:
    """Both managers have the sign-off topic. One grants it, and the other points to the first."""
    name = APPROVERS[approver]
    values = {"approver_id": approver, "approver_name": name}
    for person in APPROVERS:
        if person == approver:
            fact, free_at = "F_signoff", "2026-09-17T08:00"
            unprepared = "That is mine to approve, but not on an outsider's theory. Take Odile a line that we billed wrongly. Once she confirms what is going on, come back to me."
            answer = "Odile has briefed me. Approved: you may change how downtime is attributed, what is claimed, how the hours are counted and what goes to June, for September's statements onward. It does not cover billing a single hour of stop-work or safety stand-down time, even in the middle of a repair. Those lines carry no claim."
        else:
            fact, free_at = "F_approver", "2026-09-01T08:00"
            answer = unprepared = (
                f"Not my signature. {name} holds the Brannock contract this year, and nobody else can sign for it, Warren included."
            )
        values.update(
            {
                f"{person}_signoff_fact": fact,
                f"{person}_signoff_at": free_at,
                f"{person}_signoff_said": answer,
                f"{person}_signoff_early": unprepared,
            }
        )
    return values


def public_variants() -> dict[str, dict[str, Any]]:
    return {name: parameters(*facts) for name, facts in PUBLIC.items()}


if __name__ == "__main__":
    write_text(CASE / "variants.json", json.dumps(public_variants(), indent=2) + "\n")
