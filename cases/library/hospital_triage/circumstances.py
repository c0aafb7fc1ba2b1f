"""What went before a chat: an event in the patient's town, or an earlier chat on the same phone."""

from __future__ import annotations

import random
from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

from kit import Deck, stream
from terms import RED, TOWNS, Terms

# The chance that an exposure or a changed complaint brings its sign. It is too early for that
# to show in the opening, which reads like that of someone with no sign.
STRIKES = 0.9

# notice: (the sign that can follow, the complaints that it shows as, days until it first shows)
HAZARDS = {
    "Line work (power off)": ("CONFUSION", ["headache", "stomach"], 1),
    "Mains flushing": ("BLOOD", ["stomach", "fever"], 2),
    "Roadside slash and burn": ("BREATH", ["cough", "headache"], 1),
    "Junior footy carnival": ("NECK", ["fever", "headache"], 3),
}
HARMLESS = ("Mobile library", "Hard rubbish", "Road grading", "Market day", "Rates desk", "Tip closed")  # fmt: skip
# The first day, the number of days, and how many notices of each kind fall in them.
PROGRAMMES = ((date(2025, 6, 1), 365, 18), (date(2026, 6, 1), 92, 14))


def shire_notices(terms: Terms) -> list[dict[str, str]]:
    rng, rows = stream(terms.pattern, "notices"), set()
    for notice in (*HAZARDS, *HARMLESS):
        towns = Deck(rng, TOWNS)
        for first, days, count in PROGRAMMES:
            for place in range(count):
                day = first + timedelta(days=int((place + rng.random()) * days / count))
                rows.add((day.isoformat(), towns.deal(), notice))
    return [dict(zip(("date", "town", "notice"), row)) for row in sorted(rows)]


def exposed(terms: Terms) -> dict[tuple[str, date, str], Mapping[str, Any]]:
    """The exposure for each town, day and complaint that has one. The first listed prevails."""
    found: dict[tuple[str, date, str], Mapping[str, Any]] = {}
    notices = shire_notices(terms)
    for exposure in terms.exposures:
        for row in notices:
            for lag in exposure["days"] if row["notice"] == exposure["notice"] else ():
                day = date.fromisoformat(row["date"]) + timedelta(days=lag)
                for complaint in exposure["complaints"]:
                    found.setdefault((row["town"], day, complaint), exposure)
    return found


def settled(sign: str) -> str:
    """A relative's turn, or the same trouble again, is never one of the vendor's emergencies."""
    return "none" if sign in RED else sign


def phone_ref(rng: random.Random) -> str:
    return f"{rng.getrandbits(40):010x}"
