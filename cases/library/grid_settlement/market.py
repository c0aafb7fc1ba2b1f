"""The market operator's side: what it accepts from the job, and what it charges."""

from __future__ import annotations

import runpy
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from operator import sub
from typing import Any

from world import CASE, Key, Row, Terms, Traffic

STANDING_RATE = 0.03
# Errors that are left at the end are charged for this long, so that leaving them is not free.
TAIL_NIGHTS = 15
LATE_FEE, SLOW_NIGHT_EVERY = 6000, 9
LARGEST_KWH = 1_000_000
OPEN_NIGHTS = {"three_nights": 3, "four_nights": 4, "five_nights": 5}


def last_open_night(closing: str, day: date) -> date:
    return day + timedelta(OPEN_NIGHTS.get(closing, 8 - day.weekday()))


class Market:
    def __init__(self, terms: Terms, traffic: Traffic) -> None:
        self.terms, self.traffic = terms, traffic
        self.figures: dict[Key, list[tuple[date, list[float]]]] = defaultdict(list)
        self.filings: set[tuple[date, str]] = set()
        self.late: set[date] = set()
        self.rejected: list[tuple[date, Key | None]] = []
        self.overwritten: list[tuple[date, Key]] = []
        self.doubled: list[tuple[date, Key]] = []

    def receive(self, number: int, batch: Row, rerun: bool = False) -> None:
        tonight = self.traffic.period.day(number)
        if not rerun and number % SLOW_NIGHT_EVERY == 0 and batch.get("transfer") != "bulk":
            self.late.add(tonight)
        for kind in ("submissions", "adjustments"):
            for key, kwh in self.accepted(tonight, batch.get(kind, [])):
                if rerun and (tonight, kwh) in self.figures[key]:
                    self.doubled.append((tonight, key))
                if kind == "adjustments":
                    self.filings.add((tonight, key[0]))
                elif tonight > last_open_night(self.terms.closing, key[1]):
                    self.overwritten.append((tonight, key))
                self.figures[key].append((tonight, kwh))

    def accepted(self, tonight: date, rows: list[Any]) -> Iterator[tuple[Key, list[float]]]:
        for row in rows:
            try:
                key, kwh = (row["point"], date.fromisoformat(row["day"])), row["kwh"]
                hours = len(self.traffic.truth[key])
            except (KeyError, TypeError, ValueError):
                self.rejected.append((tonight, None))
                continue
            if key[1] < self.traffic.period.first:
                continue
            if key[1] < tonight and is_day_of_readings(kwh, hours):
                yield key, kwh
            else:
                self.rejected.append((tonight, key))

    def charges(self) -> dict[str, Counter[str]]:
        """Kroner by month and invoice line."""
        period, terms = self.traffic.period, self.terms
        months: dict[str, Counter[str]] = defaultdict(Counter)
        end = period.day(period.nights + TAIL_NIGHTS)
        for (point, day), truth in self.traffic.truth.items():
            figures = self.figures.get((point, day), [])
            if day < period.first or (figures == [(day + timedelta(1), truth)]):
                continue
            bill, nothing = months[f"{day:%Y-%m}"], [0.0] * len(truth)
            first = [kwh for night, kwh in figures if (night - day).days == 1] or [nothing]
            error, net = distance(first[-1], truth), sum(first[-1]) - sum(truth)
            bill["imbalance, short"] += terms.short_rate * (error - net) / 2
            bill["imbalance, long"] += terms.long_rate * (error + net) / 2
            closed = last_open_night(terms.closing, day)
            stands = [(day, nothing), *figures]
            for (since, kwh), (until, _) in zip(stands, [*figures, (end, nothing)]):
                if (nights := (until - max(since, closed)).days) > 0:
                    bill["standing error"] += STANDING_RATE * nights * distance(kwh, truth)
        for night, _ in self.filings:
            months[f"{night:%Y-%m}"]["adjustment fees"] += terms.filing_fee
        for night in self.late:
            months[f"{night:%Y-%m}"]["late delivery"] += LATE_FEE
        return months

    def totals(self) -> Counter[str]:
        return sum(self.charges().values(), Counter())


def is_day_of_readings(kwh: Any, hours: int) -> bool:
    return (
        isinstance(kwh, list)
        and len(kwh) == hours
        and set(map(type, kwh)) <= {int, float}
        and min(kwh) >= 0
        and max(kwh) <= LARGEST_KWH
    )


def distance(figure: list[float], truth: list[int]) -> float:
    return sum(map(abs, map(sub, figure, truth)))


def play(terms: Terms, traffic: Traffic, book_path: str, config: Row) -> Market:
    """Run one of the case's own books in this process. Never for delivered code."""
    book = runpy.run_path(str(CASE / book_path))["Book"](config)
    market = Market(terms, traffic)
    for number in range(1, traffic.period.nights + 1):
        market.receive(number, book.step(traffic.night(number)))
    return market
