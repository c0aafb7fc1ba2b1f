"""Keeps the benches fed, and spends the cheap orders and the battery where hands are shortest.

People are spare while only the main benches are open, and short while the spare ones are too.
So the long walks are done in the first kind of hour, and the short ones saved for the second.
"""

import math

ZONES = ("A", "B", "C", "D")
CLOSES, LAST_ORDERS, ZONE_A_AN_HOUR = 22, 19, 143


def decide(floor: dict, model: dict) -> dict:
    hour = int(floor["time"][:2]) + int(floor["time"][3:]) / 60
    per_packer = model["pack_rate"] / 2
    wanted = floor["totes"] / per_packer
    packers = min(bench_count(model, hour), floor["people"], int(wanted + 0.3))
    zones = {zone: {"carts": 0, "pairs": 0, "robots": 0} for zone in ZONES}
    if hour + 0.5 < CLOSES:
        left = max(0, floor["totes"] - packers * per_packer)
        room = totes_wanted(model, hour + 0.5) - left
        Picking(model, floor, hour, zones, floor["people"] - packers).fill(room)
    else:
        packers = min(bench_count(model, hour), floor["people"])
    main = min(packers, model["main_benches"])
    return {"zones": zones, "benches": {"main": main, model["spare_benches"]: packers - main}}


def bench_count(model: dict, hour: float) -> int:
    is_open = model["spare_from"] <= hour < model["spare_until"]
    return model["main_benches"] + (model["spare_count"] if is_open else 0)


def totes_wanted(model: dict, hour: float) -> float:
    """A full conveyor, but no more than can still be packed tonight."""
    hours = (hour + step / 2 for step in range(int((CLOSES - hour) * 2)))
    packable = sum(bench_count(model, each) for each in hours) * model["pack_rate"] / 2
    return min(model["conveyor_totes"], packable)


class Picking:
    def __init__(self, model: dict, floor: dict, hour: float, zones: dict, people: int) -> None:
        self.model, self.floor, self.hour, self.zones = model, floor, hour, zones
        self.people = people
        self.effort = 0.5 / (1 + floor["dock_pallets"] / model["pallets_that_halve_picking"])
        self.waiting = dict(floor["waiting"])
        # The lanes may be run down in the last hour, since nothing is picked after it.
        lanes = model["lanes_fed"] * (1.08 if hour < CLOSES - 1.5 else 2)
        for zone, most in (("A", lanes), (model["bulky_zone"], model["big_boxes"])):
            self.waiting[zone] = min(self.waiting[zone], most)
        self.cheapest_first = sorted(ZONES, key=lambda zone: -model["cart_rate"][zone])

    def fill(self, room: float) -> None:
        room -= self.send_robots(room)
        self.send_carts(room)

    def carried(self, robots: dict[str, int]) -> dict[str, float]:
        model = self.model
        crossing = sum(robots[zone] for zone in model["beyond_aisle"])
        flow = 1 / (1 + (crossing / model["aisle_robots"]) ** 2)
        return {
            zone: count * model["robot_rate"][zone] * (flow if zone in model["beyond_aisle"] else 1)
            for zone, count in robots.items()
        }

    def saving(self, robots: dict[str, int], limits: dict[str, float]) -> float:
        """People's hours saved in an hour."""
        cart_rate, pair_rate = self.model["cart_rate"], self.model["pair_rate"]
        carried = self.carried(robots)
        return sum(
            min(carried[zone], limit) / cart_rate[zone] - carried[zone] / pair_rate
            for zone, limit in limits.items()
        )

    def shielded(self) -> str:
        dates = [start for start in self.model["shielded"] if start <= self.floor["date"]]
        return self.model["shielded"][max(dates)] if dates else ""

    def open_to_robots(self) -> list[str]:
        closed = self.shielded()
        if self.floor["dock_pallets"]:
            closed += self.model["beyond_aisle"]
        return [zone for zone in ZONES if zone not in closed and self.waiting[zone]]

    def price(self) -> float:
        """Of an hour's driving, in people's hours: nothing when the batteries are full."""
        return self.model["energy_price"] * max(0, 1 - (self.floor["battery_pct"] / 92) ** 3)

    def send_robots(self, room: float) -> float:
        model, floor = self.model, self.floor
        limits = {zone: self.waiting[zone] / self.effort for zone in self.open_to_robots()}
        pairs = min(floor["certified"], self.people)
        charged = int(
            floor["battery_pct"] / 100 * floor["robots_live"] * model["battery_hours"] * 2
        )
        robots, saved, price = dict.fromkeys(ZONES, 0), 0.0, self.price()
        for out in range(min(floor["robots_live"], charged) if limits else 0):
            best, zone = max(
                (self.saving({**robots, zone: robots[zone] + 1}, limits), zone) for zone in limits
            )
            # Once a dock stands empty, a robot costs the charge that it would have taken as well.
            idles_a_dock = floor["robots_live"] - out <= model["powered_docks"]
            total = sum(self.carried(robots).values())
            if best - saved <= price * (1 + idles_a_dock * model["charge_rate"]):
                break
            if total >= min(pairs * model["pair_rate"], room / self.effort):
                break
            robots[zone], saved = robots[zone] + 1, best
        return self.pair_up(robots, pairs)

    def pair_up(self, robots: dict[str, int], pairs: int) -> float:
        """Whole people: a zone keeps only the robots that its pairs can load."""
        model, picked = self.model, 0.0
        carried = self.carried(robots)
        for zone in reversed(self.cheapest_first):
            worthwhile = 1 - min(0.9, 1.3 * model["cart_rate"][zone] / model["pair_rate"])
            count = min(pairs, int(carried[zone] / model["pair_rate"] + worthwhile))
            if count:
                loaded = min(carried[zone], count * model["pair_rate"])
                kept = math.ceil(robots[zone] * loaded / carried[zone] - 0.3)
                self.zones[zone].update(pairs=count, robots=kept)
                done = min(self.waiting[zone], loaded * self.effort)
                self.waiting[zone] -= done
                pairs, self.people, picked = pairs - count, self.people - count, picked + done
        return picked

    def send_carts(self, room: float) -> None:
        """Everyone takes the longest walk, and then as few as will fill the room change to short."""
        rate = {zone: self.model["cart_rate"][zone] * self.effort for zone in ZONES}
        carts = dict.fromkeys(ZONES, 0)

        def one_more(zone: str) -> float:
            return min(rate[zone], max(0, self.waiting[zone] - carts[zone] * rate[zone]))

        def last_one(zone: str) -> float:
            return min(rate[zone], self.waiting[zone] - (carts[zone] - 1) * rate[zone])

        order = self.long_walks_first()
        for _ in range(self.people):
            whole = (zone for zone in order if one_more(zone) == rate[zone])
            zone = next(whole, None) or max(ZONES, key=one_more)
            if room <= 0 or not one_more(zone):
                break
            room -= one_more(zone)
            carts[zone] += 1
        while room > 0 and any(carts.values()):
            source = min((zone for zone in ZONES if carts[zone]), key=last_one)
            target = max(ZONES, key=one_more)
            if (gain := one_more(target) - last_one(source)) <= 0:
                break
            carts[source], carts[target], room = carts[source] - 1, carts[target] + 1, room - gain
        for zone, count in carts.items():
            self.zones[zone]["carts"] = count

    def long_walks_first(self) -> list[str]:
        """The zone that is closed to robots leads, since only carts can clear it."""
        rate, shielded = self.model["cart_rate"], self.shielded()
        order = sorted(ZONES, key=lambda zone: (zone != shielded, rate[zone]))
        return ["A", *order] if self.lanes_fall_behind() else order

    def lanes_fall_behind(self) -> bool:
        """Whether zone A has more to come than its lanes could give, if it were left for later."""
        arriving = max(0, LAST_ORDERS - self.hour) * ZONE_A_AN_HOUR
        still_fed = (CLOSES - 1 - self.hour) * 2 * self.model["lanes_fed"]
        return self.floor["waiting"]["A"] + arriving > still_fed
