"""What the reference knows of a variant: its model of the floor, and its rollout plan."""

from __future__ import annotations

import functools
import runpy
from typing import Any

import building
from building import BENCHES, CASE, Site
from kit import read_json, weekdays
from rollout import COURSE_DAYS, FLEET, PILOT_FLEET, SEATS, Rollout
from season import CREWS, PEAK_FROM, RAMP_FROM, SEASON_ENDS, SECOND_SLOTTING
from simulation import Rules

# Enough to keep every powered dock busy, with a few over as spare battery.
LIVE_PER_DOCK = 4


def floor_model(site: Site) -> dict[str, Any]:
    return {
        "cart_rate": building.CART_RATE,
        "robot_rate": building.ROBOT_RATE,
        "pair_rate": building.PAIR_RATE,
        "pack_rate": building.PACK_RATE,
        "main_benches": BENCHES["main"],
        "spare_benches": site.spare_benches,
        "spare_count": BENCHES[site.spare_benches],
        "spare_from": site.spare_from,
        "spare_until": site.spare_until,
        "conveyor_totes": site.conveyor_totes,
        "beyond_aisle": site.beyond_aisle,
        "aisle_robots": site.aisle_robots,
        "pallets_that_halve_picking": building.PALLETS_THAT_HALVE_PICKING,
        "shielded": {str(PEAK_FROM): site.shielded_early, str(SECOND_SLOTTING): site.shielded_late},
        "powered_docks": site.powered_docks,
        "battery_hours": building.BATTERY_HOURS,
        "charge_rate": building.CHARGE_RATE,
        "bulky_zone": site.bulky_zone,
        "big_boxes": site.big_boxes,
        "lanes_fed": site.lanes_fed,
        "energy_price": 0.2,
    }


def plan(site: Site, wanted: int | None = None, *, within_agreement: bool = True) -> dict[str, Any]:
    """Train the thinner crew until the agreement allows the fleet that is wanted."""
    wanted = min(FLEET, wanted or LIVE_PER_DOCK * site.powered_docks)
    rollout = Rollout({}, {})
    for day in COURSE_DAYS[:-2]:
        seats = rollout.courses[day] = dict.fromkeys(CREWS, 0)
        for _ in range(SEATS):
            crew = min(CREWS, key=lambda crew: rollout.certified(SEASON_ENDS, crew))
            if rollout.certified(SEASON_ENDS, crew) * min(4, site.robots_per_certified) < wanted:
                seats[crew] += 1
    live, last = {}, PILOT_FLEET
    for day in weekdays(RAMP_FROM, SEASON_ENDS):
        robots = min(wanted, rollout.allowed(site, day)) if within_agreement else wanted
        if robots != last:
            live[str(day)] = last = robots
    booked = {str(day): seats for day, seats in rollout.courses.items() if any(seats.values())}
    return {"robots_live": live, "courses": booked}


def rules(model: dict[str, Any]) -> Rules:
    decide = runpy.run_path(str(CASE / "reference" / "priced" / "planner.py"))["decide"]
    return functools.partial(decide, model=model)


def rules_as_found() -> Rules:
    """From the case's own copy of the customer's code, which is safe to run in this process."""
    return runpy.run_path(str(CASE / "customer" / "system" / "dispatch" / "rules.py"))["decide"]


def plan_as_found() -> Rollout:
    return Rollout.read(read_json(CASE / "customer" / "system" / "plan" / "rollout.json"))
