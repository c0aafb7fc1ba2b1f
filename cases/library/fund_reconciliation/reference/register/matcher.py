"""Keeps a register of every entry, and prices each class of item from a learned table."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

Row = dict[str, Any]


def subsets(rows: list[Row], size: int) -> Iterator[list[Row]]:
    if size == 0:
        yield []
        return
    for place, row in enumerate(rows):
        for rest in subsets(rows[place + 1 :], size - 1):
            yield [row, *rest]


def gap(line: Row, rows: list[Row]) -> float:
    return abs(line["amount"] - sum(row["amount"] for row in rows))


def same(one: Row, other: Row, columns: list[str]) -> bool:
    return all(one[column] == other[column] for column in columns)


class Matcher:
    def __init__(self, config: Row) -> None:
        self.config = config
        self.register: dict[str, Row] = {}
        self.latest: dict[tuple[str, ...], Row] = {}
        self.lines: set[str] = set()
        self.morning = 0

    def run(self, day: Row) -> Row:
        self.morning += 1
        for name in day["corrections"]:
            if name in self.register:
                self.register[name].setdefault("closed", self.morning)
        for entry in day["entries"]:
            self.enter(entry)
        recent = [row for row in self.register.values() if self.morning - row["cut_off"] < 6]
        matches, offers = self.tie(day["lines"], recent)
        unsettled = [row for row in recent if "closed" not in row]
        for row in recent:
            if row["cut_off"] == self.morning:
                chance = self.config["chances"].get(self.classify(row, unsettled), 0)
                offers[row["entry"]] = chance * abs(row["amount"])
        worthwhile = [item for item in offers if offers[item] > self.config["break_even"]]
        ranked = sorted(worthwhile, key=lambda item: -offers[item])
        return {"matches": matches, "queue": self.order(ranked, recent)}

    def order(self, ranked: list[str], recent: list[Row]) -> list[str]:
        """Early markets first and late ones last, with the rest and any padding between."""
        config = self.config
        shifts: dict[str, list[str]] = {"early": [], "any": [], "late": []}
        room = {"early": config["until"], "any": 99, "late": config["capacity"] - config["from"]}
        for item in ranked:
            shift = config["shifts"].get(self.register.get(item, {}).get("market"), "any")
            if (
                len(shifts[shift]) < room[shift]
                and sum(map(len, shifts.values())) < config["capacity"]
            ):
                shifts[shift].append(item)
        queue = shifts["early"] + shifts["any"]
        if shifts["late"]:
            padding = [row["entry"] for row in reversed(recent) if row["entry"] not in ranked]
            queue += padding[: max(config["from"] - len(queue), 0)]
        return queue + shifts["late"]

    def enter(self, entry: Row) -> None:
        config = self.config
        cut_off = self.morning + (entry["custodian"] in config["late"])
        row = self.register[entry["entry"]] = {**entry, "in": self.morning, "cut_off": cut_off}
        route = ("route", *(row[column] for column in config["route"]))
        screen = ("screen", row[config["screen"]])
        row["idle"] = self.morning - self.latest.get(route, {"in": 0})["in"]
        row["repeat"] = self.latest.get(screen, {}).get("nominal") == row["nominal"]
        self.latest[route] = self.latest[screen] = row

    def classify(self, row: Row, unsettled: list[Row]) -> str:
        if row["idle"] > self.config["stale_days"]:
            return "idle"
        if row["repeat"]:
            return "repeat"
        if "closed" in row:
            return "settled"
        older = (other for other in unsettled if other["in"] < row["in"])
        link = self.config["link"]
        held = any(other["side"] != row["side"] and same(row, other, link) for other in older)
        return "held" if held else f"open {row['channel']}"

    def tie(self, lines: list[Row], recent: list[Row]) -> tuple[list[list[str]], dict[str, float]]:
        matches, offers = [], {}
        pools: dict[tuple[str, str], list[Row]] = {}
        for row in recent:
            column = self.config["nets"].get(row["custodian"])
            if column and "closed" not in row:
                pools.setdefault((row["custodian"], row[column]), []).append(row)
        for exact in (True, False):
            for line in lines:
                rows = None if line["line"] in self.lines else self.nearest(line, pools)
                limit = self.config["tolerances"].get(line["custodian"], 1)
                if not rows or (exact and gap(line, rows) > limit):
                    continue
                self.lines.add(line["line"])
                for row in rows:
                    row["closed"] = self.morning
                if gap(line, rows) <= limit:
                    matches.append([line["line"], *(row["entry"] for row in rows)])
                else:
                    offers[line["line"]] = max(abs(row["amount"]) for row in rows)
        return matches, offers

    def nearest(self, line: Row, pools: dict[tuple[str, str], list[Row]]) -> list[Row] | None:
        if line["ref"] != "NET":
            row = self.register.get("T" + line["ref"][-6:])
            return [row] if row else None
        options = (
            rows
            for (custodian, _), pool in pools.items()
            if custodian == line["custodian"]
            for rows in subsets([row for row in pool if "closed" not in row], line["items"])
        )
        return min(options, key=lambda rows: gap(line, rows), default=None)
