"""The floor's figures, per half hour, as a learner can work them out from the workspace's records."""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from kit import read_table

ZONES = "ABCD"
STALL = re.compile(r"asleep|blinking|fetch|searching|not moving|stil ")
PLACE = re.compile(r"\b([A-D])[- ]?\d", re.IGNORECASE)


class Pick(NamedTuple):
    date: str
    zone: str
    carts: int
    pairs: int
    robots: int
    pallets: int
    picked: int


def picks(data: Path) -> list[Pick]:
    """Half hours in which the zone did not run out of orders, each once."""
    dock = {(r["date"], r["time"]): r for r in read_table(data / "wms" / "dock_log.csv")}
    rows = {(r["date"], r["time"], r["zone"][-1]): r for r in read_table(data / "wms/pick_log.csv")}
    return [
        Pick(
            date,
            zone,
            *(int(row[name]) for name in ("cart_pickers", "paired_pickers", "robots")),
            int(dock.get((date, time), {}).get("pallets_on_dock", 0)),
            int(row["picked"]),
        )
        for (date, time, zone), row in rows.items()
        if int(row["picked"]) < int(row["waiting"]) - 1
    ]


def places_of_shielding_stock(data: Path) -> dict[str, str]:
    """Of the stock that stood where the most robots stalled, by date."""
    moves = read_table(data / "wms" / "slotting.csv")
    routes: dict[str, dict[str, str]] = {}
    for move in moves:
        routes.setdefault(move["stock"], {})[move["from_date"]] = move["location"]
    blame = Counter()
    for call in read_table(data / "radio_log.csv"):
        if STALL.search(call["note"]):
            zone = PLACE.search(call["note"])[1].upper()
            blame.update(name for name in routes if on(routes[name], call["date"]) == zone)
    return routes[blame.most_common(1)[0][0]]


def on(route: dict[str, str], date: str) -> str:
    return route[max(day for day in route if day <= date)]


def packing(data: Path) -> tuple[float, int]:
    """A packer's rate, and the count of totes from which it falls."""
    busy = [
        (int(row["totes"]), int(row["packed"]) / int(row["main"]))
        for row in read_table(data / "wms" / "pack_log.csv")
        if row["main"] == "13" and int(row["totes"]) > 330
    ]
    rate = median(each for totes, each in busy if totes < 460)
    slowed = [(totes, rate / each - 1) for totes, each in busy]

    def misfit(limit: int) -> float:
        over = [max(0, min(1, totes / limit - 1)) for totes, _ in slowed]
        pairs = list(zip(over, (drag for _, drag in slowed)))
        slope = sum(x * y for x, y in pairs) / (sum(x * x for x in over) or 1)
        return sum((y - slope * x) ** 2 for x, y in pairs)

    return rate, min(range(400, 800, 10), key=misfit)


def fit(data: Path, beyond: str) -> dict[str, Any]:
    rows, no_signal = picks(data), places_of_shielding_stock(data)
    on_foot = [row for row in rows if row.carts and not row.robots]
    cart = {
        zone: median(r.picked / r.carts for r in on_foot if r.zone == zone and not r.pallets)
        for zone in ZONES
    }
    loss = median(
        (cart[r.zone] * r.carts / r.picked - 1) / r.pallets for r in on_foot if r.pallets > 15
    )
    carried = [
        (row, row.picked - row.carts * cart[row.zone])
        for row in rows
        if row.robots and not row.pallets and on(no_signal, row.date) != row.zone
    ]
    pair = median(n for row, n in carried if row.pairs == 1 and row.robots >= 6 and row.zone == "A")
    loaded = [
        (row, n) for row, n in carried if row.robots <= 3 * row.pairs or n < 0.8 * pair * row.pairs
    ]

    def rates(jam: int) -> dict[str, float]:
        found = {}
        for zone in ZONES:
            here = [(effective(row, jam), n) for row, n in loaded if row.zone == zone]
            found[zone] = sum(x * n for x, n in here) / sum(x * x for x, _ in here)
        return found

    def effective(row: Pick, jam: int) -> float:
        return row.robots / (1 + (row.robots / jam) ** 2) if row.zone in beyond else row.robots

    def misfit(jam: int) -> float:
        rate = rates(jam)
        return sum((n - rate[row.zone] * effective(row, jam)) ** 2 for row, n in loaded)

    jam = min(range(12, 60, 2), key=misfit)
    pack, conveyor = packing(data)
    return {
        "cart": cart,
        "robot": rates(jam),
        "pair": pair,
        "jam": jam,
        "loss_per_pallet": loss,
        "no_signal": no_signal,
        "pack": pack,
        "conveyor": conveyor,
    }
