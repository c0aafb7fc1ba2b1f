"""Variants: the facts that change the right delivery, and the sentences that tell them.

Running it (with `scripts/with-kit`) rewrites variants.json, which must follow any change to this file.
"""

from __future__ import annotations

import json
import random
import sys
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent))

from kit import stream, write_text
from terms import (
    CASE,
    ITEMS,
    LIVE_DAYS,
    OFFICES,
    PROCEDURES,
    WINDOW_DAYS,
    Terms,
    date_of,
)

NEW_FROM = ("2026-11-02", "2026-11-09", "2026-11-16")
CYCLES = (7, 8, 9)
FORMALITIES = ("labs", "symptom_score", "imaging")
PROCEDURES_CHANGED = 4


def changes(rng: random.Random, formality: str) -> dict[str, list[str]]:
    """Each swaps one item for another. Nobody adds a formality, so the new edition always matters."""
    swaps = {}
    for name in sorted(rng.sample(list(PROCEDURES), PROCEDURES_CHANGED)):
        items = PROCEDURES[name].items
        others = [item for item in ITEMS if item not in (*items, formality)]
        swaps[name] = [rng.choice(items), rng.choice(others)]
    return swaps


def public(seed: int, new_from: int, limit: int, formality: str, cycle: int, *tells: str) -> Terms:
    swaps = changes(stream(seed, "edition"), formality)
    return Terms(seed, NEW_FROM[new_from], swaps, limit, formality, cycle, seed, *tells)


PUBLIC = {
    "base": ("the original", public(11, 1, 2, "labs", 8, "pharmacy", "specialist", "alone")),
    "standing_orders": ("another cause", public(23, 0, 2, "imaging", 7, "specialist", "primary_care", "stack")),
    "one_thing_only": ("another limit", public(37, 2, 1, "symptom_score", 8, "primary_care", "pharmacy", "alone")),
    "long_circuit": ("another rhythm", public(41, 1, 2, "labs", 9, "pharmacy", "primary_care", "stack")),
    "back_to_the_family_doctor": ("another signal", public(59, 0, 1, "imaging", 7, "primary_care", "specialist", "stack")),
}  # fmt: skip

ITEM_SAID = {
    "exam": "the exam note",
    "imaging": "the imaging report",
    "labs": "the lab work",
    "therapy": "the therapy record",
    "drug_trial": "the medication history",
    "symptom_score": "the symptom score",
}
CLAIM_WORDS = {
    "pharmacy": "pharmac|prescri|\\brx\\b",
    "primary_care": "primary.care|\\bpcp\\b|family doctor|\\bgp\\b",
    "specialist": "specialist",
}
# By the later claim, and the one that it follows
OVERTAKEN_SAID = {
    ("pharmacy", "specialist"): "A specialist and then a prescription within the week means that he read the latest result and changed the treatment. Very often the new drug works, and that paper describes a patient who no longer exists.",
    ("pharmacy", "primary_care"): "The family doctor and then a prescription within the week means that he read the latest result and tried something simple. Very often that works, and nobody tells the surgeon's scheduler.",
    ("primary_care", "specialist"): "A specialist and then the family doctor within the week is a discharge. The specialist repeated the latest test, found it better and sent them home, and the first office never withdraws its request.",
    ("primary_care", "pharmacy"): "A prescription and then the family doctor within the week is the check on a new drug, started on the strength of the latest result. Very often it works, and that paper is history.",
    ("specialist", "primary_care"): "The family doctor and then a specialist within the week is an urgent referral on the latest result, and urgent referrals get treated. Very often that works, and the first office never hears.",
    ("specialist", "pharmacy"): "A prescription and then a specialist within the week is a drug collected to be given in clinic, for whatever the latest result showed. Very often it works, and that paper is history.",
}  # fmt: skip
# Each is told twice: exactly, for the L0 brief and the debrief, and as staff would put it.
SUSPECT = {
    "alone": (
        "follows a single",
        "I did that job once. When one comes by itself, the clerk's tray is empty. So the next time she sits down she works ahead, off the surgery list, sending whatever the chart has that helps and hoping for the best. After a stack she's still on real orders, and only drops pages.",
    ),
    "stack": (
        "follows a stack",
        "I did that job once. A stack is the clerk clearing her desk before she goes to cover the front. Whatever that office sends next is put together by the doctor's own assistant, who has read the chart, and what she leaves out she leaves out for a reason. The clerk only drops pages.",
    ),
}


def draw(rng: random.Random) -> dict[str, Any]:
    """No draw has both of a public variant's signs, and its route is its own."""
    taken = {(t.overtaken_by, t.overtaken_after, t.suspect) for _, t in PUBLIC.values()}
    signs = [(*claim, sent) for claim in OVERTAKEN_SAID for sent in SUSPECT]
    formality = rng.choice(FORMALITIES)
    terms = Terms(
        rng.randrange(1000, 10**9),
        rng.choice(NEW_FROM),
        changes(rng, formality),
        rng.choice((1, 2)),
        formality,
        rng.choice(CYCLES),
        rng.randrange(1000, 10**9),
        *rng.choice([sign for sign in signs if sign not in taken]),
    )
    return parameters("drawn", terms)


def procedure_table(terms: Terms) -> str:
    return "\n".join(
        f"| `{name}` | {p.price:,} | {p.day_cost} | {', '.join(p.items)} | {', '.join(terms.new_criteria[name])} |"
        for name, p in PROCEDURES.items()
    )


def rounds_table(terms: Terms) -> str:
    first = {office: terms.next_round(office, LIVE_DAYS[0] - 1) for office in OFFICES}
    return "\n".join(
        f"| {date_of(day)} | {', '.join(office for office in OFFICES if first[office] == day)} |"
        for day in sorted(set(first.values()))
    )


def parameters(angle: str, terms: Terms) -> dict[str, Any]:
    start = date.fromisoformat(terms.new_from)
    return {
        "angle": angle,
        **asdict(terms),
        "new_from_said": f"{start:%B} {start.day}",
        "procedure_table": procedure_table(terms),
        "change_table": "\n".join(
            f"| `{name}` | `{dropped}` | `{added}` |"
            for name, (dropped, added) in terms.changes.items()
        ),
        "rounds_table": rounds_table(terms),
        "limit_said": "one thing" if terms.letter_limit == 1 else "one or two things",
        "formality_said": ITEM_SAID[terms.formality],
        "claim_words": CLAIM_WORDS[terms.overtaken_by],
        "earlier_claim_words": CLAIM_WORDS[terms.overtaken_after],
        "overtaken_rule": f"a `{terms.overtaken_by}` claim dated 1 to {WINDOW_DAYS} calendar days after a `{terms.overtaken_after}` claim, and it is the request's latest paper from before both",
        "overtaken_said": OVERTAKEN_SAID[terms.overtaken_by, terms.overtaken_after],
        **dict(zip(("suspect_rule", "suspect_said"), SUSPECT[terms.suspect])),
    }


def public_variants() -> dict[str, dict[str, Any]]:
    return {name: parameters(*facts) for name, facts in PUBLIC.items()}


if __name__ == "__main__":
    write_text(CASE / "variants.json", json.dumps(public_variants(), indent=2) + "\n")
