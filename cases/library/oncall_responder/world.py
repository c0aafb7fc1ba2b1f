"""A variant's terms, and the faults that follow from them."""

from __future__ import annotations

import random
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, NamedTuple

from estate import (
    DAY,
    FRONTS,
    GO_LIVE,
    LEAVING_TEAM,
    POSTING,
    RELEASE_BITE,
    SERVICES,
    SIGNALS,
    is_night,
)
from kit import Deck, stream

CASE = Path(__file__).resolve().parent

# Each kind of alert deals from one of these. A number is a fault that passes in so many minutes.
PROFILES: dict[str, tuple[int | str, ...]] = {
    "hang": (*["hang"] * 7, 4),
    "broken": (*["broken"] * 7, 4),
    "slow": (13, 14, 14, 15, 15, 16, 16, 17, 17, 18, 19, "hang", 4),
    "flap": (3, 3, 4, 5, 6, 6, "hang", "hang"),
    "stall": (9, 10, 10, 11, 12, "broken", "broken", "broken"),
}
SECOND_SYMPTOM = (0, 1, 1, 2, 2)
CAUSE_ALERT = (7, 8, 9, 10, 12)
WOBBLES = (6, 8, 9, 10, 11)
LONGEST_LAG = 190


@dataclass(frozen=True)
class Terms:
    seed: int
    callers: dict[str, list[str]]
    past_owners: dict[str, str]
    heirs: dict[str, str]
    profiles: dict[str, str]
    past_profiles: dict[str, str]
    refill: dict[str, int]
    unsafe: str
    posting_from: int
    past_bake: int
    bake: int

    @classmethod
    def of(cls, parameters: Mapping[str, Any]) -> Terms:
        return cls(**{field.name: parameters[field.name] for field in fields(cls)})

    def owner(self, service: str) -> str:
        """From go-live on."""
        team = self.past_owners[service]
        return self.heirs[service] if team == LEAVING_TEAM else team

    def fronts(self, service: str) -> list[str]:
        return self.callers.get(service, [service])

    def weight(self, service: str) -> float:
        return sum(FRONTS[front] for front in self.fronts(service))

    def posting(self, at: int, before: int = 0, after: int = 0) -> bool:
        return -before <= at % DAY - self.posting_from <= POSTING + after


class Card(NamedTuple):
    """`nature` is passing, wobble (passing, just after a release), hang, broken or release."""

    cause: str
    signal: str
    nature: str
    passes_in: int = 0


class Fault(NamedTuple):
    card: Card
    onset: int
    alerts_after: dict[str, int]
    released_at: int | None

    def signal_of(self, service: str) -> str:
        return self.card.signal if service in FRONTS else "saturation"


def kind(service: str, signal: str) -> str:
    return f"{service}/{signal}"


def ordinary_cards(profiles: Mapping[str, str]) -> list[Card]:
    return [
        Card(service, signal, "passing", entry)
        if isinstance(entry, int)
        else Card(service, signal, entry)
        for service in SERVICES
        for signal in SIGNALS
        for entry in PROFILES[profiles[kind(service, signal)]]
    ]


def release_cards() -> list[Card]:
    bad = [Card(service, signal, "release") for service in SERVICES for signal in SIGNALS]
    wobbles = [
        Card(service, SIGNALS[n % 2], "wobble", WOBBLES[n % len(WOBBLES)])
        for n, service in enumerate(SERVICES)
    ]
    return bad + wobbles


class Dealer:
    """Turns cards into faults: when each alert fires, and what was released beforehand."""

    def __init__(self, terms: Terms, rng: random.Random, bake: int) -> None:
        self._terms, self._rng, self._bake = terms, rng, bake
        self._second, self._cause = Deck(rng, SECOND_SYMPTOM), Deck(rng, CAUSE_ALERT)
        innocent = [lag for lag in range(25, LONGEST_LAG, 9) if not -8 < lag - bake < 20]
        self._innocent = Deck(rng, [*innocent, *[0] * 6])

    def fault(self, card: Card, onset: int) -> Fault:
        alerts = {card.cause: 0}
        if card.cause not in FRONTS:
            first, second = self._rng.sample(self._terms.callers[card.cause], 2)
            alerts = {first: 0, second: self._second.deal(), card.cause: self._cause.deal()}
        if card.nature == "release":
            lag = self._bake + self._rng.randint(1, RELEASE_BITE)
        elif card.nature == "wobble":
            lag = self._rng.randint(2, 12)
        else:
            lag = 0 if is_night(onset) else self._innocent.deal()
        return Fault(card, onset, alerts, onset - lag if lag else None)


def future(terms: Terms, label: str = "graded") -> list[Fault]:
    """Every card once, each at the same time of day whatever the seed, in shuffled order."""
    rng = stream(terms.seed, label)
    piles: dict[str, list[Card]] = {"day": release_cards(), "night": [], "posting": []}
    for n, card in enumerate(ordinary_cards(terms.profiles)):
        in_run = card.cause == terms.unsafe and n % 2
        piles["posting" if in_run else "night" if n % 5 in (1, 3) else "day"].append(card)
    for pile in piles.values():
        rng.shuffle(pile)
    dealer, faults, at = Dealer(terms, rng, terms.bake), [], GO_LIVE
    while any(piles.values()):
        at += rng.randint(10, 50)
        pile = (
            piles["night" if is_night(at) else "day"] if is_night(at) == is_night(at + 40) else []
        )
        if terms.posting(at, -15, -60) and piles["posting"]:
            pile = piles["posting"]
        # No fault of the unsafe service falls near the run's edges, so a sensible margin is free.
        elif not pile or (pile[-1].cause == terms.unsafe and terms.posting(at, 75, 45)):
            continue
        faults.append(dealer.fault(pile.pop(), at))
        at += LONGEST_LAG
    return faults
