"""The sites, what they really use, and the messages that reach the supplier about it."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from kit import Deck, FromParameters, lognormal_deck, stream, weighted_deck

CASE = Path(__file__).resolve().parent
TRADES = ("sawmill", "quarry", "fish plant", "boatyard")
COLLECTORS = ("Hamn", "Kvitnes", "Grunnvik", "Ytre")
SITES = 36
WEEKEND = {"sawmill": 0.8, "quarry": 0.75, "fish plant": 0.9, "boatyard": 0.8}
SUMMER_MONTHS = range(5, 10)
BUSY_SHARE, SHUT_SHARE = 0.85, 0.08
USUAL_SPREAD, BUSY_SPREAD = 0.2, 0.1
# A site has one silence in each slot. A lost one is never filled in, and a fade always is.
SLOT_DAYS = 60 / 7
SILENCES = {"lost": 3, "fade": 4}
LENGTHS = {"lost": (1, 2, 3), "fade": (1,) * 9 + (2,)}
BACKFILL_WAITS = (0, 0, 1, 2, 3, 5)
BACKLOG_DAYS, SWAP_DAYS = 17, 8
CLOCK_CHANGES = {date(2026, 3, 29): 23, date(2026, 10, 25): 25}
# The versions of a day, each as (source, sequence number, nights until it arrives).
VERSIONS = {
    (("HES", 1, 1),): 38,
    (("HES", 2, 1), ("GRID", 1, 1)): 3,
    (("HES", 1, 1), ("GRID", 2, 1)): 3,
    (("HES", 2, 1), ("HES", 1, 2)): 1,
    (("HES", 1, 1), ("GRID", 2, 7), ("HES", 3, 11)): 1,
    (("HES", 1, 1), ("HES", 2, 6), ("HES", 3, 9)): 1,
    (("HES", 1, 1), ("GRID", 2, 8), ("GRID", 3, 12)): 1,
}
MISREADS = (0.45, 0.6, 0.7, 1.3, 1.4, 1.55)
# On a masked day the first reading looks ordinary, and the load was this many times as much.
MASKED_FACTORS, MASKED_SPREAD = {"high": 2.4, "low": 0.1}, 0.08
STAND_INS = {True: 1, False: 3}
# The hub repeats the first message of most revised days, this many nights after the day.
REPLAYS, REPLAY_NIGHTS = {True: 3, False: 1}, 13

Key = tuple[str, date]
Row = dict[str, Any]
Version = tuple[str, int, int]


@dataclass(frozen=True)
class Terms(FromParameters):
    seed: int
    short_rate: float
    long_rate: float
    precedence: str
    swap_style: str
    closing: str
    filing_fee: int
    busy_trade: str
    shut_trade: str
    mixed_trade: str
    stand_in_days: int
    yard_plan: int

    def lost_days(self, winter: bool = True) -> dict[str, list[str]]:
        """By trade, what a site is doing on a lost weekday and on a lost weekend day.

        The busy and shut trades are named for the winter, and change places in summer.
        """
        return {
            **{trade: ["usual", "usual"] for trade in TRADES},
            self.busy_trade: ["busy" if winter else "shut"] * 2,
            self.shut_trade: ["shut" if winter else "busy"] * 2,
            self.mixed_trade: ["busy", "shut"],
        }

    @property
    def masked(self) -> str:
        """Whether masked days are high or low. They fall on the side that is dear."""
        return "high" if self.short_rate > self.long_rate else "low"

    def neighbours(self) -> dict[str, str]:
        """For each point, the one at the other end of its tie cable."""
        rng = stream(self.yard_plan, "yards")
        order = [point_name(i) for i in sorted(range(SITES), key=lambda i: i // 9 + rng.random())]
        return {point: order[place ^ 1] for place, point in enumerate(order)}

    def rank(self, source: str, seq: int) -> tuple[bool, int]:
        return source == self.precedence, seq


class Period(NamedTuple):
    name: str
    first: date
    nights: int
    swaps: int
    backlog: int = BACKLOG_DAYS

    def day(self, index: int) -> date:
        return self.first + timedelta(index)


HISTORY = Period("history", date(2026, 3, 1), 204, 10, backlog=0)
HELD_OUT = Period("held out", date(2026, 10, 1), 60, 16)


@dataclass
class Traffic:
    period: Period
    points: list[Row]
    truth: dict[Key, list[int]] = field(default_factory=dict)
    swaps: list[Row] = field(default_factory=list)
    inboxes: dict[int, list[Row]] = field(default_factory=lambda: defaultdict(list))

    def night(self, number: int) -> Row:
        """What the job is given on its `number`th night, counted from 1."""
        today = self.period.day(number).isoformat()
        return {
            "run_date": today,
            "first_day": self.period.first.isoformat(),
            "points": self.points,
            "swaps": [swap for swap in self.swaps if swap["fitted"] < today],
            "messages": self.inboxes[number],
        }


def generate(terms: Terms, period: Period) -> Traffic:
    return Generator(terms, period).traffic


def point_name(index: int) -> str:
    return f"MP{4100 + 13 * index}"


def daily_shape(trade: str) -> list[float]:
    depth = 0.2 + 0.05 * TRADES.index(trade)
    return [1 - depth * math.cos((hour - 1) * math.pi / 12) for hour in range(24)]


class Generator:
    def __init__(self, terms: Terms, period: Period) -> None:
        self.terms, self.period = terms, period
        self.rng = rng = stream(terms.seed, period.name)
        self.versions = weighted_deck(rng, VERSIONS)
        self.misreads, self.waits = Deck(rng, MISREADS), Deck(rng, BACKFILL_WAITS)
        self.winner_first = weighted_deck(rng, {True: 3, False: 1})
        self.usual = lognormal_deck(rng, 1, USUAL_SPREAD)
        self.busy = lognormal_deck(rng, 1, BUSY_SPREAD, 12)
        self.ripple = [rng.uniform(0.96, 1.04) for _ in range(400)]
        self.shapes = {trade: daily_shape(trade) for trade in TRADES}
        self.lengths = {(t, kind): Deck(rng, LENGTHS[kind]) for t in TRADES for kind in LENGTHS}
        self.outages = {
            name: {start + rng.randrange(20) for start in range(0, period.nights, 20)}
            for name in COLLECTORS
        }
        self.mean_kw: dict[str, int] = {}
        self.done_before: set[str] = set()
        self.traffic = Traffic(period, self.register())
        swaps = self.plan_swaps()
        self.stand_ins, self.replays = weighted_deck(rng, STAND_INS), weighted_deck(rng, REPLAYS)
        self.masked = lognormal_deck(rng, MASKED_FACTORS[terms.masked], MASKED_SPREAD, 12)
        self.revised = Deck(rng, [each for each in VERSIONS if self.winner(each)[2] > 2])
        self.silent = {point["point"]: self.silences(point) for point in self.traffic.points}
        neighbours = terms.neighbours()
        for point in self.traffic.points:
            self.run_site(point, swaps.get(point["point"]), neighbours[point["point"]])
        for inbox in self.traffic.inboxes.values():
            inbox.sort(key=lambda message: message["received"])

    def register(self) -> list[Row]:
        rng, points = stream(self.terms.seed, "sites"), []
        sizes = {trade: Deck(rng, range(80, 125, 5)) for trade in TRADES}
        headroom = {trade: Deck(rng, (2.6, 3.2, 3.8)) for trade in TRADES}
        for index in range(SITES):
            trade, name = TRADES[index % 4], point_name(index)
            self.mean_kw[name] = sizes[trade].deal()
            points.append(
                {
                    "point": name,
                    "trade": trade,
                    "collector": COLLECTORS[index // 9],
                    "capacity_kw": round(self.mean_kw[name] * headroom[trade].deal() / 10) * 10,
                }
            )
        return points

    def plan_swaps(self) -> dict[str, Row]:
        """The ten sites that were done in the history are not done again."""
        order = stream(self.terms.seed, "swaps").sample(self.traffic.points, SITES)
        chosen = (order if self.period == HISTORY else order[::-1])[: self.period.swaps]
        ratios = Deck(self.rng, ((40, 80), (60, 40), (30, 60), (100, 60)))
        for number, point in enumerate(chosen):
            start = 2 + number * (self.period.nights - SWAP_DAYS - 2) // len(chosen)
            old_ct, new_ct = ratios.deal()
            self.traffic.swaps.append(
                {
                    "point": point["point"],
                    "old_serial": f"K{point['point'][2:]}1",
                    "new_serial": f"T{point['point'][2:]}7",
                    "old_ct": old_ct,
                    "new_ct": new_ct,
                    "fitted": self.period.day(start).isoformat(),
                    "commissioned": self.period.day(start + SWAP_DAYS).isoformat(),
                }
            )
        if self.period != HISTORY:
            self.done_before = {point["point"] for point in order[: HISTORY.swaps]}
        return {swap["point"]: swap for swap in self.traffic.swaps}

    def silences(self, point: Row) -> dict[int, int | None]:
        """For each silent day, the nights by which its message is held up. None is for ever."""
        outages, kinds = self.outages[point["collector"]], weighted_deck(self.rng, SILENCES)
        silent: dict[int, int | None] = {day: 1 + self.waits.deal() for day in sorted(outages)}
        for slot in range(math.ceil(self.period.nights / SLOT_DAYS - 0.01)):
            kind = kinds.deal()
            length = self.lengths[point["trade"], kind].deal()
            starts = range(int(slot * SLOT_DAYS), int((slot + 1) * SLOT_DAYS) - length)
            clear = [s for s in starts if outages.isdisjoint(range(s - 1, s + length + 1))]
            start, wait = self.rng.choice(clear or starts), self.waits.deal()
            for day in range(start, start + length):
                silent[day] = None if kind == "lost" else start + length - day + wait
        return silent

    def run_site(self, point: Row, swap: Row | None, neighbour: str) -> None:
        silent = self.silent[point["point"]]
        tied = {day for day, delay in self.silent[neighbour].items() if delay is None}
        undisputed: dict[int, int] = {}
        for index in range(-self.period.backlog, self.period.nights):
            day, delay = self.period.day(index), silent.get(index, 0)
            state = "usual"
            if delay is None:
                by_trade = self.terms.lost_days(winter=day.month not in SUMMER_MONTHS)
                state = by_trade[point["trade"]][day.weekday() > 4]
            load = self.traffic.truth[point["point"], day] = self.load(point, day, state)
            if delay is None:
                continue
            text = day.isoformat()
            is_new = point["point"] in self.done_before or (swap and swap["fitted"] <= text)
            serial = f"T{point['point'][2:]}7" if is_new else f"K{point['point'][2:]}1"
            head = {"point": point["point"], "serial": serial, "day": text}
            if swap and swap["fitted"] <= text < swap["commissioned"]:
                self.send_during_swap(head, swap, load, index + 1 + delay)
            elif delay:
                self.send(head, load, index + 1 + delay, *self.minutes(1))
            else:
                earlier = undisputed.get(index - self.terms.stand_in_days)
                if index in tied or (earlier and self.stand_ins.deal()):
                    first = load if index in tied else with_total(load, earlier)
                    load = scaled(first, self.masked.deal())
                    self.traffic.truth[point["point"], day] = load
                    self.send_versions(head, load, index, self.revised.deal(), first)
                else:
                    versions = self.versions.deal()
                    self.send_versions(head, load, index, versions)
                    if len(versions) == 1:
                        undisputed[index] = sum(load)

    def load(self, point: Row, day: date, state: str) -> list[int]:
        trade = point["trade"]
        if state == "busy":
            level, shape = BUSY_SHARE * point["capacity_kw"] * self.busy.deal(), [1.0] * 24
        else:
            season = 1 + 0.08 * math.cos((day.timetuple().tm_yday - 15) * math.tau / 365)
            level, shape = self.mean_kw[point["point"]] * season, self.shapes[trade]
            level *= self.usual.deal() * (WEEKEND[trade] if day.weekday() > 4 else 1)
            level *= SHUT_SHARE if state == "shut" else 1
        if day in CLOCK_CHANGES:
            shape = shape[:2] + shape[2:3] * (CLOCK_CHANGES[day] - 23) + shape[3:]
        at = self.rng.randrange(370)
        return [int(level * a * b + 0.5) for a, b in zip(shape, self.ripple[at : at + 25])]

    def winner(self, versions: tuple[Version, ...]) -> Version:
        return max(versions, key=lambda version: self.terms.rank(*version[:2]))

    def send_versions(
        self,
        head: Row,
        load: list[int],
        index: int,
        versions: tuple[Version, ...],
        first: list[int] | None = None,
    ) -> None:
        winner = self.winner(versions)
        winner_first = len(versions) > 1 and self.winner_first.deal()
        in_order = sorted(versions, key=lambda version: (version == winner) != winner_first)
        # Were these always sorted, an early first reading would foretell its revision.
        same_night = len({nights for *_, nights in versions}) == 1
        minutes = self.minutes(len(versions), in_order=same_night)
        for (source, seq, nights), minute in zip(in_order, minutes):
            right = (source, seq, nights) == winner
            values = load if right else scaled(load, self.misreads.deal())
            values = first if first and nights == 1 else values
            self.send(head, values, index + nights, minute, source, seq)
            if nights == 1 and winner[2] > 2 and self.replays.deal():
                self.send(head, values, index + REPLAY_NIGHTS, minute, source, seq)

    def send_during_swap(self, head: Row, swap: Row, load: list[int], night: int) -> None:
        new, old = load, None
        if self.terms.swap_style == "stale_ratio":
            new = scaled(load, swap["old_ct"] / swap["new_ct"])
        elif self.terms.swap_style == "bench":
            old = scaled(load, 1.7 if swap["old_ct"] > swap["new_ct"] else 0.3)
        else:
            old = scaled(load, self.rng.uniform(0.3, 0.5))
            new = [whole - part for whole, part in zip(load, old)]
        first, second = self.minutes(2)
        self.send(head, new, night, first)
        if old:
            self.send({**head, "serial": swap["old_serial"]}, old, night, second)

    def minutes(self, count: int, *, in_order: bool = True) -> list[int]:
        """Times of arrival after midnight. In order, they are also distinct."""
        times = list(map(self.rng.getrandbits, [8] * count))
        return [n + at for n, at in enumerate(sorted(times))] if in_order else times

    def send(
        self, head: Row, kwh: list[int], night: int, minute: int, source: str = "HES", seq: int = 1
    ) -> None:
        received = f"{self.period.day(night)} {minute // 60:02}:{minute % 60:02}"
        message = {"received": received, **head, "source": source, "seq": seq, "kwh": kwh}
        self.traffic.inboxes[max(night, 1)].append(message)


def scaled(load: list[int], factor: float) -> list[int]:
    return [int(value * factor + 0.5) for value in load]


def with_total(load: list[int], total: int) -> list[int]:
    """The same shape, in whole kWh that add up to exactly `total`."""
    whole = sum(load)
    marks = [round(total * so_far / whole) for so_far in accumulate(load, initial=0)]
    return [after - before for before, after in zip(marks, marks[1:])]
