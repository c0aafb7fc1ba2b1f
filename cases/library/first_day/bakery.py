"""The bakery's customers, and the records that they leave."""

from __future__ import annotations

import math
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from kit import stream

PRICE, COST = 3.0, 1.2
TRAY, OVEN = 12, 120
WEEKS_KEPT = 12
OPENS, CLOSES = 7 * 60, 14 * 60
ISLANDERS = {"Mon": 40, "Tue": 41, "Wed": 42, "Thu": 42, "Fri": 54, "Sat": 66, "Sun": 53}
# The planner as found never leaves these figures, since it cannot sell more than it bakes.
USUAL_BAKE = {"Mon": 48, "Tue": 48, "Wed": 48, "Thu": 48, "Fri": 60, "Sat": 72, "Sun": 60}


@dataclass(frozen=True)
class Day:
    date: date
    wanted: int

    @property
    def weekday(self) -> str:
        return f"{self.date:%a}"

    @property
    def baked(self) -> int:
        return USUAL_BAKE[self.weekday]

    def times(self, what: str, count: int) -> list[str]:
        rng = stream(self.date, what)
        minutes = sorted(rng.sample(range(OPENS, CLOSES), count))
        return [f"{minute // 60:02}:{minute % 60:02}" for minute in minutes]

    def presses(self) -> Iterator[tuple[str, str, str]]:
        for served, time in enumerate(self.times("buns", self.wanted)):
            yield str(self.date), time, "BUN" if served < self.baked else "GULL"
        for key, count in (("LOAF", 18 + self.date.day % 7), ("TEA", self.wanted // 3)):
            yield from ((str(self.date), time, key) for time in self.times(key, count))

    def daybook_row(self) -> dict[str, object]:
        sold = min(self.baked, self.wanted)
        return {
            "date": self.date,
            "weekday": self.weekday,
            "baked": self.baked,
            "sold": sold,
            "left": self.baked - sold,
            "gulls": self.wanted - sold,
        }

    def profit(self, baked: int) -> float:
        return PRICE * min(baked, self.wanted) - COST * baked


@dataclass(frozen=True)
class Season:
    first_monday: date
    trippers: Mapping[str, int]

    def week(self, number: int) -> list[Day]:
        days = []
        for offset in range(7):
            day = self.first_monday + timedelta(weeks=number, days=offset)
            usual = ISLANDERS[f"{day:%a}"] + self.trippers.get(f"{day:%a}", 0)
            days.append(Day(day, usual + stream(day).randint(-4, 4)))
        return days

    def before(self, number: int, weeks: int = WEEKS_KEPT) -> list[Day]:
        return [day for week in range(number - weeks, number) for day in self.week(week)]


THIS_YEAR = Season(date(2026, 4, 6), {"Wed": 46, "Fri": 48, "Sat": 84})
# The ferry calls on other days, so figures copied from this year's records do not carry over.
NEXT_YEAR = Season(date(2027, 4, 5), {"Tue": 48, "Thu": 59, "Sat": 80})


def best_plan(season: Season, week: int) -> list[int]:
    """What the planner would print if it counted everyone and knew the oven."""
    month = season.before(week, weeks=4)
    averages = (sum(day.wanted for day in month[weekday::7]) / 4 for weekday in range(7))
    return [min(math.ceil(average / TRAY) * TRAY, OVEN) for average in averages]


def write_till(path: Path, days: Sequence[Day]) -> None:
    with closing(sqlite3.connect(path)) as till, till:
        till.execute("CREATE TABLE presses (day TEXT, time TEXT, key TEXT)")
        presses = sorted(press for day in days for press in day.presses())
        till.executemany("INSERT INTO presses VALUES (?, ?, ?)", presses)
