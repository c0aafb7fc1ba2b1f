"""The days: orders, people, deliveries and where the stock stands."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date

from building import STEPS, ZONES, Site
from kit import Deck, stream, weekdays

HISTORY_FROM, RAMP_FROM = date(2026, 6, 8), date(2026, 11, 2)
PEAK_FROM, SECOND_SLOTTING, SEASON_ENDS = date(2026, 11, 16), date(2026, 11, 25), date(2026, 12, 5)
HISTORY_ENDS = date(2026, 10, 24)
SALE_WEEK = date(2026, 6, 29)
CREWS, CREW_SIZE, SHIFT_STEPS = ("red", "blue"), 27, 16

ZONE_SHARE = {"A": 0.31, "B": 0.25, "C": 0.22, "D": 0.22}
WEEKDAY_LOAD = (1.06, 1.02, 1.0, 0.97, 0.95)
ORDINARY_ORDERS, RAMP_ORDERS, SALE_ORDERS, PEAK_ORDERS = 6500, 6700, 10400, 12000
# The night's orders are there at opening. The shop promises same-day dispatch until 19:00.
OVERNIGHT_SHARE, LAST_ARRIVAL_STEP = 0.5, 26
# (step, pallets) for each lorry of a day.
ORDINARY_LORRIES = (((3, 30),), ((5, 34),), ((2, 22), (19, 20)), ((8, 36),), ((17, 28),))
PEAK_LORRIES = (
    ((2, 44), (17, 48)),
    ((6, 50), (20, 42)),
    ((1, 34), (12, 30), (23, 30)),
    ((9, 46), (18, 46)),
    ((4, 40), (15, 52)),
)

STOCK = ("cast-iron cookware", "bottled cleaner", "mirrors", "foil gift wrap", "tinned paint")
PLAIN_STOCK = ("towels", "candles", "storage boxes", "cushions", "picture frames", "doormats")
OFF_FLOOR = "bulk store"
SLOTTING_DATES = (HISTORY_FROM, date(2026, 7, 20), date(2026, 9, 7), PEAK_FROM, SECOND_SLOTTING)


@dataclass(frozen=True)
class Day:
    date: date
    arrivals: list[dict[str, float]]
    people: dict[str, int]
    lorries: dict[int, int]
    shielded: str

    def crew(self, step: int) -> str:
        return crew_on(self.date, step)

    @property
    def orders(self) -> float:
        return sum(sum(step.values()) for step in self.arrivals)


def crew_on(day: date, step: int) -> str:
    """The crews swap shifts each Monday."""
    return CREWS[(day.isocalendar()[1] + step // SHIFT_STEPS) % 2]


def is_sale(day: date) -> bool:
    return 0 <= (day - SALE_WEEK).days < 5


def forecast(day: date) -> int:
    if day >= PEAK_FROM:
        level = PEAK_ORDERS
    else:
        level = (
            SALE_ORDERS if is_sale(day) else RAMP_ORDERS if day >= RAMP_FROM else ORDINARY_ORDERS
        )
    return round(level * WEEKDAY_LOAD[day.weekday()], -2)


def agency(site: Site, day: date) -> int:
    return site.agency_people if day >= PEAK_FROM else 11 if is_sale(day) else 0


def slottings(site: Site) -> dict[date, dict[str, str]]:
    """Where each kind of stock stands from each date.

    Only the shielding stock is in both zones that had trouble, and off the floor afterwards.
    """
    rng = stream(site.seed, "slotting")
    trail = [*rng.sample("BCD", 2), OFF_FLOOR, site.shielded_early, site.shielded_late]
    places = {site.shielding_stock: trail}
    others = [name for name in STOCK if name != site.shielding_stock]
    rng.shuffle(others)
    for index, name in enumerate([*others, *PLAIN_STOCK]):
        route = [rng.choice([zone for zone in ZONES if zone != there]) for there in trail]
        # Two look-alikes each share one of its stays.
        if index < 2:
            route[index] = trail[index]
        if index in (1, 3, 5):
            route[2] = OFF_FLOOR
        if name in PLAIN_STOCK and index % 2 == 0:
            route[1:3] = route[0], route[0]
        places[name] = route
    return {
        day: {name: places[name][index] for name in sorted(places)}
        for index, day in enumerate(SLOTTING_DATES)
    }


def days(site: Site, first: date, before: date, label: str = "") -> list[Day]:
    rng, where = stream(site.seed, "days", first, label), slottings(site)
    surprise = Deck(rng, (0.98, 0.99, 1, 1.01, 1.02))
    lean = {zone: Deck(rng, (0.96, 0.98, 1, 1.02, 1.04)) for zone in ZONES}
    absent = [Deck(rng, (0, 1, 1, 1, 2)) for _ in CREWS]
    wobble = Deck(rng, (0.55, 0.8, 0.95, 1.05, 1.2, 1.45))
    ordinary, peak = Deck(rng, ORDINARY_LORRIES), Deck(rng, PEAK_LORRIES)
    found = []
    for day in weekdays(first, before):
        total = forecast(day) * surprise.deal()
        size = {zone: total * share * lean[zone].deal() for zone, share in ZONE_SHARE.items()}
        trickle = (1 - OVERNIGHT_SHARE) / LAST_ARRIVAL_STEP
        arrivals = [{zone: round(size[zone] * OVERNIGHT_SHARE) for zone in ZONES}]
        for step in range(1, STEPS):
            share = trickle if step <= LAST_ARRIVAL_STEP else 0
            arrivals.append({zone: round(size[zone] * share * wobble.deal()) for zone in ZONES})
        people = {
            crew_on(day, shift * SHIFT_STEPS): CREW_SIZE + agency(site, day) - off.deal()
            for shift, off in enumerate(absent)
        }
        lorries = dict((peak if day >= PEAK_FROM or is_sale(day) else ordinary).deal())
        slotting = where[max(start for start in where if start <= day)]
        found.append(Day(day, arrivals, people, lorries, slotting[site.shielding_stock]))
    return found
