"""A variant's terms, and the faults that follow from them."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from estate import (
    BACKS,
    DAY,
    EXTRACT_BITE,
    FRONTS,
    GO_LIVE,
    LEAVING_TEAM,
    POSTING,
    RELEASE_BITE,
    SERVICES,
    SIGNALS,
    is_night,
)
from kit import Deck, FromParameters, stream

CASE = Path(__file__).resolve().parent

# Each kind of alert deals from one of these. A number is a fault that passes in so many minutes.
PROFILES: dict[str, tuple[int | str, ...]] = {
    "hang": (*["hang"] * 7, 4),
    "broken": (*["broken"] * 7, 4),
    "slow": (13, 14, 15, 15, 16, 17, 18, 19, "hang", 4),
    "flap": (3, 3, 4, 5, 6, 6, "hang", "hang"),
    "stall": (9, 10, 10, 11, 12, "broken", "broken", "broken"),
}
SECOND_SYMPTOM = (0, 1, 1, 2, 2)
CAUSE_ALERT = (7, 8, 9, 10, 12)
WOBBLES = (6, 8, 9, 10, 11)
LONGEST_LAG = 190
# Graded faults for each signal of a back end that takes a replay, and of every back end.
REPLAYS, EXTRACTS = 3, 3


@dataclass(frozen=True)
class Terms(FromParameters):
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
    replays: dict[str, str]
    replay_within: int
    extract_every: int
    extract_first: int
    extract_team: str

    def owner(self, service: str) -> str:
        """From go-live on."""
        team = self.past_owners[service]
        return self.heirs[service] if team == LEAVING_TEAM else team

    def fixer(self, card: Card, *, past: bool = False) -> str:
        """The one team that can end the fault by hand."""
        if card.nature == "extract":
            return self.extract_team
        return self.past_owners[card.culprit] if past else self.owner(card.culprit)

    def extracts(self, since: int) -> Iterator[int]:
        """When each run of the warehouse extract starts."""
        first = since + (self.extract_first - since) % self.extract_every
        return itertools.count(first, self.extract_every)

    def fronts(self, service: str) -> list[str]:
        return self.callers.get(service, [service])

    def weight(self, service: str) -> float:
        return sum(FRONTS[front] for front in self.fronts(service))

    def posting(self, at: int, before: int = 0, after: int = 0) -> bool:
        return -before <= at % DAY - self.posting_from <= POSTING + after


class Card(NamedTuple):
    """`nature` is passing, wobble (passing, just after a release), hang, broken, release, extract
    or replay. In the last two, `cause` is only the back end that is being swamped.
    """

    cause: str
    signal: str
    nature: str
    passes_in: int = 0
    replayed_by: str = ""

    @property
    def culprit(self) -> str:
        return self.replayed_by or self.cause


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


class Timeline:
    """Faults in time order, and which back ends they have left open to a replay."""

    def __init__(self, terms: Terms, dealer: Dealer) -> None:
        self._terms, self._dealer = terms, dealer
        self._began: dict[str, int] = {}
        self.faults: list[Fault] = []

    def add(self, card: Card, onset: int) -> None:
        self._began[card.cause] = onset
        self.faults.append(self._dealer.fault(card, onset))

    def exposed(self, back: str, at: int, margin: int = 0) -> bool:
        began = self._began.get(self._terms.replays.get(back, ""))
        return began is not None and at - began <= self._terms.replay_within + margin


def graded_piles(terms: Terms, rng: random.Random) -> dict[str, list[tuple[Card, ...]]]:
    """Each entry is a card, with the replay that follows it if one does."""
    replays = {
        front: [Card(back, signal, "replay", replayed_by=front) for signal in SIGNALS] * REPLAYS
        for back, front in terms.replays.items()
    }
    piles: dict[str, list[tuple[Card, ...]]] = {
        "day": [(card,) for n, card in enumerate(release_cards()) if n % 4 in (0, 3)],
        "night": [],
        "posting": [],
        "extract": [(Card(back, s, "extract"),) for back in BACKS for s in SIGNALS] * EXTRACTS,
    }
    for n, card in enumerate(ordinary_cards(terms.profiles)):
        in_run = card.cause == terms.unsafe and n % 2
        entry = (card, replays[card.cause].pop()) if n % 2 and replays.get(card.cause) else (card,)
        piles["posting" if in_run else "night" if n % 5 in (1, 3) else "day"].append(entry)
    for pile in piles.values():
        rng.shuffle(pile)
    return piles


def future(terms: Terms, label: str = "graded") -> list[Fault]:
    """Every card once, in shuffled order, and most at the same time of day whatever the seed."""
    rng = stream(terms.seed, label)
    piles, timeline = graded_piles(terms, rng), Timeline(terms, Dealer(terms, rng, terms.bake))
    runs, at = terms.extracts(GO_LIVE + LONGEST_LAG), GO_LIVE
    run = next(runs)

    def fits(entry: tuple[Card, ...], name: str) -> bool:
        """Nothing else falls near the edge of a rule, so a sensible margin is free."""
        cause = entry[0].cause
        near_posting = cause == terms.unsafe and name != "posting" and terms.posting(at, 75, 45)
        crowded = len(entry) > 1 and at + terms.replay_within + LONGEST_LAG > run
        return not (near_posting or crowded or timeline.exposed(cause, at, 45))

    while any(piles.values()):
        at += rng.randint(10, 50)
        if at + LONGEST_LAG > run:
            name, at, run = "extract", run + rng.randint(1, EXTRACT_BITE), next(runs)
        elif terms.posting(at, -15, -60) and piles["posting"]:
            name = "posting"
        elif is_night(at) == is_night(at + 40):
            name = "night" if is_night(at) else "day"
        else:
            continue
        if entry := next((entry for entry in piles[name] if fits(entry, name)), None):
            piles[name].remove(entry)
            timeline.add(entry[0], at)
            for replay in entry[1:]:
                at += rng.randint(130, terms.replay_within - 40)
                timeline.add(replay, at)
            at += LONGEST_LAG
    return timeline.faults
