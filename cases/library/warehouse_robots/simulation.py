"""Runs a rollout plan and dispatch rules through a run of days."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from building import (
    BATTERY_HOURS,
    BENCHES,
    OPENS,
    STEP_HOURS,
    STEPS,
    ZONES,
    Crew,
    Done,
    Floor,
    Orders,
    Site,
)
from kit import DeliveryFailed
from rollout import PILOT_FLEET, Rollout, is_count
from season import Day

Rules = Callable[[dict], Any]
OPENING_CHARGE = 0.7


class HalfHour(NamedTuple):
    day: Day
    seen: dict[str, Any]
    orders: Orders
    done: Done


@dataclass
class Run:
    half_hours: list[HalfHour] = field(default_factory=list)
    failures: list[DeliveryFailed] = field(default_factory=list)

    @property
    def orders_out(self) -> float:
        return sum(each.done.packed for each in self.half_hours)


def simulate(
    site: Site,
    days: Sequence[Day],
    rollout: Rollout,
    rules: Rules,
    stand_in: Rules | None = None,
    *,
    pace: Iterator[float] | None = None,
    charged: int | None = None,
) -> Run:
    """`stand_in` decides any half hour for which `rules` give no usable answer.

    `charged` robots are on the floor at the start, if not just the pilot's.
    """
    live = PILOT_FLEET if charged is None else charged
    floor, run = Floor(site, live=live, charge=live * BATTERY_HOURS * OPENING_CHARGE), Run()
    for day in days:
        floor.set_live(rollout.live(day.date))
        floor.open()
        certified = {crew: rollout.certified(day.date, crew) for crew in day.people}
        for step in range(STEPS):
            for zone, count in day.arrivals[step].items():
                floor.waiting[zone] += count
            floor.pallets += day.lorries.get(step, 0)
            seen = snapshot(floor, day, step, rollout, certified)
            try:
                orders = read_orders(rules(seen), seen)
            except DeliveryFailed as failure:
                if stand_in is None:
                    raise
                run.failures.append(failure)
                orders = read_orders(stand_in(seen), seen)
            hour = OPENS + step * STEP_HOURS
            done = floor.work(orders, hour, day.shielded, next(pace) if pace else 1)
            run.half_hours.append(HalfHour(day, seen, orders, done))
    return run


def snapshot(
    floor: Floor, day: Day, step: int, rollout: Rollout, certified: dict[str, int]
) -> dict[str, Any]:
    crew = day.crew(step)
    return {
        "date": day.date.isoformat(),
        "time": f"{OPENS + step // 2:02}:{step % 2 * 30:02}",
        "crew": crew,
        "people": day.people[crew] - rollout.on_course(day.date, crew),
        "certified": certified[crew],
        "robots_live": floor.live,
        "battery_pct": round(floor.battery * 100),
        "waiting": {zone: round(count) for zone, count in floor.waiting.items()},
        "totes": round(floor.totes),
        "dock_pallets": -int(-floor.pallets // 1),
    }


def read_orders(answer: Any, seen: dict[str, Any]) -> Orders:
    try:
        zones = {zone: Crew(**answer["zones"].get(zone, {})) for zone in ZONES}
        benches = {group: answer["benches"].get(group, 0) for group in BENCHES}
    except (AttributeError, KeyError, TypeError):
        raise DeliveryFailed("answered in another form than the documented one") from None
    counts = [*benches.values(), *(count for crew in zones.values() for count in crew)]
    if not all(is_count(count, 1000) for count in counts):
        raise DeliveryFailed("gave a count that is not a whole number from 0 up")
    carts, pairs, robots = map(sum, zip(*zones.values()))
    if carts + pairs + sum(benches.values()) > seen["people"]:
        raise DeliveryFailed("placed more people than were on the floor")
    if pairs > seen["certified"]:
        raise DeliveryFailed("paired more people with robots than were certified")
    if robots > seen["robots_live"]:
        raise DeliveryFailed("sent out more robots than were live")
    return Orders(zones, benches)
