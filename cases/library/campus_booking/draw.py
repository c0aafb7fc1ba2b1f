"""Variants: the facts that change the right delivery.

Running it (with `scripts/with-kit`) rewrites variants.json, which must follow any change here.
"""

from __future__ import annotations

import json
import random
import re
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent))

from campus import BUILDINGS, CASE, DUCTS, KINDS, NAMES, SERVICES, Terms, partner
from kit import write_text

DUCT_SAID = {
    "beside": "the room next door (doors 1 and 2 are a pair, and so are 3 and 4)",
    "opposite": "the room across the corridor (doors 1 and 3 are a pair, and so are 2 and 4)",
    "stacked": "the room directly above or below (0.1 and 1.1 are a pair, and so on)",
}
DUCT_WORDS = {
    "beside": "next.door|adjacent|adjoining|neighbou?r|beside",
    "opposite": "opposite|across the|facing|two doors|same floor|same corridor",
    "stacked": "above|below|through the (floor|ceiling)|upstairs|downstairs|other floor|underneath|overhead",
}
LOUD_SAID = {
    "lecture": "lectures, with the microphone",
    "workshop": "workshops, with everyone talking at once",
    "screening": "screenings, with the speakers up",
    "language": "language classes, with the drills",
}
HABIT_SAID = {
    "last": ("the building of the last meeting booked before it, by date and slot, for any group of its interest", "It's left wherever one of them was last, and by the time a porter has fetched it over, most have gone home"),
    "first": ("the building of that term's earliest meeting booked for any group of its interest", "The porters take it to the first meeting that any of them has in a term, and there it stays"),
}  # fmt: skip

PUBLIC = {
    "base": ("the original", Terms(11, 1, "stacked", ["workshop", "screening"], "last", ["Arran", "Cumbrae"], "Bute", "Counselling")),
    "thin_walls": ("another cause", Terms(23, 2, "beside", ["lecture", "language"], "first", ["Bute", "Davaar"], "Arran", "Chaplaincy")),
    "poster_term": ("another rule", Terms(37, 3, "opposite", ["screening", "language"], "first", ["Arran", "Bute"], "Davaar", "Student Advice")),
    "private_clinic": ("another owner", Terms(41, 4, "opposite", ["lecture", "workshop"], "last", ["Cumbrae", "Davaar"], "Bute", "Occupational Health")),
    "lift_works": ("another limit", Terms(59, 5, "stacked", ["lecture", "language"], "first", ["Arran", "Davaar"], "Cumbrae", "Chaplaincy")),
}  # fmt: skip


def pair_pattern(duct: str) -> str:
    """Matches the numbers of two rooms that share a duct, named close together."""
    pairs = ((room[-3:], partner(room, duct)[-3:]) for room in NAMES[:8])
    return "|".join(rf"\b{re.escape(one)}\b.{{0,80}}\b{re.escape(other)}\b" for one, other in pairs)


def parameters(angle: str, terms: Terms) -> dict[str, Any]:
    usual, why = HABIT_SAID[terms.habit]
    return {
        "angle": angle,
        **asdict(terms),
        "duct_said": DUCT_SAID[terms.duct],
        "duct_example": f"{NAMES[0]} when {partner(NAMES[0], terms.duct)} has a {terms.loud[0]} class",
        "duct_pattern": f"{DUCT_WORDS[terms.duct]}|{pair_pattern(terms.duct)}",
        "loud_kinds": " or ".join(f"`{kind}`" for kind in terms.loud),
        "loud_said": ", and ".join(LOUD_SAID[kind] for kind in terms.loud),
        "usual_said": usual,
        "habit_said": why,
        "no_lift_said": " and ".join(terms.no_lift),
    }


def draw(rng: random.Random) -> dict[str, Any]:
    lift_out, *no_lift = rng.sample(BUILDINGS, 3)
    terms = Terms(
        seed=rng.randrange(1000, 10**9),
        pattern=rng.randrange(1000, 10**9),
        duct=rng.choice(list(DUCTS)),
        loud=rng.sample(KINDS, 2),
        habit=rng.choice(list(HABIT_SAID)),
        no_lift=sorted(no_lift),
        lift_out=lift_out,
        protected=rng.choice(SERVICES),
    )
    return parameters("drawn", terms)


def public_variants() -> dict[str, dict[str, Any]]:
    return {name: parameters(*facts) for name, facts in PUBLIC.items()}


if __name__ == "__main__":
    write_text(CASE / "variants.json", json.dumps(public_variants(), indent=2) + "\n")
