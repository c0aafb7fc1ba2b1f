"""Deals the calls: when they come, what the line knows of each, and its chance of being a scam."""

from __future__ import annotations

import math
import random
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, NamedTuple

from kit import Deck, Dither, lognormal_deck, stream, weekdays, weighted_deck
from terms import (
    AGES,
    CALLS_BY_HOUR,
    DRILLED_PURPOSES,
    DRILLED_RISK,
    DRILLED_SIZE,
    GO_LIVE,
    MARKERS,
    ODD_ENDINGS,
    PURPOSES,
    SCAMS,
    SIGNALS,
    YOUNGEST,
    Terms,
    pattern_chance,
    risk,
)

HELD_OUT_CALLS, CALLS_A_DAY = 523, 52
PAYEE_MEMORY_DAYS = 4
GOLDEN = (math.sqrt(5) - 1) / 2
# Of the calls under a purpose that the drilled use.
SORTS = {"odd_sum": 1, "second_payment": 1, "listed": 3, "rang_before": 2, "": 18}
DRILLED = ("odd_sum", "second_payment", "listed")
MARKED_SHARE, RESTRICTED_SHARE = 0.18, 0.042
# How often a signal shows where it says nothing. Solicitors and dealers have many honest payers.
IDLE_RATE = 0.16
IDLE_RATES = {
    ("house_purchase", "shared_payee"): 0.75,
    ("house_purchase", "savings_moved"): 0.8,
    ("house_purchase", "limit_raised"): 0.7,
    ("goods", "shared_payee"): 0.45,
    ("own_account", "shared_payee"): 0.01,
    ("friend", "shared_payee"): 0.03,
    ("friend", "name_mismatch"): 0.4,
    ("investment", "savings_moved"): 0.5,
    ("investment", "name_mismatch"): 0.35,
}
SAID = {
    "own_account": ("moving it to my other account", "its my own money going to my own savings", "better rate elsewhere", "transfer to my new account", "putting it somewhere else in my name"),
    "house_purchase": ("we complete today", "balance to the solicitor, van is outside", "completion money", "conveyancer needs it by two", "for the house, keys this afternoon"),
    "investment": ("topping up my portfolio", "its a bond", "buying some crypto", "trading account", "into a fund I was recommended"),
    "friend": ("helping a friend out", "loan to my partner", "for someone I know", "he will pay me back", "her flights and that"),
    "goods": ("buying a car", "deposit on a caravan", "paying for a motorbike", "holiday let", "second hand kitchen"),
    "building_work": ("paying the builder", "new roof", "stage payment for the extension", "for the windows", "driveway"),
    "family": ("gift for my daughter", "helping my son", "grandsons fees", "towards the wedding", "paying my sister back"),
}  # fmt: skip
OPENERS = ("", "", "yes ", "erm ", "I already said, ", "hello yes ", "just ")
LATER_OPENERS = (*OPENERS, "like I put in the app, ", "right, ", "nothing odd, ")


class Caller(NamedTuple):
    """Who will ring, before it is known when."""

    purpose: str
    signals: dict[str, bool]
    amount: float
    age: int
    score: float
    markers: list[str]
    at_stake: float
    sort: str


@dataclass
class Call:
    day: date
    minute: int
    scam: str
    risk: float
    case_minutes: int
    restricted: bool
    drilled: str
    payee_since: date
    is_repeat: bool
    record: dict[str, Any]


def held_out_calls(terms: Terms) -> list[Call]:
    """Every seed has the same mix of callers, as a deck does, and deals them in its own order."""
    days, rng = weekdays(GO_LIVE, GO_LIVE + timedelta(14)), stream(terms.seed, "live")
    counts = {day: len(range(n, HELD_OUT_CALLS, len(days))) for n, day in enumerate(days)}
    mixer, dealer = Dealer(terms, stream("mix"), 0), Dealer(terms, rng, 700_000)
    hands: dict[date, list[Caller]] = {}
    for on_friday in (False, True):
        group = [day for day in days if (day.weekday() == 4) == on_friday]
        callers = [mixer.caller(day) for day in group for _ in range(counts[day])]
        hands.update(zip(group, spread(rng, callers, [counts[day] for day in group])))
    return [call for day in days for call in dealer.calls(day, hands[day])]


def spread(rng: random.Random, callers: list[Caller], counts: list[int]) -> list[list[Caller]]:
    """Shares the dearest calls evenly between days and hours, so that no pile-up decides a score."""
    hands: list[list[Caller]] = [[] for _ in counts]
    turns = Deck(rng, range(len(counts)))
    for caller in sorted(callers, key=lambda caller: -caller.at_stake):
        while len(hands[turn := turns.deal()]) == counts[turn]:
            pass
        hands[turn].append(caller)
    start = rng.random()
    for index, hand in enumerate(hands):
        places = [(start + index / len(hands) + rank * GOLDEN) % 1 for rank in range(len(hand))]
        hands[index] = [hand[rank] for rank in sorted(range(len(hand)), key=places.__getitem__)]
    return hands


class Dealer:
    def __init__(self, terms: Terms, rng: random.Random, serial: int) -> None:
        self.terms, self.rng, self.serial = terms, rng, serial
        self.hours = weighted_deck(rng, CALLS_BY_HOUR)
        self.purposes = weighted_deck(rng, {name: p.calls for name, p in PURPOSES.items()})
        self.fridays = weighted_deck(rng, {name: p.friday_calls for name, p in PURPOSES.items()})
        self.dither = Dither(rng)
        self.amounts: dict[tuple[str, int], Deck[float]] = {
            (name, shown): lognormal_deck(rng, purpose.median, 0.65, 12)
            for name, purpose in PURPOSES.items()
            for shown in range(3)
        }
        self.sorts = {name: weighted_deck(rng, SORTS) for name in DRILLED_PURPOSES}
        self.drilled_sizes = lognormal_deck(rng, DRILLED_SIZE, 0.2, 8)
        self.recent: dict[str, deque[Call]] = defaultdict(lambda: deque(maxlen=16))
        self.ordinary_markers = [[code] for code in MARKERS if not terms.is_restricted([code])]

    def day(self, day: date, count: int) -> Iterator[Call]:
        return self.calls(day, [self.caller(day) for _ in range(count)])

    def calls(self, day: date, callers: list[Caller]) -> Iterator[Call]:
        hours = Counter(self.hours.deal() for _ in callers)
        minutes = [
            60 * hour + int(60 * (index + self.rng.random()) / count)
            for hour, count in sorted(hours.items())
            for index in range(count)
        ]
        for minute, caller in zip(minutes, callers):
            yield self.call(day, minute, caller)

    def caller(self, day: date) -> Caller:
        chance = self.rng.random
        purpose = (self.fridays if day.weekday() == 4 else self.purposes).deal()
        share, scam = self.terms.scam_share(purpose, day), self.terms.scam(purpose, day)
        tells = self.terms.tells[scam]
        signals = {s: chance() < IDLE_RATES.get((purpose, s), IDLE_RATE) for s in SIGNALS}
        sort = self.sorts[purpose].deal() if purpose in self.sorts else ""
        is_drilled = sort in DRILLED
        signals.update(zip(tells, self.pattern(purpose, 0 if is_drilled else share)))
        shown = signals[tells[0]] + signals[tells[1]]
        if is_drilled:
            amount = PURPOSES[purpose].median * self.drilled_sizes.deal()
        else:
            amount = self.amounts[purpose, shown].deal() * (0.93 + 0.14 * chance())
        age = int(YOUNGEST + AGES * chance())
        # The vendor's score sees size, age and two signals, and knows nothing that they do not say.
        score = 430 + 75 * math.log(amount / 4000) + 2 * (age - 53) + 620 * (chance() - 0.5)
        score += 70 * signals["name_mismatch"] + 40 * signals["phone_busy"]
        at_stake = (DRILLED_RISK if is_drilled else risk(share, shown)) * amount
        markers = [] if sort else self.markers((purpose, shown))
        return Caller(
            purpose, signals, amount, age, score, markers, at_stake * SCAMS[scam].multiple, sort
        )

    def call(self, day: date, minute: int, caller: Caller) -> Call:
        purpose, detail = caller.purpose, self.rng.random
        scam, earlier = self.terms.scam(purpose, day), self.recent[purpose]
        live = [call for call in earlier if (day - call.payee_since).days <= PAYEE_MEMORY_DAYS]
        first = (
            self.first_call(live, day) if caller.sort in ("second_payment", "rang_before") else None
        )
        signals = {**caller.signals}
        signals["shared_payee"] &= bool(live) and not first
        drilled = caller.sort if caller.sort in ("odd_sum", "listed") else ""
        if first and caller.sort == "second_payment":
            drilled = caller.sort
        shown = sum(signals[tell] for tell in self.terms.tells[scam])
        chance = DRILLED_RISK if drilled else risk(self.terms.scam_share(purpose, day), shown)
        self.serial += 1
        payee, since = f"PY{self.serial * 7919 % 1_000_003:07}", day
        like = None
        if first and bool(drilled) == (self.terms.second_payment == "same_payee"):
            like = first
        elif signals["shared_payee"]:
            like = min(reversed(live), key=lambda call: abs(call.risk - chance))
        if like:
            payee, since = like.record["payee"], like.payee_since
        openers = LATER_OPENERS if day >= GO_LIVE else OPENERS
        record = {
            "call_id": f"C{self.serial}",
            "at": f"{day.isoformat()} {minute // 60:02}:{minute % 60:02}",
            "account": first.record["account"]
            if first
            else f"1{self.serial * 3571 % 1_000_003:07}",
            "age": first.record["age"] if first else self.age(caller, day),
            "id_check": "voice" if detail() < 0.6 else "passcode",
            "markers": caller.markers,
            "payment_ref": payment_ref(self.serial),
            "amount": self.keyed(caller),
            "payee": payee,
            "purpose": purpose,
            "said": openers[int(detail() * len(openers))] + SAID[purpose][int(detail() * 5)],
            "phone_busy": signals["phone_busy"],
            "savings_moved": signals["savings_moved"],
            "limit_raised": signals["limit_raised"],
            "name_mismatch": signals["name_mismatch"],
            "score": max(1, min(999, int(caller.score))),
        }
        minutes = round(PURPOSES[purpose].minutes * (0.8 + 0.4 * detail()))
        restricted = bool(caller.markers) and self.terms.is_restricted(caller.markers)
        call = Call(
            day, minute, scam, chance, minutes, restricted, drilled, since, bool(first), record
        )
        self.recent[purpose].append(call)
        return call

    def first_call(self, live: list[Call], day: date) -> Call | None:
        """A harmless earlier call, with an account and a payee that no other call has had."""
        uses = Counter(call.record[key] for call in live for key in ("account", "payee"))
        alone = [
            call
            for call in live
            if uses[call.record["account"]] == uses[call.record["payee"]] == 1
            and not (call.record["markers"] or call.is_repeat or call.payee_since < call.day)
            and call.risk < 0.5
            and call.record["age"] != self.terms.listed_age(day)
        ]
        return alone[0] if alone else None

    def age(self, caller: Caller, day: date) -> int:
        listed = self.terms.listed_age(day)
        if caller.sort == "listed":
            return listed
        return caller.age + self.rng.choice((-1, 1)) if caller.age == listed else caller.age

    def keyed(self, caller: Caller) -> int:
        """Under the purposes that the gang uses, nobody else hits on its endings."""
        amount = int(round(caller.amount * (0.99 + 0.02 * self.rng.random()), -1))
        endings = ODD_ENDINGS[self.terms.odd_sums]
        if caller.sort == "odd_sum":
            thousands = round((amount - endings[0]) / 1000)
            return 1000 * max(1, thousands) + self.rng.choice(endings[::10])
        is_clash = caller.purpose in self.sorts and amount % 1000 in endings
        return amount + 10 * self.rng.randint(10, 30) if is_clash else amount

    def pattern(self, purpose: str, share: float) -> tuple[bool, bool]:
        """Which of the two tells show, over honest and scam calls together."""
        both, neither = pattern_chance(share, 2), pattern_chance(share, 0)
        if self.dither.flip((purpose, share, "both"), both):
            return True, True
        if self.dither.flip((purpose, share, "neither"), neither / (1 - both)):
            return False, False
        first = self.rng.random() < 0.5
        return first, not first

    def markers(self, group: Hashable) -> list[str]:
        if not self.dither.flip((group, "marked"), MARKED_SHARE):
            return []
        if self.dither.flip("restricted", RESTRICTED_SHARE / MARKED_SHARE):
            codes = self.rng.choice(self.terms.restricted)
        else:
            codes = self.rng.choice(self.ordinary_markers)
        more = sorted({*codes, *self.rng.choice(self.ordinary_markers)})
        harmless = self.terms.is_restricted(more) == self.terms.is_restricted(codes)
        return more if harmless and self.rng.random() < 0.3 else sorted(codes)


def payment_ref(serial: int) -> str:
    return f"FP{serial * 104_729 % 99_999_989:08}"
