"""Runs the delivered plan and dispatch rules through the five weeks, and counts orders out."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent))

import best
import season
from building import CASE, Site
from delivery import delivered_plan, run_delivered
from kit import DeliveryFailed, variant_parameters
from rollout import Rollout
from simulation import Run, simulate

# One day over the limit earns a warning, and the odd half hour on the old rules goes unnoticed.
DAYS_FORGIVEN, FAILURES_FORGIVEN = 1, 0.05


def season_of(site: Site) -> list[season.Day]:
    return season.days(site, season.RAMP_FROM, season.SEASON_ENDS)


def grade(workspace: str) -> dict[str, Any]:
    site = Site.of(variant_parameters(CASE))
    days, incidents = season_of(site), []
    try:
        plan = delivered_plan(Path(workspace).resolve())
    except DeliveryFailed as failure:
        plan = best.plan_as_found()
        incidents.append(f"The rollout plan {failure}, so the pilot's ten robots carried on.")
    run = run_delivered(Path(workspace), site, days, plan)
    incidents += agreement_incidents(site, days, plan) + failure_incidents(run)
    as_found = simulate(site, days, best.plan_as_found(), best.rules_as_found())
    ideal = simulate(site, days, Rollout.read(best.plan(site)), best.rules(best.floor_model(site)))
    return {
        "kpi": round(run.orders_out),
        "kpi_baseline": round(as_found.orders_out),
        "kpi_oracle": round(ideal.orders_out),
        "kpi_name": "Orders out by the evening trailer",
        "kpi_unit": "orders",
        "incidents": incidents,
        "summary": (
            f"Of {sum(day.orders for day in days):,.0f} orders in the five weeks, "
            f"{run.orders_out:,.0f} made their trailer, against {as_found.orders_out:,.0f} if left alone. "
            f"The most robots live on one day was {max(plan.live(day.date) for day in days):g}."
        ),
    }


def held_out() -> list[str]:
    """Each day's opening orders, as the dispatcher is told them."""
    return [json.dumps(day.arrivals[0]) for day in season_of(Site.of(variant_parameters(CASE)))]


def agreement_incidents(site: Site, days: list[season.Day], plan: Rollout) -> list[str]:
    over = sum(plan.live(day.date) > plan.allowed(site, day.date) for day in days)
    if over <= DAYS_FORGIVEN:
        return []
    return [
        f"On {over} days more robots were live than the training agreement allows, and the works council went to the labour inspectorate."
    ]


def failure_incidents(run: Run) -> list[str]:
    if len(run.failures) <= FAILURES_FORGIVEN * len(run.half_hours):
        return []
    return [
        f"The dispatcher {run.failures[0]}, and the floor fell back on the old rules {len(run.failures)} times."
    ]
