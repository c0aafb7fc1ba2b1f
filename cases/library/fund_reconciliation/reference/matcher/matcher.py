"""Ties what can be tied, and sends the analysts the doubts that are worth most today."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations
from typing import Any

Row = dict[str, Any]
# A wrong amount is out by less than this share, so a net that is further out is another group's.
NEAR = 0.02


@dataclass
class Doubt:
    amount: float
    cut_off: int
    chance: float


class Matcher:
    def __init__(self, config: Row) -> None:
        self.config = config
        self.today = 0
        self.open: dict[str, Row] = {}
        self.cut_off: dict[str, int] = {}
        self.doubts: dict[str, Doubt] = {}
        self.done: set[str] = set()
        self.seen: set[str] = set()
        self.markets: dict[str, str] = {}
        self.route_used: dict[tuple[str, ...], int] = {}
        self.on_screen: dict[str, int] = {}

    def run(self, day: Row) -> Row:
        self.today += 1
        self.done.update(finding["item"] for finding in day["findings"])
        for name in day["corrections"]:
            self.open.pop(name, None)
            self.done.add(name)
        for entry in day["entries"]:
            self.book(entry)
        lines = {line["line"]: line for line in day["lines"] if line["line"] not in self.seen}
        self.seen.update(lines)
        matches, nets = [], defaultdict(list)
        for line in lines.values():
            if line["ref"] == "NET":
                nets[line["custodian"]].append(line)
            elif (name := "T" + line["ref"][-6:]) in self.open:
                matches += self.settle(line, [self.open[name]])
        for custodian, group in nets.items():
            matches += self.unpack(custodian, group)
        self.excuse_held()
        return {"matches": matches, "queue": self.queue()}

    def book(self, entry: Row) -> None:
        name, config, marked = entry["entry"], self.config, False
        self.open[name], self.markets[name] = entry, entry["market"]
        self.cut_off[name] = self.today + config["lags"].get(entry["custodian"], 0)
        if config["route"]:
            route = tuple(entry[column] for column in config["route"])
            marked = self.today - self.route_used.get(route, 0) > config["stale_days"]
            self.route_used[route] = self.today
        if config["screen"]:
            marked |= self.on_screen.get(entry[config["screen"]]) == entry["nominal"]
            self.on_screen[entry[config["screen"]]] = entry["nominal"]
        if marked:
            chance = config["marked_chance"]
            self.doubts[name] = Doubt(abs(entry["amount"]), self.cut_off[name], chance)

    def settle(self, line: Row, entries: list[Row]) -> list[list[str]]:
        names = [entry["entry"] for entry in entries]
        for name in names:
            del self.open[name]
        difference = abs(line["amount"] - sum(entry["amount"] for entry in entries))
        if difference <= self.config["tolerances"].get(line["custodian"], 1):
            return [[line["line"], *names]]
        amount = sum(abs(entry["amount"]) for entry in entries) / len(entries)
        self.doubts[line["line"]] = Doubt(amount, self.today, 1)
        return []

    def unpack(self, custodian: str, lines: list[Row]) -> list[list[str]]:
        """Exact nets go first, which leaves few candidates for those with an error inside."""
        column, since = self.config["nets"].get(custodian, (None, ""))
        if not column or lines[0]["statement_date"] < since:
            return []
        groups = defaultdict(list)
        for entry in self.open.values():
            if entry["custodian"] == custodian:
                groups[entry[column]].append(entry)
        sums: dict[int, list[tuple[float, tuple[Row, ...]]]] = {}
        for size in {line["items"] for line in lines}:
            sums[size] = [
                (sum(entry["amount"] for entry in subset), subset)
                for group in groups.values()
                for subset in combinations(group[-12:], size)
            ]
        near = []
        for line in lines:
            gaps = ((abs(total - line["amount"]), subset) for total, subset in sums[line["items"]])
            near += [(gap, line, subset) for gap, subset in gaps if gap < 20_000]
        matches, left = [], {line["line"] for line in lines}
        for gap, line, subset in sorted(near, key=lambda candidate: candidate[0]):
            free = line["line"] in left and all(entry["entry"] in self.open for entry in subset)
            if free and gap < NEAR * max(abs(entry["amount"]) for entry in subset):
                left.remove(line["line"])
                matches += self.settle(line, list(subset))
        return matches

    def excuse_held(self) -> None:
        """An entry that waits behind an older, opposite one is only late."""
        link = self.config["link"]
        if not link:
            return
        waiting = defaultdict(set)
        for name, entry in self.open.items():
            if self.cut_off[name] < self.today:
                waiting[tuple(entry[column] for column in link)].add(entry["side"])
        for name, entry in self.open.items():
            ahead = waiting[tuple(entry[column] for column in link)] - {entry["side"]}
            if self.cut_off[name] == self.today and ahead:
                self.done.add(name)

    def queue(self) -> list[str]:
        config = self.config
        self.doubts = {n: d for n, d in self.doubts.items() if self.today - d.cut_off < 3}
        doubts = dict(self.doubts)
        for name, entry in self.open.items():
            age = self.today - self.cut_off[name]
            if 0 <= age < len(config["still_late"]) and name not in doubts:
                odds = config["odds"][entry["channel"]]
                chance = odds / (odds + config["still_late"][age])
                doubts[name] = Doubt(abs(entry["amount"]), self.cut_off[name], chance)
        worth = {
            name: self.worth(doubt)
            for name, doubt in doubts.items()
            if name not in self.done and self.today - doubt.cut_off >= config["min_age"]
        }
        ranked = sorted(worth, key=lambda name: -worth[name])
        worthwhile = [name for name in ranked if worth[name] > config["look"]]
        return self.timetable(worthwhile, ranked) if config["hours"] else worthwhile

    def timetable(self, wanted: list[str], ranked: list[str]) -> list[str]:
        """Takes the dearest items that can all be rung while their brokers are in."""
        chosen: list[str] = []
        for name in wanted:
            if self.seat([*chosen, name]):
                chosen.append(name)
        seats = self.seat(chosen)
        # A gap would bring the later calls forward, so it is filled.
        spare = (name for name in (*ranked, *reversed(self.markets)) if name not in chosen)
        filler = iter(dict.fromkeys(next(spare, "") for _ in range(2 * self.config["capacity"])))
        return [seats.get(place) or next(filler, "") for place in range(max(seats, default=-1) + 1)]

    def seat(self, names: list[str]) -> dict[int, str]:
        """Each name by its place in the queue, or nothing if they do not fit."""
        seats, capacity = {}, self.config["capacity"]
        hours = {n: self.config["hours"].get(self.markets.get(n), (0, 999)) for n in names}
        for name in sorted(names, key=lambda name: hours[name][1]):
            first, last = hours[name]
            free = [place for place in range(first, min(last + 1, capacity)) if place not in seats]
            if not free:
                return {}
            seats[free[0]] = name
        return seats

    def worth(self, doubt: Doubt) -> float:
        saved = self.config["saved"]
        share = saved[min(max(self.today - doubt.cut_off, 0), len(saved) - 1)]
        return doubt.chance * doubt.amount * self.config["loss_rate"] * share
