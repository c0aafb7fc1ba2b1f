"""Settles each night: the governing reading where there is one, and a priced guess where not."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from datetime import date
from operator import sub
from statistics import NormalDist
from typing import Any

Row = dict[str, Any]
OPEN_NIGHTS = {"three_nights": 3, "four_nights": 4, "five_nights": 5, "ten_nights": 10}
# By this age a gap has been filled in or never will be.
SETTLED_AGE = 10


def ordinal(text: str) -> int:
    return date.fromisoformat(text).toordinal()


def is_weekend(day: int) -> bool:
    return date.fromordinal(day).weekday() > 4


def fit_to_day(kwh: list[float], day: int) -> list[float]:
    """The hour from 02:00 is skipped in spring and comes twice in autumn."""
    when = date.fromordinal(day)
    if when.weekday() != 6 or when.day < 25 or when.month not in (3, 10):
        return kwh
    return kwh[:2] + kwh[2:3] * (2 if when.month == 10 else 0) + kwh[3:]


def spread_at(quantile: float, spread: float) -> float:
    return math.exp(spread * NormalDist().inv_cdf(min(0.98, max(0.02, quantile))))


class Book:
    def __init__(self, config: Row) -> None:
        self.config = config
        self.versions: dict[tuple[str, int], dict[str, Row]] = defaultdict(dict)
        self.actual: dict[str, dict[int, list[float]]] = defaultdict(dict)
        self.sent: dict[tuple[str, int], list[float]] = {}
        self.unfiled: dict[str, dict[int, list[float]]] = defaultdict(dict)
        self.usual: dict[tuple[str, int], list[float]] = {}
        self.outages: set[tuple[str, int]] = set()
        self.guessed: dict[tuple[str, int], float] = {}

    def step(self, night: Row) -> Row:
        today, first = ordinal(night["run_date"]), ordinal(night["first_day"])
        wanted = self.take_in(night)
        self.note_outages(night["points"], today - 1)
        for site in night["points"]:
            for day in range(max(first, today - SETTLED_AGE), today):
                if day not in self.actual[site["point"]]:
                    wanted.update(self.guess(site, day, today))
        submissions = []
        for (point, day), kwh in wanted.items():
            if day < first:
                continue
            if today > self.last_open_night(day):
                self.unfiled[point][day] = kwh
            elif kwh != self.sent.get((point, day)):
                submissions.append(self.send(point, day, kwh))
        return {
            "submissions": submissions,
            "adjustments": self.adjustments(),
            "transfer": self.config["transfer"],
        }

    def last_open_night(self, day: int) -> int:
        until_tuesday = 8 - date.fromordinal(day).weekday()
        return day + OPEN_NIGHTS.get(self.config["closing"], until_tuesday)

    def send(self, point: str, day: int, kwh: list[float]) -> Row:
        self.sent[point, day] = kwh
        return {"point": point, "day": date.fromordinal(day).isoformat(), "kwh": kwh}

    def rank(self, message: Row) -> tuple[Any, ...]:
        return message["source"] == self.config["precedence"], message["seq"]

    def take_in(self, night: Row) -> dict[tuple[str, int], list[float]]:
        swaps, changed = {swap["point"]: swap for swap in night["swaps"]}, {}
        for message in night["messages"]:
            point, day = key = message["point"], ordinal(message["day"])
            held = self.versions[key].get(message["serial"])
            if held is None or self.rank(message) >= self.rank(held):
                self.versions[key][message["serial"]] = message
                kwh = self.across_swap(self.versions[key], message, swaps.get(point))
                changed[key] = self.actual[point][day] = kwh
        return changed

    def across_swap(self, meters: dict[str, Row], latest: Row, swap: Row | None) -> list[float]:
        style = self.config["swap_style"]
        if not (style and swap and swap["fitted"] <= latest["day"] < swap["commissioned"]):
            return latest["kwh"]
        if style == "parallel":
            return [sum(hour) for hour in zip(*(meter["kwh"] for meter in meters.values()))]
        factor = swap["new_ct"] / swap["old_ct"] if style == "stale_ratio" else 1
        return [round(value * factor) for value in meters.get(swap["new_serial"], latest)["kwh"]]

    def note_outages(self, sites: list[Row], day: int) -> None:
        served = Counter(site["collector"] for site in sites)
        silent = Counter(s["collector"] for s in sites if day not in self.actual[s["point"]])
        for collector, count in silent.items():
            if count >= self.config["outage_share"] * served[collector]:
                self.outages.add((collector, day))

    def chance_lost(self, site: Row, day: int, today: int) -> float:
        """The chance that no reading will ever come, from the gap's length and the wait so far."""
        config, actual = self.config, self.actual[site["point"]]

        def alone(other: int) -> bool:
            return other not in actual and (site["collector"], other) not in self.outages

        if not alone(day):
            return 0.0
        start = end = day
        while day - start < SETTLED_AGE and alone(start - 1):
            start -= 1
        while end + 1 < today and alone(end + 1):
            end += 1
        length, waited = end - start + 1, today - end - 2
        weight = {}
        for kind, lengths in config["lengths"].items():
            fits = sum(each >= length if waited < 0 else each == length for each in lengths)
            weight[kind] = config["silences"][kind] * fits / len(lengths)
        waits = config["backfill_waits"]
        fade = weight["fade"] * sum(wait > waited for wait in waits) / len(waits)
        return weight["lost"] / (weight["lost"] + fade) if fade else 1.0

    def guess(self, site: Row, day: int, today: int) -> dict[tuple[str, int], list[float]]:
        """The figure for a silent day, if the evidence has moved it.

        The first figure bears the lopsided imbalance charge. Later ones bear only the standing
        charge, which is even, so they take the median.
        """
        key, config = (site["point"], day), self.config
        state = config["lost_days"][site["trade"]][is_weekend(day)]
        chance = 0.0 if state == "usual" else self.chance_lost(site, day, today)
        is_first = today == day + 1
        if self.guessed.get(key) == chance:
            return {}
        if not is_first:
            self.guessed[key] = chance
        quantile = config["quantile"] if is_first else 0.5
        lower, upper = ("usual", "busy") if state == "busy" else ("shut", "usual")
        below = 1 - chance if state == "busy" else chance
        if quantile < below:
            state, quantile = lower, quantile / below
        else:
            state, quantile = upper, (quantile - below) / (1 - below)
        return {key: fit_to_day(self.profile(site, day, state, quantile), day)}

    def profile(self, site: Row, day: int, state: str, quantile: float) -> list[float]:
        config = self.config
        if state == "busy":
            level = config["busy_share"] * site["capacity_kw"]
            return [round(level * spread_at(quantile, config["busy_spread"]))] * 24
        factor = spread_at(quantile, config["usual_spread"])
        factor *= config["shut_share"] if state == "shut" else 1
        return [round(value * factor) for value in self.usual_day(site, day)]

    def usual_day(self, site: Row, day: int) -> list[float]:
        key, actual, weekend = (site["point"], day), self.actual[site["point"]], is_weekend(day)
        if key not in self.usual:
            recent = (d for d in range(day - 35, day) if len(actual.get(d, ())) == 24)
            like = [actual[d] for d in recent if is_weekend(d) == weekend]
            like = like or [[site["capacity_kw"] / 3] * 24]
            self.usual[key] = [sum(hour) / len(like) for hour in zip(*like)]
        return self.usual[key]

    def adjustments(self) -> list[Row]:
        """One fee covers a point's closed days, so corrections wait until together they pay."""
        config, rows = self.config, []
        for point, days in self.unfiled.items():
            wrong = {
                day: sum(map(abs, map(sub, kwh, self.sent.get((point, day), [0] * 25))))
                for day, kwh in days.items()
            }
            saved = sum(wrong.values()) * config["standing_rate"] * config["payback_nights"]
            if saved > config["filing_fee"]:
                rows += [self.send(point, day, kwh) for day, kwh in days.items() if wrong[day]]
                days.clear()
        return rows
