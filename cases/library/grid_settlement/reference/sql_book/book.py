"""Keeps the day's figures in SQL, and guesses from what the archive's dial readings showed."""

from __future__ import annotations

import json
import sqlite3
from datetime import date, timedelta
from typing import Any

Row = dict[str, Any]
SCHEMA = """
CREATE TABLE message (point, day, serial, rank, kwh);
CREATE INDEX by_day ON message (point, day);
CREATE TABLE figure (point, day, best, sent, measured, PRIMARY KEY (point, day));
CREATE INDEX unsent ON figure (point) WHERE best IS NOT sent;
CREATE INDEX unmeasured ON figure (day) WHERE NOT measured;
"""
PUT = """INSERT INTO figure VALUES (?, ?, ?, NULL, ?)
ON CONFLICT (point, day) DO UPDATE SET best = excluded.best, measured = excluded.measured"""


def shift(day: str, days: int) -> str:
    return (date.fromisoformat(day) + timedelta(days)).isoformat()


def weekday(day: str) -> int:
    return date.fromisoformat(day).weekday()


class Book:
    def __init__(self, config: Row) -> None:
        self.config = config
        self.db = sqlite3.connect(":memory:")
        self.db.executescript(SCHEMA)
        self.gaps: dict[tuple[str, str], Row] = {}
        self.first_totals: dict[tuple[str, str], int] = {}
        self.tied: dict[tuple[str, str], list[float]] = {}

    def step(self, night: Row) -> Row:
        today = night["run_date"]
        self.read(night)
        self.open_gaps(night["points"], shift(today, -1))
        self.unmask(night, shift(today, -1))
        query = "SELECT point, day FROM figure WHERE NOT measured AND day > ? AND day < ?"
        for key in self.db.execute(query, (shift(today, -10), shift(today, -1))).fetchall():
            gap, lost = self.gaps[key], self.is_lost(key, shift(today, -1))
            self.put(key, gap["lost"] if lost else gap["usual"], measured=False)
        return {**self.outgoing(today, night["first_day"]), "transfer": "bulk"}

    def put(self, key: tuple[str, str], kwh: list[float], measured: bool) -> None:
        self.db.execute(PUT, (*key, json.dumps([round(value) for value in kwh]), measured))

    def read(self, night: Row) -> None:
        for m in night["messages"]:
            self.first_totals.setdefault((m["point"], m["day"]), sum(m["kwh"]))
            rank = m["seq"] + 1000 * (m["source"] == self.config["precedence"])
            row = (m["point"], m["day"], m["serial"], rank, json.dumps(m["kwh"]))
            self.db.execute("INSERT INTO message VALUES (?, ?, ?, ?, ?)", row)
        query = "SELECT serial, kwh, max(rank) FROM message WHERE point = ? AND day = ? GROUP BY 1"
        for key in sorted({(m["point"], m["day"]) for m in night["messages"]}):
            weights, style = {}, self.config["swap_style"]
            for swap in night["swaps"]:
                if swap["point"] == key[0] and swap["fitted"] <= key[1] < swap["commissioned"]:
                    weights[swap["old_serial"]] = style == "parallel"
                    if style == "stale_ratio":
                        weights[swap["new_serial"]] = swap["new_ct"] / swap["old_ct"]
            meters = [
                [value * weights.get(serial, 1) for value in json.loads(kwh)]
                for serial, kwh, _ in self.db.execute(query, key)
            ]
            self.put(key, [sum(hour) for hour in zip(*meters)], measured=True)

    def unmask(self, night: Row, day: str) -> None:
        """Scale up or down what is likely masked, and undo that if the neighbour only faded."""
        config, factor = self.config, self.config["masked_factor"]
        for (point, earlier), kwh in self.tied.items():
            gap = (config["neighbours"][point], earlier)
            self.put(
                (point, earlier), [v * (factor if self.is_lost(gap, day) else 1) for v in kwh], True
            )
        self.tied = {key: kwh for key, kwh in self.tied.items() if key[1] > shift(day, -3)}
        changing = {s["point"] for s in night["swaps"] if s["fitted"] <= day < s["commissioned"]}
        for m in night["messages"]:
            key = point, _ = m["point"], m["day"]
            if m["day"] != day or point in changing:
                continue
            copied = self.first_totals.get((point, shift(day, -config["stand_in_days"])))
            if sum(m["kwh"]) != copied:
                if not self.gaps.get((config["neighbours"].get(point), day), {}).get("run"):
                    continue
                self.tied[key] = m["kwh"]
            self.put(key, [value * factor for value in m["kwh"]], measured=True)

    def is_lost(self, key: tuple[str, str], yesterday: str) -> bool:
        gap, follows = self.gaps[key], self.gaps.get((key[0], shift(key[1], 1)), {})
        in_a_run = gap["run"] > 1 or follows.get("run", 0) > 1
        overdue = shift(key[1], 2) <= yesterday
        return bool(gap["run"]) and key not in self.first_totals and (in_a_run or overdue)

    def open_gaps(self, sites: list[Row], day: str) -> None:
        query = "SELECT 1 FROM message WHERE point = ? AND day = ?"
        silent = [s for s in sites if not self.db.execute(query, (s["point"], day)).fetchone()]
        for site in silent:
            key, config = (site["point"], day), self.config
            together = sum(other["collector"] == site["collector"] for other in silent)
            before = self.gaps.get((site["point"], shift(day, -1)), {"run": 0})
            run = 0 if together > 6 else before["run"] + 1
            usual = self.usual(site["point"], day)
            basis, share = config["lost_load"][site["trade"]][weekday(day) > 4]
            base = usual if basis == "usual" else [site["capacity_kw"]] * len(usual)
            lost = [share * value for value in base]
            self.gaps[key] = {"run": run, "usual": usual, "lost": lost}
            chance = config["lost_by_run"][min(run, 3)]
            outcomes = sorted(
                [(sum(usual) * r, 1 - chance, r, usual) for r in config["ratios"]]
                + [(sum(lost) * r**0.5, chance, r**0.5, lost) for r in config["ratios"]]
            )
            left = config["quantile"] * len(config["ratios"])
            for _, weight, ratio, kwh in outcomes:
                left -= weight
                if left <= 0:
                    self.put(key, [ratio * value for value in kwh], measured=False)
                    break

    def usual(self, point: str, day: str) -> list[float]:
        query = "SELECT day, best FROM figure WHERE point = ? AND measured AND day > ?"
        rows = self.db.execute(query, (point, shift(day, -35)))
        like = [
            json.loads(kwh) for other, kwh in rows if (weekday(other) > 4) == (weekday(day) > 4)
        ]
        like = [kwh for kwh in like if len(kwh) == 24] or [[100] * 24]
        middle = sorted(map(sum, like))[len(like) // 2]
        like = [kwh for kwh in like if middle / 1.8 <= sum(kwh) <= middle * 1.8]
        mean = [sum(hour) / len(like) for hour in zip(*like)]
        if weekday(day) == 6 and "10-25" <= day[5:] <= "10-31":
            mean.insert(2, mean[2])
        if weekday(day) == 6 and "03-25" <= day[5:] <= "03-31":
            del mean[2]
        return mean

    def outgoing(self, today: str, first_day: str) -> Row:
        submissions, closed = [], {}
        query = "SELECT point, day, best, sent FROM figure WHERE best IS NOT sent AND day >= ?"
        for point, day, best, sent in self.db.execute(query, (first_day,)).fetchall():
            row = {"point": point, "day": day, "kwh": json.loads(best)}
            if today <= shift(day, self.config["open_nights"] or 8 - weekday(day)):
                submissions.append(row)
            elif today >= shift(day, 12) or (point, day) not in self.first_totals:
                gap = sum(abs(a - b) for a, b in zip(row["kwh"], json.loads(sent)))
                closed.setdefault(point, []).append((gap, row))
        adjustments = [
            row
            for rows in closed.values()
            if sum(gap for gap, _ in rows) > self.config["file_above_kwh"]
            for _, row in rows
        ]
        update = "UPDATE figure SET sent = best WHERE point = :point AND day = :day"
        self.db.executemany(update, submissions + adjustments)
        return {"submissions": submissions, "adjustments": adjustments}
