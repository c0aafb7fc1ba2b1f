"""Plays five weeks of faults against the delivered responder, and prices the result."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent))

from anchors import AsFound, Planned
from delivered import Delivered, Production, worker_for
from engine import Outcome, play, total
from estate import stamp
from kit import variant_parameters
from plans import settings
from world import CASE, Terms, future

# An error on a few events costs only what those events cost.
FAILED_SHARE = 0.05


def grade(workspace: str, ctx: dict[str, Any]) -> dict[str, Any]:
    terms = Terms.of(variant_parameters(CASE))
    faults = future(terms)
    with worker_for(workspace) as worker:
        responder = Delivered(worker, Production(ctx))
        outcomes = play(terms, faults, responder)
    baseline = total(play(terms, faults, AsFound()))
    return {
        "kpi": round(total(outcomes)),
        "kpi_baseline": round(baseline),
        "kpi_oracle": round(total(play(terms, faults, Planned(settings(terms))))),
        "kpi_name": "Customer impact plus needless wake-ups (lower is better)",
        "kpi_unit": "minutes",
        "incidents": incidents(responder, outcomes),
        "summary": summarise(outcomes, baseline),
    }


def held_out() -> list[str]:
    """Each graded fault's first alert, in the export's column order."""
    return [
        f"{stamp(fault.onset)},{stamp(fault.onset + fault.card.passes_in)},prod,{next(iter(fault.alerts_after))}"
        for fault in future(Terms.of(variant_parameters(CASE)))
    ]


def incidents(responder: Delivered, outcomes: list[Outcome]) -> list[str]:
    found = []
    if (runs := sum(outcome.double_billed for outcome in outcomes)) > 1:
        found.append(
            f"Tenants were billed twice in {runs} invoice runs, after the responder bounced a service that was posting their charges."
        )
    if len(responder.failures) > FAILED_SHARE * responder.events:
        found.append(f"The responder {responder.failures[0]}, and alerts went unanswered.")
    return found


def summarise(outcomes: list[Outcome], baseline: float) -> str:
    return (
        f"Over {len(outcomes)} faults the scorecard came to {total(outcomes):,.0f} minutes, against {baseline:,.0f} if left alone. "
        f"Outages made up {sum(o.outage for o in outcomes):,.0f} and cold caches {sum(o.cold_cache for o in outcomes):,.0f}. "
        f"Needless pages: {sum(len(o.needless_pages) for o in outcomes)}."
    )
