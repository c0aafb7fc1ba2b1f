"""A rehearsal on a Saturday, at overtime rates, and what the shift manager saw of it."""

from __future__ import annotations

import dataclasses
import sys
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent))

import season
from building import BENCHES, CASE, OPENS, STEP_HOURS, STEPS, Site
from delivery import delivered_plan, run_delivered
from kit import DeliveryFailed, variant_parameters
from simulation import HalfHour, Run

# It takes two hours of something before anyone remarks on it.
NOTICED, UNLIMITED = 4, 10_000


def run(workspace: str, day: int) -> dict[str, Any]:
    site = Site.of(variant_parameters(CASE))
    when = season.PEAK_FROM + timedelta(day)
    (rehearsed,) = season.days(site, when, when + timedelta(1), f"rehearsal {day}")
    # Dummy orders take nothing from the lanes, and need no boxes.
    site = dataclasses.replace(site, big_boxes=UNLIMITED, lanes_fed=UNLIMITED)
    rehearsed = dataclasses.replace(rehearsed, lorries={}, shielded=season.OFF_FLOOR)
    try:
        plan = delivered_plan(Path(workspace).resolve())
    except DeliveryFailed as failure:
        return {"feedback": f"Ilse Kortekaas: I sent everyone home again. The plan {failure}."}
    result = run_delivered(Path(workspace), site, [rehearsed], plan, int(plan.live(when)))
    notes = [
        f"Ilse Kortekaas: We played {when:%A} {when.day} November on a Saturday, with empty totes for orders, peak numbers "
        "and the side teams in their usual places. No lorries came, and the stock stood where it stands today."
    ]
    return {"feedback": "\n".join(notes + remarks(site, result)), "topics": ["rehearsal"]}


def remarks(site: Site, result: Run) -> list[str]:
    def often(happened: Callable[[HalfHour], object]) -> bool:
        return sum(bool(happened(each)) for each in result.half_hours) >= NOTICED

    def placed(each: HalfHour) -> int:
        pickers = sum(crew.carts + crew.pairs for crew in each.orders.zones.values())
        return pickers + sum(each.orders.benches.values())

    def side_packers(rate_is: Callable[[float], bool]) -> bool:
        hours = (OPENS + step * STEP_HOURS for step in range(STEPS))
        return (
            sum(
                any(
                    each.orders.benches[group] and rate_is(site.bench_rate(group, hour))
                    for group in BENCHES
                    if group != "main"
                )
                for hour, each in zip(hours, result.half_hours)
            )
            >= NOTICED
        )

    seen = {
        "There were totes on the floor by the benches, and Nuno was cross about it.": often(
            lambda each: each.seen["totes"] > site.conveyor_totes * 1.15
        ),
        "I had people on a side bench walking every parcel over to the main line.": side_packers(
            lambda rate: 0 < rate < site.bench_rate("main", OPENS)
        ),
        "Some of my packers were sent to benches that already had people at them.": side_packers(
            lambda rate: rate == 0
        ),
        "Pickers stood waiting for turtles that were too flat to come.": often(
            lambda each: each.done.powered_share < 0.9
        ),
        "The turtles were nose to tail in the cross aisle.": often(
            lambda each: (
                sum(each.orders.zones[zone].robots for zone in site.beyond_aisle)
                > site.aisle_robots * 0.9
            )
        ),
        "For part of the day I had a handful of people with nothing on their screens.": often(
            lambda each: each.seen["people"] - placed(each) > 4
        ),
    }
    notes = [note for note, happened in seen.items() if happened][:2]
    if result.failures:
        first = result.failures[0]
        notes.insert(0, f"The screens fell back to the old rules. Wiebe says yours {first}.")
        notes += [first.detail] if first.detail else []
    return notes or ["It looked orderly to me, and everyone had something to do."]
