"""Tries every small set of robot teams, then places cart pickers one by one, longest walk first."""

import itertools
import json
from pathlib import Path

FIT = json.loads((Path(__file__).parent.parent / "config" / "fitted.json").read_text())
ZONES = "ABCD"
# Robots that keep a whole number of pairs about busy.
TEAMS = {"A": (0, 3, 6, 9, 13), "B": (0, 4, 9, 14, 19), "C": (0, 5, 11, 17), "D": (0, 5, 10, 16)}


def benches_at(hour: float) -> int:
    return 13 + 8 * (FIT["spare_from"] <= hour < FIT["spare_until"]) if hour < 22 else 0


def decide(floor: dict) -> dict:
    hour = int(floor["time"][:2]) + 0.5 * floor["time"].endswith("30")
    per_packer = FIT["pack"]
    packers = min(benches_at(hour), floor["people"], round(floor["totes"] / per_packer - 0.2))
    still_packable = sum(benches_at(hour + step / 2) for step in range(1, 5)) * per_packer
    room = min(FIT["conveyor"], still_packable) - max(0, floor["totes"] - packers * per_packer)
    effort = 1 / (1 + floor["dock_pallets"] * FIT["loss_per_pallet"])
    no_signal = FIT["no_signal"][max(day for day in FIT["no_signal"] if day <= floor["date"])]
    a_is_behind = (
        floor["waiting"]["A"] + 145 * max(0, 19 - hour) > (42 - 2 * hour) * FIT["most"]["A"]
    )
    waiting = {zone: min(n, FIT["most"].get(zone, n)) for zone, n in floor["waiting"].items()}
    floor, hands = {**floor, "waiting": dict(waiting)}, floor["people"] - packers
    zones = {zone: {"carts": 0, "pairs": 0, "robots": 0} for zone in ZONES}

    for zone, (pairs, robots, picked) in best_teams(floor, no_signal, hands, room, effort).items():
        zones[zone].update(pairs=pairs, robots=robots)
        waiting[zone] -= picked
        hands, room = hands - pairs, room - picked

    rate = {zone: FIT["cart"][zone] * effort for zone in ZONES}
    by_length = sorted(ZONES, key=lambda zone: (zone != no_signal, rate[zone]))
    by_length = ["A"] * a_is_behind + by_length
    for others in reversed(range(hands)):
        if room <= 0:
            break
        enough = room - most_picked(others, waiting, rate)
        fits = [z for z in by_length if waiting[z] >= rate[z] >= enough]
        zone = fits[0] if fits else max(ZONES, key=lambda z: min(rate[z], waiting[z]))
        picked = min(rate[zone], waiting[zone])
        zones[zone]["carts"] += 1
        waiting[zone], room = waiting[zone] - picked, room - picked
    main = min(13, packers)
    return {"zones": zones, "benches": {"main": main, FIT["spare"]: packers - main}}


def most_picked(people: int, waiting: dict, rate: dict) -> float:
    total = 0
    for zone in sorted(ZONES, key=rate.get, reverse=True):
        there = min(people, int(waiting[zone] / rate[zone]))
        total, people = total + there * rate[zone], people - there
    return total


def best_teams(floor: dict, no_signal: str, hands: int, room: float, effort: float) -> dict:
    shut = no_signal + (FIT["beyond"] if floor["dock_pallets"] else "")
    usable = [zone for zone in ZONES if zone not in shut][-3:]
    charge = floor["battery_pct"] / 100
    most = min(
        floor["robots_live"] - FIT["docks"] * (charge < 0.85), charge * floor["robots_live"] * 8
    )
    price = 0.2 * max(0, 1 - (charge / 0.9) ** 3)
    best, best_value = {}, 0
    for counts in itertools.product(*(TEAMS[zone] for zone in usable)):
        if sum(counts) > most:
            continue
        crossing = sum(n for zone, n in zip(usable, counts) if zone in FIT["beyond"])
        teams, value = {}, -price * sum(counts)
        for zone, robots in zip(usable, counts):
            brought = robots * FIT["robot"][zone]
            if zone in FIT["beyond"]:
                brought /= 1 + (crossing / FIT["jam"]) ** 2
            pairs = int(brought / FIT["pair"] + 0.6)
            picked = min(floor["waiting"][zone], min(brought, pairs * FIT["pair"]) * effort)
            teams[zone] = (pairs, robots, picked)
            value += picked / effort / FIT["cart"][zone] - pairs
        pairs, _, picked = map(sum, zip((0, 0, 0), *teams.values()))
        if value > best_value and pairs <= min(hands, floor["certified"]) and picked <= room:
            best, best_value = teams, value
    return best
