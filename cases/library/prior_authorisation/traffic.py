"""Deals requests: what each office sent, and what its chart would show if anyone looked."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from kit import Deck, Dither, evenly, stream, weighted_deck
from terms import (
    CLAIM_KINDS,
    DAYS_ALLOWED,
    ITEMS,
    LIVE_DAYS,
    OFFICES,
    OVERTAKEN_RISK,
    PROCEDURES,
    REQUESTS_A_DAY,
    SOUND_RISK,
    THERAPY_VISITS,
    WINDOW_DAYS,
    Terms,
    date_of,
    iso,
    ordinal,
)

# Out of every 20 requests, how many lack none, one and two of the papers that offices know to send.
GAPS = {0: 5, 1: 12, 2: 3}
NEW_ITEM_SENT, ADVERSE_SENT, OVERTAKEN_PER_PAPER = 0.6, 0.05, 0.07
PAPER_AGES, CLAIM_AGES = (16, 96), (9, 103)
# In one deal, the luck of which letters are answered in time moves a weak policy's score by 0.03.
DEALS = 4


@dataclass(frozen=True)
class Request:
    record: dict[str, Any]
    day: int
    due: int
    required: list[str]
    # For each item, the chance that its current copy fails, and whether it does.
    risks: dict[str, float]
    failing: frozenset[str]
    # The office answers a letter whose chance of an answer is above this.
    reluctance: float


class Dealer:
    def __init__(self, terms: Terms, rng: random.Random, first_number: int) -> None:
        self.terms, self.rng, self.number = terms, rng, first_number
        self.dither, self.spread = Dither(rng), evenly(rng, 0.618034)
        self.offices = Deck(rng, OFFICES)
        self.sittings = weighted_deck(rng, {1: 4, 2: 3, 3: 1})
        self.last_sitting: dict[str, str] = {}
        self.priorities = weighted_deck(rng, {"standard": 6, "expedited": 1})
        self.leads = Deck(rng, range(14, 50))
        self.visits = Deck(rng, (0, 0, 0, 0, 2, 3, 4, 5, 6, 8, 10, 12))
        self.shapes = {sent: Deck(rng, shapes()) for sent in ("alone", "stack")}

    def days(self, days: range) -> list[Request]:
        return [self.request(day, *arrival) for day in days for arrival in sorted(self.arrivals())]

    def arrivals(self) -> Iterator[tuple[int, str, str]]:
        """Each request's minute and office, and how that office's sitting before it was sent."""
        for start, office, size in sorted(self.sittings_of_a_day()):
            before, minute = self.last_sitting.get(office, "alone"), start
            self.last_sitting[office] = "stack" if size > 1 else "alone"
            for _ in range(size):
                yield minute, office, before
                minute += self.rng.randint(4, 14)

    def sittings_of_a_day(self) -> Iterator[tuple[int, str, int]]:
        """An office may send twice in a day, but never within an hour of its last sitting."""
        count, starts = 0, {}
        while count < REQUESTS_A_DAY - 0.5:
            office, size = self.offices.deal(), self.sittings.deal()
            if starts and self.rng.random() < 0.25:
                office = self.rng.choice(list(starts))
            minute = self.rng.randrange(7 * 60 + 30, 16 * 60 + 20)
            if any(abs(minute - other) < 90 for other in starts.get(office, ())):
                continue
            starts.setdefault(office, []).append(minute)
            yield minute, office, size
            count += size

    def request(self, day: int, minute: int, office: str, sent: str) -> Request:
        rng, today = self.rng, ordinal(day)
        procedure, gaps = self.shapes[sent].deal()
        service = today + self.leads.deal()
        service_date = iso(service - max(0, (service - 1) % 7 - 4))
        required = self.terms.required(procedure, service_date)
        usual = PROCEDURES[procedure].items
        attached = [item for place, item in enumerate(usual) if place not in gaps]
        attached += [
            item
            for item in required
            if item not in usual and self.dither.flip(("new", procedure, sent), NEW_ITEM_SENT)
        ]
        dated = {item: today - rng.randint(*PAPER_AGES) for item in attached}
        claimed = {kind: today - rng.randint(*CLAIM_AGES) for kind in CLAIM_KINDS}
        overtaken = self.overtake(procedure, today, dated, claimed)
        risks = {item: self.terms.missing_risk(item, sent) for item in ITEMS}
        risks.update({i: OVERTAKEN_RISK if i in overtaken else SOUND_RISK for i in attached})
        if self.dither.flip(("adverse", procedure), ADVERSE_SENT):
            risks[rng.choice(attached)] = 1.0
        claims = [{"kind": kind, "date": iso(on), "units": 1} for kind, on in claimed.items()]
        visits = self.visits.deal()
        if visits:
            on = iso(today - rng.randint(*CLAIM_AGES))
            claims.append({"kind": "therapy", "date": on, "units": visits})
        if visits >= THERAPY_VISITS:
            risks["therapy"] = 0.0
        priority = self.priorities.deal()
        due = day + DAYS_ALLOWED[priority]
        self.number += rng.randint(1, 3)
        record = {
            "case_id": f"A{self.number}",
            "received": f"{iso(today)} {minute // 60:02}:{minute % 60:02}",
            "office": office,
            "member": f"M{self.number * 7919 % 9_000_000 + 1_000_000}",
            "procedure": procedure,
            "priority": priority,
            "service_date": service_date,
            "due": date_of(due),
            "papers": [
                paper(item, iso(on), risks[item] == 1, "request") for item, on in dated.items()
            ],
            "claims": sorted(claims, key=lambda claim: claim["date"]),
        }
        failing = frozenset(i for i in required if self.dither.flip((i, risks[i]), risks[i]))
        reluctance = self.spread(max(risks[item] for item in required))
        return Request(record, day, due, required, risks, failing, reluctance)

    def overtake(
        self, procedure: str, today: int, dated: dict[str, int], claimed: dict[str, int]
    ) -> list[str]:
        """Moves the telling claims until they fall together as often as they should."""
        first, second = self.terms.overtaken_after, self.terms.overtaken_by
        wanted = self.dither.flip(("overtaken", procedure), OVERTAKEN_PER_PAPER * len(dated))
        while True:
            latest = max((on for on in dated.values() if on < claimed[first]), default=None)
            together = 1 <= claimed[second] - claimed[first] <= WINDOW_DAYS
            items = [item for item, on in dated.items() if together and on == latest]
            if bool(items) == wanted:
                return items
            for kind in (first, second):
                claimed[kind] = today - self.rng.randint(*CLAIM_AGES)


def shapes() -> list[tuple[str, tuple[int, ...]]]:
    """Each procedure with the places in its list that are left out."""
    cards = []
    for turn, procedure in enumerate(PROCEDURES):
        for size, count in GAPS.items():
            ways = list(combinations(range(3), size))
            cards += [(procedure, ways[(turn + n) % len(ways)]) for n in range(count)]
    return cards


def paper(item: str, dated: str, fails: bool, source: str) -> dict[str, str]:
    return {
        "item": item,
        "dated": dated,
        "finding": "fails" if fails else "meets",
        "source": source,
    }


def held_out_deals(terms: Terms) -> list[list[Request]]:
    """The same seven weeks, dealt afresh each time."""
    return [
        Dealer(terms, stream(terms.seed, f"live {deal}"), 740_000).days(LIVE_DAYS)
        for deal in range(DEALS)
    ]
