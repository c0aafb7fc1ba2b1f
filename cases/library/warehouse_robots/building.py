"""The building's physics: what one half hour of given orders to people and robots achieves."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from kit import FromParameters

CASE = Path(__file__).resolve().parent
ZONES = ("A", "B", "C", "D")
OPENS, STEPS, STEP_HOURS = 6, 32, 0.5

# Orders an hour, for one person or one robot.
CART_RATE = {"A": 43, "B": 29, "C": 19, "D": 21}
ROBOT_RATE = {"A": 20, "B": 16, "C": 13, "D": 14}
PAIR_RATE, PACK_RATE = 64, 45
BENCHES = {"main": 13, "returns": 8, "gift": 8, "trade": 8}
# Away from a carrier printer, each parcel is carried to the main line for its label.
NO_PRINTER = 0.2

PALLETS_PER_STEP, ROBOTS_THAT_HALVE_PUTAWAY = 20, 4
# Pallets on the dock at which empty bins halve everyone's picking.
PALLETS_THAT_HALVE_PICKING = 220
SHIELDED_RATE, FETCHERS_PER_ROBOT = 0.5, 0.2
# Hours of driving: in a full battery, gained in an hour on a dock, lost in an hour switched on.
BATTERY_HOURS, CHARGE_RATE, STANDBY = 4, 3, 0.18
OVERFLOW_DRAG = 0.6
# Ordinary orders that go unpacked for each big box that has to be folded by hand.
HAND_FOLDED = 1.25
# Orders that zone A's flow lanes hold, over and above what is fed in behind.
LANES_HOLD = 240


@dataclass(frozen=True)
class Site(FromParameters):
    """What differs from one variant to the next."""

    seed: int
    beyond_aisle: str
    # Robots beyond the cross aisle at which each one's trips are halved.
    aisle_robots: int
    shielding_stock: str
    shielded_early: str
    shielded_late: str
    spare_benches: str
    spare_from: int
    spare_until: int
    powered_docks: int
    conveyor_totes: int
    robots_per_certified: int
    settling_days: int
    agency_people: int
    bulky_zone: str
    # In a half hour: big boxes that the erector makes, and orders' worth fed into zone A's lanes.
    big_boxes: int
    lanes_fed: int

    def bench_rate(self, group: str, hour: float) -> float:
        """Its own team has the spare group outside these hours."""
        if group == "main":
            return PACK_RATE
        if group == self.spare_benches:
            return PACK_RATE if self.spare_from <= hour < self.spare_until else 0
        return PACK_RATE * NO_PRINTER


class Crew(NamedTuple):
    carts: int = 0
    pairs: int = 0
    robots: int = 0


class Orders(NamedTuple):
    """Who goes where for one half hour."""

    zones: Mapping[str, Crew]
    benches: Mapping[str, int]


class Done(NamedTuple):
    by_cart: dict[str, float]
    by_robot: dict[str, float]
    packed: float
    pallets_moved: float
    powered_share: float
    folded: bool
    lanes_dry: bool


@dataclass
class Floor:
    site: Site
    waiting: dict[str, float] = field(default_factory=lambda: dict.fromkeys(ZONES, 0.0))
    totes: float = 0
    pallets: float = 0
    live: int = 0
    charge: float = 0
    bulky_picked: float = 0
    lanes_drawn: float = 0

    def open(self) -> None:
        """What missed the trailer has gone to the weekend crew, and the lanes have been filled."""
        self.waiting = dict.fromkeys(ZONES, 0.0)
        self.totes = self.bulky_picked = self.lanes_drawn = 0

    def set_live(self, live: int) -> None:
        """Robots come out of store flat, and take their share of the charge back in with them."""
        if live < self.live:
            self.charge *= live / self.live
        self.live = live

    @property
    def battery(self) -> float:
        return self.charge / (self.live * BATTERY_HOURS) if self.live else 0

    def work(self, orders: Orders, hour: float, shielded: str, pace: float = 1) -> Done:
        """What is picked now reaches the benches in the next half hour."""
        sent = sum(crew.robots for crew in orders.zones.values())
        powered = min(1, self.charge / (sent * STEP_HOURS)) if sent else 1
        robots = {zone: crew.robots * powered for zone, crew in orders.zones.items()}
        crossing = sum(robots[zone] for zone in self.site.beyond_aisle)
        stocked = pace * STEP_HOURS / (1 + self.pallets / PALLETS_THAT_HALVE_PICKING)

        by_cart, by_robot = {}, {}
        for zone, crew in orders.zones.items():
            effort = stocked / max(1, self.lanes_drawn / LANES_HOLD if zone == "A" else 1)
            carried = robots[zone] * ROBOT_RATE[zone]
            if zone in self.site.beyond_aisle:
                carried /= 1 + (crossing / self.site.aisle_robots) ** 2
            if zone == shielded:
                carried *= SHIELDED_RATE
            by_robot[zone] = min(self.waiting[zone], min(carried, crew.pairs * PAIR_RATE) * effort)
            self.waiting[zone] -= by_robot[zone]
            by_cart[zone] = min(self.waiting[zone], crew.carts * CART_RATE[zone] * effort)
            self.waiting[zone] -= by_cart[zone]

        fetchers = min(orders.benches["main"], robots.get(shielded, 0) * FETCHERS_PER_ROBOT)
        packed = min(self.totes, self._packing(orders, hour, fetchers) * pace)
        picked = {zone: by_cart[zone] + by_robot[zone] for zone in ZONES}
        self.totes += sum(picked.values()) - packed
        folded, lanes_dry = self.bulky_picked > self.site.big_boxes, self.lanes_drawn > LANES_HOLD
        self.bulky_picked = picked[self.site.bulky_zone]
        self.lanes_drawn = max(0, self.lanes_drawn + picked["A"] - self.site.lanes_fed)

        moved = min(self.pallets, PALLETS_PER_STEP / (1 + crossing / ROBOTS_THAT_HALVE_PUTAWAY))
        self.pallets -= moved
        docked = min(self.live - sent * powered, self.site.powered_docks)
        gained = docked * CHARGE_RATE - sent * powered - self.live * STANDBY
        self.charge = max(0, min(self.live * BATTERY_HOURS, self.charge + gained * STEP_HOURS))
        return Done(by_cart, by_robot, packed, moved, powered, folded, lanes_dry)

    def _packing(self, orders: Orders, hour: float, fetchers: float) -> float:
        rate = -fetchers * PACK_RATE
        for group, people in orders.benches.items():
            rate += min(people, BENCHES[group]) * self.site.bench_rate(group, hour)
        overflow = max(0, self.totes / self.site.conveyor_totes - 1)
        folding = HAND_FOLDED * max(0, self.bulky_picked - self.site.big_boxes)
        return max(0, rate * STEP_HOURS - folding) / (1 + OVERFLOW_DRAG * min(overflow, 1))
