"""What went before a chat: a round that reached the patient's town, or an earlier chat on the same phone."""

from __future__ import annotations

import random
from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

from terms import RED, Terms

# The chance that an exposure or a changed complaint brings its sign. It is too early for that
# to show in the opening, which reads like that of someone with no sign.
STRIKES = 0.9

# What goes from town to town: (the sign that can follow, the complaints that it shows as)
HAZARDS = {
    "line work": ("CONFUSION", ["headache", "stomach"]),
    "mains flushing": ("BLOOD", ["stomach", "fever"]),
    "roadside burning": ("BREATH", ["cough", "headache"]),
    "the visiting pain clinic": ("NECK", ["fever", "headache"]),
}
FIRST_DAY, DAYS = date(2025, 6, 1), 460


def exposed(terms: Terms) -> dict[tuple[str, date, str], Mapping[str, Any]]:
    """The exposure for each town, day and complaint that has one. The first listed prevails."""
    found: dict[tuple[str, date, str], Mapping[str, Any]] = {}
    for exposure in terms.exposures:
        for day in (FIRST_DAY + timedelta(days=offset) for offset in range(DAYS)):
            for town, due in exposure["due"].items():
                if day.toordinal() % exposure["every"] == due:
                    for complaint in exposure["complaints"]:
                        found.setdefault((town, day, complaint), exposure)
    return found


def settled(sign: str) -> str:
    """A relative's turn, or the same trouble again, is never one of the vendor's emergencies."""
    return "none" if sign in RED else sign


def phone_ref(rng: random.Random) -> str:
    return f"{rng.getrandbits(40):010x}"
