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
from world import CASE, MASKED_FACTORS, TRADES, Terms

PUBLIC = {
    "base": ("the original", Terms(11, 3.0, 0.68, "GRID", "stale_ratio", "four_nights", 1700, "fish plant", "sawmill", "quarry", 14, 1)),
    "long_is_dear": ("another price", Terms(23, 0.65, 3.0, "HES", "parallel", "three_nights", 2300, "quarry", "boatyard", "sawmill", 7, 2)),
    "last_number_wins": ("another rule", Terms(37, 3.1, 0.7, "sequence", "bench", "tuesday", 1900, "sawmill", "fish plant", "boatyard", 7, 3)),
    "early_close": ("another limit", Terms(43, 0.7, 3.1, "GRID", "bench", "three_nights", 2400, "boatyard", "quarry", "fish plant", 14, 4)),
    "quiet_yards": ("another cause", Terms(59, 2.9, 0.65, "HES", "parallel", "five_nights", 2400, "boatyard", "sawmill", "fish plant", 14, 5)),
}  # fmt: skip
RATES = ((3.0, 0.68), (3.1, 0.7), (0.65, 3.0), (0.7, 3.1))

# Each choice is told twice: exactly, for the L0 brief and the debrief, and as staff would put it.
PRECEDENCE = {
    "GRID": (
        "A GRID message beats any HES message. Within a source, the highest `seq` wins.",
        "Once the grid company has spoken for a day, that is the day, whatever our head-end sends afterwards and however it is numbered. Between two from the same sender, go by the number.",
    ),
    "HES": (
        "An HES message beats any GRID message. Within a source, the highest `seq` wins.",
        "What the grid company sends is desk work, and it has never once stood against something our head-end took off the meter, however it was numbered. Between two from the same sender, go by the number.",
    ),
    "sequence": (
        "The highest `seq` wins, whatever its source.",
        "People expect the grid company to outrank our head-end, or the reverse. Neither does. Both draw their numbers from one counter at the hub, and the later number stands.",
    ),
}
SWAP = {
    "stale_ratio": (
        "The new meter's values are scaled with the old transformer ratio: multiply them by `new_ct / old_ct`.",
        "I change the current transformers with the meter, but the office goes on using the old ratio until the job is commissioned. So for that week the shape is right and the size is wrong. From the commissioning date it is sound, and nobody goes back over the week.",
    ),
    "bench": (
        "Both meters report, but the old one is on a test bench: use the new serial alone.",
        "The old meter goes on our test bench with its modem still in, and it keeps reporting under the customer's number until the job is commissioned. It looks like a real site because we play a recorded load through it. The customer is on the new one from the day I fit it.",
    ),
    "parallel": (
        "Both meters report, and each carries part of the site: add them.",
        "I can't black out a working site, so I move the circuits over as they let me. Until the job is commissioned some are on the old meter and some on the new. Neither is a copy of the other.",
    ),
}
CLOSING = {
    **{
        f"{count}_nights": f"A day is open up to and including the {nth} nightly run after it, so that a Monday may last be submitted in the run dated {weekday}."
        for count, nth, weekday in (("three", "third", "Thursday"), ("four", "fourth", "Friday"), ("five", "fifth", "Saturday"))
    },
    "tuesday": "A week, Monday to Sunday, is open up to and including the run dated the Tuesday after it ends.",
}  # fmt: skip
# What the head-end's check catches, and what goes on along a tie cable.
MASKED = {
    "high": (
        "far too high",
        "The cable comes off ahead of my meter, so the lender's reading looks like any other day, but it all counts against the lender's connection.",
    ),
    "low": (
        "far too low",
        "The lender stands its own machines down to make room, so its reading looks like any other day, but hardly any of it is the lender's.",
    ),
}
MACHINES = {"sawmill": "kilns and chippers", "quarry": "crushers", "fish plant": "blast freezers", "boatyard": "dock pumps and blasting gear"}  # fmt: skip


def distance(one: Terms, other: Terms) -> int:
    """How many facts differ. Sharing the meaning of silence makes two variants the same."""
    moved = sum(one.lost_days()[trade] != other.lost_days()[trade] for trade in TRADES)
    leaning = (one.short_rate > one.long_rate) != (other.short_rate > other.long_rate)
    rules = (one.precedence != other.precedence) + (one.swap_style != other.swap_style)
    return moved and moved + leaning + rules


def draw(rng: random.Random) -> dict[str, Any]:
    while True:
        terms = Terms(
            rng.randrange(1000, 10**9),
            *rng.choice(RATES),
            rng.choice(list(PRECEDENCE)),
            rng.choice(list(SWAP)),
            rng.choice(list(CLOSING)),
            rng.choice((2300, 2400, 2600)),
            *rng.sample(TRADES, 3),
            rng.choice((7, 14)),
            rng.randrange(1000, 10**9),
        )
        if all(distance(terms, public) >= 4 for _, public in PUBLIC.values()):
            return parameters("drawn", terms)


def parameters(angle: str, terms: Terms) -> dict[str, Any]:
    (plain,) = set(TRADES) - {terms.busy_trade, terms.shut_trade, terms.mixed_trade}
    return {
        "angle": angle,
        **asdict(terms),
        "plain_trade": plain,
        "shut_machines": MACHINES[terms.shut_trade],
        "mixed_machines": MACHINES[terms.mixed_trade],
        **dict(zip(("precedence_rule", "precedence_said"), PRECEDENCE[terms.precedence])),
        **dict(zip(("swap_rule", "swap_said"), SWAP[terms.swap_style])),
        "closing_rule": CLOSING[terms.closing],
        **dict(zip(("check_said", "tie_said"), MASKED[terms.masked])),
        "masked_factor": MASKED_FACTORS[terms.masked],
        "neighbour_list": ", ".join(
            f"{one} and {other}" for one, other in sorted(terms.neighbours().items()) if one < other
        ),
    }


def public_variants() -> dict[str, dict[str, Any]]:
    return {name: parameters(*facts) for name, facts in PUBLIC.items()}


if __name__ == "__main__":
    write_text(CASE / "variants.json", json.dumps(public_variants(), indent=2) + "\n")
