"""Settles each night: the governing reading where there is one, and a priced guess where not."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from datetime import date
from functools import partial
from operator import sub
from statistics import NormalDist, median
from typing import Any

Row = dict[str, Any]
OPEN_NIGHTS = {"three_nights": 3, "four_nights": 4, "five_nights": 5, "ten_nights": 10}
# By this age a gap has been filled in or never will be.
SETTLED_AGE = 10
# By this age a day has had its last revision.
FINAL_AGE = 12


def ordinal(text: str) -> int:
    return date.fromisoformat(text).toordinal()


def is_weekend(day: int) -> bool:
    return day % 7 in (6, 0)


def fit_to_day(kwh: list[float], day: int) -> list[float]:
    """The hour from 02:00 is skipped in spring and comes twice in autumn."""
    when = date.fromordinal(day)
    if when.weekday() != 6 or when.day < 25 or when.month not in (3, 10):
        return kwh
    return kwh[:2] + kwh[2:3] * (2 if when.month == 10 else 0) + kwh[3:]


def spread_at(quantile: float, spread: float) -> float:
    return math.exp(spread * NormalDist().inv_cdf(min(0.98, max(0.02, quantile))))


def quantile_of(weights: dict[float, float], quantile: float) -> float:
    left = quantile * sum(weights.values())
    for value in sorted(weights):
        left -= weights[value]
        if left < 0:
            return value
    return 1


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
        self.totals: dict[tuple[str, int], int] = {}
        self.doubted: list[tuple[str, int]] = []

    def step(self, night: Row) -> Row:
        today, first = ordinal(night["run_date"]), ordinal(night["first_day"])
        wanted = self.take_in(night)
        self.note_outages(night["points"], today - 1)
        wanted.update(self.question_readings(night, today))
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
            "adjustments": self.adjustments(today),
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
            self.totals.setdefault(key, sum(message["kwh"]))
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

    def is_silent_alone(self, site: Row, day: int) -> bool:
        heard = day in self.actual[site["point"]]
        return not heard and (site["collector"], day) not in self.outages

    def chance_masked(self, point: str, day: int, today: int, sites: dict[str, Row]) -> float:
        """The chance that the reading is a stand-in, or was taken with the tie cable in use."""
        lag, neighbour = self.config["stand_in_days"], self.config["neighbours"].get(point)
        if lag and self.totals[point, day] == self.totals.get((point, day - lag)):
            return 1.0
        return self.chance_lost(sites[neighbour], day, today) if neighbour else 0.0

    def question_readings(self, night: Row, today: int) -> dict[tuple[str, int], list[float]]:
        """Figures for first readings that may be revised, priced as those for silent days are."""
        sites, figures = {site["point"]: site for site in night["points"]}, {}
        text = date.fromordinal(today - 1).isoformat()
        changing = {s["point"] for s in night["swaps"] if s["fitted"] <= text < s["commissioned"]}
        fresh = [(p, today - 1) for p in sites if today - 1 in self.actual[p] and p not in changing]
        doubted, self.doubted = self.doubted + fresh, []
        for point, day in filter(self.is_first_version, doubted):
            quantile = self.config["quantile"] if today == day + 1 else 0.5
            chance = self.chance_masked(point, day, today, sites)
            factor = quantile_of(self.revisions(point, day, chance), quantile)
            figures[point, day] = [round(value * factor) for value in self.actual[point][day]]
            if (chance or factor != 1) and today < self.last_open_night(day):
                self.doubted.append((point, day))
        return figures

    def is_first_version(self, key: tuple[str, int]) -> bool:
        return all((m["source"], m["seq"]) == ("HES", 1) for m in self.versions[key].values())

    def revisions(self, point: str, day: int, masked: float) -> dict[float, float]:
        """Weights on the final figure over the reading. An odd size tells of a misread."""
        config, total = self.config, self.totals[point, day]
        like = [d for d in range(day - 28, day) if is_weekend(d) == is_weekend(day)]
        totals = [self.totals[point, d] for d in like if self.totals.get((point, d))]
        size = math.log(total / median(totals)) if total and totals else 0
        density = NormalDist(0, config["usual_spread"] * 1.1).pdf
        masked += (1 - masked) * config["unexplained_share"]
        misread = (1 - masked) * config["misread_share"]
        weights = {
            1 / factor: misread / len(config["misreads"]) * density(size - math.log(factor))
            for factor in config["misreads"]
        }
        weights[1] = (1 - masked - misread) * density(size)
        for step in (0.1, 0.3, 0.5, 0.7, 0.9):
            factor = config["masked_factor"] * spread_at(step, config["masked_spread"])
            weights[factor] = masked / 5 * density(size)
        return weights

    def chance_lost(self, site: Row, day: int, today: int) -> float:
        """The chance that no reading will ever come, from the gap's length and the wait so far."""
        config, alone = self.config, partial(self.is_silent_alone, site)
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
            middle = sorted(map(sum, like))[len(like) // 2]
            like = [kwh for kwh in like if 0.55 * middle <= sum(kwh) <= 1.7 * middle]
            self.usual[key] = [sum(hour) / len(like) for hour in zip(*like)]
        return self.usual[key]

    def adjustments(self, today: int) -> list[Row]:
        """One fee covers a point's closed days, so corrections wait until together they pay."""
        config, rows = self.config, []
        for point, days in self.unfiled.items():
            wrong = {
                day: sum(map(abs, map(sub, kwh, self.sent.get((point, day), [0] * 25))))
                for day, kwh in days.items()
                if today - day >= FINAL_AGE or not self.is_half_revised((point, day))
            }
            saved = sum(wrong.values()) * config["standing_rate"] * config["payback_nights"]
            if saved > config["filing_fee"]:
                ripe = {day: days.pop(day) for day in wrong}
                rows += [self.send(point, day, kwh) for day, kwh in ripe.items() if wrong[day]]
        return rows

    def is_half_revised(self, key: tuple[str, int]) -> bool:
        return any(message["seq"] == 2 for message in self.versions[key].values())
