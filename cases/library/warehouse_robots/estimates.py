"""The floor's figures, per half hour, as a learner can work them out from the workspace's records."""

from __future__ import annotations

import re
from collections import Counter
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from kit import read_table

ZONES = "ABCD"
# As Nuno and the time study both say.
PACK = 45 / 2
# Noise hides the first few over the limit, so a fitted one comes out high.
MARGIN = 5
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


def conveyor(data: Path) -> int:
    """The count of totes from which a packer's rate falls."""
    slowed = [
        (int(row["totes"]), 13 * PACK / int(row["packed"]) - 1)
        for row in read_table(data / "wms" / "pack_log.csv")
        if row["main"] == "13" and row["time"] > "09:00" and int(row["totes"]) > 330
    ]

    def misfit(limit: int) -> float:
        over = [max(0, min(1, totes / limit - 1)) for totes, _ in slowed]
        pairs = list(zip(over, (drag for _, drag in slowed)))
        slope = sum(x * y for x, y in pairs) / (sum(x * x for x in over) or 1)
        return sum((y - slope * x) ** 2 for x, y in pairs)

    return min(range(400, 800, 10), key=misfit)


def half_hours(data: Path) -> list[tuple[dict[str, str], dict[str, dict[str, str]]]]:
    """Each row of the pack log, in order, with the pick log's rows for the same time."""
    zones: dict[tuple[str, str], dict[str, dict[str, str]]] = {}
    for row in read_table(data / "wms" / "pick_log.csv"):
        zones.setdefault((row["date"], row["time"]), {})[row["zone"][-1]] = row
    return [(row, zones[row["date"], row["time"]]) for row in read_table(data / "wms/pack_log.csv")]


def bulky_zone(data: Path) -> tuple[str, int]:
    """The zone, and the count, whose picks best explain what the benches fall short by next."""
    log = half_hours(data)
    short = [
        (before, min(int(row["totes"]), int(row["main"] or 0) * PACK) - int(row["packed"]))
        for (_, before), (row, _) in zip(log, log[1:])
        if row["time"] != "06:00" and int(row["totes"]) < 450
    ]

    def explained(zone: str, limit: int) -> float:
        over = [(max(0, int(before[zone]["picked"]) - limit), lost) for before, lost in short]
        return sum(x * y for x, y in over) ** 2 / (sum(x * x for x, _ in over) or 1)

    return max(product(ZONES, range(60, 140, 5)), key=lambda pair: explained(*pair))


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
    bulky, big_boxes = bulky_zone(data)
    return {
        "most": {bulky: big_boxes - MARGIN},
        "cart": cart,
        "robot": rates(jam),
        "pair": pair,
        "jam": jam,
        "loss_per_pallet": loss,
        "no_signal": no_signal,
        "pack": PACK,
        "conveyor": conveyor(data) - 4 * MARGIN,
    }
