"""What people type when they close a ticket."""

from __future__ import annotations

import random

from world import Card

RESTARTED = (
    "restart fixed it",
    "restarted, ok now",
    "bounced",
    "Restart",
    "kicked it, green",
    "rst",
)
DUG_IN = ("see chat", "sorted", "fixed", "", "had help, closing", "ok now", "took a while")
CLEARED = ("cleared before I got to it", "no action", "noise", "")
OPENINGS = ("ok now", "closing", "green again", "done", "all clear", "back to normal", "over")
ASIDES = (
    "was at the dentist, sorry for the slow ack",
    "vpn dropped twice while I was looking",
    "third page this shift",
    "covering for a swap",
    "graphs took forever to load",
    "support had two calls about it",
    "nobody called support",
    "did this one from my phone",
    "same as ever",
    "status page not updated, forgot",
    "an operator in Tulsa emailed",
    "dog is now awake too",
    "logs were no help",
    "had to find my hardware key first",
    "can we please get a better ringtone",
    "was in the middle of an interview",
    "the dashboard link in the page is dead",
    "did not write it up",
    "laptop wanted to update first",
    "hotspot was flat",
    "handing over to the next shift",
    "was on the bus",
    "account manager asked for a summary",
    "kids were thrilled",
    "acked twice by mistake",
    "missed standup for this",
    "thought it was staging at first",
    "power was out at my place",
)
# The only asides that mean anything.
TELLING = {
    "replay": ("{culprit} had its turn earlier, what a shift", "first {culprit} and now this"),
    "extract": ("had one like it yesterday, only earlier", "feels like these come later each day"),
}


def note(rng: random.Random, card: Card, stock: tuple[str, ...]) -> str:
    chance = rng.random()
    if card.nature in TELLING and chance < 0.012:
        aside = rng.choice(TELLING[card.nature]).format(culprit=card.culprit)
    elif chance > 0.88:
        aside = rng.choice(ASIDES)
    else:
        return rng.choice(stock)
    return f"{rng.choice(OPENINGS)}{rng.choice(('. ', ', ', ' - '))}{aside}"
