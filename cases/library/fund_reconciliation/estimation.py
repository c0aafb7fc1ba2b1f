"""Learns the register's settings from a workspace's records, and from what staff will state."""

from __future__ import annotations

import runpy
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path
from statistics import mean
from typing import Any

from kit import read_table
from world import CASE

Row = dict[str, Any]
COLUMNS = ("fund", "custodian", "security", "market", "broker", "clerk", "channel")
PAIRS = [list(pair) for pair in combinations(COLUMNS, 2)]
# The first mornings have no past, and the last ones' corrections are still to come.
MARGIN = 15
# Idris gives the cost of a break, and Morag that of a look.
BREAK_EVEN = 90 / 0.005


def estimate(data: Path, said: Row) -> Row:
    config = {
        "nets": {said["netter"]: said["nets_by"], said["new_netter"]: said["will_net_by"]},
        "late": [said["laggard"]],
        "tolerances": {said["charger"]: said["tolerance"]},
        "break_even": BREAK_EVEN,
        "route": PAIRS[0],
        "link": PAIRS[0],
        "screen": COLUMNS[0],
        "stale_days": -1,
        "chances": {},
        "capacity": said["capacity"],
        **shifts(data),
    }
    rows = replay(data, config)
    last = rows[-1]["in"]
    for row in rows:
        row["mature"] = MARGIN < row["in"] < last - MARGIN
        row["late"] = row.get("closed", last + 9) > row["cut_off"]
    tied = [row for row in rows if row["mature"] and not row["late"]]
    late = [row for row in rows if row["mature"] and row["late"]]

    screens = {column: repeats(rows, column) for column in COLUMNS}
    screen = max(screens, key=lambda column: separation(tied, screens[column]))
    gaps = {tuple(pair): idle_days(rows, pair) for pair in PAIRS}
    idle = {
        (pair, days): {name for name, gap in gaps[pair].items() if gap > days}
        for pair in gaps
        for days in range(5, MARGIN)
    }
    route, days = max(idle, key=lambda choice: separation(tied, idle[choice]))
    held = {tuple(pair): waiting(rows, pair) for pair in PAIRS}
    link = max(held, key=lambda pair: separation(late, held[pair]))

    chances = {
        "idle": rate([row for row in tied if row["entry"] in idle[route, days]]),
        "repeat": rate([row for row in tied if row["entry"] in screens[screen]]),
        "held": rate([row for row in late if row["entry"] in held[link]]),
    }
    alone = [row for row in late if row["entry"] not in held[link]]
    for channel in sorted({row["channel"] for row in alone}):
        chances[f"open {channel}"] = rate([row for row in alone if row["channel"] == channel])
    learned = {"route": route, "stale_days": days, "screen": screen, "link": link}
    return {**config, **learned, "chances": chances}


def shifts(data: Path) -> Row:
    """When each market's real breaks were confirmed, against when the desk passed them."""
    markets = {row["entry"]: row["market"] for row in read_table(data / "entries.csv")}
    real = {row["entry"] for row in read_table(data / "corrections.csv") if row["cost"]}
    reviews = read_table(data / "reviews.csv")
    times = sorted({row["started"] for row in reviews})
    places: dict[str, Row] = defaultdict(lambda: {"break": [], "no break": []})
    for row in reviews:
        if row["item"] in real:
            places[markets[row["item"]]][row["result"]].append(times.index(row["started"]))
    middle = len(times) / 2
    shift = {
        market: "early" if mean(seen["no break"]) > mean(seen["break"] or [middle]) else "late"
        for market, seen in places.items()
        if seen["no break"]
    }
    early, late = (
        [place for market in shift if shift[market] == side for place in places[market]["break"]]
        for side in ("early", "late")
    )
    return {"shifts": shift, "until": max(early) + 1, "from": min(late)}


def replay(data: Path, config: Row) -> list[Row]:
    """Every entry, with the morning on which it closed and whether it was a break."""
    days: dict[str, Row] = defaultdict(lambda: {"entries": [], "lines": [], "corrections": []})
    for row in read_table(data / "entries.csv"):
        days[row["received"]]["entries"].append({**row, "amount": float(row["amount"])})
    for row in read_table(data / "statement_lines.csv"):
        numbers = {"amount": float(row["amount"]), "items": int(row["items"])}
        days[row["received"]]["lines"].append({**row, **numbers})
    costly = [row for row in read_table(data / "corrections.csv") if float(row["cost"] or 0)]
    for row in costly:
        days[row["received"]]["corrections"].append(row["entry"])
    matcher = runpy.run_path(str(CASE / "reference/register/matcher.py"))["Matcher"](config)
    for day in sorted(days):
        matcher.run(days[day])
    real = {row["entry"] for row in costly}
    return [{**row, "real": name in real} for name, row in matcher.register.items()]


def repeats(rows: list[Row], column: str) -> set[str]:
    last, found = {}, set()
    for row in rows:
        if last.get(row[column]) == row["nominal"]:
            found.add(row["entry"])
        last[row[column]] = row["nominal"]
    return found


def idle_days(rows: list[Row], pair: list[str]) -> dict[str, int]:
    last, gaps = {}, {}
    for row in rows:
        key = row[pair[0]], row[pair[1]]
        gaps[row["entry"]], last[key] = row["in"] - last.get(key, 0), row["in"]
    return gaps


def waiting(rows: list[Row], pair: list[str]) -> set[str]:
    earlier, found = defaultdict(list), set()
    for row in (row for row in rows if row["late"]):
        others = earlier[row[pair[0]], row[pair[1]]]
        if any(
            other["side"] != row["side"]
            and other["in"] < row["in"]
            and other.get("closed", other["cut_off"] + 6) > row["cut_off"]
            for other in others[-30:]
        ):
            found.add(row["entry"])
        others.append(row)
    return found


def rate(rows: list[Row]) -> float:
    return sum(row["real"] for row in rows) / max(len(rows), 1)


def separation(rows: list[Row], marked: set[str]) -> float:
    """The squared correlation between being marked and being a break."""
    count = Counter((row["entry"] in marked, row["real"]) for row in rows)
    a, b, c, d = count[True, True], count[True, False], count[False, True], count[False, False]
    return (a * d - b * c) ** 2 / max((a + b) * (c + d) * (a + c) * (b + d), 1)
