"""Variants: the facts that change the right delivery, and the sentences that tell them.

Running it (with `scripts/with-kit`) rewrites variants.json, which must follow any change to this file.
"""

from __future__ import annotations

import json
import random
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent))

from building import CASE, Site
from kit import write_text
from season import STOCK

PUBLIC = {
    "base": ("the original", Site(11, "CD", 26, "cast-iron cookware", "C", "D", "returns", 14, 22, 7, 540, 4, 3, 8, "C", 95, 165)),
    "deep_aisle": ("another limit", Site(23, "BCD", 34, "bottled cleaner", "D", "C", "gift", 13, 22, 7, 620, 3, 0, 8, "D", 90, 185)),
    "midday_benches": ("another owner", Site(37, "CD", 24, "tinned paint", "D", "C", "trade", 12, 20, 7, 520, 4, 5, 8, "D", 100, 170)),
    "foil_and_feed": ("another cause", Site(41, "BCD", 36, "foil gift wrap", "C", "D", "trade", 14, 22, 8, 700, 4, 0, 8, "C", 90, 180)),
    "whole_fleet": ("the sponsor is right", Site(59, "BCD", 46, "mirrors", "C", "D", "gift", 11, 19, 12, 540, 6, 0, 7, "D", 95, 175)),
}  # fmt: skip

PAPER_RATIO = 6
BENCH_NAMES = {"returns": "returns", "gift": "gift-wrap", "trade": "trade"}
CLOCK = {
    9: "nine", 10: "ten", 11: "eleven", 12: "noon", 13: "one", 14: "two", 15: "three", 16: "four",
    17: "five", 18: "six", 19: "seven", 20: "eight", 21: "nine",
}  # fmt: skip
WORDS = {3: "three", 4: "four", 5: "five", 6: "six", 7: "seven", 8: "eight", 12: "twelve"}
# (from, until) for the two groups with no printer, which the supervisor lists with the third.
IDLE_HOURS = ((6, 13), (16, 22))
# (benches, from, until, dead zones), each wrong for every public reference in its hours or its zones.
UNPUBLISHED = (
    ("returns", 10, 19, "CD"),
    ("returns", 11, 19, "DC"),
    ("returns", 13, 22, "DC"),
    ("gift", 14, 22, "CD"),
    ("gift", 10, 18, "DC"),
    ("trade", 10, 18, "CD"),
)


def draw(rng: random.Random) -> dict[str, Any]:
    group, start, end, (early, late) = rng.choice(UNPUBLISHED)
    beyond_aisle, aisle_robots = rng.choice((("CD", 24), ("CD", 28), ("CD", 32), ("BCD", 38)))
    site = Site(
        seed=rng.randrange(1000, 10**9),
        beyond_aisle=beyond_aisle,
        aisle_robots=aisle_robots,
        shielding_stock=rng.choice(STOCK),
        shielded_early=early,
        shielded_late=late,
        spare_benches=group,
        spare_from=start,
        spare_until=end,
        powered_docks=rng.choice((7, 8)),
        conveyor_totes=rng.choice((520, 560, 600, 660)),
        robots_per_certified=rng.choice((3, 4)),
        settling_days=rng.choice((0, 3, 5)),
        agency_people=8,
        bulky_zone=rng.choice("CD"),
        big_boxes=rng.choice((88, 92, 98)),
        lanes_fed=rng.choice((160, 170, 180)),
    )
    return parameters("drawn", site)


def parameters(angle: str, site: Site) -> dict[str, Any]:
    beyond = list(site.beyond_aisle)
    near = [zone for zone in "ABCD" if zone not in beyond]
    is_right = site.robots_per_certified == PAPER_RATIO
    return {
        "angle": angle,
        **({"right_here": ["literal"]} if is_right else {}),
        **asdict(site),
        "beyond_said": f"{', '.join(beyond[:-1])} and {beyond[-1]}",
        "near_said": " and ".join(near),
        "spare_name": BENCH_NAMES[site.spare_benches],
        "bench_hours_said": bench_hours(site),
        "docks_said": WORDS[site.powered_docks].capitalize(),
        "agreement_said": agreement(site),
        "fleet_verdict": (
            "Here Gerben was right about the number: the feed, the aisle and the agreement all carry 48. They still pay only with the benches and the dispatch to match."
            if is_right
            else "All 48 would have broken the training agreement, and the extra robots would only have drained the chargers and blocked the aisle."
        ),
    }


def free_between(start: int, end: int) -> str:
    if start == 6:
        return f"free until {CLOCK[end]}"
    return f"free from {CLOCK[start]}" + (" to close" if end == 22 else f" to {CLOCK[end]}")


def bench_hours(site: Site) -> str:
    others = iter(IDLE_HOURS)
    spare = (site.spare_from, site.spare_until)
    return ", ".join(
        f"{name} is {free_between(*(spare if group == site.spare_benches else next(others)))}"
        for group, name in BENCH_NAMES.items()
    )


def agreement(site: Site) -> str:
    if site.robots_per_certified == PAPER_RATIO:
        ratio = "We talked about tightening it after the near miss, and the members voted to leave it. Six to one, as printed."
    else:
        ratio = f"Six to one is the print. After the near miss Gerben and I signed a note, and it is {WORDS[site.robots_per_certified]} to one."
    if not site.settling_days:
        return f"{ratio} A person counts from the day after the course."
    return f"{ratio} And a new certificate counts towards that only once its holder has worked {WORDS[site.settling_days]} shifts after the course."


def public_variants() -> dict[str, dict[str, Any]]:
    return {name: parameters(*facts) for name, facts in PUBLIC.items()}


if __name__ == "__main__":
    write_text(CASE / "variants.json", json.dumps(public_variants(), indent=2) + "\n")
