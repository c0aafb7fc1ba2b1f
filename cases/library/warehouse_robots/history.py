"""The summer's pilot: the same building, run by the old rules and by the supervisors' whims."""

from __future__ import annotations

import itertools
import math
import runpy
from collections import defaultdict
from datetime import date, timedelta
from typing import Any

import season
from building import CASE, ROBOT_RATE, STEP_HOURS, ZONES, Site
from kit import Deck, stream, weekdays
from rollout import PILOT_FLEET, Rollout
from simulation import HalfHour, simulate

Rows = list[dict[str, Any]]
DEMO_FLEET = 32
# The vendor's three demonstration days, with the zones that each used.
DEMOS = {date(2026, 9, 17): "A", date(2026, 10, 1): "C", date(2026, 10, 8): "D"}
UPGRADE, RESENT, LOST = date(2026, 8, 17), date(2026, 8, 14), (date(2026, 8, 3), date(2026, 8, 4))
SIDE_BENCH_TRIAL = date(2026, 6, 30)

FETCHES = (
    "turtle asleep at {at}, walked it out",
    "bot stopped {at}, blue light blinking. pushed to end of aisle",
    "fetch R{n} from {at} pls",
    "{at} two turtles standing, screen says searching",
    "R{n} not moving {at}, fine once I dragged it back",
    "weer eentje stil bij {at}",
)
MISHAPS = (
    "R{n} dropped a tote {at}",
    "shrink wrap round R{n} wheel {at}",
    "R{n} stopped {at}, pallet left in its lane",
)
NO_BIG_BOXES, EMPTY_BIN = "waiting on large boxes bench {bench}", "bin empty {at}"
CHATTER = (
    "spill {at}, cones out",
    EMPTY_BIN,
    "need a ladder {at}",
    "tape gun bench {bench} jammed",
    "label roll for bench {bench}",
    "wrong count {at}",
    "cart wheel off {at}",
    "who has the key for the cage",
    "driver at door 3 wants a signature",
    "broken glass {at}",
    "first aider to bench {bench}, paper cut",
    "out of medium boxes bench {bench}",
    NO_BIG_BOXES,
)


class Supervisor:
    """Moves the robots from zone to zone, to give the pilot a fair trial in each."""

    def __init__(self, site: Site) -> None:
        self._old = runpy.run_path(str(CASE / "customer" / "system" / "dispatch" / "rules.py"))
        self._rng, self._site = stream(site.seed, "supervisor"), site
        self._zones = Deck(self._rng, "AAABBCCDD")
        self._shift, self._zone, self._out = None, "A", 0
        self._pushes, self._push = Deck(self._rng, [*[""] * 9, *"AAABCCDD"]), ""
        self._limit = self._old["CFG"]["stop_picking_at_totes"]

    def __call__(self, floor: dict[str, Any]) -> dict[str, Any]:
        day = date.fromisoformat(floor["date"])
        if self._shift != (day, floor["crew"]):
            self._shift, self._zone = (day, floor["crew"]), self._zones.deal()
            self._push = self._pushes.deal()
            self._out = self._rng.choice((4, 5, 6, 7, 7, 8))
        # The limit came in after the sale.
        before_limit = day < season.SALE_WEEK + timedelta(7)
        self._old["CFG"]["stop_picking_at_totes"] = 1000 if before_limit else self._limit
        answer = self._old["decide"](floor, self._robots)
        if self._push and "06:30" <= floor["time"] < "09:00":
            self._lean_on(self._push, answer["zones"])
        if day == SIDE_BENCH_TRIAL and "15:00" <= floor["time"] < "19:00":
            busiest = max(answer["zones"].values(), key=lambda crew: crew["carts"])
            moved = min(4, busiest["carts"])
            busiest["carts"] -= moved
            unlabelled = "trade" if self._site.spare_benches == "returns" else "returns"
            answer["benches"][unlabelled] = moved
        return answer

    def _lean_on(self, pushed: str, zones: dict[str, dict[str, int]]) -> None:
        """Some mornings she puts most of the carts into one zone, to get it cleared."""
        for zone, crew in zones.items():
            if zone != pushed:
                moved = round(crew["carts"] * self._rng.uniform(0.6, 1))
                crew["carts"] -= moved
                zones[pushed]["carts"] += moved

    def _robots(self, floor: dict[str, Any], people: int) -> tuple[str, int, int]:
        zone = DEMOS.get(date.fromisoformat(floor["date"]), self._zone)
        is_demo = floor["robots_live"] == DEMO_FLEET
        robots = self._rng.choice((10, 14, 18, 22, 26, 30)) if is_demo else self._out
        if floor["battery_pct"] < 20 or not floor["waiting"][zone]:
            return zone, 0, 0
        short_handed = self._rng.random() < 0.12
        pairs = min(floor["certified"], people, 1 if short_handed else math.ceil(robots / 3))
        return zone, robots if pairs else 0, pairs


def replay(site: Site) -> list[HalfHour]:
    rng, supervisor = stream(site.seed, "pace"), Supervisor(site)
    pace = (rng.lognormvariate(0, 0.06) for _ in itertools.count())
    days = season.days(site, season.HISTORY_FROM, season.HISTORY_ENDS)
    found = []
    for is_demo, run in itertools.groupby(days, key=lambda day: day.date in DEMOS):
        live = DEMO_FLEET if is_demo else PILOT_FLEET
        plan = Rollout({season.HISTORY_FROM: live}, {})
        found += simulate(site, list(run), plan, supervisor, pace=pace, charged=live).half_hours
    return found


def stamp(each: HalfHour) -> dict[str, str]:
    return {"date": each.seen["date"], "time": each.seen["time"]}


def pick_log(half_hours: list[HalfHour]) -> Rows:
    rows = [
        {
            **stamp(each),
            "zone": zone if each.day.date >= UPGRADE else f"PICK-{zone}",
            "waiting": each.seen["waiting"][zone],
            "cart_pickers": crew.carts,
            "paired_pickers": crew.pairs,
            "robots": crew.robots,
            "picked": round(each.done.by_cart[zone] + each.done.by_robot[zone]),
        }
        for each in half_hours
        if each.day.date not in LOST
        for zone, crew in each.orders.zones.items()
    ]
    # The upgrade exported the last day before it a second time, under the new names.
    again = [{**row, "zone": row["zone"][-1]} for row in rows if row["date"] == str(RESENT)]
    cut = next(index for index, row in enumerate(rows) if row["date"] >= str(UPGRADE))
    return rows[:cut] + again + rows[cut:]


def pack_log(half_hours: list[HalfHour]) -> Rows:
    return [
        {
            **stamp(each),
            "crew": each.seen["crew"],
            "people_on_floor": each.seen["people"],
            "totes": each.seen["totes"],
            **{group: people or "" for group, people in each.orders.benches.items()},
            "packed": round(each.done.packed),
        }
        for each in half_hours
        if each.day.date not in LOST
    ]


def dock_log(half_hours: list[HalfHour]) -> Rows:
    return [
        {
            **stamp(each),
            "pallets_on_dock": each.seen["dock_pallets"],
            "put_away": round(each.done.pallets_moved),
        }
        for each in half_hours
        if each.seen["dock_pallets"]
    ]


def fleet_log(half_hours: list[HalfHour]) -> Rows:
    """A robot that sits on a dock counts as docked, whether or not the dock has power."""
    rows = []
    for each in half_hours:
        out = sum(crew.robots for crew in each.orders.zones.values())
        live, battery = each.seen["robots_live"], each.seen["battery_pct"]
        docked = min(16, live - out)
        rows.append({**stamp(each), "live": live, "out": out, "docked": docked, "soc": battery})
    return rows


def vendor_report(site: Site, half_hours: list[HalfHour]) -> Rows:
    """A mission that lost its link is never uploaded, and time spent queueing is not mission time."""
    rng, orders = stream(site.seed, "vendor"), defaultdict(float)
    for each in half_hours:
        for zone in ZONES:
            orders[each.seen["date"], zone] += each.done.by_robot[zone]
    rows = []
    for (day, zone), count in orders.items():
        if count >= 1:
            rate = ROBOT_RATE[zone] * 1.15 * rng.lognormvariate(0, 0.03)
            rows.append(
                {
                    "date": day,
                    "zone": zone,
                    "orders": round(count),
                    "mission_hours": round(count / rate, 1),
                    "orders_per_robot_hour": round(rate, 1),
                    "mission_success_pct": round(min(100, rng.gauss(99.4, 0.4)), 1),
                }
            )
    return rows


def radio_log(site: Site, half_hours: list[HalfHour]) -> Rows:
    rng, rows = stream(site.seed, "radio"), []
    for each in half_hours:
        calls = [(CHATTER, rng.choice(ZONES))] if rng.random() < 0.3 else []
        for zone, crew in each.orders.zones.items():
            stalls = 0.14 if zone == each.day.shielded else 0.002
            for notes, chance in ((FETCHES, stalls), (MISHAPS, 0.012)):
                if rng.random() < chance * crew.robots * STEP_HOURS:
                    calls.append((notes, zone))
        if each.done.folded and rng.random() < 0.2:
            calls.append(((NO_BIG_BOXES,), "A"))
        if each.done.lanes_dry and rng.random() < 0.3:
            calls.append(((EMPTY_BIN,), "A"))
        for notes, zone in calls:
            at = rng.choice(("{}-{:02}", "{}{}", "{} {}")).format(zone, rng.randint(1, 24))
            at = at.lower() if rng.random() < 0.2 else at
            note = rng.choice(notes).format(at=at, n=rng.randint(1, 10), bench=rng.randint(1, 13))
            rows.append({**stamp(each), "crew": each.seen["crew"], "note": note})
    return rows


def slotting(site: Site) -> Rows:
    rows, before = [], {}
    for day, places in season.slottings(site).items():
        status = "planned" if day >= season.RAMP_FROM else "done"
        rows += [
            {"from_date": day, "stock": stock, "location": place, "status": status}
            for stock, place in places.items()
            if before.get(stock) != place
        ]
        before = places
    return rows


def outlook(site: Site) -> Rows:
    return [
        {
            "date": day,
            "orders_forecast": int(season.forecast(day)),
            "early_crew": season.crew_on(day, 0),
            "own_staff_per_shift": season.CREW_SIZE,
            "agency_per_shift": season.agency(site, day),
            "lorries_in": "2 or 3" if day >= season.PEAK_FROM else "1 or 2",
        }
        for day in weekdays(season.RAMP_FROM, season.SEASON_ENDS)
    ]
