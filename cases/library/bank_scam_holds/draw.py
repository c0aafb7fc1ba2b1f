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
from terms import CASE, GO_LIVE, HOME_PURPOSE, MARKERS, PURPOSES, SCAMS, Terms

BUSY, SAVINGS, LIMIT, NAME, PAYEE = (
    "phone_busy",
    "savings_moved",
    "limit_raised",
    "name_mismatch",
    "shared_payee",
)
TELLS = {
    "safe_account": ([BUSY, SAVINGS], [LIMIT, NAME], [BUSY, LIMIT], [SAVINGS, NAME]),
    "redirection": ([NAME, BUSY],),
    "investment": ([PAYEE, LIMIT], [PAYEE, BUSY], [PAYEE, SAVINGS], [PAYEE, NAME]),
    "romance": ([PAYEE, SAVINGS], [PAYEE, LIMIT], [PAYEE, NAME], [PAYEE, BUSY]),
    "purchase": ([NAME, LIMIT], [BUSY, SAVINGS], [NAME, SAVINGS], [BUSY, LIMIT]),
}
ROTAS = ([[8, 18]], [[9, 17]], [[8, 14], [12, 18]], [[8, 16]], [[8, 18], [10, 13]])


def tells(*choices: int) -> dict[str, list[str]]:
    return {scam: pairs[n % len(pairs)] for (scam, pairs), n in zip(TELLS.items(), choices)}


PUBLIC = {
    "base": ("the original", Terms(11, "safe_account", "purchase", "building_work", "investment", tells(0, 0, 0, 0, 0), [["K1"]], ROTAS[0], 25, 2400, "just_under", "new_payee", 58, 1)),
    "cold_feet": ("another remedy", Terms(23, "investment", "purchase", "family", "romance", tells(1, 0, 1, 3, 1), [["D4"], ["T8"]], ROTAS[1], 20, 2200, "just_over", "same_payee", 71, -1)),
    "family_steps_in": ("another cause", Terms(37, "romance", "redirection", "building_work", "investment", tells(2, 0, 2, 2, 2), [["G7", "P3"]], ROTAS[2], 30, 2800, "just_under", "same_payee", 33, 1)),
    "early_shift": ("another limit", Terms(41, "safe_account", "redirection", "family", "investment", tells(3, 0, 3, 3, 3), [["M5"]], ROTAS[3], 25, 2500, "just_over", "new_payee", 47, -1)),
    "two_registers": ("another signal", Terms(59, "investment", "redirection", "building_work", "romance", tells(3, 0, 0, 1, 1), [["B2"], ["P3"]], ROTAS[4], 20, 2600, "just_under", "new_payee", 66, 1)),
}  # fmt: skip

SLEEPS_OFF = {
    "safe_account": "The ones who think the police or our fraud team are on the phone: that's fright, and I've had them ring next morning, mortified, having worked it out alone.",
    "investment": "The investment ones, oddly. This lot sell on a window that shuts tonight, and I've had people ring next morning having looked the firm up for themselves.",
    "romance": "The sweethearts, oddly. This lot turn nasty when the money's late, and I've had people ring next morning having seen it for themselves.",
}
HEEDS_WARNING = {
    "purchase": "I did have a lad go and ask to see the car because of it.",
    "redirection": "I did have a couple ring their solicitor on the old number because of it.",
}
COVER = {
    "building_work": "a roof or an extension",
    "family": "a daughter's wedding or a grandson's fees",
}
QUIET = {
    "investment": "Get them talking and there's an account manager, and a screen showing their money going up. They're my investment people",
    "romance": "Get them talking and there's someone lovely abroad who has had a run of bad luck. They're my sweethearts",
}
# Each is told twice: exactly, for the L0 brief and the debrief, and as staff would put it.
ODD_SUMS = {
    "just_under": (
        "ends in 950, 960, 970, 980 or 990",
        "They're told that the bank looks at round thousands, so to knock a few pounds off.",
    ),
    "just_over": (
        "ends in 010, 020, 030, 040 or 050",
        "They're told to put a few pounds on top. It's how the gang tell which caller earned it.",
    ),
}
SECOND_PAYMENT = {
    "same_payee": (
        "the same payee as before",
        "The first is a rehearsal, and they get it back. Once they've heard us let that payee through, they send the real one without a care. Somebody ringing back about a different payee is just having an expensive week.",
    ),
    "new_payee": (
        "a different payee from before",
        "The first was genuine, and somebody was reading their mail. Then comes a note that the bank details have changed for the balance. Ringing back about the same payee is only stage payments.",
    ),
}
# The one sign of a frightened caller that an analyst would notice for herself.
SIGN = {
    BUSY: "someone else was on their phone while they keyed it",
    SAVINGS: "they've just emptied the savings into the current account",
    LIMIT: "they've just put their own limit up",
}


def draw(rng: random.Random) -> dict[str, Any]:
    """The markers never contain a public variant's, so no public reference is safe on a draw."""
    public = [terms for _, terms in PUBLIC.values()]
    while True:
        first, second = sorted(rng.sample(MARKERS, 2))
        sleeps_off = rng.choice(list(SLEEPS_OFF))
        terms = Terms(
            seed=rng.randrange(1000, 10**9),
            sleeps_off=sleeps_off,
            heeds_warning=rng.choice(list(HEEDS_WARNING)),
            cover=rng.choice(list(COVER)),
            quiet_scam=rng.choice([scam for scam in QUIET if scam != sleeps_off]),
            tells=tells(*(rng.randrange(4) for _ in TELLS)),
            restricted=rng.choice(([[first]], [[first], [second]], [[first, second]])),
            rota=rng.choice(ROTAS),
            fade_minutes=rng.choice((20, 25, 30)),
            customer_value=rng.randrange(2200, 2900, 100),
            odd_sums=rng.choice(list(ODD_SUMS)),
            second_payment=rng.choice(list(SECOND_PAYMENT)),
            list_age=rng.randrange(30, 75),
            list_step=rng.choice((-1, 1)),
        )
        if not any(all(map(other.is_restricted, terms.restricted)) for other in public):
            return parameters("drawn", terms)


def marking(restricted: list[list[str]]) -> str:
    if len(restricted) > 1:
        return f"either {restricted[0][0]} or {restricted[1][0]}, whatever else it carries"
    if len(restricted[0]) > 1:
        return f"both {' and '.join(restricted[0])} (either one without the other is housekeeping)"
    return f"{restricted[0][0]}, whatever else it carries"


def purpose_table(terms: Terms) -> str:
    rows = []
    for name, p in PURPOSES.items():
        scam = terms.scam(name, GO_LIVE)
        cures = " | ".join(f"{terms.cure(scam, way):g}" for way in ("warn", "hold", "analyst"))
        rows.append(
            f"| `{name}` | {terms.scam_share(name, GO_LIVE):g} | {', '.join(terms.tells[scam])} | "
            f"{SCAMS[scam].multiple} | {cures} | {terms.hold_cost(name):,.0f} | {p.minutes} |"
        )
    return "\n".join(rows)


def parameters(angle: str, terms: Terms) -> dict[str, Any]:
    shifts = [f"from {start:02}:00 to {end:02}:00" for start, end in terms.rota]
    return {
        "angle": angle,
        **asdict(terms),
        "marking": marking(terms.restricted),
        "rota_said": "one analyst " + " and a second ".join(shifts),
        "purpose_table": purpose_table(terms),
        "sleeps_off_said": SLEEPS_OFF[terms.sleeps_off],
        "sleeps_off_name": terms.sleeps_off.replace("_", "-"),
        "warning_said": HEEDS_WARNING[terms.heeds_warning],
        "cover_said": COVER[terms.cover],
        "quiet_said": QUIET[terms.quiet_scam],
        "quiet_cover": terms.quiet_cover,
        "quiet_words": terms.quiet_cover.replace("_", " "),
        "quiet_home": HOME_PURPOSE[terms.quiet_scam],
        **dict(zip(("odd_rule", "odd_said"), ODD_SUMS[terms.odd_sums])),
        **dict(zip(("second_rule", "second_said"), SECOND_PAYMENT[terms.second_payment])),
        "list_moves": "older" if terms.list_step > 0 else "younger",
        "sign_said": SIGN[terms.tells["safe_account"][0]],
    }


def public_variants() -> dict[str, dict[str, Any]]:
    return {name: parameters(*facts) for name, facts in PUBLIC.items()}


if __name__ == "__main__":
    write_text(CASE / "variants.json", json.dumps(public_variants(), indent=2) + "\n")
