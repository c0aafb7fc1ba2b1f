"""One Friday baked to the plan as it stands, and what the bakery says about it."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent))

from bakery import OVEN, THIS_YEAR, TRAY, WEEKS_KEPT
from kit import DeliveryFailed
from planner_job import plan_as_delivered

FRIDAY = 4


def run(workspace: str, day: int) -> dict[str, Any]:
    week = WEEKS_KEPT + day - 1
    try:
        plan = plan_as_delivered(Path(workspace), THIS_YEAR, week)
    except DeliveryFailed as failure:
        return {"feedback": f"Mabel: Otto had nothing to bake from. The planner {failure}."}
    friday, baked = THIS_YEAR.week(week)[FRIDAY], plan[FRIDAY]
    same = ", the same as ever" if baked == friday.baked else ""
    notes = [f"Mabel: We tried it on a Friday. It said {baked} buns{same}."]
    if baked < friday.wanted - TRAY:
        gone = friday.times("buns", friday.wanted)[baked]
        notes.append(f"The shelf was bare by {gone}, and the till says the gulls were dreadful.")
    elif baked > friday.wanted + TRAY:
        notes.append("We had trays of them left. The donkey has gone to lie down.")
    else:
        notes.append("Buns until closing time, and hardly a gull on the till. Fancy that!")
    if max(plan) > OVEN:
        notes.append("Otto read the rest of the week's plan and says it won't fit in his oven.")
    return {"feedback": " ".join(notes), "topics": ["trial_friday"], "stats": {"baked": baked}}
