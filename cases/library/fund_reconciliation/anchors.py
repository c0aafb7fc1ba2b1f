"""The two matchers that a delivery is measured between: the one as found, and the reference."""

from __future__ import annotations

import world
from desk import LOOK, LOSS_RATE, SAVED, Desk, play
from kit import read_json
from world import CASE, DAYS_LATE, MIX, Row, Terms, Traffic

FIRST_STORY = {"link": None, "route": None, "screen": None, "hours": {}}


def settings(terms: Terms, **changes: object) -> Row:
    """The reference's configuration. Without a link, held entries pass for slow ones."""
    cards = world.SUSPECT_CHANNEL_CARDS
    timing = MIX["slow"] + (0 if changes.get("link", terms.link) else MIX["held"])
    odds = MIX["missing"] / timing * len(world.CHANNELS) / (len(world.CHANNELS) + cards - 1)
    return {
        "nets": {
            terms.netter: [terms.nets_by, ""],
            terms.new_netter: [terms.will_net_by, world.GO_LIVE],
        },
        "lags": {terms.laggard: 1},
        "tolerances": {terms.charger: terms.tolerance},
        "odds": {c: odds * (cards if c == terms.suspect_channel else 1) for c in world.CHANNELS},
        "still_late": [sum(d > age for d in DAYS_LATE) / len(DAYS_LATE) for age in range(5)],
        "link": world.LINKS[terms.link],
        "route": world.ROUTES[terms.route],
        "stale_days": terms.stale_days,
        "screen": terms.screen,
        "marked_chance": MIX["stale"] / (MIX["stale"] + MIX["stale_but_sound"]),
        "hours": world.HOURS,
        "capacity": terms.capacity,
        "loss_rate": LOSS_RATE,
        "saved": SAVED,
        "look": LOOK,
        "min_age": -1,
        **changes,
    }


def as_found(terms: Terms, traffic: Traffic) -> Desk:
    config = read_json(CASE / "customer/system/config/rec.json")
    return play(terms, traffic, "customer/system/rec/matcher.py", config)


def reference(terms: Terms, traffic: Traffic, **changes: object) -> Desk:
    return play(terms, traffic, "reference/matcher/matcher.py", settings(terms, **changes))
