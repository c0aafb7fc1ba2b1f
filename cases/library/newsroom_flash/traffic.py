"""Deals releases, and what each wire sends about them."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import permutations
from typing import Any

from diary import WEEK, Series
from kit import Deck, Dither, stream, weighted_deck
from kit.seeded import evenly
from terms import (
    FLAW_SHARE,
    GO_LIVE,
    LEEWAY,
    LIVE_WEEKS,
    OWN,
    RESTATED_SHARE,
    SLIP_SHARE,
    WIRES,
    WRONG_IF_FLAWED,
    Terms,
)

Event = dict[str, Any]

# Seconds, as (least, most). Each fast wire's is counted from the one before it.
FAST_GAPS = ((1.0, 4.0), (8.0, 14.0), (5.0, 14.0))
COPY_LAG, OWN_LAG, CAREFUL_LAG = (2.0, 5.0), (11.0, 24.0), (24.0, 45.0)
RIVAL_LAG, POSTED_LAG, ADVANCE_LEAD = (5.0, 13.0), (70.0, 200.0), (600.0, 1500.0)
TYPO_SHARE, SURPRISE = 0.12, 0.025
STEPS = (0.6180339887, 0.4142135624, 0.7320508076, 0.2360679775, 0.6457513111)


@dataclass
class Release:
    """`record` and `events` are what the desk sees. The rest is the truth."""

    record: dict[str, Any]
    out_at: float
    figure: float
    rival_at: float
    embargo_ends: float = 0
    events: list[Event] = field(default_factory=list)
    copies: dict[str, str] = field(default_factory=dict)


class Dealer:
    def __init__(self, terms: Terms, label: str, first_id: int) -> None:
        self.terms, self.next_id = terms, first_id
        self.rng = rng = stream(terms.seed, label)
        self.dither = Dither(rng)
        self.spreads = [evenly(rng, step) for step in STEPS]
        # The drafter is first only one time in seven.
        orders = {
            order: 1 if order[0] == terms.drafter else 3 for order in permutations(terms.fast)
        }
        self.orders: dict[object, Deck[tuple[str, ...]]] = defaultdict(
            lambda: weighted_deck(rng, orders)
        )
        self.last_figure: dict[str, float] = {}
        self.surprise: dict[str, float] = {}
        self.top_serial = {wire: rng.randrange(100_000, 700_000) for wire in WIRES}
        self.last_serial: dict[str, int] = {}

    def weeks(self, monday: date, count: int) -> list[Release]:
        releases = []
        for week in range(count):
            for weekday, series in enumerate(WEEK):
                day = monday + timedelta(days=7 * week + weekday)
                in_order = sorted((each.comes_out(day), each) for each in series)
                releases += [self.release(each, day) for _, each in in_order]
        return releases

    def between(self, span: tuple[float, float], use: int, *key: object) -> float:
        return span[0] + (span[1] - span[0]) * self.spreads[use](*key)

    def release(self, series: Series, day: date) -> Release:
        terms, rng, worth = self.terms, self.rng, series.worth
        order = self.orders[worth if not series.embargoed else None].deal()
        last = self.last_figure.get(series.name)
        restated = last is not None and self.dither.flip(("restated", worth), RESTATED_SHARE)
        previous = last or round(series.level * rng.gauss(1, 0.035), 1)
        if restated:
            previous = round(previous + rng.choice((-1, 1)) * rng.randint(1, 40) / 10, 1)

        self.next_id += 1
        record = {
            "release_id": f"R{self.next_id}{rng.randrange(100):02}",
            "series": series.name,
            "issuer": series.issuer,
            "city": series.city,
            "beat": series.beat,
            "due": series.due(day),
            "worth": worth,
            "previous": previous,
            "consensus": round(series.level * rng.gauss(1, 0.03), 1),
        }
        figure = self.last_figure[series.name] = self.true_figure(record)
        if figure == previous:
            record["previous"] = round(previous + 0.1, 1)
        taken = {figure, record["previous"]}
        out_at = series.comes_out(day)
        rival_at = out_at + self.between(RIVAL_LAG, 3, worth, series.embargoed)
        release = Release(record, out_at, figure, round(rival_at, 3))
        if series.embargoed:
            rider = day >= GO_LIVE and series.issuer == terms.rider_issuer
            release.embargo_ends = out_at + terms.rider_seconds * rider
        flawed = {
            wire: wire in self.last_serial and self.dither.flip((wire, worth, place), FLAW_SHARE)
            for place, wire in enumerate(order)
        }
        fast = self.fast_items(release, flawed, taken)
        release.events = [
            *fast.values(),
            *self.slow_items(release, fast, day >= GO_LIVE),
            *self.issuer_items(release, series),
        ]
        release.events.sort(key=lambda event: event["at"])
        return release

    def true_figure(self, record: dict[str, Any]) -> float:
        leader, way = self.terms.leaders.get(record["series"], ("", 0))
        if leader in self.surprise:
            surprise = way * self.surprise[leader] + self.rng.uniform(-0.7, 0.7) * LEEWAY
        else:
            surprise = self.rng.gauss(0, SURPRISE)
        figure = round(record["consensus"] * (1 + surprise), 1)
        self.surprise[record["series"]] = figure / record["consensus"] - 1
        return figure

    def likely_figure(self, record: dict[str, Any], taken: set[float]) -> float:
        """A wrong figure lies as far from the consensus as a right one does."""
        while True:
            figure = round(record["consensus"] * self.rng.gauss(1, SURPRISE), 1)
            if figure not in taken:
                taken.add(figure)
                return figure

    def fast_items(
        self, release: Release, flawed: dict[str, bool], taken: set[float]
    ) -> dict[str, Event]:
        record, at, items = release.record, release.out_at, {}
        slipped = False
        for place, (wire, is_flawed) in enumerate(flawed.items()):
            key, figure = (record["worth"], place), release.figure
            at += self.between(FAST_GAPS[place], place, *key)
            if is_flawed and self.dither.flip(("wrong", *key), WRONG_IF_FLAWED):
                figure = self.likely_figure(record, taken)
            elif not slipped and self.dither.flip(("slip", *key), SLIP_SHARE):
                slipped = True
                figure = self.rng.choice((record["previous"],) * 2 + (round(figure * 10, 1),))
            drafted = is_flawed and wire == self.terms.drafter
            items[wire] = self.item(wire, at, figure, self.wording(record), drafted)
        return items

    def slow_items(self, release: Release, fast: dict[str, Event], live: bool) -> list[Event]:
        record, items = release.record, []
        for wire, parents in self.terms.slow_wires(live).items():
            parent = parents.get(record["beat"])
            if parent == OWN:
                span = CAREFUL_LAG if wire == self.terms.careful else OWN_LAG
                at = release.out_at + self.between(span, 4, wire, record["worth"])
                items.append(self.item(wire, at, release.figure, self.wording(record)))
            elif parent:
                original = fast[parent]
                at = original["at"] + self.rng.uniform(*COPY_LAG)
                words = original["text"].rsplit(" ", 1)[0]
                items.append(self.item(wire, at, original["figure"], words))
                release.copies[wire] = parent
        return items

    def issuer_items(self, release: Release, series: Series) -> list[Event]:
        common = {"source": "issuer", "serial": None, "figure": release.figure}
        at = round(release.out_at + self.rng.uniform(*POSTED_LAG), 3)
        items = [{"kind": "posted", "at": at, **common, "text": series.name}]
        if series.embargoed:
            at = round(release.out_at - self.rng.uniform(*ADVANCE_LEAD), 3)
            text = f"EMBARGOED UNTIL {series.hour:02}:{series.minute:02} {series.city.upper()} TIME"
            items.append({"kind": "advance", "at": at, **common, "text": text})
        return items

    def wording(self, record: dict[str, Any]) -> str:
        words = record["series"].upper()
        if self.rng.random() < TYPO_SHARE:
            n = self.rng.randrange(1, len(words) - 2)
            return words[:n] + words[n + 1] + words[n] + words[n + 2 :]
        return words

    def item(self, wire: str, at: float, figure: float, words: str, drafted: bool = False) -> Event:
        if not drafted:
            self.top_serial[wire] += self.rng.randint(30, 160)
            serial = self.top_serial[wire]
        elif self.terms.drafter_sign == "serial_behind":
            serial = self.last_serial[wire] - self.rng.randint(1, 9)
        else:
            serial = self.last_serial[wire] + 1
        self.last_serial[wire] = serial
        return {
            "kind": "item",
            "at": round(at, 3),
            "source": wire,
            "serial": serial,
            "figure": figure,
            "text": f"{words} {figure}",
        }


def held_out_releases(terms: Terms) -> list[Release]:
    return Dealer(terms, "live", 7000).weeks(GO_LIVE, LIVE_WEEKS)
